"""Searches through the engine, as its front doors make them."""

import contextlib

from engine.asking.backends import SearchOptions
from engine.diagnosis.classify import classify_bytes
from engine.model.query import Query
from engine.search.searcher import last
from tests.support.services import BACKENDS


async def stream(engine, text, plan="auto", filters=None, **options):
    search, config = await engine.searcher.resolve(Query(text, **(filters or {})), plan)
    snapshots = engine.searcher.stream(search, SearchOptions(**options), config)
    async with contextlib.aclosing(snapshots):
        async for outcome in snapshots:
            yield outcome


async def next_page(engine, outcome):
    return await last(engine.searcher.more(outcome, SearchOptions()))


def verdicts(outcome):
    return {attempt.backend: attempt.verdict for attempt in outcome.attempts}


def classify_file(path, *arguments):
    return classify_bytes(path.name, path.read_bytes(), BACKENDS, *arguments)
