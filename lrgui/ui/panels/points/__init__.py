"""The Points tab: the table, linked to the canvas, and a prediction for any typed point."""
