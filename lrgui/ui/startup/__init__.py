"""Getting Qt running, and keeping it so until the window closes."""
