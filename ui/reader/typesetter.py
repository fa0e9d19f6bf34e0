"""Sets a page's blocks into a Qt document.

It uses a cursor and no HTML or Markdown, so nothing in a page can name a file for Qt to load.
Each step is small, so that a long page never holds up the window.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QTextBlockFormat, QTextCursor, QTextDocument, QTextOption

from engine.base.text import dotted
from engine.drawing.formulas import Formula
from engine.model.page import Block, BlockKind, Page, Span, SpanKind, Spans
from ui.common.wording import date_words, minutes_to_read
from ui.kit.direction import runs_from_right
from ui.kit.theme import Tone, px
from ui.reader import styles
from ui.reader.selection import is_undrawn
from ui.reader.styles import BODY, CODE, HEADINGS, SMALL
from ui.reader.text_map import PICTURE, Run, TextMap

CODE_LINES, TABLE_CELLS, CHARACTERS = 40, 60, 6000  # at most, in one step
LINE_BREAK = "\u2028"  # inside one of Qt's blocks
_NOTE_NUMBER = re.compile(r"\[.{1,24}\]|\(?\d{1,3}\)?|[*†‡]+")


class Link(NamedTuple):
    url: str = ""
    may_be_note: bool = False  # it looks like a footnote's number


class Typesetter:
    def __init__(self, document: QTextDocument, page: Page, size: float) -> None:
        """`size` is that of the text, where 1 is the usual."""
        self._document, self._cursor = document, QTextCursor(document)
        self.page, self._size = page, size
        self.map = TextMap(document)
        self.links: list[Link] = []  # an anchor in the document is an index into this
        self._fresh = True  # the cursor is in an empty block, which the next one can take
        self._after_table = False
        self._number = -1  # of the block that is being set
        self._offset = 0  # of the next character, in that block's text
        prose = (b.text[:40] for b in page.blocks[:8] if b.kind is BlockKind.PARAGRAPH)
        self.from_right = runs_from_right(" ".join(prose) or page.title)

    def steps(self, *, with_title: bool = True) -> Iterator[None]:
        if with_title:
            self._set_head()
        for number, block in enumerate(self.page.blocks):
            self._number, self._offset = number, 0
            if block.kind is BlockKind.CODE:
                yield from self._set_code(block)
            elif block.kind is BlockKind.TABLE and any(block.rows):
                yield from self._set_table(block)
            elif block.kind is BlockKind.HEADING:
                self._set_heading(block)
            elif block.kind is BlockKind.FORMULA:
                self._begin(block, 6, 16, centred=True)
                self._write([Span(block.text, kind=SpanKind.FORMULA)], BODY, display=True)
            elif block.picture:
                self._set_figure(block)
            else:
                yield from self._set_text(block)
            yield

    def _set_head(self) -> None:
        page, from_right = self.page, runs_from_right(self.page.title, self.from_right)
        self._begin(Block(BlockKind.HEADING), 0, 6, from_right=from_right, leading=2)
        self._cursor.insertText(page.title, styles.text(Span("", bold=True), 1.9 * self._size))
        self._begin(Block(BlockKind.PARAGRAPH), 0, 20, from_right=from_right)
        parts = (page.byline, date_words(page.published), f"{minutes_to_read(page)} min read")
        # Each part is isolated, or its digits would join the Arabic beside them.
        about = (f"\u2068{each}\u2069" if each and from_right else each for each in parts)
        self._cursor.insertText(dotted(*about), styles.text(Span(""), self._size, "muted"))

    def _set_heading(self, block: Block) -> None:
        level = min(max(block.level, 1), 6)
        self._begin(block, 28 if level < 3 else 20, 8, from_right=self._way(block), leading=2)
        self._write([each._replace(bold=True) for each in block.spans], HEADINGS[level - 1])

    def _set_text(self, block: Block) -> Iterator[None]:
        following = self.page.blocks[self._number + 1 : self._number + 2]
        below = 5 if block.list_depth and following and following[0].marker else 14
        for number, spans in enumerate(_pieces(block.spans)):
            shape = block._replace(marker="") if number else block
            self._begin(shape, 0, below, from_right=self._way(block))
            self._write(spans, BODY, "warn" if block.kind is BlockKind.NOTE else "text")
            yield

    def _set_figure(self, block: Block) -> None:
        assert block.picture
        self._offset, plain = PICTURE, block._replace(marker="")
        self._begin(plain, 14, 6 if block.spans else 20, centred=True, leading=0)
        self._note(self._cursor, "\ufffc").is_image = True
        size = styles.stated_size(block.picture)
        self._cursor.insertImage(styles.picture_frame(self._document, self._number, size))
        if block.spans:
            self._begin(plain, 0, 22, from_right=self._way(block), inset=24, leading=3)
            if len(block.text) < 160:
                style = self._cursor.blockFormat()
                style.setAlignment(Qt.AlignmentFlag.AlignHCenter)
                self._cursor.setBlockFormat(style)
            self._write(block.spans, SMALL, "muted")

    def _set_code(self, block: Block) -> Iterator[None]:
        pieces = re.findall(
            rf"(?:.{{0,{CHARACTERS}}}\n){{1,{CODE_LINES}}}|.{{{CHARACTERS}}}", f"{block.text}\n"
        )
        for number, piece in enumerate(pieces, 1):
            above, below = 22 if number == 1 else 0, 26 if number == len(pieces) else 0
            self._begin(block._replace(marker=""), above, below, inset=14, leading=2)
            self._write([Span(piece.removesuffix("\n"))], CODE, fixed=True)
            self.map.runs[-1].needs_colour = bool(language_of(block))
            self._offset += piece.endswith("\n")
            yield

    def _set_table(self, block: Block) -> Iterator[None]:
        """As several short tables with the same columns: Qt lays a table out again as a whole."""
        columns = max(map(len, block.rows))
        step = max(1, TABLE_CELLS // columns)
        from_right = runs_from_right(block._replace(rows=block.rows[:3]).text, self.from_right)
        shape, side = styles.table(block, columns, from_right=from_right), QTextBlockFormat()
        edge = Qt.AlignmentFlag.AlignRight if from_right else Qt.AlignmentFlag.AlignLeft
        side.setAlignment(edge | Qt.AlignmentFlag.AlignAbsolute)
        for start in range(0, len(block.rows), step):
            rows = block.rows[start : start + step]
            self._cursor.beginEditBlock()
            table = self._cursor.insertTable(len(rows), columns, shape)
            for down, cells in enumerate(rows):
                head = start + down == 0
                for across, spans in enumerate(cells):
                    cell = table.cellAt(down, columns - 1 - across if from_right else across)
                    cell.setFormat(styles.cell(head=head))
                    cursor = cell.firstCursorPosition()
                    cursor.setBlockFormat(side)
                    self._note(cursor, "")
                    bold = [each._replace(bold=True) for each in spans] if head else spans
                    self._write(bold, SMALL, cursor=cursor)
                    self._offset += 1  # in the block's text, a tab or a line break ends a cell
                self._offset += not cells
            self._cursor.movePosition(QTextCursor.MoveOperation.End)
            self._cursor.setBlockFormat(QTextBlockFormat())
            self._cursor.endEditBlock()
            yield
        self._fresh, self._after_table = False, True

    def _way(self, block: Block) -> bool:
        return runs_from_right("".join(each.text for each in block.spans[:20]), self.from_right)

    def _begin(
        self,
        block: Block,
        above: int,
        below: int,
        *,
        from_right: bool = False,
        centred: bool = False,
        inset: int = 0,
        leading: int = 6,
    ) -> None:
        style, ways = QTextBlockFormat(), Qt.LayoutDirection
        indent = styles.indent(block, self._size) + px(inset)
        style.setLayoutDirection(ways.RightToLeft if from_right else ways.LeftToRight)
        style.setLeftMargin(px(inset) if from_right else indent)
        room = px(36 if block.kind is BlockKind.CODE else inset)  # for the Copy button
        style.setRightMargin(indent if from_right else room)
        above = max(above, 20) if self._after_table else above  # which has no margin of its own
        self._after_table = False
        style.setTopMargin(px(above * self._size))
        style.setBottomMargin(px(below * self._size))
        # A fixed gap, since a proportional one would grow with a picture or a tall formula.
        gap = QTextBlockFormat.LineHeightTypes.LineDistanceHeight
        style.setLineHeight(px(leading * self._size), gap.value)
        if centred and not block.marker:
            style.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        if block.marker:
            hang = px(styles.HANG * self._size)
            style.setTextIndent(-hang)
            tabs = QTextOption.TabType
            style.setTabPositions(
                [QTextOption.Tab(hang, tabs.RightTab if from_right else tabs.LeftTab)]
            )
        (self._cursor.setBlockFormat if self._fresh else self._cursor.insertBlock)(style)
        self._fresh = False
        if block.marker:
            muted = styles.text(Span(""), BODY * self._size, "muted")
            self._cursor.insertText(f"{block.marker}\t", muted)
        if self._number >= 0:
            self._note(self._cursor, "")

    def _note(self, cursor: QTextCursor, text: str) -> Run:
        """Enters in the map the text that is about to be written at the cursor."""
        run = Run(self._number, self._offset, text, cursor.block(), cursor.positionInBlock())
        self.map.add(run)
        self._offset += len(text)
        return run

    def _write(
        self,
        spans: Iterable[Span],
        scale: float,
        tone: Tone = "text",
        *,
        fixed: bool = False,
        display: bool = False,
        cursor: QTextCursor | None = None,
    ) -> None:
        cursor = cursor or self._cursor
        for span in spans:
            if is_undrawn(span):
                self._offset += len(span.text)
                continue
            style = styles.text(span, scale * self._size, tone, fixed=fixed)
            if span.link:
                style.setAnchor(True)
                style.setAnchorHref(str(len(self.links)))
                is_number = span.kind == SpanKind.RAISED or _NOTE_NUMBER.fullmatch(span.text)
                self.links.append(Link(span.link, bool(is_number)))
            # Qt would begin a paragraph at each of these.
            run = self._note(cursor, re.sub("[\n\r\u2029\ufdd0\ufdd1]", LINE_BREAK, span.text))
            if span.kind == SpanKind.FORMULA and 0 < len(span.text) < CHARACTERS:
                run.formula = Formula(span.text, display)
            cursor.insertText(run.text, style)


def language_of(code: Block) -> str:
    """The one that the page names. Python's prompt names its own."""
    return "pycon" if code.text.startswith(">>> ") else code.language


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
