"""From a file's table and the user's options to the Table of their work. `choice.select` runs in order:

options         what the user said, with `column_names` for how columns are named
cell_choice     how cells are read: missing codes, the decimal mark and letter case
label_choice    which column is the label, with `count_choice` and `counts` for rows that stand for many
class_choice    which of its values are the classes
feature_choice  which columns are features, which are kept unticked, and which are dropped
plan            all of that together, and the Table that it gives
notes           what was used, left out or guessed

`roles` is the import dialog's side of all this, and `new_rows` reads a second file like the first.
"""
