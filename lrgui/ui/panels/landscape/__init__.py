"""The Landscape tab: loss contours over two weights, with the path that training takes across them."""
