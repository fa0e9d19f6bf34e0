"""One file a service. The order here is the order in which Auto asks."""

from engine.backends import (
    brave,
    ddg_instant,
    duckduckgo,
    hackernews,
    searxng,
    stackexchange,
    tavily,
    wikipedia,
)
from engine.backends.base import Backend, Kind
from engine.errors import UsageError

__all__ = ["BACKENDS", "Backend", "Kind", "check_id", "name_of"]

BACKENDS = {
    backend.id: backend
    for backend in (
        tavily.KEYED,
        searxng.BACKEND,
        brave.BACKEND,
        duckduckgo.HTML,
        duckduckgo.LITE,
        tavily.KEYLESS,
        wikipedia.BACKEND,
        ddg_instant.BACKEND,
        stackexchange.BACKEND,
        hackernews.BACKEND,
    )
}


def check_id(text: str, *others: str) -> str:
    """A backend's id, or one of `others`."""
    if text not in (choices := (*others, *BACKENDS)):
        raise UsageError(f"There is no backend “{text}”. Choose from: {', '.join(choices)}.")
    return text


def name_of(backend: str) -> str:
    return BACKENDS[backend].name if backend in BACKENDS else backend
