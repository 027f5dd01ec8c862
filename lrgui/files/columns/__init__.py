"""From a table to a Dataset: the label, the features and the rows that can be used."""
