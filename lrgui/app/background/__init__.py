"""Work off the GUI thread, and what it takes for Python and Qt to share threads safely."""
