"""The whole job of Seekpane, with no Qt.

    Search → plan → backend.request → Transport → Exchange → backend.read → Reading → Outcome

A backend's `request` and `read` are pure functions, so live, cached and imported replies take one
path. Failures are values: an exception means wrong usage or a damaged settings file, never a
service that said no.

The names in `__all__` are the public Python surface. Everything else may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from engine.base.version import VERSION

if TYPE_CHECKING:
    from engine.base.errors import SeekpaneError
    from engine.core import Engine
    from engine.model.outcome import Outcome, Status
    from engine.model.query import Query
    from engine.model.reading import Verdict
    from engine.model.result import Answer, Result

__version__ = VERSION
__all__ = ["Answer", "Engine", "Outcome", "Query", "Result", "SeekpaneError", "Status", "Verdict"]

_HOMES = {
    "Answer": "model.result",
    "Engine": "core",
    "Outcome": "model.outcome",
    "Query": "model.query",
    "Result": "model.result",
    "SeekpaneError": "base.errors",
    "Status": "model.outcome",
    "Verdict": "model.reading",
}


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that the window can paint before asyncio and httpx are imported.
    if name not in __all__:
        raise AttributeError(f"module 'engine' has no attribute {name!r}")
    return getattr(import_module(f"engine.{_HOMES[name]}"), name)
