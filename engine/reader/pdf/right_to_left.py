"""Puts a line of Arabic or Hebrew in reading order, by where its letters are drawn."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise

_LETTERS = "\u0590-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
RIGHT_TO_LEFT = re.compile(f"[{_LETTERS}]")
_OTHER = rf"[^\W{_LETTERS}]"
_RUN = re.compile(f"[{_LETTERS}](?:\\W*[{_LETTERS}])*")
_OTHER_RUN = re.compile(rf"{_OTHER}(?:[^\w{_LETTERS}]*{_OTHER})*")


def in_reading_order(text: str, boxes: Sequence[tuple[float, float]], size: float) -> str:
    """PDFium reverses some runs and not others, so its order is not used."""
    centres = [sum(each) / 2 for each in boxes]
    bases = [n for n, each in enumerate(text) if not (unicodedata.combining(each) or each == " ")]
    letters = [n for n in bases if RIGHT_TO_LEFT.match(text[n])]
    if not letters or len(text) > 1000:
        return text
    clusters = {n: text[n] for n in bases}
    for n, mark in enumerate(text):
        if unicodedata.combining(mark):
            clusters[
                min(letters, key=lambda k: (abs(centres[k] - centres[n]), abs(k - n - 1)))
            ] += mark
    is_mainly = len(letters) > len(re.findall(_OTHER, text))
    order = sorted(bases, key=lambda n: (centres[n], n), reverse=is_mainly)
    signs = [clusters[order[0]]]
    for one, other in pairwise(order):
        gap = max(boxes[one][0] - boxes[other][1], boxes[other][0] - boxes[one][1])
        is_spaced = " " in text[max(min(one, other) - 1, 0) : max(one, other) + 2]
        least = (0.15 if is_spaced else 0.5) * size
        signs += [" ", clusters[other]] if gap > least else [clusters[other]]
    for run in (_OTHER_RUN if is_mainly else _RUN).finditer("".join(each[0] for each in signs)):
        signs[run.start() : run.end()] = reversed(signs[run.start() : run.end()])
    return "".join(signs)
