"""The maths. NumPy only."""
