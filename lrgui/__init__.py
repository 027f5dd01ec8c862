"""Watch logistic regression learn."""
