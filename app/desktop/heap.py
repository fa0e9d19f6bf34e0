"""Keeps glibc from holding on to memory that has been freed. Other C libraries are left alone.

It gives each thread a heap of its own, which stays as large as that thread's largest job was. A
window that is open for weeks would grow by that much for every thread.
"""

import ctypes
import sys

_M_ARENA_MAX = -8  # from <malloc.h>
_LIBC = ctypes.CDLL(None) if sys.platform == "linux" else None
_GLIBC = _LIBC if hasattr(_LIBC, "gnu_get_libc_version") else None


def share_between_threads() -> None:
    """Call before threads start. Python runs one at a time, so they gain nothing from their own."""
    if _GLIBC:
        _GLIBC.mallopt(_M_ARENA_MAX, 1)


def release_free_memory() -> None:
    if _GLIBC:
        _GLIBC.malloc_trim(0)
