"""The This step tab: the arithmetic of the next step."""
