"""Puts the parts of a page that React streamed late where its scripts would put them.

Such a part lies hidden at the page's end. Its place is a <template>, which may be followed by a
fallback such as "Loading…" that runs up to a comment.
"""

import re

from lxml.html import HtmlElement

_PENDING = b"<!--$?-->"
_BOUNDARY = re.compile(rb"<!--(?:(/)\$|\$[?!~]?)-->")
# $RC and $RR name the place and then the part. $RS, for a place with no fallback, is the reverse.
_MOVE = re.compile(r'\$R([CRS])\("([^"]+)","([^"]+)"')


def is_streamed(html: bytes) -> bool:
    return _PENDING in html


def with_boundaries_as_elements(html: bytes) -> bytes:
    """The parser drops comments, so each that begins or ends a fallback becomes a <template>."""
    return _BOUNDARY.sub(
        lambda found: (
            b'<template data-boundary="%s"></template>' % (b"end" if found[1] else b"start")
        ),
        html,
    )


def move_parts_into_place(root: HtmlElement) -> None:
    by_id = {each.get("id"): each for each in root.xpath("//*[contains(@id, ':')]")}
    scripts = "".join(root.xpath("//script/text()"))
    for kind, first, second in _MOVE.findall(scripts):
        place, part = by_id.pop(first, None), by_id.pop(second, None)
        if kind == "S":
            place, part = part, place
        if place is None or part is None or place.tag != "template":
            continue
        if part in place.iterancestors() or place.getparent() is None:
            continue
        if kind != "S":
            _remove_fallback(place)
        children, after = list(part), place.tail or ""
        place.tail, part.text = part.text, None
        last = place
        for child in children:
            last.addnext(child)
            last = child
        last.tail = (last.tail or "") + after


def _remove_fallback(place: HtmlElement) -> None:
    """Removes nothing if its end is not found, since the text after it is the page's own."""
    depth, fallback = 1, list[HtmlElement]()
    for sibling in place.itersiblings():
        depth += {"start": 1, "end": -1}.get(sibling.get("data-boundary"), 0)
        if not depth:
            place.tail = None
            for each in fallback:
                place.getparent().remove(each)
            return
        fallback.append(sibling)
