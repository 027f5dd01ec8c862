"""Training on a worker thread, and the cursor that plays it."""
