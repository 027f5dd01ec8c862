"""The points, the boundary and the gestures on them."""
