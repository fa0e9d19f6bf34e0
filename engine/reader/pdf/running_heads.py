"""Finds what is repeated at the top or the foot of the pages: titles, stamps and page numbers."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence

from engine.reader.pdf.lines import Line

_NUMBER = re.compile(r"(?<!\d)\d{1,6}(?!\d)")
_ROMAN = re.compile(r"x{0,3}(ix|iv|v?i{0,3})")
_MOST_ROWS = 4


def without_running_heads(pages: Sequence[list[Line]], body_size: float) -> list[list[Line]]:
    found: dict[Hashable, list[tuple[Line, bool]]] = defaultdict(list)
    dropped = set()
    for lines in pages:
        for line, is_apart in _at_edges(lines):
            if line.level or (line.size > 1.25 * body_size and line.page == 1 and not line.turned):
                continue  # the title, which the heads may repeat
            if is_apart and (_ROMAN.fullmatch(line.text) or line.text == str(line.page)):
                dropped.add(id(line))
            for key in _keys(line, is_apart and line.size <= 1.25 * body_size):
                found[key].append((line, is_apart))
    for repeats in found.values():
        count = len({line.page for line, _ in repeats})
        # A manual's heads change with its chapters, so a few are enough if they stand apart.
        are_apart = all(apart and line.size <= 1.1 * body_size for line, apart in repeats)
        is_wording = len({_wording(line) for line, _ in repeats}) == 1
        is_common = count >= max(3, 0.3 * len(pages))
        if is_common or (are_apart and is_wording and count >= (2 if len(pages) < 6 else 3)):
            dropped |= {id(line) for line, _ in repeats}
    # On a page with a table that lies on its side, the head is in another place.
    heads = {_wording(each) for lines in pages for each in lines if id(each) in dropped}
    for lines in pages[1:]:
        for line in lines[:2] + lines[-2:]:
            is_plain = len(line.text) > 20 and line.size <= 1.1 * body_size
            if is_plain and _wording(line) in heads:
                dropped.add(id(line))
    return [[each for each in lines if id(each) not in dropped] for lines in pages]


def _wording(line: Line) -> str:
    return _NUMBER.sub("", line.text).strip()


def _at_edges(lines: list[Line]) -> Iterator[tuple[Line, bool]]:
    """The rows at each edge that a gap parts from the text, and whether each is the outermost."""
    yield from ((each, False) for each in lines if each.turned and len(each.text) > 20)
    upright = sorted((each for each in lines if not each.turned), key=lambda each: each.y)
    for ordered in (upright, upright[::-1]):
        rows: list[list[Line]] = []
        for line in ordered:
            if rows and abs(line.y - rows[-1][0].y) < 0.5 * line.size:
                rows[-1].append(line)
            else:
                rows.append([line])
        gaps = [
            n + 1
            for n, row in enumerate(rows[:_MOST_ROWS])
            if n + 1 == len(rows) or abs(rows[n + 1][0].y - row[0].y) > 1.7 * row[0].size
        ]
        for n, row in enumerate(rows[: max(gaps, default=0)]):
            if n == 0 or abs(row[0].y - rows[0][0].y) < 40:
                yield from ((each, n == 0) for each in row)


def _keys(line: Line, is_apart: bool) -> Iterator[Hashable]:
    """What a repeat would share. Only a number that counts the pages may differ."""
    height = round(line.y / 4)
    yield line.text, height
    for number in _NUMBER.finditer(line.text[:200]):
        before, after = line.text[: number.start()], line.text[number.end() :]
        offset = int(number[0]) - line.page
        yield (before + after).strip(), offset, height
        if is_apart and not (before and after) and not after.endswith("."):
            yield offset, height
