"""The loss seen over a plane of weights, and along one step."""
