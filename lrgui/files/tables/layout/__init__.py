"""What each row is: a title, the header, data, a footnote or a total."""
