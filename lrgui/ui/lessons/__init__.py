"""What is shown of the lessons."""
