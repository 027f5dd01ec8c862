"""The tabs under the loss curve."""
