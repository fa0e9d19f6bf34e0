"""Finds the lines whose font does not say which letter each shape is.

PDFium then gives the shapes' numbers as if they were letters, so "The" may come as "7KH".
"""

import re
from collections.abc import Sequence

from engine.reader.pdf.lines import Line

_NOT_LETTERS = re.compile("[\ufffd\ue000-\uf8ff]")
_WORD_OR_NUMBER = re.compile(r"\W?([A-Za-z]?[a-z]+|\d[\d.,]*)\W{0,2}")
_SHORTEST_LINE = 12  # characters. A formula's large brackets and signs name no letters either


def without_gibberish(lines: Sequence[Line]) -> list[Line]:
    # Old TeX's bitmap fonts name no letters, but their shapes are numbered as in ASCII.
    long = (each.text for each in lines if each.unmapped and len(each.text) >= _SHORTEST_LINE)
    if not _reads_as_words(" ".join(long)):
        lines = [each for each in lines if not each.unmapped]
    text = "".join(each.text for each in lines)
    return [] if len(_NOT_LETTERS.findall(text)) > 0.25 * len(text) else list(lines)


def _reads_as_words(text: str) -> bool:
    runs = text.split()
    words = filter(_WORD_OR_NUMBER.fullmatch, runs)
    return 2 * sum(map(len, words)) >= sum(map(len, runs))
