"""The settings, the training loop, its recording, the optimum and the status."""
