"""What a picture can show. The command line reads this too, so it loads no Qt."""

from lrgui.common.messages import Message

VIEWS = {
    "canvas": Message("Canvas"),
    "loss": Message("Loss curve"),
    "landscape": Message("Landscape"),
    "all": Message("All three"),
}
