"""Keeping the server's memory near what it really uses."""

import ctypes
import sys

# glibc keeps what a thread has freed for that thread, and so holds the peaks of them all.
_trim = getattr(ctypes.CDLL(None), "malloc_trim", None) if sys.platform == "linux" else None


def release() -> None:
    """Give back to the system what earlier work has left behind."""
    if _trim:
        _trim(0)
