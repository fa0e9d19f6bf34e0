"""Every source and its state, found out with no request and no unlocking."""

from typing import NamedTuple

from engine.asking.asker import resting
from engine.asking.backends import BackendAsker, obstacle_to
from engine.config.snapshot import Config
from engine.model.query import TYPES, Query
from engine.search.candidates import candidates
from engine.sources.catalog import Catalog


class SourceState(NamedTuple):
    id: str
    name: str
    state: str  # ready, off, needs_key, needs_terms, resting or faulty
    message: str
    kind: str | None = None
    types: tuple[str, ...] = ()
    bang: str | None = None
    in_auto: bool = False
    file: str | None = None


_STATES = {"switched-off": "off", "not-set-up": "needs_key", "terms-not-accepted": "needs_terms"}


async def source_states(catalog: Catalog, config: Config, asker: BackendAsker) -> list[SourceState]:
    """`config` should hold the secrets that are at hand, because a rest belongs to a key."""
    in_auto = {each.id for kind in TYPES for each in candidates("auto", catalog, config, kind)}
    states = []
    for backend in catalog.values():
        state, message = "ready", backend.about
        obstacle = obstacle_to(backend, Query("a"), config)
        if obstacle and obstacle.rule in _STATES:
            state, message = _STATES[obstacle.rule], obstacle.message
        elif rest := await asker.rest_of(backend, config):
            state, message = "resting", resting(rest).message
        file = str(backend.file) if backend.file else None
        details = (backend.kind.value, backend.types, backend.bang or None, backend.id in in_auto)
        states.append(SourceState(backend.id, backend.name, state, message, *details, file))
    faulty = catalog.faulty.items()
    return states + [
        SourceState(key, key, "faulty", f.problem, file=str(f.file)) for key, f in faulty
    ]
