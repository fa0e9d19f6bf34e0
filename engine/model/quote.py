"""A place in a page. A passage, a highlight and a link to a sentence are each one."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple
from urllib.parse import quote

from engine.base.links import without_fragment
from engine.model.page import Block

CONTEXT = 40  # characters kept on each side
# What the reader writes for a style, and a browser does not find: ~~, 10^6, CO₂, TeX and [1].
NOTATION = re.compile(r"~~|[\^₀-₉\\]|\[\d+\]|\b\w_[\w(]")


class Quote(NamedTuple):
    text: str  # word for word
    block: int = 0
    start: int = 0  # in the block's text
    end: int = 0
    before: str = ""  # the text around it, which tells it from a repeat when the page has changed
    after: str = ""
    page: int = 0  # of a PDF, on which it begins

    @classmethod
    def at(cls, blocks: Sequence[Block], block: int, start: int, end: int) -> "Quote":
        text = blocks[block].text
        before, after = text[max(0, start - CONTEXT) : start], text[end : end + CONTEXT]
        page = blocks[block].page + bisect_right(blocks[block].page_turns, start)
        return cls(text[start:end], block, start, end, before, after, page)

    def find_in(self, blocks: Sequence[Block]) -> "Quote | None":
        """The same words in a page that may have changed. Kinds of white space count as one."""
        words = re.compile(r"\s+".join(map(re.escape, self.text.split())) or "(?!)")
        found = (
            Quote.at(blocks, number, *match.span())
            for number, block in enumerate(blocks)
            for match in words.finditer(block.text)
        )
        return max(found, key=self._likeness, default=None)

    def link(self, url: str) -> str:
        """A link that makes a browser scroll to the quote and mark it, or open its page."""
        if self.page:
            return f"{without_fragment(url)}#page={self.page}"
        # A browser finds each end only within one paragraph or cell, and only as whole words.
        parts = re.split(r"[\n\t]|\[\d+\]", self.text.replace("~~", ""))
        lines = [each.split() for each in parts]
        runs = [run for each in lines for run in _without_notation(each)] or [*filter(None, lines)]
        if not runs:
            return url
        is_short = len(runs) == 1 and len(runs[0]) <= 10
        ends = runs if is_short else [runs[0][:5], runs[-1][-5:]]
        terms = (quote(" ".join(end), safe="", errors="replace") for end in ends)
        address, _, fragment = url.partition("#")
        directive = ",".join(terms).replace("-", "%2D")
        return f"{address}#{fragment.partition(':~:')[0]}:~:text={directive}"

    def _likeness(self, other: "Quote") -> tuple[int, int, int]:
        around = (other.before == self.before) + (other.after == self.after)
        return around, -abs(other.block - self.block), -abs(other.start - self.start)


def _without_notation(words: list[str]) -> list[list[str]]:
    runs = groupby(words, key=lambda word: bool(NOTATION.search(word)))
    return [list(run) for is_notation, run in runs if not is_notation]
