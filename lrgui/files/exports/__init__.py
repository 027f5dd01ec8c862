"""Tables and scripts to take away."""
