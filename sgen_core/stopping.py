"""Where long work can be called off: between two calls of a kernel, with no lock half taken."""

from collections.abc import Callable
from contextvars import ContextVar

# Set by whoever runs work on another thread.
is_called_off: ContextVar[Callable[[], bool]] = ContextVar("is_called_off", default=lambda: False)


class CalledOff(BaseException):
    """Nobody waits for this work any more. Like Ctrl-C, it passes every `except Exception`."""


def stop_point() -> None:
    """A loop that can last a second passes here a few times in each."""
    if is_called_off.get()():
        raise CalledOff
