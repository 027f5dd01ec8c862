"""Tables in; experiments and tables out. No Qt."""
