"""Finds typed words in a kept page as the index does, and cuts the excerpt around them."""

import contextlib
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from engine.base.errors import StoreError
from engine.base.folding import fold
from engine.base.text import clean
from engine.model.page import Block, BlockKind
from engine.model.quote import Quote
from engine.model.saved import Recalled
from engine.store.page_packing import unpack_page
from engine.store.pages import PageRow

BEFORE, EXCERPT = 60, 200  # characters: before the match, and in all
NEARBY = 250  # characters on each side, within which words count as standing together


class Match(NamedTuple):
    recalled: Recalled
    is_good: bool  # the page is about the words, and does not merely have them


class _Place(NamedTuple):
    together: frozenset[int]  # the words that stand near it
    is_whole_word: bool
    block: int
    start: int  # in the folded text
    end: int


class Words:
    def __init__(self, words: Sequence[str]) -> None:
        tokens = dict.fromkeys(filter(None, map(_tokens, words)))
        self.phrases = [f'"{" ".join(each)}"' for each in tokens]  # for FTS
        self._patterns = [re.compile(r"[\W_]+".join(map(re.escape, each))) for each in tokens]

    def match(self, row: PageRow) -> Match:
        blocks: Sequence[Block] = ()
        with contextlib.suppress(StoreError):  # a damaged text is reported when it is opened
            blocks = unpack_page(row.url, row.page).blocks if row.page else ()
        place, count = self._best_place(blocks)
        title = fold(f"{row.title} {row.tags}").lower()
        in_title = {word for _, _, word in self._hits(title)}
        covered = in_title | (place.together if place else set())
        # One word proves little, unless it is in the title or keeps coming back.
        is_good = len(covered) == len(self._patterns) and (len(covered) > 1 or bool(in_title))
        is_good |= len(self._patterns) == 1 and count >= 3
        quote = None
        if place:
            text = blocks[place.block].text
            quote = Quote.at(blocks, place.block, *_unfolded(text, place.start, place.end))
            excerpt = _excerpt(text, quote.start)
        else:
            paragraphs = (each.text for each in blocks if each.kind is BlockKind.PARAGRAPH)
            excerpt = _excerpt(next(paragraphs, blocks[0].text if blocks else row.note), 0)
        assert row.id
        marks = row.saved is not None, row.read is not None
        at = row.read or row.saved or row.kept
        return Match(Recalled(row.id, row.url, row.title, at, *marks, excerpt, quote), is_good)

    def _best_place(self, blocks: Sequence[Block]) -> tuple[_Place | None, int]:
        """The first place with the most of the words, and how many hits were seen."""
        best, count = None, 0
        for number, block in enumerate(blocks if self._patterns else ()):
            if block.kind is BlockKind.NOTE:
                continue
            folded = _folded(block.text)
            hits = self._hits(folded)
            count += len(hits)
            for at, (start, end, _) in enumerate(hits):
                around = hits[max(0, at - 30) : at + 30]
                near = frozenset(word for s, _, word in around if abs(s - start) <= NEARBY)
                place = _Place(near, not folded[end : end + 1].isalnum(), number, start, end)
                if not best or _merit(place) > _merit(best):
                    best = place
                if _merit(best) == (len(self._patterns), True) and count >= 3:
                    return best, count
        return best, count

    def _hits(self, folded: str) -> list[tuple[int, int, int]]:
        """The start, the end and the word's number, wherever a word of the text begins with one."""
        return sorted(
            (*found.span(), word)
            for word, pattern in enumerate(self._patterns)
            for found in pattern.finditer(folded)
            if not found.start() or not _is_in_word(folded[found.start() - 1])
        )


def _merit(place: _Place) -> tuple[int, bool]:
    return len(place.together), place.is_whole_word


def _is_in_word(character: str) -> bool:
    return unicodedata.category(character).startswith(("L", "N", "M", "Co"))


def _tokens(word: str) -> tuple[str, ...]:
    runs = groupby(fold(word).lower(), _is_in_word)
    return tuple("".join(run) for is_word, run in runs if is_word)


def _folded(text: str) -> str:
    """Folds each run between spaces by itself, so that a place can be traced back."""
    if text.isascii():
        return text.lower()
    return " ".join(fold(run).lower() for run in text.split())


def _unfolded(text: str, start: int, end: int) -> tuple[int, int]:
    """Where a match in the folded text lies in the text itself, to the end of its word."""
    if not text.isascii():
        start, end = _origin(text, start), _origin(text, end - 1) + 1
    while end < len(text) and _is_in_word(text[end]) and " " not in fold(text[end - 1 : end + 1]):
        end += 1
    return start, end


def _origin(text: str, place: int) -> int:
    """The character that the folded text has at `place`."""
    for run in re.finditer(r"\S+", text):
        length = len(fold(run[0]))
        if place < length:
            ends = range(1, len(run[0]) + 1)
            return run.start() + bisect_right(ends, place, key=lambda n: len(fold(run[0][:n])))
        place -= length + 1
    return len(text) - 1


def _excerpt(text: str, at: int) -> str:
    start = max(0, at - BEFORE)
    if start and (space := text.find(" ", start, at)) >= 0:
        start = space + 1
    end = start + EXCERPT
    if end < len(text) and (space := text.rfind(" ", end - 30, end)) >= 0:
        end = space
    return f"{'…' if start else ''}{clean(text[start:end])}{'…' if end < len(text) else ''}"
