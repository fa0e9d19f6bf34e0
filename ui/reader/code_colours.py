"""Colours the code near the view. The colours lie over the text, which stays as it was."""

import asyncio
from bisect import bisect_right

from PySide6.QtGui import QColor, QTextCharFormat, QTextLayout

from engine.base.errors import SeekpaneError
from engine.drawing import code
from engine.drawing.code import CodeKind
from ui.context import Context, Latest
from ui.kit import theme
from ui.reader.article import Article
from ui.reader.text_map import Run, units
from ui.reader.typesetter import language_of

_COLOURS = {
    CodeKind.KEYWORD: "visited",
    CodeKind.STRING: "good",
    CodeKind.COMMENT: "muted",
    CodeKind.NUMBER: "warn",
    CodeKind.NAME: "link",
    CodeKind.PROMPT: "muted",
    CodeKind.ADDED: "good",
    CodeKind.REMOVED: "bad",
}


class CodeColours:
    def __init__(self, context: Context, article: Article) -> None:
        self._context, self._article = context, article
        self._tokens: dict[int, list[code.Run]] = {}  # by a block's number
        self._colouring = Latest(context)
        article.moved.connect(self._refresh)

    def reset(self) -> None:
        self._tokens = {}

    def _refresh(self) -> None:
        if not self._colouring.busy and self._waiting():
            self._colouring.run(self._colour())

    def _waiting(self) -> Run | None:
        views = (0, 2) if self._article.isVisible() else ()
        runs = (run for screens in views for run in self._article.runs_in_view(screens))
        return next((run for run in runs if run.needs_colour), None)

    async def _colour(self) -> None:
        while run := self._waiting():
            text_map, known = self._article.map, self._tokens
            block, worker = self._article.blocks[run.block], self._context.engine.worker
            if run.block not in known:
                try:
                    known[run.block] = await worker.run(
                        code.colour_code, block.text, language_of(block)
                    )
                except SeekpaneError:  # it stays plain
                    known[run.block] = []
            if self._article.map is text_map:
                run.needs_colour = False
                run.paragraph.layout().setFormats(_formats(run, known[run.block]))
                self._article.document().markContentsDirty(run.start, run.paragraph.length())
            await asyncio.sleep(0.001)


def _formats(run: Run, tokens: list[code.Run]) -> list[QTextLayout.FormatRange]:
    formats = []
    first = bisect_right(tokens, run.offset, key=lambda token: token.end)
    last = bisect_right(tokens, run.offset + len(run.text), key=lambda token: token.start)
    for start, end, kind in tokens[first:last]:
        style, stretch = QTextCharFormat(), QTextLayout.FormatRange()
        style.setForeground(QColor(getattr(theme.colours(), _COLOURS[kind])))
        start, end = max(0, start - run.offset), end - run.offset
        stretch.start, stretch.length = units(run.text[:start]), units(run.text[start:end])
        stretch.format = style
        formats.append(stretch)
    return formats
