"""HTML as a tree: parsed within the limits, and pruned of what a browser would not show as text."""

import re
import sys
from collections.abc import Iterator, Sequence

from lxml import etree
from lxml.html import HtmlElement, HTMLParser

from engine.base.text import clean
from engine.reader.html import streamed
from engine.reader.limits import DEEPEST, MOST_ELEMENTS, OverLimit

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
BLOCKS = frozenset(
    "address article aside body caption center dd details dialog div dl dt fieldset figcaption "
    "figure footer form header hgroup html legend main menu nav p section summary table tbody td "
    "tfoot th thead tr li ul ol blockquote pre xmp listing h1 h2 h3 h4 h5 h6".split()
)
FLOW = frozenset(("p", "pre", "blockquote", "ul", "ol", "dl", "table", "figure", *HEADINGS))
_LONGEST_CELL = 1000  # characters, in a table with no head

# A tree is walked with a few calls for each level.
sys.setrecursionlimit(max(sys.getrecursionlimit(), 10 * DEEPEST))

# lxml parses control characters, and then raises an error when text that holds one is moved.
_CONTROLS = bytes(set(range(32)) - set(b"\t\n\r"))
_ESCAPED_CONTROLS = re.compile(
    rb"&#(?:0*(?:[1-8]|1[124-9]|2[0-9]|3[01]|6553[45])(?![0-9])"
    rb"|[xX]0*(?i:[1-8bcef]|1[0-9a-f]|fff[ef])(?![0-9a-fA-F]));?"
)
# Browsers show what follows these end tags, and libxml2 would lose it.
_EARLY_END = re.compile(rb"</(?i:body|html)\s*>")


def parse(html: str) -> HtmlElement:
    data = html.encode(errors="replace").translate(None, _CONTROLS)
    data = data.replace("\ufffe".encode(), b"").replace("\uffff".encode(), b"")
    if data.count(b"<") - data.count(b"</") > MOST_ELEMENTS:
        cause = f"The page has more than {MOST_ELEMENTS:,} elements, which is the reader's limit."
        raise OverLimit("too-many-elements", cause)
    data = _EARLY_END.sub(b"", _ESCAPED_CONTROLS.sub(b"", data))
    if is_streamed := streamed.is_streamed(data):
        data = streamed.with_boundaries_as_elements(data)
    parser = HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    # One class for all elements saves a call into Python for each of them.
    parser.set_element_class_lookup(etree.ElementDefaultClassLookup(element=HtmlElement))
    root = etree.fromstring(data, parser) if data.strip() else None
    if root is None:
        return etree.fromstring(b"<html></html>", parser)
    if is_streamed:
        streamed.move_parts_into_place(root)
    if root.xpath(f"boolean({'/*' * (DEEPEST + 1)})"):
        cause = f"The page's elements nest more than {DEEPEST} deep, which is the reader's limit."
        raise OverLimit("too-deep", cause)
    return root


def text_of(element: HtmlElement | None) -> str:
    return "" if element is None else clean(str(element.text_content()))


def shown_text(element: HtmlElement) -> str:
    """Like `text_of`, with a space wherever a browser would begin a new line."""
    return clean("".join(_shown_parts(element)))


def _shown_parts(element: HtmlElement) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        gap = " " if child.tag == "br" or child.tag in BLOCKS else ""
        if child.tag not in ("script", "style", "svg", "button"):
            yield from (gap, *_shown_parts(child), gap)
        yield child.tail or ""


def text_before(element: HtmlElement) -> str:
    """The loose text between the element and the tag before it."""
    previous = element.getprevious()
    return (element.getparent().text if previous is None else previous.tail) or ""


def look_of(element: HtmlElement) -> str:
    """Its style and its classes, which are all that is known of how it is drawn."""
    return f"{element.get('style', '')} {element.get('class', '')}"


def number_in(text: str | None, default: int) -> int:
    return int(text) if text and re.fullmatch("-?[0-9]{1,8}", text) else default


def holds(element: HtmlElement, *tags: str) -> bool:
    """Whether it is, or has inside it, an element with one of these tags."""
    return next(element.iter(*tags), None) is not None


def is_inside(element: HtmlElement, *tags: str) -> bool:
    return next(element.iterancestors(*tags), None) is not None


def drop(element: HtmlElement) -> None:
    """Empties it where it stands. Taking it out would cost time in a long row of siblings."""
    is_block = element.tag in BLOCKS
    element.clear(keep_tail=True)
    element.tag = "div" if is_block else "span"


def first(element: HtmlElement, xpath: str) -> HtmlElement | None:
    found = element.xpath(xpath)
    return found[0] if found else None


def with_class(name: str) -> str:
    """An XPath test for one class. The first half is only there because it is quick."""
    padded = "concat(' ', normalize-space(@class), ' ')"
    return f"contains(@class, '{name}') and contains({padded}, ' {name} ')"


def opening_tag(element: HtmlElement) -> str:
    attributes = "".join(f' {name}="{value[:200]}"' for name, value in element.items()[:8])
    return f"<{element.tag}{attributes}>"


def is_data_table(table: HtmlElement) -> bool:
    """Rows and columns of values, and not a table that lays out a page."""
    if table.get("role") == "presentation":
        return False
    if holds(table, "pre", "h1", "h2", "h3"):
        return False
    if table.find(".//table") is not None:
        is_grid = any(len(row.findall("th")) > 1 for row in parts_of(table, "tr")[:1])
        inner = (next(e.iterancestors("td", "th", "table")) for e in table.iterdescendants("table"))
        is_grid &= all(holder.tag != "table" for holder in inner)  # each is in a cell
    elif table.find(".//th") is not None:
        return True
    else:
        is_grid = table.xpath("count(.//tr[td[2]])") >= 2
    has_page = f"boolean(.//td[string-length(normalize-space()) > {_LONGEST_CELL}])"
    return is_grid and not table.xpath(has_page)


def parts_of(holder: HtmlElement, *tags: str) -> list[HtmlElement]:
    """A table's rows or a row's cells, without those of a table in one of its cells."""
    table = holder if holder.tag == "table" else next(holder.iterancestors("table"), None)
    return [each for each in holder.iter(*tags) if next(each.iterancestors("table"), None) is table]


def common_ancestor(elements: Sequence[HtmlElement]) -> HtmlElement:
    line = [elements[0], *elements[0].iterancestors()]
    heights = {each: height for height, each in enumerate(line)}
    highest = 0
    for element in elements:
        path = []
        while element not in heights:
            path.append(element)
            element = element.getparent()
        heights.update(dict.fromkeys(path, heights[element]))
        highest = max(highest, heights[element])
    return line[highest]
