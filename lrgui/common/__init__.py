"""Messages, limits and cancellation, which every layer uses."""
