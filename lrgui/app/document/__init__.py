"""The user's work as one value, the commands that change it, and Undo."""
