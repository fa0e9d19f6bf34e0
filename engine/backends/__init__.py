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

__all__ = ["BACKENDS", "Backend", "Kind", "name_of"]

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


def name_of(backend: str) -> str:
    return BACKENDS[backend].name if backend in BACKENDS else backend
