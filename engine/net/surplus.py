"""Notices bytes that follow a reply, which would be mistaken for the reply to the next request."""

import asyncio
import re
from typing import Any
from urllib.parse import unquote_plus

import httpcore

from engine.net.exchange import Exchange, Request

_LOOP_TURNS = 4  # enough for a read to return bytes that have already arrived


class WatchedStream(httpcore.AsyncNetworkStream):
    """A stream that can tell whether any bytes came after the last reply.

    WORKAROUND: httpcore keeps such bytes in its parser, does not show them, and reuses the
    connection. So the last byte of each read is held back until the parser asks for more. If one
    is still held when the reply is whole, the server sent too much.
    """

    def __init__(self, real: httpcore.AsyncNetworkStream) -> None:
        self._real = real
        self._held = b""

    async def has_surplus(self, seconds: float = 0) -> bool:
        """Whether a byte or a hang-up is there, or comes within `seconds`. The byte is lost."""
        if self._held:
            return True
        # TLS and the event loop have buffers too, which only a read can look into.
        reading = asyncio.create_task(self._real.read(1))
        try:
            for _ in range(_LOOP_TURNS):
                await asyncio.sleep(0)
            if seconds:
                await asyncio.wait([reading], timeout=seconds)
        finally:
            reading.cancel()
            [result] = await asyncio.gather(reading, return_exceptions=True)
        return not isinstance(result, asyncio.CancelledError)

    async def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        data, self._held = self._held or await self._real.read(max_bytes, timeout), b""
        if len(data) > 1:
            data, self._held = data[:-1], data[-1:]
        return data

    async def write(self, buffer: bytes, timeout: float | None = None) -> None:
        await self._real.write(buffer, timeout)

    async def aclose(self) -> None:
        await self._real.aclose()

    def get_extra_info(self, info: str) -> Any:
        return self._real.get_extra_info(info)


def may_repeat(earlier: Exchange, later: Exchange) -> bool:
    """Whether the later reply may be a copy of the earlier, which crossed the later request.

    HTTP/1.1 does not say which request a reply is for. Two requests may rightly get the same
    reply, so it is suspect only if it holds a word that just the earlier one asked for.
    """
    if (earlier.status, earlier.headers, earlier.body) != (later.status, later.headers, later.body):
        return False
    words = _words(earlier.request) - _words(later.request)
    text = later.body.decode(errors="replace").lower() if words else ""
    return any(word in text for word in words)


def _words(request: Request) -> set[str]:
    sent = unquote_plus(f"{request.url} {request.body.decode(errors='replace')}")
    return set(re.findall(r"[a-z]{3,}|[^\x00-\x7f]+", sent.lower()))
