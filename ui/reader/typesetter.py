"""Sets a page's blocks into a Qt document.

It uses a cursor and no HTML or Markdown, so nothing in a page can name a file for Qt to load.
Each step is small, so that a long page never holds up the window.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from PySide6.QtCore import QRegularExpression, Qt
from PySide6.QtGui import (
    QColor,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextLength,
    QTextOption,
    QTextTableFormat,
)

from engine.base.text import dotted
from engine.model.page import Block, BlockKind, Page, Span, SpanKind, Spans
from ui.common.wording import date_words
from ui.kit import theme
from ui.kit.drawing import is_right_to_left
from ui.kit.theme import Tone, px

BODY, CODE = 1.12, 0.95  # of the theme's body size
HEADINGS = (1.55, 1.4, 1.22, 1.12, 1.12, 1.12)
CODE_LINES, TABLE_CELLS, CHARACTERS = 40, 60, 6000  # at most, in one step
LINE_BREAK = "\u2028"  # inside one of Qt's blocks
_ALIGNMENT = QTextCharFormat.VerticalAlignment
_HEIGHTS: dict[str, QTextCharFormat.VerticalAlignment] = {
    SpanKind.RAISED: _ALIGNMENT.AlignSuperScript,
    SpanKind.LOWERED: _ALIGNMENT.AlignSubScript,
}


class Stretch(NamedTuple):
    """A part of the document that the view decorates."""

    start: int
    end: int
    block: Block


class Run(NamedTuple):
    """A piece of a block's text, and where it stands in the block and in the document."""

    block: int
    offset: int
    position: int
    text: str


class Typesetter:
    def __init__(self, document: QTextDocument, page: Page, marked: str) -> None:
        """`marked` is a pattern for the words to highlight, or ""."""
        self._cursor = QTextCursor(document)
        self._page = page
        self._marked = QRegularExpression(marked) if marked else None
        self._fresh = True  # the cursor is in an empty block, which the next one can take
        self._needs_room = False  # after a table, which has no margin of its own
        self.starts: list[int] = []  # where each block that has been set begins
        self.links: list[str] = []  # an anchor in the document is an index into this
        self.decorated: list[Stretch] = []
        self._runs: list[Run] = []
        self._offset = 0  # of the next character, in the text of the block that is being set

    def position_of(self, block: int, offset: int) -> int:
        """Where a place in a block that has been set is in the document."""
        run = self._runs[max(0, bisect_right(self._runs, (block, offset), key=lambda r: r[:2]) - 1)]
        if run.block != block:
            return self.starts[block]
        # Qt counts in UTF-16, where a character such as an emoji takes two places.
        return run.position + len(run.text[: offset - run.offset].encode("utf-16-le")) // 2

    def steps(self) -> Iterator[None]:
        self._set_head()
        for block in self._page.blocks:
            self.starts.append(self._cursor.position() + (not self._fresh))
            self._offset = 0
            if block.kind is BlockKind.CODE:
                yield from self._set_code(block)
            elif block.kind is BlockKind.TABLE:
                yield from self._set_table(block)
            else:
                yield from self._set_text(block)
            self._needs_room = block.kind is BlockKind.TABLE
            if block.kind in (BlockKind.CODE, BlockKind.RULE) or block.quote_depth:
                self.decorated.append(Stretch(self.starts[-1], self._cursor.position(), block))
            yield

    def _set_head(self) -> None:
        page = self._page
        self._begin(Block(BlockKind.HEADING), 4, 6, 108, page.title)
        self._write([Span(page.title, bold=True)], 1.85)
        self._begin(Block(BlockKind.PARAGRAPH), 0, 20)
        day = date_words(page.published)
        self._cursor.insertText(
            dotted(page.byline, day, f"{page.minutes} min read"), _style(1, "muted")
        )

    def _set_text(self, block: Block) -> Iterator[None]:
        if block.kind is BlockKind.HEADING:
            self._begin(block, 20, 8, 108, block.text)
            self._write(
                [each._replace(bold=True) for each in block.spans],
                HEADINGS[min(max(block.level, 1), 6) - 1],
            )
            return
        for number, spans in enumerate(_pieces(block.spans)):
            self._begin(
                block._replace(marker="") if number else block,
                12 if self._needs_room or block.quote_depth else 0,
                5 if block.list_depth else 12,
                122,
                block.text[:100],
            )
            self._write(spans, BODY, "warn" if block.kind is BlockKind.NOTE else "text")
            yield

    def _set_code(self, block: Block) -> Iterator[None]:
        pieces = re.findall(
            rf"(?:.{{0,{CHARACTERS}}}\n){{1,{CODE_LINES}}}|.{{{CHARACTERS}}}", f"{block.text}\n"
        )
        for number, piece in enumerate(pieces, 1):
            above, below = 16 if number == 1 else 0, 24 if number == len(pieces) else 0
            self._begin(block._replace(marker=""), above, below, 105, inset=14)
            self._write([Span(piece.removesuffix("\n"))], CODE, fixed=True)
            self._offset += piece.endswith("\n")
            yield

    def _set_table(self, block: Block) -> Iterator[None]:
        """As several short tables with the same columns: Qt lays a table out again as a whole."""
        columns = max(map(len, block.rows), default=0)
        step = max(1, TABLE_CELLS // max(columns, 1))
        for start in range(0, len(block.rows) if columns else 0, step):
            rows = block.rows[start : start + step]
            self._cursor.beginEditBlock()
            table = self._cursor.insertTable(len(rows), columns, _table_format(block, columns))
            for down, cells in enumerate(rows):
                for across, spans in enumerate(cells):
                    cursor = table.cellAt(down, across).firstCursorPosition()
                    head = start + down == 0
                    self._write(
                        [each._replace(bold=each.bold or head) for each in spans], 1, cursor=cursor
                    )
                    self._offset += 1  # in the block's text, a tab or a line break ends a cell
            self._cursor.movePosition(QTextCursor.MoveOperation.End)
            self._cursor.setBlockFormat(QTextBlockFormat())
            self._cursor.endEditBlock()
            yield
        self._fresh = False

    def _begin(
        self,
        block: Block,
        above: int,
        below: int,
        spacing: int = 120,
        text: str = "",
        inset: int = 0,
    ) -> None:
        style, hang = QTextBlockFormat(), px(26)
        indent = hang * min(block.list_depth, 8) + px(18) * min(block.quote_depth, 6) + px(inset)
        backwards = is_right_to_left(text)
        style.setLayoutDirection(
            Qt.LayoutDirection.RightToLeft if backwards else Qt.LayoutDirection.LeftToRight
        )
        style.setLeftMargin(0 if backwards else indent)
        style.setRightMargin(indent if backwards else px(inset) * 2.5)
        style.setTopMargin(px(above))
        style.setBottomMargin(px(below))
        style.setLineHeight(spacing, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
        if block.marker:
            style.setTextIndent(-hang)
            style.setTabPositions([QTextOption.Tab(hang, QTextOption.TabType.LeftTab)])
        (self._cursor.setBlockFormat if self._fresh else self._cursor.insertBlock)(style)
        self._fresh = False
        if block.marker:
            self._cursor.insertText(f"{block.marker}\t", _style(BODY, "muted"))

    def _write(
        self,
        spans: Iterable[Span],
        scale: float,
        tone: Tone = "text",
        *,
        fixed: bool = False,
        cursor: QTextCursor | None = None,
    ) -> None:
        cursor = cursor or self._cursor
        for span in spans:
            if span.kind == SpanKind.MARK and span.text.strip() not in ("", "[", "]"):
                self._offset += len(span.text)  # the style that it stands for is drawn instead
                continue
            style = _style(
                scale * (0.88 if span.code and not fixed else 1),
                "link" if span.link else tone,
                bold=span.bold,
                fixed=fixed or span.code or span.kind == SpanKind.FORMULA,
            )
            style.setFontItalic(span.italic)
            style.setFontStrikeOut(span.struck)
            style.setVerticalAlignment(_HEIGHTS.get(span.kind, _ALIGNMENT.AlignNormal))
            if span.code and not fixed:
                style.setBackground(QColor(theme.colours().hover))
            if span.link:
                style.setAnchor(True)
                style.setAnchorHref(str(len(self.links)))
                self.links.append(span.link)
            text = span.text.replace("\n", LINE_BREAK)
            start = cursor.position()
            self._runs.append(Run(len(self.starts) - 1, self._offset, start, text))
            self._offset += len(text)
            cursor.insertText(text, style)
            self._mark(text, start)

    def _mark(self, text: str, start: int) -> None:
        matches = self._marked.globalMatch(text) if self._marked else None
        while matches and matches.hasNext():
            match, cursor, style = matches.next(), QTextCursor(self._cursor), QTextCharFormat()
            style.setBackground(QColor(theme.colours().mark))
            cursor.setPosition(start + match.capturedStart())
            cursor.setPosition(start + match.capturedEnd(), QTextCursor.MoveMode.KeepAnchor)
            cursor.mergeCharFormat(style)


def _style(scale: float, tone: Tone, *, bold: bool = False, fixed: bool = False) -> QTextCharFormat:
    style = QTextCharFormat()
    style.setFont(theme.font(scale, bold=bold, fixed=fixed))
    style.setForeground(theme.colours().of(tone))
    return style


def _pieces(spans: Spans) -> Iterator[list[Span]]:
    """Qt lays a paragraph out as a whole, so one of a megabyte is set as several."""
    piece, size = list[Span](), 0
    for span in spans:
        for text in re.findall(rf"(?s).{{1,{CHARACTERS}}}(?:\S{{0,100}}\s?)", span.text):
            if size > CHARACTERS or len(piece) > 300:
                yield piece
                piece, size = [], 0
            piece.append(span._replace(text=text))
            size += len(text)
    yield piece


def _table_format(block: Block, columns: int) -> QTextTableFormat:
    sizes = [8] * columns
    for cells in block.rows[:50]:
        for at, spans in enumerate(cells):
            sizes[at] = max(sizes[at], min(40, sum(len(each.text) for each in spans)))
    percent, style = QTextLength.Type.PercentageLength, QTextTableFormat()
    style.setColumnWidthConstraints(
        [QTextLength(percent, 100 * each / sum(sizes)) for each in sizes]
    )
    style.setBorderCollapse(True)
    style.setBorder(1)
    style.setBorderBrush(QColor(theme.colours().line))
    style.setCellPadding(px(6))
    return style
