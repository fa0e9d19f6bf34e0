"""Tries a declared source before its file is written."""

from engine.asking.backends import BackendAsker
from engine.base.threads import in_thread
from engine.model.outcome import Attempt
from engine.model.query import Query
from engine.sources.backend import Backend
from engine.sources.declaration import Declaration

PROPOSED = "new-source"  # the id of a source while its CSS is being worked out


async def try_source(asker: BackendAsker, backend: Backend, words: str, typed_key: str) -> Attempt:
    """With no `typed_key`, the one that is stored is used."""
    config = await asker.unlock([] if typed_key else [backend])
    if backend.needs and typed_key:
        config = config.with_secret(backend.needs, backend.needs.tidy(typed_key))
    await asker.end_rest(backend, config)
    return await asker.ask_once(backend, Query(words), "test", config)


async def is_empty_too_loose(declared: Declaration, attempt: Attempt) -> bool:
    """Whether `rows.empty` fits a page with results. A redesign would then pass for no match."""
    from engine.sources.sites.reading import has_empty_notice

    if not (declared.rows and declared.rows.empty and attempt.reading.results):
        return False
    return await in_thread(has_empty_notice, attempt.exchanges[-1], declared.rows)
