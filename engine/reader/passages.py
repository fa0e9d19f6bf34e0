"""The part of a page that best answers a query, ranked by SQLite's BM25."""

import contextlib
import re
import sqlite3
from collections.abc import Iterator, Sequence
from itertools import pairwise

from engine.base.folding import TOKENIZER, fold
from engine.base.text import clean
from engine.model.page import Block, BlockKind
from engine.model.quote import Quote
from engine.reader.limits import LONGEST_PASSAGE

# A passage that has only these in common with the query does not answer it.
_STOP_WORDS = frozenset(
    "a an and are as at be by can do does for from how i in is it my of on or that the this to "
    "vs was what when where which who why with you".split()
)
_OPERATOR = re.compile(r"-\w|!|(site|filetype|inurl):")
_SENTENCE_END = re.compile(r"[.!?][\"”’)\]]*\s+|[。！？]|\n")
_FULL_LENGTH = 100  # BM25 favours short texts, but a caption or a label answers little


def best_passage(query: str, blocks: Sequence[Block]) -> Quote | None:
    """A stretch of one block's text, word for word, or None if no word of the query is there."""
    if not (terms := _terms(query)):
        return None
    candidates = [
        (text[start:end], block.kind, (number, start, end))
        for number, block in enumerate(blocks)
        if block.kind is not BlockKind.NOTE
        for text in [block.text]
        for start, end in _stretches(text)
    ]
    with contextlib.closing(sqlite3.connect(":memory:")) as db:
        db.execute(f'CREATE VIRTUAL TABLE passages USING fts5(text, tokenize="porter {TOKENIZER}")')
        rows = ((number, fold(text)) for number, (text, *_) in enumerate(candidates))
        db.executemany("INSERT INTO passages(rowid, text) VALUES (?, ?)", rows)
        # Each word is scored by itself, which gives the same sum and shows how many were found.
        scores: dict[int, list[float]] = {}
        for term in terms:
            found = "SELECT rowid, -bm25(passages) FROM passages WHERE passages MATCH ?"
            for number, score in db.execute(found, (f'"{term}"',)):
                scores.setdefault(number, []).append(score)

    def merit(number: int) -> tuple[bool, float, int]:
        text, kind, _ = candidates[number]
        # On a short page a word may be in half the passages, and BM25 then gives it no weight.
        score = sum(each + 0.5 for each in scores[number]) * len(scores[number])
        return kind is not BlockKind.HEADING, score * min(len(text) / _FULL_LENGTH, 1), -number

    return Quote.at(blocks, *candidates[max(scores, key=merit)][2]) if scores else None


def _terms(query: str) -> list[str]:
    terms: list[str] = []
    for word in clean(query[:500]).split():
        if not _OPERATOR.match(word) and re.search(r"[^\W_]", word):
            # Chinese and Japanese are indexed by character, and are looked up by pairs of them.
            parts = fold(word).lower().replace('"', " ").split()
            terms += map(" ".join, pairwise(parts)) if len(parts) > 1 else parts
    telling = [each for each in terms if each.strip("?,.") not in _STOP_WORDS]
    return list(dict.fromkeys(telling or terms))[:32]


def _stretches(text: str) -> Iterator[tuple[int, int]]:
    """The start and end of each: as many whole sentences as fit, or else as many words."""
    start = 0
    while start < len(text):
        end = start + LONGEST_PASSAGE
        if end < len(text):
            ends = [each.end() for each in _SENTENCE_END.finditer(text, start, end)]
            end = ends[-1] if ends else text.rfind(" ", start, end) + 1 or end
        if stretch := re.compile(r"(?s)\S(?:.*\S)?").search(text, start, end):
            yield stretch.span()
        start = end
