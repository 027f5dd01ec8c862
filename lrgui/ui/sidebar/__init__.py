"""The controls for the data and the settings."""
