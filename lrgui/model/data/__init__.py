"""Labeled points, and the table that they are selected from. A value passes through these in order:

arrays      a Python caller's X and y as columns (files come through `lrgui.files`, clicks through `edits`)
column      cells, and what is known of them; with `levels`, `missing`, `labels` and `classes` for the rules
table       the columns that could be used, which the user's work holds and saves
points      a formula and a condition select a dataset: `rows` says which rows, and `outcome` their classes
dataset     x and y, with a `feature` for each column of x
split       which points, or how much of each count, are for testing

`new_rows` reads a second table into the columns of the first.
"""
