"""Cuts a page into passages: runs of sentences, rows of tables and pieces of code."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from engine.model.page import Block, BlockKind

LONGEST_QUOTE = 320  # characters of prose
LONGEST_CODE = 1200
MOST_PIECES = 3000  # of one block
_SENTENCE_END = re.compile(
    r"(?=[.!?؟।])(?<!\be\.g)(?<!\bi\.e)(?<!\bet al)(?<!\bvs)(?<!\b[A-Z])(?<!\b[DM]r)(?<!\bSt)"
    r"(?<!\bFig).[\"”’)\]]*(?:\[\d+\])*\s+|[。！？]+[”」]?|\n"
)
_CLAUSE_END = re.compile(r"[;:,]\s+|[，；、،]\s*|\s+")
_QUOTED = (BlockKind.PARAGRAPH, BlockKind.CODE, BlockKind.TABLE, BlockKind.FIGURE)


class Section(NamedTuple):
    """What gives a block its sense."""

    heading: str = ""
    term: int | None = None  # the block that names what is being defined, such as an option


class Passage(NamedTuple):
    block: int
    start: int
    sentences: tuple[str, ...]  # or rows, or lines; together they are its text
    section: Section
    term: int | None = None  # the block that it begins with, if it is a definition's start
    code: int | None = None  # the block of code that it introduces
    header: str = ""  # of its table
    cuts: tuple[bool, bool] = (False, False)  # whether it begins, and ends, inside a sentence

    @property
    def is_whole(self) -> bool:
        return not any(self.cuts)

    @property
    def end(self) -> int:
        return self.start + len("".join(self.sentences).rstrip())

    def overlaps(self, other: "Passage") -> bool:
        if self.block != other.block:
            return self.code == other.block or other.code == self.block
        return self.start < other.end and other.start < self.end


class _Piece(NamedTuple):
    start: int
    end: int
    is_last: bool = True  # of its sentence


def sections(blocks: Sequence[Block]) -> Iterator[tuple[int, Section]]:
    """The number and section of each block that can be quoted."""
    section = Section()
    for number, block in enumerate(blocks):
        if block.kind is BlockKind.HEADING:
            section = Section(block.text)
        elif _is_term(block) and number + 1 < len(blocks):
            section = section._replace(term=number)
        elif block.kind in _QUOTED:
            yield number, section


def passages_of(blocks: Sequence[Block], number: int, section: Section) -> Iterator[Passage]:
    """A passage begins at every sentence, and has as many more as fit."""
    kind, text = blocks[number].kind, blocks[number].text
    pieces = list(islice(_pieces(blocks[number], text), MOST_PIECES))
    if kind is BlockKind.TABLE:
        header, *rows = (text[each.start : each.end] for each in pieces)
        for piece, row in zip(pieces[1:] or pieces, rows or [header], strict=True):
            yield Passage(number, piece.start, (row,), section, header=header if rows else "")
        return
    term = section.term if section.term == number - 1 else None
    lead = 0 if term is None else len(blocks[term].text) + 1
    last = 0
    for first, piece in enumerate(pieces):
        has_term = term is not None and not first and lead + piece.end <= LONGEST_QUOTE
        room = (LONGEST_CODE if kind is BlockKind.CODE else LONGEST_QUOTE) - (
            lead if has_term else 0
        )
        last = max(last, first)
        while last + 1 < len(pieces) and pieces[last + 1].end - piece.start <= room:
            last += 1
        # It ends with a whole sentence if it has one.
        end = next((n for n in range(last, first - 1, -1) if pieces[n].is_last), last)
        is_end = end + 1 == len(pieces) and kind is BlockKind.PARAGRAPH
        yield Passage(
            number,
            piece.start,
            tuple(text[each.start : each.end] for each in pieces[first : end + 1]),
            section,
            term=term if has_term else None,
            code=number + 1
            if is_end and _introduces(text, blocks[number + 1 : number + 2])
            else None,
            cuts=(bool(first) and not pieces[first - 1].is_last, not pieces[end].is_last),
        )


def _is_term(block: Block) -> bool:
    """A short line that is all in bold, as the term of a definition is."""
    if block.kind is not BlockKind.PARAGRAPH or not block.spans or not block.spans[0].bold:
        return False
    is_bold = all(each.bold or not each.text.strip() for each in block.spans)
    return is_bold and len(block.text) <= 400 and not block.text.endswith(".")


def _introduces(text: str, following: Sequence[Block]) -> bool:
    """A line that ends in a colon announces the code after it, and so may a short one."""
    is_code = any(e.kind is BlockKind.CODE and len(e.text) <= LONGEST_CODE for e in following)
    return is_code and (len(text) < 200 or not text.endswith("."))


def _pieces(block: Block, text: str) -> Iterator[_Piece]:
    start = 0
    if block.kind is BlockKind.TABLE:
        for row in block.rows:  # a cell may have line breaks of its own
            end = start + len(block._replace(rows=(row,)).text)
            yield _Piece(start, end)
            start = end + 1
        return
    if block.kind is BlockKind.CODE:
        lines = re.finditer(rf"[^\n]{{1,{LONGEST_QUOTE}}}\n*", text)
        yield from (_Piece(*each.span()) for each in lines)
        return
    for end in (*(each.end() for each in _SENTENCE_END.finditer(text)), len(text)):
        # A sentence that is too long is cut into clauses, so that a quote can begin near any word.
        is_long = end - start > LONGEST_QUOTE
        while is_long and end - start > 100:
            breaks = list(_CLAUSE_END.finditer(text, start + 25, start + 100))
            clauses = [each for each in breaks if each[0].strip()] or breaks
            cut = clauses[-1].end() if clauses else start + 100
            yield _Piece(start, cut, is_last=False)
            start = cut
        if text[start:end].strip():
            yield _Piece(start, end)
            start = end
