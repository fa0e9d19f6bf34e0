"""Writes paragraphs as blocks, and mends the words that were split at the ends of lines."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

from engine.base.links import is_web_link
from engine.base.scripts import WITHOUT_SPACES
from engine.model.page import Block, BlockKind, Span, SpanKind, Spans
from engine.reader.pdf.lines import SPLIT, Line
from engine.reader.pdf.paragraphs import BULLET, Paragraph

_WORD = re.compile(r"[^\W\d_]+")
_STYLED = re.compile(r"\^(?P<raised>[−–-]?\d+(,\d{1,2}\b(?!\^))*)|https?://[^\s<>\"^]*[\w/]")


class Speller:
    """Knows a document's words, which show whether a hyphen at a line's end is part of one."""

    def __init__(self, lines: Iterable[Line]) -> None:
        text = "\n".join(each.text for each in lines).lower()
        text = re.sub(rf"(?<!\w)\w*{SPLIT}\n\w*", " ", text)
        self._words = Counter(_WORD.findall(text))
        self._pairs = Counter(re.findall(r"\b(\w+)-(?=(\w+))", text))

    def joined(self, lines: Sequence[Line], breaks: Iterable[int] = ()) -> list[str]:
        """Each line's text, with what must stand between it and the next."""
        parts, anew = [], set(breaks)
        for number, (line, following) in enumerate(pairwise(lines), 1):
            text, start = line.text, following.text
            if text.endswith(SPLIT):
                text = text[:-1] + self._hyphen(text[:-1], start)
            elif number in anew:
                text += "\n"
            elif not (
                re.search(r"\S[-‐–—/]$", text[-2:])
                or all(
                    re.match(f"{WITHOUT_SPACES}|[、。，]", each) for each in (text[-1], start[0])
                )
            ):
                text += " "
            parts.append(text)
        return [*parts, lines[-1].text.replace(SPLIT, "-")]

    def _hyphen(self, before: str, after: str) -> str:
        front, back = re.search(r"[^\W\d_]+$", before[-40:]), _WORD.match(after)
        if not (front and back) or "://" in before.rpartition(" ")[2]:
            return "-"
        first, second = front[0].lower(), back[0].lower()
        whole = self._words[first + second]
        if whole or self._pairs[first, second]:
            return "-" if self._pairs[first, second] > whole else ""
        if second in ("and", "or"):  # as in "pre- and post-war"
            return "- "
        if front[0][-1].isupper() != back[0][0].isupper():
            return "-"
        return "-" if self._words[first] and self._words[second] and len(second) > 2 else ""


def block_of(paragraph: Paragraph, speller: Speller) -> Block:
    lines = paragraph.lines
    first = lines[0]
    if paragraph.is_code and not first.level:
        return Block(BlockKind.CODE, (Span(_code(lines), code=True),), page=first.page)
    parts = speller.joined(lines, () if first.level else paragraph.breaks)
    if first.level:
        return Block(BlockKind.HEADING, _spans("".join(parts)), first.level, page=first.page)
    if bullet := BULLET.match(parts[0]):
        parts[0] = parts[0][bullet.end() :]
    turns, length = list[int](), 0
    for line, part in zip(lines, parts, strict=True):
        turns += [length] * (line.page - first.page - len(turns))
        length += len(part)
    return Block(
        BlockKind.PARAGRAPH,
        _spans("".join(parts), bold=all(each.bold for each in lines)),
        list_depth=1 if bullet else 0,
        marker="•" if bullet else "",
        page=first.page,
        page_turns=tuple(turns),
    )


def _code(lines: list[Line]) -> str:
    """PDFium gives no indents or empty lines, so they are measured."""
    margin, rows = min(each.left for each in lines), []
    for above, line in pairwise([lines[0], *lines]):
        if above.y - line.y > 1.9 * line.size:
            rows.append("")
        indent = min(round((line.left - margin) / (0.56 * line.size)), 80)
        rows.append(line.text.replace(SPLIT, "-").rjust(len(line.text) + indent))
    return "\n".join(rows)


def _spans(text: str, *, bold: bool = False) -> Spans:
    spans, end = [], 0
    for found in _STYLED.finditer(text):
        spans.append(Span(text[end : found.start()], bold))
        if found["raised"]:
            spans += [Span("^", kind=SpanKind.MARK), Span(found["raised"], kind=SpanKind.RAISED)]
        else:
            spans.append(Span(found[0], bold, link=found[0] if is_web_link(found[0]) else ""))
        end = found.end()
    return tuple(each for each in (*spans, Span(text[end:], bold)) if each.text)
