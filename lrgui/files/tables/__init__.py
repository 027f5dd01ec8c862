"""From a file's bytes to a table of cells. Start with `reader`, and `table` for what it returns.

reader -> formats/ -> text/ (a text's rows) -> layout/ (which rows are data) -> table_builder -> table
"""
