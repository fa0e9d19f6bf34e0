"""The library: the pages that the user has read or saved, found again by any word."""

from engine.library.recall import Library

__all__ = ["Library"]
