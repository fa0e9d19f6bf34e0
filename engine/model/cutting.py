"""Cuts a part out of a block's text, so that it still says what the page says."""

from collections.abc import Iterator
from itertools import groupby

from engine.model.page import Block, Span, SpanKind, Spans

STRIKE = Span("~~", kind=SpanKind.MARK)


def spans_between(block: Block, start: int, end: int) -> Spans:
    """Words that are struck out get both their marks, wherever the cut falls."""
    kept, offset = [], 0
    for span in _all_spans(block):
        text = span.text[max(start - offset, 0) : max(end - offset, 0)]
        if text and span != STRIKE:
            kept.append(span._replace(text=text))
        offset += len(span.text)
    marked: list[Span] = []
    for is_struck, run in groupby(kept, key=lambda span: span.struck):
        marks = [STRIKE] if is_struck else []
        marked += (*marks, *run, *marks)
    return tuple(marked)


def words_between(block: Block, start: int, end: int) -> str:
    spans = spans_between(block, start, end)
    return "".join(each.text for each in spans) if STRIKE in spans else block.text[start:end]


def _all_spans(block: Block) -> Iterator[Span]:
    """With the tabs and line breaks that part a table's cells in its text."""
    for row in block.rows:
        for number, cell in enumerate(row):
            yield from (Span("\t" if number else ""), *cell)
        yield Span("\n")
    yield from block.spans
