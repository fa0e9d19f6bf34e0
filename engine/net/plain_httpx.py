"""httpx, without its optional command line.

WORKAROUND: wherever click is installed, importing httpx also imports that command line, and with
it Pygments and rich. So click is made to look absent for this one import.
"""

import sys

_is_hidden = sys.modules.setdefault("click", None) is None  # type: ignore[arg-type]
try:
    import httpx
finally:
    if _is_hidden:
        del sys.modules["click"]

__all__ = ["httpx"]
