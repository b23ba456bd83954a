"""Handing freed memory back to the system."""

import ctypes


def trim() -> None:
    """glibc keeps what a tower or a large photo has freed, until it is asked."""
    if malloc_trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        malloc_trim(0)
