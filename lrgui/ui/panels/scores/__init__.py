"""The Scores tab: how well the model on screen sorts the rows."""
