"""The loss curve and what is said about it."""
