"""The whole job of Seekpane, with no Qt.

    Query → plan → backend.request → http → Exchange → backend.read → Reading → Attempt → Outcome

A backend is two pure functions, so live, cached and imported replies take one path. Failures are
values: an exception means wrong usage or a damaged settings file, never a service that said no.

The names in `__all__` are the public Python surface. Everything else may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from engine.core import Engine
    from engine.errors import SeekpaneError
    from engine.model import Answer, Outcome, Query, Result, Status, Verdict

__version__ = "0.1.0"
__all__ = ["Answer", "Engine", "Outcome", "Query", "Result", "SeekpaneError", "Status", "Verdict"]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that the window can paint before asyncio and httpx are imported.
    if name not in __all__:
        raise AttributeError(f"module 'engine' has no attribute {name!r}")
    home = {"Engine": "core", "SeekpaneError": "errors"}.get(name, "model")
    return getattr(import_module(f"engine.{home}"), name)
