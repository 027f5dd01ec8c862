"""What the best fit says, how sure it is, and whether it fits. Start with best_fit.py."""
