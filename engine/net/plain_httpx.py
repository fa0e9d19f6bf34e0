"""httpx, without its optional command line."""

from engine.base.optional_imports import without

# WORKAROUND: wherever click is installed, httpx imports that command line, Pygments and rich.
with without("click"):
    import httpx

__all__ = ["httpx"]
