"""The markers of a numbered list, since the text may refer to "step 3" or to "clause b"."""

import re
import string

from lxml.html import HtmlElement

from engine.reader.html.tree import look_of, number_in

_ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40}
_ROMAN |= {"x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}
_LARGEST_ROMAN = 3999
_STYLE = re.compile(r"(lower|upper)-?(alpha|latin|roman)")


def markers_of(ordered: HtmlElement) -> dict[HtmlElement, str]:
    items = ordered.xpath("li | */li[not(parent::ul or parent::ol)]")
    step = 1 if ordered.get("reversed") is None else -1
    number = number_in(ordered.get("start"), 1 if step > 0 else len(items))
    kind = ordered.get("type", "1")
    if style := _STYLE.search(look_of(ordered)):
        kind = "i" if style[2] == "roman" else "a"
        kind = kind.upper() if style[1] == "upper" else kind
    markers = {}
    for item in items:
        number = number_in(item.get("value"), number)
        markers[item] = f"{_numeral(number, kind)}."
        number += step
    return markers


def _numeral(number: int, kind: str) -> str:
    numeral = ""
    if kind in ("a", "A") and 0 < number <= len(string.ascii_lowercase):
        numeral = string.ascii_lowercase[number - 1]
    elif kind in ("i", "I") and 0 < number <= _LARGEST_ROMAN:
        for letters, worth in _ROMAN.items():
            times, number = divmod(number, worth)
            numeral += letters * times
    return (numeral.upper() if kind.isupper() else numeral) or str(number)
