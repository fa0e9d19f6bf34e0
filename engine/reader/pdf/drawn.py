"""A PDF's pages as they are drawn. It asks the worker, and so loads no PDFium itself."""

import uuid
from collections.abc import Sequence
from importlib import import_module
from typing import Any, NamedTuple

from engine.base.errors import SeekpaneError
from engine.model.page import Block
from engine.model.quote import Quote
from engine.worker.parent import Worker


class NotDrawn(SeekpaneError):
    """The file, or one of its pages, cannot be drawn."""


class NeedsPassword(NotDrawn):
    """The password is missing or wrong."""


class NotOpen(NotDrawn):
    """The worker is new, or has had another file since."""


class Tile(NamedTuple):
    """A part of a page, in pixels."""

    page: int  # from 1
    page_width: int
    page_height: int
    left: int
    top: int
    width: int
    height: int


class Box(NamedTuple):
    """A place on a page, in shares of its width and height."""

    page: int
    left: float
    top: float
    right: float
    bottom: float


class DrawnPdf:
    def __init__(self, worker: Worker, data: bytes, password: str = "") -> None:
        self._worker, self._data, self._password = worker, data, password
        self._key = uuid.uuid4().hex

    async def open(self) -> list[tuple[float, float]]:
        """Returns each page's width and height, in points."""
        sizes = await self._worker.run(_job, "open_file", self._key, self._data, self._password)
        return list(sizes)

    async def draw(self, tile: Tile) -> bytes:
        """The tile's pixels, as RGBX."""
        return bytes(await self._ask("draw", tile))

    async def locate(self, quote: Quote, blocks: Sequence[Block]) -> list[Box]:
        """Where the quote is drawn, on each page that it reaches."""
        block, boxes = blocks[quote.block], []
        cuts = [n for n in block.page_turns if quote.start < n < quote.end]
        for start, end in zip([quote.start, *cuts], [*cuts, quote.end], strict=True):
            part = Quote.at(blocks, quote.block, start, end)
            if part.page and part.text:
                boxes += await self._ask("locate", part.page, part.text, part.before, part.after)
        return boxes

    async def words_below(self, page: int, height: float) -> str:
        """The first words that lie below a share of the page's height."""
        return str(await self._ask("words_below", page, height))

    async def _ask(self, job: str, *arguments: object) -> Any:
        try:
            return await self._worker.run(_job, job, self._key, *arguments)
        except NotOpen:
            await self.open()
            return await self._worker.run(_job, job, self._key, *arguments)


def _job(name: str, *arguments: object) -> Any:
    return getattr(import_module("engine.reader.pdf.drawing"), name)(*arguments)
