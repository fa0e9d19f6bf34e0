"""The rows of each layout that is known, by its classes."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from engine.sources.builtin.duckduckgo.links import add_link
from engine.sources.parsing import END, href, words
from engine.sources.rows import Rows

_BLOCKS_AND_PARTS = ", ".join(
    f"#links > div.result {part}"
    for part in ("", "a.result__a", ".result__snippet", ".result__extras__url > span:not([class])")
)
_RENDERED_LINK = "a[data-testid=result-title-a]"
_AD_LABEL = re.compile(r"\W*(?:Ad|Sponsored)\b")


def known_rows(page: LexborHTMLParser) -> tuple[Rows, str]:
    for rule, collect in (
        ("result-blocks", _blocks),
        ("result-table", _table),
        ("rendered-results", _rendered),
        ("loose-result-links", _loose_links),
    ):
        rows = Rows(miss_snippets=True)
        collect(page, rows)
        if rows.results or (rows.rows and collect is _rendered):
            return rows, rule
    return rows, "loose-result-links"


def drop_unfinished_row(page: LexborHTMLParser) -> None:
    if block := page.css_first(f"#links > div.result:has({END})"):
        block.decompose()
    elif page.css_first(f"table {END}"):
        # Lite has no wrapper. A result is whole once the line with its address has ended.
        for line in reversed(page.css("tr")):
            if line.css_first("span.link-text") and not line.css_first(END):
                break
            has_link = line.css_first("a.result-link") is not None
            line.decompose()
            if has_link:
                break


def _blocks(page: LexborHTMLParser, rows: Rows) -> None:
    # One selector finds each block and then its parts, because each use of one is slow.
    blocks: list[tuple[bool, dict[str, LexborNode]]] = []
    for node in page.css(_BLOCKS_AND_PARTS):
        classes = (node.attrs.get("class") or "").lower().split()
        if "result" in classes and node.tag == "div":
            blocks.append((_is_ad(node), {}))
        else:
            part = "snippet" if "result__snippet" in classes else "link" if classes else "date"
            blocks[-1][1].setdefault(part, node)
    for is_ad, parts in blocks:
        if link := parts.get("link"):
            _add(rows, link, parts.get("snippet"), parts.get("date"), ad=is_ad)
        elif "snippet" in parts and not is_ad:
            rows.add("", None)


def _table(page: LexborHTMLParser, rows: Rows) -> None:
    # Lite has no wrapper: a snippet belongs to the link above it, up to the next link.
    found: list[dict[str, LexborNode]] = []
    for node in page.css("tr a.result-link, td.result-snippet, td > span.timestamp"):
        if node.tag == "a":
            found.append({"a": node})
        elif node.tag == "td" and (not found or "td" in found[-1]):  # its link was not found
            found.append({"td": node})
        elif found:
            found[-1].setdefault(node.tag or "", node)
    for each in found:
        if link := each.get("a"):
            _add(rows, link, each.get("td"), each.get("span"), ad=_in_ad(link))
        elif not _in_ad(each["td"]):
            rows.add("", None)


def _rendered(page: LexborHTMLParser, rows: Rows) -> None:
    """The JavaScript site, as a browser saves it once its scripts have run."""
    for link in page.css(_RENDERED_LINK):
        above = list(_ancestors(link))
        block = next((each for each in above if each.tag in ("article", "li")), None)
        marks = (each.attrs.get(name) for each in above for name in ("data-layout", "data-testid"))
        snippet = block and block.css_first("[data-result=snippet], [data-testid=result-snippet]")
        _add(rows, link, snippet, None, ad="ad" in marks or _in_ad(link))


def _loose_links(page: LexborHTMLParser, rows: Rows) -> None:
    links = page.css("a:is(.result__a, .result-link)")
    # With no containers to go by, a snippet is matched to its link by its own address.
    snippets = {href(node): node for node in page.css("a.result__snippet")}
    for link in links:
        _add(rows, link, snippets.get(href(link)), None, ad=_in_ad(link))


def _add(
    rows: Rows, link: LexborNode, snippet: LexborNode | None, date: LexborNode | None, *, ad: bool
) -> None:
    written, ad = date.text() if date else "", ad or _is_labelled(link)
    add_link(rows, href(link).strip(), words(link), words(snippet), written, ad=ad)


def _is_labelled(link: LexborNode) -> bool:
    """An ad has its label right after its title, whatever its class and its link have become."""
    # Anywhere else, what follows may be a snippet that begins with such a word.
    node = link.next if link.parent and link.parent.tag in ("h2", "td") else None
    while node and not (text := node.text(separator=" ").strip()):
        node = node.next
    return bool(node and _AD_LABEL.match(text))


def _is_ad(node: LexborNode) -> bool:
    classes = node.attrs.get("class") or ""
    return "result--ad" in classes or "result-sponsored" in classes


def _in_ad(link: LexborNode) -> bool:
    return any(map(_is_ad, _ancestors(link)))


def _ancestors(link: LexborNode) -> Iterator[LexborNode]:
    """The nearest six, which reach a row's wrapper in each layout."""
    node = link.parent
    for _ in range(6):
        if node is None or not node.is_element_node:
            break
        yield node
        node = node.parent
