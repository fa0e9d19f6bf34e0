"""Where a page's highlights are in the reader's text, and how they are painted."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from engine.model.note import PlacedNote
from engine.model.quote import Quote
from ui.kit import theme
from ui.reader import decorations
from ui.reader.text_map import PICTURE, Run

Areas = list[tuple[QRectF, PlacedNote]]


class HighlightMarks:
    def __init__(self, notes: Sequence[PlacedNote] = ()) -> None:
        self._parts = defaultdict[int, list[tuple[Quote, PlacedNote]]](list)  # by block
        for placed in notes:
            for part in placed.parts:
                self._parts[part.block].append((part, placed))

    def areas(self, runs: Iterable[Run], scroll: int) -> Areas:
        """In the viewport, for the highlights on these runs."""
        return [
            (area.translated(0, -scroll), placed)
            for run in runs
            for part, placed in self._parts.get(run.block, ())
            for area in _areas(run, part)
        ]

    def holding(self, start: tuple[int, int], end: tuple[int, int]) -> PlacedNote | None:
        """The shortest highlight that has both places. Its ends may fall short by a space."""
        first, last = (
            [
                placed
                for part, placed in self._parts.get(block, ())
                if part.start - 1 <= offset <= part.end + 1
            ]
            for block, offset in (start, end)
        )
        return shortest(each for each in first if each in last)


def shortest(notes: Iterable[PlacedNote]) -> PlacedNote | None:
    return min(notes, key=lambda each: len(each.note.quote), default=None)


def paint(painter: QPainter, areas: Areas) -> None:
    """One that has a note is underlined too."""
    colours = theme.colours()
    decorations.paint_marks(painter, [area for area, _ in areas], colours.highlight)
    for area, placed in areas:
        if placed.note.note:
            line = area.toAlignedRect()
            line.setTop(line.bottom() - 1)
            painter.fillRect(line, QColor(colours.good))


def _areas(run: Run, part: Quote) -> Iterator[QRectF]:
    if run.offset != PICTURE and part.start < run.offset + len(run.text) and run.offset < part.end:
        start, end = (run.position_of(e) - run.paragraph.position() for e in (part.start, part.end))
        yield from decorations.areas_of(run.paragraph, start, end)
        if run.is_image and (line := run.paragraph.layout().lineForTextPosition(start)).isValid():
            # A drawn formula has no glyphs.
            corner = run.paragraph.document().documentLayout().blockBoundingRect(run.paragraph)
            left, right = sorted(line.cursorToX(each)[0] for each in (start, end))  # type: ignore[index]
            yield QRectF(left, line.y(), right - left, line.height()).translated(corner.topLeft())
