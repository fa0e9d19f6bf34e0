"""The thumbnails of an image search. They are fetched on request, and never stored or logged."""

import asyncio
from urllib.parse import urlsplit

from engine.asking.fetcher import Fetcher, Wanted
from engine.config.loader import ConfigLoader
from engine.model.outcome import Outcome
from engine.model.result import Result

LARGEST_THUMBNAIL = 2_000_000  # bytes
AT_ONCE = 6


class Thumbnails:
    def __init__(self, fetcher: Fetcher, loader: ConfigLoader) -> None:
        self._fetcher = fetcher
        self._loader = loader
        self._turns = asyncio.Semaphore(AT_ONCE)

    async def fetch(self, result: Result, outcome: Outcome) -> bytes:
        """The picture's bytes, or none if it cannot be had."""
        if not (result.image and outcome.query.type == "images"):
            return b""
        # The server that gave the result may be the user's own, and serve its thumbnails too.
        servers = {
            _origin(each.exchanges[0].request.url)
            for each in outcome.attempts
            if each.exchanges and each.backend in result.sources
        }
        wanted = Wanted(
            # Openverse answers 406 to a request that accepts only pictures.
            accept="image/jpeg,image/png,image/webp,image/gif,*/*;q=0.5",
            largest=LARGEST_THUMBNAIL,
            deadline=10,
            may_be_private=lambda url: _origin(url) in servers,
        )
        async with self._turns:
            url = result.image.thumbnail or result.image.url
            *_, last = await self._fetcher.fetch(url, wanted, await self._loader.load())
        return last.body if last.status == 200 and not last.fault else b""


def _origin(url: str) -> tuple[str, str]:
    parts = urlsplit(url)
    return parts.scheme, parts.netloc.rpartition("@")[2].lower()
