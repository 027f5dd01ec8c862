"""The pictures of the best fit. The page, the exported figures and the report all draw these."""
