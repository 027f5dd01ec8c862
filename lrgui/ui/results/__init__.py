"""The Results page: what the best fit says, how sure it is, and whether it fits. Start with page.py."""
