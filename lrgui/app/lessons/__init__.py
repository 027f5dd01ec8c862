"""The open lesson."""
