"""How long reading and writing tell how far they are."""

from collections.abc import Callable

Progress = Callable[[float], object]  # called often with the fraction done; it may raise to cancel


def no_progress(fraction: float) -> None:
    """For callers that show none."""
