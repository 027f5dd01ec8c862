"""The user's work, and the edits of it."""
