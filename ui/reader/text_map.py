"""Turns a position in the Qt document into a place in the page's blocks, and back."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass

from PySide6.QtGui import QTextBlock, QTextCursor, QTextDocument

from engine.drawing.formulas import Formula

PICTURE = -1  # the offset of a figure's picture, which stands before its caption


def units(text: str) -> int:
    """Qt counts in UTF-16, where a character such as an emoji takes two places."""
    return len(text.encode("utf-16-le", "replace")) // 2


@dataclass(slots=True)
class Run:
    """A piece of a block's text. It is placed by its paragraph, so edits elsewhere leave it be."""

    block: int
    offset: int  # in the block's text
    text: str
    paragraph: QTextBlock
    at: int  # in the paragraph
    is_image: bool = False  # one image stands for all of its text
    formula: Formula | None = None  # until it has been drawn, or cannot be
    needs_colour: bool = False

    @property
    def start(self) -> int:
        return self.paragraph.position() + self.at

    @property
    def end(self) -> int:
        return self.start + (1 if self.is_image else units(self.text))

    def position_of(self, offset: int) -> int:
        before = self.text[: max(0, offset - self.offset)]
        return self.start + (bool(before) if self.is_image else units(before))

    def offset_at(self, position: int) -> int:
        count = max(0, position - self.start)
        if self.is_image:
            return self.offset + (len(self.text) if count else 0)
        before = self.text.encode("utf-16-le", "replace")[: count * 2]
        return self.offset + len(before.decode("utf-16-le", "ignore"))

    def cursor(self) -> QTextCursor:
        cursor = QTextCursor(self.paragraph)
        cursor.setPosition(self.start)
        cursor.setPosition(self.end, QTextCursor.MoveMode.KeepAnchor)
        return cursor


class TextMap:
    def __init__(self, document: QTextDocument) -> None:
        self._document = document
        self.runs: list[Run] = []  # in the order of the page's text

    @property
    def blocks_begun(self) -> int:
        return self.runs[-1].block + 1 if self.runs else 0

    def add(self, run: Run) -> None:
        if not self.runs or self.runs[-1].paragraph != run.paragraph:
            run.paragraph.setUserState(len(self.runs))  # the number of its first run
        self.runs.append(run)

    def runs_of(self, block: int) -> list[Run]:
        first = bisect_left(self.runs, block, key=lambda run: run.block)
        return self.runs[first : bisect_right(self.runs, block, key=lambda run: run.block)]

    def between(self, start: int, end: int) -> list[Run]:
        """The runs of the paragraphs that two positions span."""
        first, last = sorted((self._first_run(start), self._first_run(end)))
        return self.runs[max(first, 0) : last] + self._paragraph(last) if last >= 0 else []

    def position_of(self, block: int, offset: int) -> int:
        """Where a place in a block that has been set is in the document."""
        after = bisect_right(self.runs, (block, offset), key=lambda run: (run.block, run.offset))
        is_inside = after and self.runs[after - 1].block == block
        return self.runs[after - 1 if is_inside else after].position_of(offset)

    def place_at(self, position: int) -> tuple[int, int]:
        """The block and the offset in its text. Above the first block, the block is -1."""
        if not (runs := self.between(position, position)):
            return -1, 0
        run = next((each for each in reversed(runs) if each.start <= position), runs[0])
        return run.block, run.offset_at(position)

    def became_image(self, run: Run) -> None:
        """Notes that one image has taken the place of the run's text."""
        for other in self._paragraph(run.paragraph.userState()):
            if other.at > run.at:
                other.at -= units(run.text) - 1
        run.is_image = True

    def _first_run(self, position: int) -> int:
        paragraph = self._document.findBlock(position)
        while paragraph.isValid() and paragraph.userState() < 0:  # the title, or a table's edge
            paragraph = paragraph.previous()
        return paragraph.userState() if paragraph.isValid() and self.runs else -1

    def _paragraph(self, first: int) -> list[Run]:
        end = first + 1
        while end < len(self.runs) and self.runs[end].paragraph == self.runs[first].paragraph:
            end += 1
        return self.runs[first:end]
