"""The words that a browser shows for an element that has no text: icons, fields and meters."""

import re

from lxml.html import HtmlElement

from engine.base.text import clean
from engine.reader.html.tree import text_before, text_of

LONGEST_ICON_WORD = 20  # characters, of an icon in a sentence
_LONGEST_LABEL, _LONGEST_EMOJI = 60, 7
# The names of a tick and a cross in icon fonts, such as `fa-check` and `bi-x-circle`.
_TICK = re.compile(r"(?i)[-_](check(mark)?|tick|ok|yes)\b")
_CROSS = re.compile(r"(?i)[-_](times|xmark|cross|close|x|no)(?![^\s-])(?!-\d)")
_SHOWN_FIELDS = ("text", "number", "submit", "button")


def words_for(element: HtmlElement) -> str:
    if element.tag == "input":
        return _field_words(element)
    if element.tag in ("meter", "progress") and element.get("value"):
        return f"{element.get('value')}/{element.get('max', '1')}"
    if element.tag == "time":
        return clean(element.get("datetime")) if text_before(element).strip() else ""
    return _icon_words(element) if element.tag in ("img", "svg", "i", "span") else ""


def _field_words(field: HtmlElement) -> str:
    kind, place = field.get("type", "text"), field.getparent().tag
    if place not in ("li", "td", "p") or "toggle" in field.get("class", ""):
        return ""
    if kind in ("checkbox", "radio"):
        return "☐ " if field.get("checked") is None else "☑ "
    return str(field.get("value", "")) if kind in _SHOWN_FIELDS and place != "li" else ""


def _icon_words(icon: HtmlElement) -> str:
    """The label of an icon that stands for a word: an emoji, or all that a cell holds."""
    label = clean(icon.get("alt") or icon.get("aria-label") or icon.get("title"))
    names = icon.get("class", "")
    if len(label) > _LONGEST_LABEL:
        return ""
    if not label:
        sign = "✓" if _TICK.search(names) else "✗" if _CROSS.search(names) else ""
        return sign if sign and _is_all_of_cell(icon) else ""
    is_symbol = len(label) <= _LONGEST_EMOJI and not re.search(r"\w", label)
    is_emoji = is_symbol or ("emoji" in names and not label[0].isalnum())
    is_word = len(label) < LONGEST_ICON_WORD and _is_in_sentence(icon)
    return label if is_emoji or is_word or _is_all_of_cell(icon) else ""


def _is_in_sentence(icon: HtmlElement) -> bool:
    follows_word = re.search(r"\w ?$", text_before(icon)[-2:])
    goes_on = re.match(r" ?[\w.,]", icon.tail or "")
    return icon.getparent().tag in ("p", "li") and bool(follows_word and goes_on)


def _is_all_of_cell(icon: HtmlElement) -> bool:
    cell = next(icon.iterancestors("td", "th"), None)
    return cell is not None and not text_of(cell)
