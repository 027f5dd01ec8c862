"""From a text to rows of cells: its lines, and the marks between the cells."""
