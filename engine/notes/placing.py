"""Finds a highlight's words in a page that may have changed, or finds that they are gone.

The page is searched as one line of text, so a highlight may span blocks, and survives their being
joined or split. White space and the shapes of quotation marks and dashes do not count.
"""

import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, takewhile
from re import fullmatch

from engine.base.scripts import WITHOUT_SPACES
from engine.base.text import UNSAFE
from engine.model.note import Anchor
from engine.model.page import Block, BlockKind
from engine.model.quote import Quote

CONTEXT = 64  # characters kept on each side
TELLING = 8  # this many characters of shared context are taken for more than chance
DISTINCT = 24  # words of this length that stand once in a page need no context

Position = tuple[int, int]  # a block's number, and an offset in its text
_Span = tuple[int, int]  # in the whole page's plain text

_PLAIN = str.maketrans(
    dict.fromkeys("‘’‚‛ʼ", "'")
    | dict.fromkeys("“”„‟«»", '"')
    | dict.fromkeys("‐‑‒–—", "-")
    | dict.fromkeys("\u00ad\u200b\u2060\ufeff", "")
    | {"…": "...", "ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"}
)


def plain(text: str) -> str:
    return " ".join(_letters(text).split())


class PageText:
    def __init__(self, blocks: Sequence[Block]) -> None:
        self._blocks = blocks
        texts = {
            number: text
            for number, block in enumerate(blocks)
            if block.kind is not BlockKind.NOTE and (text := plain(block.text))
        }
        self._numbers = list(texts)
        self._starts = [0, *accumulate(len(each) + 1 for each in texts.values())]
        self._lines = "\n".join(texts.values())
        self._text = self._lines.replace("\n", " ")

    def selected(self, start: Position, end: Position) -> tuple[str, Anchor] | None:
        """The words between two positions, and their anchor. None if there are no words."""
        first, last = sorted((self._offset(start), self._offset(end)))
        words = self._text[first:last]
        first += len(words) - len(words.lstrip())
        return self._anchored((first, first + len(words.strip()))) if words.strip() else None

    def typed(self, words: str) -> tuple[str, Anchor] | None:
        """The page's own spelling of these words, where they first stand as whole words."""
        spans = list(self._spans(plain(words)))
        whole = (each for each in spans if not any(_cuts(*self._around(each), plain(words))))
        return self._anchored(next(whole, spans[0])) if spans else None

    def find(self, quote: str, anchor: Anchor) -> tuple[Quote, ...]:
        """A part for each block that it covers, or none if its place is gone or in doubt."""
        words = plain(quote)
        scores = self._scores(words, anchor)
        if same := self._twins(scores, anchor):
            if len(same) == anchor.twins or anchor.twins == 1:
                return self._parts(same[min(anchor.twin, len(same) - 1)])
            return ()
        if not scores or anchor.twins > 1:
            return ()
        best = max(scores, key=scores.__getitem__)
        others = [score for span, score in scores.items() if span != best]
        if anchor.rival < 0 and not others:
            was_block = _is_block(anchor.before, anchor.after) and _is_block(*self._around(best))
            if len(words) >= DISTINCT or was_block:
                return self._parts(best)
        is_told = scores[best] >= max(0, anchor.rival, *others) + TELLING
        return self._parts(best) if is_told else ()

    def _anchored(self, span: _Span) -> tuple[str, Anchor]:
        parts = self._parts(span)
        quote = "\n\n".join(each.text for each in parts)
        # A selection may end inside a ligature or an accented letter, which is then taken whole.
        span = min(self._spans(plain(quote)), key=lambda each: abs(each[0] - span[0]), default=span)
        anchor = Anchor(*self._around(span), parts[0].page)
        scores = self._scores(plain(quote), anchor) | {span: 0}
        twins = self._twins(scores, anchor)
        rival = max((score for each, score in scores.items() if each != span), default=-1)
        return quote, anchor._replace(rival=rival, twins=len(twins), twin=twins.index(span))

    def _spans(self, words: str) -> Iterator[_Span]:
        at = -1
        while words and (at := self._text.find(words, at + 1)) >= 0:
            yield at, at + len(words)

    def _around(self, span: _Span) -> tuple[str, str]:
        start, end = span
        return self._lines[max(0, start - CONTEXT) : start], self._lines[end : end + CONTEXT]

    def _scores(self, words: str, anchor: Anchor) -> dict[_Span, int]:
        """Each place of the words, with how much of the anchor's context it shares."""
        old_before, old_after = _flat(anchor.before, anchor.after)
        cuts, scores = _cuts(old_before, old_after, words), {}
        for span in self._spans(words):
            before, after = _flat(*self._around(span))
            if _cuts(before, after, words) == cuts:  # "safe" is not found in "unsafe"
                scores[span] = _shared(before[::-1], old_before[::-1]) + _shared(after, old_after)
        return scores

    def _twins(self, scores: dict[_Span, int], anchor: Anchor) -> list[_Span]:
        context = _flat(anchor.before, anchor.after)
        return [each for each in scores if _flat(*self._around(each)) == context]

    def _offset(self, position: Position) -> int:
        number, offset = position
        index = bisect_right(self._numbers, number - 1)
        if self._numbers[index : index + 1] != [number]:  # a block with no words of the page's
            return self._starts[index]
        return self._starts[index] + bisect_right(_origins(self._blocks[number].text), offset - 1)

    def _parts(self, span: _Span) -> tuple[Quote, ...]:
        first, last = (bisect_right(self._starts, each) - 1 for each in (span[0], span[1] - 1))
        parts = []
        for index in range(first, last + 1):
            number, start = self._numbers[index], self._starts[index]
            covered = _origins(self._blocks[number].text)[max(0, span[0] - start) : span[1] - start]
            parts.append(Quote.at(self._blocks, number, covered[0], covered[-1] + 1))
        return tuple(parts)


def _letters(text: str) -> str:
    """An unsafe character counts as the sign that the store puts in its place."""
    return unicodedata.normalize("NFD", UNSAFE.sub("\ufffd", text)).translate(_PLAIN)


def _origins(text: str) -> list[int]:
    """For each character of `plain(text)`, the offset in `text` that it comes from."""
    origins, after_space = [], True
    for offset, character in enumerate(text):
        for letter in _letters(character):
            if not (letter.isspace() and after_space):
                origins.append(offset)
            after_space = letter.isspace()
    return origins[:-1] if after_space else origins


def _flat(before: str, after: str) -> tuple[str, str]:
    return before.replace("\n", " "), after.replace("\n", " ")


def _shared(one: str, other: str) -> int:
    """How many characters they begin with alike."""
    return sum(takewhile(bool, map(str.__eq__, one, other)))


def _cuts(before: str, after: str, words: str) -> tuple[bool, bool]:
    """Whether the words begin, and end, in the middle of a word."""
    return _is_one_word(before[-1:], words[:1]), _is_one_word(words[-1:], after[:1])


def _is_one_word(left: str, right: str) -> bool:
    return all(
        each and unicodedata.category(each)[0] in "LMN" and not fullmatch(WITHOUT_SPACES, each)
        for each in (left, right)
    )


def _is_block(before: str, after: str) -> bool:
    return before[-1:] in ("", "\n") and after[:1] in ("", "\n")
