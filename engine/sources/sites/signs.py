"""Signs that a page is less than a site's whole answer."""

import re
from collections.abc import Iterable

from selectolax.lexbor import LexborHTMLParser, LexborNode

from engine.net.exchange import Exchange
from engine.sources.parsing import END, words
from engine.sources.structure.pieces import lineage

_CLOSED = re.compile(r"</(?:html|body)\b", re.IGNORECASE)
_SIGN_IN = re.compile(r"(?i)(?:please )?(?:sign|log)[ -]?(?:in|on)(?: to .*| required)?\W*")
_SIGN_OUT = re.compile(r"(?i)\W*(?:sign|log)[ -]?(?:out|off)\b")
_MARGIN = re.compile(r"(?i)(?<![a-z])(?:header|footer|nav|navbar|sidebar|dropdown)(?![a-z])")
_LAYOUT = re.compile(r"(?i)(?:has|with|no)[-_]")  # "has-sidebar" wraps the whole page
_UNSEEN = re.compile(r"(?i)display\s*:\s*none|visibility\s*:\s*hidden")


def is_cut_off(exchange: Exchange, page: LexborHTMLParser) -> bool:
    """A whole page may leave out `</html>`, but not stop inside an element or a tag."""
    if not (text := exchange.text).strip():
        return False
    if not (end := page.css_first(END)):  # it is closed, or stops in a script or a comment
        return not _CLOSED.search(text[-2000:])
    if _CLOSED.search(text):  # something long follows its end
        return False
    is_inside = any(each.tag != "p" for each in lineage(end)[1:])
    return is_inside or not exchange.is_framed or text.rfind("<") > text.rfind(">")


def asks_to_sign_in(page: LexborHTMLParser, query: str) -> bool:
    """A login box in the margin, which some sites put on every page, does not count."""
    titles = re.split(r" [-|·–—] |: | \[", words(page.css_first("title")))
    titles.append(words(page.css_first("h1")))
    # A title may repeat the query.
    if any(_SIGN_IN.fullmatch(each) and each.casefold() != query.casefold() for each in titles):
        return True
    fields = page.css("input[type=password]")
    return any(is_shown(each) and not any(map(_is_margin, lineage(each))) for each in fields)


def is_signed_out(page: LexborHTMLParser, rows: Iterable[LexborNode], query: str) -> bool:
    """Whether it offers to sign in, and not to sign out. Either may be in a closed menu."""
    in_rows = {each.mem_id for row in rows for each in row.traverse()}
    controls = (
        e for e in page.css("a[href], button, input[type=submit]") if e.mem_id not in in_rows
    )
    labels = [words(each) or each.attrs.get("value") or "" for each in controls]
    own = (each for each in labels if query.casefold() != each.casefold())  # a link may repeat it
    return any(map(_SIGN_IN.fullmatch, labels)) and not any(map(_SIGN_OUT.match, own))


def is_shown(node: LexborNode) -> bool:
    """A page may carry a hidden "No results" for its scripts to show."""
    return not any(
        "hidden" in each.attributes
        or each.attrs.get("aria-hidden") == "true"
        or {"hidden", "d-none"} & set((each.attrs.get("class") or "").split())
        or _UNSEEN.search(each.attrs.get("style") or "")
        for each in lineage(node)
    )


def _is_margin(node: LexborNode) -> bool:
    names = f"{node.attrs.get('id') or ''} {node.attrs.get('class') or ''}".split()
    is_named = any(_MARGIN.search(each) and not _LAYOUT.match(each) for each in names)
    return is_named or node.tag in ("header", "footer", "nav", "aside")
