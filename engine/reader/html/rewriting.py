"""Rewrites markup whose meaning lies in a role, a class or a script as ordinary HTML."""

import contextlib
import re

from lxml.html import HtmlElement

from engine.reader.html.tree import text_before, text_of

_TAGS_OF_ROLES = {
    "table": "table",
    "grid": "table",
    "row": "tr",
    "columnheader": "th",
    "rowheader": "th",
    "cell": "td",
    "gridcell": "td",
}
_IN_TABLE_BY_ROLE = "boolean(ancestor::table[@role='table' or @role='grid'])"
_COUNTER = re.compile(r"counter|count-?up")
_COUNTER_GOALS = ("data-to-value", "data-to", "data-target", "data-count", "data-number")
_NUMERATOR = re.compile(r"(^|\s)num(erator)?(\s|$)")
_DENOMINATOR = re.compile(r"(^|\s)den(ominator)?(\s|$)")
_LONGEST_RATING = 40  # characters


def rewrite(element: HtmlElement) -> None:
    """Call it on a parent before its children."""
    if role := element.get("role"):
        _by_role(element, role)
    if coded := element.get("data-cfemail"):
        _reveal_address(element, coded)
    names = element.get("class", "")
    if "num" in names and _NUMERATOR.search(names):
        _as_fraction(element)
    elif "price-fraction" in names and _follows_digit(element):
        element.text = f".{element.text or ''}"
    elif element.text == "0" and _COUNTER.search(names):  # a script counts it up to the real number
        goals = (element.get(each, "") for each in _COUNTER_GOALS)
        element.text = next((each for each in goals if re.fullmatch(r"\d[\d.,]*", each)), "0")
    elif "mermaid" in names.split() and element.tag == "div" and not len(element):
        element.tag = "pre"  # a diagram's source, which a script would draw
    elif element.tag == "input" and "readonly" in element.attrib and _is_command_box(element):
        element.tag, element.text = "pre", element.get("value")


def _is_command_box(field: HtmlElement) -> bool:
    """A box on a line of its own, to copy a command from. One with a link to share has no space."""
    is_text = field.get("type", "text") == "text"
    return is_text and field.getparent().tag == "div" and " " in field.get("value", "")


def _follows_digit(element: HtmlElement) -> bool:
    return (text_before(element) or text_of(element.getprevious()))[-1:].isdigit()


def _by_role(element: HtmlElement, role: str) -> None:
    if element.tag not in ("div", "span"):
        return
    if role in _TAGS_OF_ROLES:
        if _TAGS_OF_ROLES[role] == "table" or element.xpath(_IN_TABLE_BY_ROLE):
            element.tag = _TAGS_OF_ROLES[role]
    elif role == "heading" and element.get("aria-level", "2") in tuple("123456"):
        element.tag = f"h{element.get('aria-level', '2')}"
    elif role == "img" and not re.search(r"\w", text_of(element)):
        # A rating draws all its stars, and only colours those that were given.
        label = element.get("aria-label", "")
        if len(label) < _LONGEST_RATING and re.search(r"\d ?(out of|of|/) ?\d", label):
            element.text, element[:] = f" {label} ", []


def _as_fraction(numerator: HtmlElement) -> None:
    """Writes the stroke that a style sheet draws, and parts 1/2 from a whole number before it."""
    parent = numerator.getparent()
    below = next((each for each in parent[:4] if _DENOMINATOR.search(each.get("class", ""))), None)
    if below is None:
        return
    if not re.search("[/⁄]", text_of(parent)):
        numerator.tail = "/"
    if _follows_digit(numerator) or _follows_digit(parent):
        numerator.text = f" {numerator.text or ''}"


def _reveal_address(element: HtmlElement, coded: str) -> None:
    """Cloudflare hides all that looks like mail, such as `user@host` in code, under a XOR."""
    with contextlib.suppress(ValueError):
        key, *letters = bytes.fromhex(coded)
        address = bytes(each ^ key for each in letters).decode()
        if address.isprintable():
            element.clear(keep_tail=True)
            element.tag, element.text = "span", address
