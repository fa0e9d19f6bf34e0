"""What tells an ad from a result: its label, its link, or the name of what it stands in."""

import re
from collections.abc import Sequence

from selectolax.lexbor import LexborNode

from engine.base.text import clean
from engine.sources.structure.pieces import EMPHASIS, Piece, lineage

_WORD = r"ads?|advert(?:isement)?s?|promoted|sponsored|anzeigen?|annonces?|anuncios?"
_NAME = rf"(?:{_WORD}|(?:sponsored|promoted|paid) \w+)"
_LABEL = re.compile(rf"(?i)\W*{_NAME}\W*")
_LONGER_LABEL = re.compile(rf"(?i)\W*{_NAME}(?: by | from | ?[·•|:] | [-–—] ).{{1,60}}")
_MENTION = re.compile(rf"(?i)\b(?:{_WORD})\b")
_LINK = re.compile(
    r"(?i)(?:/|%2F)(?:y\.js|aclick|aclk)\b|ad_(?:domain|provider)(?:=|%3D)|company(?:/|%2F)ads"
)
_CLASS = re.compile(r"(?i)(?<![a-z0-9])(?:ads?|advert\w*|sponsored)(?![a-z0-9])")
_LAYOUT = re.compile(r"(?i)(?:has|with|without|no)[-_]")  # "has-ads" wraps the whole page
_MOST_ELEMENTS = 200  # of one row


def is_ad_link(link: str) -> bool:
    return bool(_LINK.search(link))


def mentions_ads(text: str) -> bool:
    return bool(_MENTION.search(text))


def is_label(text: str) -> bool:
    return bool(_LABEL.fullmatch(text) or _LONGER_LABEL.fullmatch(text))


def has_label(pieces: Sequence[Piece], texts: Sequence[Piece]) -> bool:
    """`texts` are the title and any snippet, which may well begin with such a word."""
    others = [each for each in pieces if each is not texts[0]]
    return any(_LABEL.fullmatch(e.text) if e in texts else is_label(e.text) for e in others)


def has_label_in_text(block: LexborNode, texts: Sequence[Piece]) -> bool:
    """A label may be an element within the title or the snippet, or be for screen readers."""
    whole = {each.text for each in texts}
    inside = (each for each in _inside(block) if each.tag not in EMPHASIS)
    found = (clean(each.text()) for each in inside if not each.css_first(", ".join(EMPHASIS)))
    return any(_LABEL.fullmatch(text) and text not in whole for text in found)


def is_marked(block: LexborNode, link: LexborNode) -> bool:
    """Whether the markup of the row, or of what it stands in, calls it an ad."""
    around = lineage(link)[: len(lineage(link)) - len(lineage(block)) + 4]
    if any(map(_is_named, around)) or is_described(block):
        return True
    # Only the innermost group that has a heading is described by it.
    headings = (text for each in lineage(block)[1:3] if (text := _text_before(each)))
    return is_group_label(next(headings, ""))


def is_described(node: LexborNode) -> bool:
    """Whether a picture or a link in it says that it is an ad."""
    return any(map(_is_described, _inside(node)))


def is_group_label(text: str) -> bool:
    """The word "Advertisement" stands over a slot, and says nothing of the rows after it."""
    return bool(_LABEL.fullmatch(text)) and "advertisement" not in text.casefold()


def _inside(block: LexborNode) -> list[LexborNode]:
    return block.css("*")[:_MOST_ELEMENTS] if block.is_element_node else []


def _is_named(node: LexborNode) -> bool:
    attributes = node.attributes
    names = f"{attributes.get('class') or ''} {attributes.get('data-testid') or ''}".split()
    is_named = any(_CLASS.search(each) and not _LAYOUT.match(each) for each in names)
    # An id or a value may be made from a result's own title, so only the whole of it counts.
    values = (v or "" for name, v in attributes.items() if name == "id" or name[:5] == "data-")
    return is_named or any(map(_LABEL.fullmatch, values)) or _is_described(node)


def _is_described(node: LexborNode) -> bool:
    attributes = node.attributes
    return "sponsored" in (attributes.get("rel") or "").split() or any(
        _LABEL.fullmatch(attributes.get(each) or "") for each in ("aria-label", "alt")
    )


def _text_before(node: LexborNode) -> str:
    before = node.prev
    while before and not (text := "" if before.is_comment_node else clean(before.text())):
        before = before.prev
    return text if before else ""
