"""Proposes a declaration from a site's replies. These are slow, so they are jobs for the worker."""

from msgspec.structs import replace
from selectolax.lexbor import LexborHTMLParser

from engine.base.links import host_of
from engine.base.text import clean, shorten
from engine.net.exchange import Exchange
from engine.sources import css
from engine.sources.declaration import Declaration, RowPaths
from engine.sources.parsing import html_page
from engine.sources.sites.nothing import suggest_empty
from engine.sources.sites.paging import with_paging
from engine.sources.structure.suggesting import suggest

_NAMES = (
    'meta[property="og:site_name"]::attr(content), meta[name=application-name]::attr(content), '
    "link[rel=search]::attr(title)"
)
_DATE = "time::attr(datetime)"


def propose_rows(declared: Declaration, exchange: Exchange, word: str) -> Declaration:
    """With the site's name, its paging and its rows. `rows` is None if no list was found."""
    page = html_page(exchange)
    declared = replace(declared, name=_name(page, declared.url), rows=None)
    if not (found := suggest(page, word)):
        return declared
    rows = css.elements(page, found.list)
    is_dated = sum(bool(css.value_in(each, _DATE)) for each in rows) * 2 > len(rows)
    paging = with_paging(declared.url, page, exchange.request.url)
    paths = RowPaths(*found, published=_DATE if is_dated else "")
    return replace(declared, rows=paths, **paging._asdict())


def propose_empty(without_rows: Exchange, with_rows: Exchange, nonsense: str) -> str:
    return suggest_empty(html_page(without_rows), html_page(with_rows), nonsense)


def _name(page: LexborHTMLParser, url: str) -> str:
    name = css.value_in(page.root, _NAMES) if page.root else ""
    return shorten(clean(name or host_of(url).removeprefix("www.")), 40)
