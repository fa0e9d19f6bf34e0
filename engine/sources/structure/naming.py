"""The ways to name an element in CSS, each with how likely it is to stop working."""

import json
import re
from typing import NamedTuple

from selectolax.lexbor import LexborNode

_PLAIN = re.compile(r"[a-zA-Z_][\w-]*", re.ASCII)
# A build tool's hash, or a row's own number.
_GENERATED = re.compile(
    r"[0-9]{2}|[0-9][a-zA-Z]|[0-9]$|^(?:css|sc|jsx|svelte)-|[A-Z]\w*[A-Z]\w*[A-Z]"
)
# A name for how an element looks, or for its state.
_LOOKS = re.compile(
    r"(?:col|row|d|[mp][tblrxy]?|text|bg|w|h|flex|grid|gap|font|pull|float|is|has|js)(?:-.*)?"
    r"|clear(?:fix)?|odd|even|first|last|active|left|right|small|large"
)
_MEANING = re.compile(r"(?i)result|hit|item|title|head|snippet|summary|desc|excerpt|content|link")
_LASTING_ATTRIBUTES = ("data-testid", "itemprop", "role")
_TELLING_TAGS = frozenset("h1 h2 h3 h4 h5 h6 article dt dd li cite time main".split())


class Name(NamedTuple):
    risk: float  # the lower, the shorter and the more stable
    css: str

    def then(self, joint: str, other: "Name") -> "Name":
        return Name(self.risk + other.risk, f"{self.css}{joint}{other.css}")

    def within(self, function: str) -> "Name":
        return Name(self.risk + 1, f":{function}({self.css})")


def names_of(node: LexborNode) -> list[Name]:
    """The best first. The tag is always among them."""
    tag, attributes = tag_of(node), node.attributes
    found = [tag]
    for name in (attributes.get("class") or "").split()[:12]:
        if _PLAIN.fullmatch(name):
            found.append(Name(_risk(name), f".{name}"))
            found.append(Name(_risk(name) + 0.4, f"{tag.css}.{name}"))
    if _PLAIN.fullmatch(name := attributes.get("id") or ""):
        found.append(Name(_risk(name), f"#{name}"))
    for attribute in _LASTING_ATTRIBUTES:
        if value := attributes.get(attribute):
            quoted = value if _PLAIN.fullmatch(value) else json.dumps(value, ensure_ascii=False)
            found.append(Name(_risk(value) + 0.1, f"[{attribute}={quoted}]"))
    return sorted(found)


def tag_of(node: LexborNode) -> Name:
    tag = node.tag or ""
    return Name(1.5 if tag in _TELLING_TAGS else 2.2, tag if _PLAIN.fullmatch(tag) else "*")


def by_position(node: LexborNode) -> Name:
    """The last resort, for a page with no names."""
    before, number = node.prev, 1
    while before:
        number += before.tag == node.tag
        before = before.prev
    return Name(7, f"{tag_of(node).css}:nth-of-type({number})")


def _risk(name: str) -> float:
    if _GENERATED.search(name):
        return 6
    if re.search(r"(?i)organic|web.?result", name):  # it leaves out the ads of another day
        return 0.8
    usual = 1 if _MEANING.search(name) else 1.3
    return (3 if _LOOKS.fullmatch(name) else usual) + len(name) / 100
