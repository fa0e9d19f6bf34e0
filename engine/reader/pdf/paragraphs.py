"""Joins lines into paragraphs, across columns and pages."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from engine.reader.pdf.lines import SPLIT, Line
from engine.reader.pdf.right_to_left import RIGHT_TO_LEFT

BULLET = re.compile(r"[•◦▪■●○‣∙]\s*(?=\S)")
CAPTION = re.compile(r"(?i:fig(ure|\.)?|table|scheme|listing)\s*[A-Z]?\d+([.:|]| [A-Z]|$)")
_ITEM = re.compile(r"(\[\d{1,3}\]|\(?\d{1,3}[.)]|\(?[a-z]\)|[–*-]) ")
_SENTENCE_END = re.compile(
    r"(?<!\bal)(?<!\bFig)(?<!e\.g)(?<!i\.e)[.!?:。！？][\"”’)]*(\^[\d,–-]+)?$"
)
_MOST_HELD = 400  # captions, cells and footnotes between the halves of a sentence


@dataclass(slots=True)
class Paragraph:
    lines: list[Line]
    breaks: set[int] = field(default_factory=set)  # the lines that begin anew, as a table's rows do
    ends_full: bool = False  # its last line reaches the edge of the column

    @property
    def is_code(self) -> bool:
        return all(each.fixed for each in self.lines)


def body_size_of(pages: Sequence[list[Line]]) -> float:
    """The commonest size of type, leaving out the last third, where the references are."""
    sizes = Counter[float]()
    for lines in pages[: len(pages) - len(pages) // 3]:
        for line in lines:
            sizes[line.size] += 1 if line.turned or line.is_row else len(line.text)
    return max(sizes, key=sizes.__getitem__, default=10)


def paragraphs_of(lines: list[Line], body_size: float) -> list[Paragraph]:
    pieces, taken = _pieces(lines), set[int]()
    joined = []
    for number, piece in enumerate(pieces):
        if number in taken:
            continue
        joined.append(piece)
        last = number
        while (rest := _rest_of(piece, pieces, last, body_size)) and rest not in taken:
            taken.add(last := rest)
            piece.breaks |= {len(piece.lines) + each for each in pieces[rest].breaks}
            piece.lines += pieces[rest].lines
            piece.ends_full = pieces[rest].ends_full
    return joined


def _pieces(lines: list[Line]) -> list[Paragraph]:
    """The paragraphs, or their parts, that lie within one column."""
    leading, pieces = _leadings(lines), list[Paragraph]()
    for number, line in enumerate(lines):
        piece = pieces[-1] if pieces else None
        if piece and _goes_on(piece, line, leading):
            if not piece.ends_full and not _runs_on(piece.lines[-1], line):
                piece.breaks.add(len(piece.lines))
            piece.lines.append(line)
        else:
            pieces.append(Paragraph([line]))
        pieces[-1].ends_full = _is_full(lines, number)
    return pieces


def _leadings(lines: list[Line]) -> dict[float, float]:
    """The usual distance between lines, for each size of type."""
    steps: dict[float, Counter[int]] = defaultdict(Counter)
    for above, line in pairwise(lines):
        if above.size == line.size and 0.9 < (above.y - line.y) / line.size < 2.6:
            steps[line.size][round(above.y - line.y)] += 1 if _ends_sentence(above) else 4
    return {size: counts.most_common(1)[0][0] for size, counts in steps.items()}


def _is_full(lines: list[Line], number: int) -> bool:
    """Whether the line ended because the next word did not fit."""
    line = lines[number]
    near = [
        each
        for each in lines[max(0, number - 4) : number + 5]
        if each.page == line.page
        and _same_size(each, line)
        and each.left < line.right
        and line.left < each.right
    ] or [line]
    if RIGHT_TO_LEFT.match(line.text):
        room = line.left - min(each.left for each in near)
    else:
        room = max(each.right for each in near) - line.right
    word = lines[number + 1].text.split()[0] if number + 1 < len(lines) else ""
    is_wide = line.right - line.left > 11 * line.size and not line.is_row
    return line.text.endswith(SPLIT) or (
        is_wide and room < (min(len(word), 20) * 0.6 + 1.5) * line.size
    )


def _goes_on(piece: Paragraph, line: Line, leading: dict[float, float]) -> bool:
    last = piece.lines[-1]
    step, indent = last.y - line.y, line.left - last.left
    if (last.page, last.level, last.turned) != (line.page, line.level, line.turned):
        return False
    if last.fixed and line.fixed and piece.is_code and _same_size(last, line):
        return 0 < step < 3 * line.size
    if not -0.5 * line.size < step < 1.25 * leading.get(line.size, 1.3 * line.size):
        return False
    if last.text.endswith(SPLIT) and line.text[0].islower():
        return True
    if not _same_size(last, line) or BULLET.match(line.text):
        return False
    if line.level:
        is_numbered = re.match(r"\d+\.", line.text)
        return line.text[0].islower() or (len(piece.lines) < 3 and not is_numbered)
    if _runs_on(last, line) and (piece.ends_full or last.fixed == line.fixed):
        return True
    if (last.bold, last.fixed) != (line.bold, line.fixed):
        return piece.ends_full and not _ends_sentence(last) and not (last.bold or line.bold)
    if _ITEM.match(line.text) and (_ends_sentence(last) or _ITEM.match(piece.lines[0].text)):
        return False
    if not _ends_sentence(last):
        return True
    hangs = len(piece.lines) == 1 and (_ITEM.match(last.text) or BULLET.match(last.text))
    is_indented = indent > 0.6 * line.size and not hangs and not RIGHT_TO_LEFT.match(line.text)
    return piece.ends_full and not is_indented


def _rest_of(piece: Paragraph, pieces: list[Paragraph], after: int, body_size: float) -> int:
    """The piece in which an open sentence goes on, past any captions and footnotes. 0 if none."""
    last = piece.lines[-1]
    if last.level or last.bold or piece.is_code or _ends_sentence(last) or not piece.ends_full:
        return 0
    is_body = last.size > 0.94 * body_size
    for number in range(after + 1, min(after + 1 + (_MOST_HELD if is_body else 1), len(pieces))):
        other = pieces[number]
        first = other.lines[0]
        if first.page > last.page + 3 or (first.level and not CAPTION.match(first.text)):
            break
        if not _same_size(last, first) or first.turned != last.turned or CAPTION.match(first.text):
            continue
        is_below = first.page == last.page and first.y < last.y and first.left < last.right
        is_prose = 1 not in other.breaks and (
            len(other.lines) > 1 or other.ends_full or _ends_sentence(first)
        )
        if other.is_code or BULLET.match(first.text) or _ITEM.match(first.text):
            break
        if is_prose and not first.bold:
            is_new_column = first.page > last.page or first.y > last.y
            return number if first.text[0].islower() or is_new_column else 0
        if number == after + 1 and is_below:
            break
    return 0


def _runs_on(last: Line, line: Line) -> bool:
    is_long = last.right - last.left > 11 * last.size
    is_open = not _ends_sentence(last) and not _ITEM.match(line.text)
    return is_long and is_open and not (last.is_row and line.is_row) and line.text[0].islower()


def _ends_sentence(line: Line) -> bool:
    return bool(_SENTENCE_END.search(line.text[-24:]))


def _same_size(one: Line, other: Line) -> bool:
    return abs(one.size - other.size) < 0.05 * one.size
