"""Pictures and animations to take away."""
