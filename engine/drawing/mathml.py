"""Turns TeX into MathML that ziamath draws rightly."""

import html
import re
import unicodedata
from functools import cache
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from latex2mathml.symbols_parser import convert_symbol

from engine.drawing.tex import Undrawable, plain_tex

MOST_WORK = 20_000  # elements laid out
_CHILDREN = dict.fromkeys(("mfrac", "mroot", "msub", "msup", "munder", "mover"), 2)
_CHILDREN |= {"msubsup": 3, "munderover": 3}
# Shades that can be read in a light and in a dark theme. Any other colour becomes the theme's.
_COLOURS = {
    "red": "#e5484d",
    "blue": "#3b82f6",
    "green": "#2f9e44",
    "orange": "#d9730d",
    "purple": "#a35ee0",
    "magenta": "#d6409f",
    "gray": "#868686",
}
# ziamath sets accents by their combining forms.
_ACCENTS = {"^": "\u0302", "~": "\u0303"}
_LIMITS = {"msub": "munder", "msubsup": "munderover"}
_SCRIPTS = {*_LIMITS, *_LIMITS.values(), "msup"}
_LIMITED = {"sup", "inf", "max", "min", "lim"}
_BEFORE_A_SIGN = set("([{=,;<>≤≥≈")
_NOT_STRETCHED = set("↑↓⟨⟩()[]{}|‖⌊⌋⌈⌉/")


def to_mathml(tex: str, display: bool) -> Element:
    """Raises Undrawable, or one of latex2mathml's own errors."""
    math = convert_to_element(plain_tex(tex), display="block" if display else "inline")
    del math.attrib["xmlns"]
    for element in math.iter():
        element.text = html.unescape(element.text or "")
        if element.tag == "mo" and (code := convert_symbol(element.text)):  # as in \big\{
            element.text = chr(int(code, 16))
        _group_base(element)
        _check(element)
        _mend(element)
        _set_font(element)
    for row in [each for each in math.iter() if each.tag in ("mrow", "mtd", "mstyle")]:
        _space_out(row, display)
    _unwrap(math)
    if _work(math) > MOST_WORK:
        raise Undrawable("It is nested too deeply.")
    return math


def _unwrap(element: Element) -> None:
    """Removes the rows that hold one thing alone, each of which would double ziamath's work."""
    for place, child in enumerate(list(element)):
        _unwrap(child)
        is_wrapper = child.tag == "mrow" and len(child) == 1 and not child.attrib
        if is_wrapper and child[0].tag not in ("mo", "mstyle", "mspace"):
            element[place] = child[0]


def _work(element: Element) -> int:
    """ziamath lays out the contents of each row twice."""
    return 1 + sum(map(_work, element)) * (2 if element.tag in ("math", "mrow", "mtd") else 1)


def _group_base(element: Element) -> None:
    """latex2mathml leaves a matrix and its brackets loose under an index, as three bases."""
    if element.tag in ("msub", "msup", "msubsup") and len(element) > _CHILDREN[element.tag]:
        base, indexes = Element("mrow"), _CHILDREN[element.tag] - 1
        base.extend(element[:-indexes])
        if len(base) == 3 and base[0].tag == base[2].tag == "mo":
            element[:-indexes] = [base]


def _check(element: Element) -> None:
    text = element.text or ""
    is_unknown_command = text.startswith("\\") and len(text) > 1
    is_stray_mark = element.tag == "mi" and text in ("&", "#", "^", "_", "{", "}")
    has_lines = {"columnlines", "rowlines", "linebreak"} & set(element.attrib)
    lacks_part = _CHILDREN.get(element.tag, len(element)) != len(element)
    if element.tag == "msup" and not lacks_part and _ends_in_power(element[0]):
        raise Undrawable("{x^2}^3 would look like x^{23}.")
    if is_unknown_command or is_stray_mark or has_lines or lacks_part:
        raise Undrawable(text or element.tag)


def _ends_in_power(element: Element) -> bool:
    if element.tag == "mrow" and len(element):
        return _ends_in_power(element[-1])
    return element.tag in ("msup", "msubsup") and "2032" not in "".join(element[-1].itertext())


def _mend(element: Element) -> None:
    text = element.text or ""
    if element.tag in ("msub", "msup", "msubsup") and not element[0].get("fence"):
        # WORKAROUND: ziamath makes brackets a page high around a stretchy sign with an index.
        element[0].set("stretchy", "false")
    if colour := element.get("mathcolor"):
        element.set("mathcolor", _COLOURS.get(colour.lower(), "currentColor"))
    if element.tag in ("mo", "mi") and len(element):  # ziamath would draw nothing for \mathop{…}
        element.tag = "mrow"
    elif text and _is_large_operator(text):
        element.tag = "mo"
        element.set("stretchy", "false")
    elif element.tag == "mi" and len(text) == 1:
        # An operator that is written as a character needs its spaces and its size too.
        if text in _NOT_STRETCHED:
            element.tag = "mo"
            element.set("stretchy", "false")
        elif unicodedata.category(text) == "Sm" and text not in "∂∇∞∅⊤":
            element.tag = "mo"
    elif element.tag == "mo" and text in ("↑", "↓") and not element.get("fence"):
        element.set("stretchy", "false")
    elif element.tag == "mover" and (accent := element[1]).text:
        mark = html.unescape(accent.text)
        is_narrow_hat = mark == "^" and accent.get("stretchy") == "false"
        accent.text = "ˆ" if is_narrow_hat else _ACCENTS.get(mark, mark)
    elif element.tag == "mtable" and (spacing := element.get("columnspacing")) is not None:
        element.set("columnspacing", spacing.replace("2em", "0.6em"))
    elif element.tag == "mtable" and element.get("displaystyle") != "true":
        element.set("columnspacing", "0.8em")


def _is_large_operator(text: str) -> bool:
    return len(text) == 1 and unicodedata.name(text, "").startswith("N-ARY")


def _set_font(element: Element) -> None:
    """Writes the letters of a font as Unicode's own, since ziamath lets italics override it."""
    font = element.get("mathvariant", "normal").replace("-", " ").upper()
    if font != "NORMAL" and element.text and element.tag in ("mi", "mn"):
        element.text = "".join(_letters().get((font, each), each) for each in element.text)
        element.set("mathvariant", "normal")


@cache
def _letters() -> dict[tuple[str, str], str]:
    """By font and plain letter, such as ("DOUBLE STRUCK", "R")."""
    letters = {}
    for letter in map(chr, (*range(0x2102, 0x2135), *range(0x1D400, 0x1D800))):
        name = unicodedata.name(letter, "").replace("BLACK-LETTER", "FRAKTUR").replace("-", " ")
        font = re.match("(?:MATHEMATICAL )?(.+?) (CAPITAL|SMALL|DIGIT|NABLA)", name)
        if font and unicodedata.decomposition(letter).startswith("<font>"):
            letters[font[1], chr(int(unicodedata.decomposition(letter).split()[1], 16))] = letter
    return letters


def _space_out(row: Element, display: bool) -> None:
    """Sets names such as "log" apart from their neighbours, and a sign close to its number."""
    children = list(row)
    for place in reversed(range(len(children))):
        child, before = children[place], children[place - 1] if place else None
        base = child[0] if child.tag in _SCRIPTS else child
        text = base.text or ""
        if display and child.tag in _LIMITS and (_is_large_operator(text) or text in _LIMITED):
            child.tag = _LIMITS[child.tag]
        if text in ("−", "+", "±") and before is not None and before.text in _BEFORE_A_SIGN:
            child.attrib |= {"form": "prefix", "lspace": "0", "rspace": "0"}
        is_name = base.tag == "mo" or (base.tag == "mi" and len(text) > 1)
        if is_name and re.fullmatch(r"[a-zA-Z\s]+", text):
            if any(each.tag != "mo" for each in children[place + 1 : place + 2]):
                row.insert(place + 1, Element("mspace", width="0.12em"))
            if before is not None and before.tag != "mo":
                row.insert(place, Element("mspace", width="0.12em"))
