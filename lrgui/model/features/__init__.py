"""From features to the model's columns: terms and their scaling."""
