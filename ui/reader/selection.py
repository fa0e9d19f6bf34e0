"""What is selected in the reader, as places in the page and as blocks that keep their meaning."""

from collections.abc import Sequence
from itertools import accumulate, takewhile
from typing import NamedTuple

from PySide6.QtGui import QTextCursor

from engine.model.page import Block, BlockKind, Span, SpanKind, Spans
from engine.model.quote import Quote
from ui.reader.text_map import PICTURE, Run, TextMap

Ranges = list[tuple[int, int]]  # of offsets in a block's text


class Selection(NamedTuple):
    blocks: Sequence[Block]  # all of the page's
    parts: dict[int, Ranges | None]  # by a block's number, in order; None for the whole block

    @classmethod
    def of(cls, cursor: QTextCursor, text_map: TextMap, blocks: Sequence[Block]) -> "Selection":
        ends = (cursor.selectionStart(), cursor.selectionEnd())
        first, last = (text_map.place_at(each)[0] for each in ends)
        parts: dict[int, Ranges | None] = {}
        for number in range(max(first, 0), last + 1) if cursor.hasSelection() else ():
            if first < number < last:
                parts[number] = None
            elif ranges := [r for run in text_map.runs_of(number) if (r := _covered(run, cursor))]:
                parts[number] = ranges
        return cls(blocks, parts)

    def quotes(self) -> list[Quote]:
        """One for each block that has selected text. `Quote.find_in` finds each again."""
        whole = ((n, r or [(0, len(self.blocks[n].text))]) for n, r in self.parts.items())
        found = (Quote.at(self.blocks, n, max(r[0][0], 0), r[-1][1]) for n, r in whole)
        return [each for each in found if each.text]

    @property
    def ends(self) -> tuple[tuple[int, int], tuple[int, int]] | None:
        """The block and the offset at which it begins, and at which it ends."""
        quotes = self.quotes()
        if not quotes:
            return None
        return (quotes[0].block, quotes[0].start), (quotes[-1].block, quotes[-1].end)

    def excerpt(self) -> tuple[Block, ...]:
        return tuple(
            self.blocks[number] if ranges is None else _cut_block(self.blocks[number], ranges)
            for number, ranges in self.parts.items()
        )


def _covered(run: Run, cursor: QTextCursor) -> tuple[int, int] | None:
    start, end = max(run.start, cursor.selectionStart()), min(run.end, cursor.selectionEnd())
    if cursor.hasComplexSelection():  # a rectangle of a table's cells
        table = cursor.currentTable()
        cells = [table.cellAt(each) for each in (cursor.anchor(), run.start, cursor.position())]
        for one, own, other in ([c.row() for c in cells], [c.column() for c in cells]):
            if not (cells[1].isValid() and min(one, other) <= own <= max(one, other)):
                return None
        start, end = run.start, run.end
    return (run.offset_at(start), run.offset_at(end)) if start < end else None


def _cut_block(block: Block, ranges: Ranges) -> Block:
    start, end = ranges[0][0], ranges[-1][1]
    if block.kind is BlockKind.TABLE:
        return _cut_table(block, ranges)
    spans = _cut(block.spans, start, end)
    if block.picture and start != PICTURE:
        return Block(BlockKind.PARAGRAPH, spans)
    hidden = sum(len(each.text) for each in takewhile(is_undrawn, block.spans))
    if start <= hidden and end >= len(block.text.rstrip("~)")):
        return block._replace(spans=spans)
    return block._replace(spans=spans, marker="", list_depth=0)


def _cut_table(block: Block, ranges: Ranges) -> Block:
    cells: dict[tuple[int, int], Spans] = {}
    offset, waiting = 0, ranges[::-1]
    for down, row in enumerate(block.rows):
        for across, spans in enumerate(row):
            end, inside = offset + sum(len(each.text) for each in spans), []
            while waiting and waiting[-1][0] < end:
                inside.append(waiting.pop())
            if inside:
                cells[down, across] = _cut(spans, inside[0][0] - offset, inside[-1][1] - offset)
            offset = end + 1
    if len(cells) == 1:
        return Block(BlockKind.PARAGRAPH, cells.popitem()[1])
    downs, acrosses = (sorted(set(each)) for each in zip(*cells, strict=True))
    return block._replace(rows=tuple(tuple(cells.get((d, a), ()) for a in acrosses) for d in downs))


def is_undrawn(span: Span) -> bool:
    """Whether it is a mark such as ^ or ~~, for which the reader draws a style instead."""
    return span.kind == SpanKind.MARK and span.text.strip() not in ("", "[", "]")


def _cut(spans: Spans, start: int, end: int) -> Spans:
    """A formula is taken whole, and a mark goes with any part of the text that it marks."""
    offsets = accumulate((len(each.text) for each in spans), initial=0)
    texts = [
        "" if is_undrawn(span) else span.text[max(0, start - at) : max(0, end - at)]
        for span, at in zip(spans, offsets, strict=False)
    ]
    kept = []
    for number, span in enumerate(spans):
        if is_undrawn(span):
            if any(texts[each] for each in _marked_by(spans, number)):
                kept.append(span)
        elif texts[number]:
            kept.append(
                span if span.kind == SpanKind.FORMULA else span._replace(text=texts[number])
            )
    return tuple(kept)


def _marked_by(spans: Spans, mark: int) -> list[int]:
    """The numbers of the spans that a mark opens or closes."""
    sign = spans[mark].text
    before, after = range(mark - 1, -1, -1), range(mark + 1, len(spans))
    if sign == "~~":
        return [
            number
            for side in (before, after)
            for number in takewhile(
                lambda n: spans[n].struck or (is_undrawn(spans[n]) and spans[n].text != sign), side
            )
        ]
    return list(takewhile(lambda n: spans[n].kind, before if sign == ")" else after))
