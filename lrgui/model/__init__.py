"""The math. NumPy only."""
