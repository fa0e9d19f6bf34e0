"""Completions from a service for what is being typed, if the user has switched them on."""

import time
from collections import deque
from dataclasses import replace

from engine.asking.backends import BackendAsker, SearchOptions
from engine.config.loader import ConfigLoader
from engine.model.query import Query
from engine.sources.catalog import Catalog

MINUTE = 60


class Suggester:
    """Suggestions come out of the same allowance as searches, so they may use only part of it."""

    def __init__(self, catalog: Catalog, loader: ConfigLoader, asker: BackendAsker) -> None:
        self._catalog = catalog
        self._loader = loader
        self._asker = asker
        self._sent: deque[float] = deque(maxlen=200)

    async def suggest(self, query: Query) -> list[str]:
        if "!" in query.text:  # a bang names who may see the query
            return []
        config = await self._loader.load()
        service = next((each for each in self._catalog.values() if each.suggestions), None)
        if not (service and (offer := service.suggestions) and config.settings.suggestions):
            return []
        now = time.monotonic()
        if sum(now - each < MINUTE for each in self._sent) >= offer.a_minute(config):
            return []
        config = await self._asker.unlock([service], config)
        if await self._asker.rest_of(service, config):
            return []
        self._sent.append(now)
        # Under another provider's name, so that a refusal here does not rest the search.
        backend = replace(
            service,
            make_request=offer.make_request,
            read_reply=offer.read_reply,
            family=f"{service.provider} suggestions",
        )
        attempt = await self._asker.ask(backend, query, config, SearchOptions(private=True))
        return [result.title for result in attempt.reading.results]
