"""A run as the text of a standalone NumPy script."""
