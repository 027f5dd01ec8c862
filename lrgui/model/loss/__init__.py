"""The loss and its derivatives."""
