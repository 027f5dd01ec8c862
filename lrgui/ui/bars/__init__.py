"""The strips above and below the plots: notices, the run's controls and the status."""
