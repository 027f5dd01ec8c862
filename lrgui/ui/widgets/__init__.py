"""Small controls that know nothing of logistic regression."""
