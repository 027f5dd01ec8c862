"""What a picture can show. The command line reads this too, so it loads no Qt."""

from lrgui.common.messages import Message

VIEWS = {
    "canvas": Message("Canvas"),
    "sigmoid": Message("Sigmoid or Probabilities"),
    "loss": Message("Loss curve"),
    "weights": Message("Weights"),
    "landscape": Message("Landscape"),
    "step": Message("Along the step"),
    "roc": Message("ROC curve"),
    "matrix": Message("Confusion matrix"),
    "effect": Message("Effect"),
    "profile": Message("How sure"),
    "calibration": Message("Calibration"),
    "residuals": Message("Residuals"),
    "all": Message("Canvas, loss and landscape"),
}
