"""RSS and Atom. Elements are known by their local names, because feeds disagree on namespaces."""

import re
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, NamedTuple

from engine.base.links import is_web_link
from engine.base.text import clean, without_tags
from engine.net.exchange import Exchange
from engine.sources.failures import Unreadable, opening
from engine.sources.parsing import absolute

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

_ITEMS = ("item", "entry")
_XML_BASE = "{http://www.w3.org/XML/1998/namespace}base"


class Item(NamedTuple):
    title: str
    link: str
    summary: str
    published: str
    fields: Mapping[str, str]  # the text of each child element, by its lower-case name


def items(exchange: Exchange) -> list[Item]:
    """Raises Unreadable unless the reply is a feed, so an empty list means that nothing matched."""
    if (root := _parsed(exchange)) is None:
        cause = "The reply is not an RSS or Atom feed, or it is cut short."
        raise Unreadable(exchange, "not-a-feed", cause)
    found = [_item(each, base) for each, base in _with_bases(root) if _name(each) in _ITEMS]
    if not found and (name := next(map(_name, filter(_looks_like_item, root.iter())), "")):
        cause = f"The feed has no items, but has links in <{name}>. Its layout may have changed."
        raise Unreadable(exchange, "not-a-feed", cause)
    return found


def _with_bases(root: "Element") -> "Iterator[tuple[Element, str]]":
    """Each element, with the address that `xml:base` gives its links."""
    waiting = [(root, "")]
    while waiting:
        element, outer = waiting.pop()
        base = _resolved(element.get(_XML_BASE, ""), outer) or outer
        yield element, base
        waiting += ((each, base) for each in reversed(element))


def _resolved(link: str, base: str) -> str:
    return absolute(link, base) if link and base else link


def _looks_like_item(element: "Element") -> bool:
    is_other = _name(element) not in ("feed", "channel", "image", "textinput")
    return is_other and {"title", "link"} <= set(map(_name, element))


def _text(element: "Element") -> str:
    """In Atom's XHTML, each paragraph is parted from the next."""
    for each in element.iter() if element.get("type") == "xhtml" else ():
        if _name(each) in ("p", "div", "li", "br"):
            each.tail = f" {each.tail or ''}"
    return clean("".join(element.itertext()))


def head(exchange: Exchange) -> dict[str, str]:
    """What a feed says of itself, such as its title and its total. Empty for any other reply."""
    if (root := _parsed(exchange)) is None:
        return {}
    children = (child for each in root for child in (each if _name(each) == "channel" else [each]))
    return {
        _name(each): clean("".join(each.itertext())) or " ".join(each.attrib.values())
        for each in children
    }


def _parsed(exchange: Exchange) -> "Element | None":
    from xml.etree import ElementTree

    text = exchange.text.lstrip()
    try:
        # No feed needs entities of its own, and they can multiply a reply's size.
        root = None if "<!ENTITY" in text else ElementTree.fromstring(text)
    except (ElementTree.ParseError, ValueError):
        root = None
    if root is None or not (
        _name(root) == "feed" or any(_name(each) == "channel" for each in root)
    ):
        return None
    return root


def evidence(exchange: Exchange) -> str:
    found = re.search(r"<(?:\w+:)?(?:item|entry)\b[\s\S]{0,120}", exchange.text)
    return found[0] if found else opening(exchange)


def _item(element: "Element", base: str) -> Item:
    children = {_name(each): each for each in reversed(element)}
    fields = {name: _text(each) for name, each in children.items()}

    def first(*names: str) -> str:
        name = next((each for each in names if fields.get(each)), "")
        # Atom says when a text is HTML. An RSS description always is.
        is_html = name == "description" or (name and children[name].get("type") == "html")
        return without_tags(fields[name]) if is_html else fields.get(name, "")

    links = (e for e in element if _name(e) == "link" and e.get("rel", "alternate") == "alternate")
    link = next((each.get("href") or clean(each.text) for each in links), "")
    named = first("guid", "id")
    return Item(
        first("title"),
        _resolved(link, base) or (named if is_web_link(named) else ""),
        first("summary", "description", "content"),
        first("published", "pubdate", "updated", "date"),
        fields,
    )


def _name(element: "Element") -> str:
    return element.tag.rpartition("}")[2].lower()
