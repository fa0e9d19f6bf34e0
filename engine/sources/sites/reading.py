"""Reads a site's page of results with the CSS that was declared for it."""

import re
from collections.abc import Sequence

from selectolax.lexbor import LexborHTMLParser, LexborNode

from engine.base.text import clean, shorten
from engine.model.reading import INCOMPLETE, Reading, Verdict
from engine.model.result import Result
from engine.net.exchange import Exchange, Pairs
from engine.sources import css
from engine.sources.declaration import RowPaths
from engine.sources.failures import Unreadable, bot_wall, opening
from engine.sources.parsing import END, absolute, cut_off, href, html_page, quote_tag
from engine.sources.rows import MOST_ROWS, Rows
from engine.sources.sites.address import query_in
from engine.sources.sites.signs import asks_to_sign_in, is_cut_off, is_shown, is_signed_out
from engine.sources.structure.pieces import lineage

NO_ROWS = "no-rows"  # the rule for a whole, open page that has no rows and does not say why
SIGN_IN = "sign-in"
_LOGIN_REFUSED = "The site did not take the source's login"


def read_page(
    exchange: Exchange,
    paths: RowPaths,
    template: str,
    next_page: Pairs = (),
    *,
    logs_in: bool = False,
) -> Reading:
    """`logs_in` says that the request carried the user's login."""
    page, query = html_page(exchange), query_in(exchange.request.url, template)
    is_cut = is_cut_off(exchange, page)
    unfinished = {each.mem_id for each in lineage(page.css_first(END))} if is_cut else set()
    found = [each for each in css.elements(page, paths.list) if each.mem_id not in unfinished]
    notice = _empty_notice(page, paths)
    # The notice may be drawn as a row, with no link.
    holders = {each.mem_id for each in lineage(notice)}
    found = [each for each in found if each.mem_id not in holders or _link(each, paths)]
    base = absolute(href(page.css_first("base[href]")), exchange.request.url or template)
    rows = _rows(found[: MOST_ROWS + 1], paths, base or exchange.request.url or template)
    evidence = _quote(exchange, found[0] if found else notice)
    reading = rows.reading("declared-list", evidence, None, next_page)

    # A wall or a sign-in page has links too, and loose CSS may fit them.
    wall, wants_login = bot_wall(exchange), asks_to_sign_in(page, query)
    if (wall or wants_login) and not are_about(reading.results, query):
        cause = "The site answered with a sign-in page."
        remedy = "Send its cookie or token in a header of the source, or check its address."
        return wall or Reading(Verdict.UNREADABLE, SIGN_IN, cause, remedy, opening(exchange))
    if is_cut:
        return cut_off(reading, exchange)
    if wants_login:
        return reading.partial(INCOMPLETE, "The page asks for a login, so some may be missing.")
    # When a login has expired, some sites search only their public pages and do not say so.
    if logs_in and is_signed_out(page, found, query):
        if found:
            return reading.partial(INCOMPLETE, f"{_LOGIN_REFUSED}, so some may be missing.")
        cause = f"{_LOGIN_REFUSED}, and showed no rows."
        return Reading(Verdict.UNREADABLE, SIGN_IN, cause, evidence=evidence)
    if found:
        return reading
    if notice:
        return Rows().reading("declared-empty", evidence)
    cause = f"The page has no rows at `{shorten(clean(paths.list), 60)}`, and "
    if paths.empty:
        cause += "does not say that nothing matched. Its layout may have changed."
    else:
        cause += "the source does not name the element that means “nothing matched”."
    raise Unreadable(exchange, NO_ROWS, cause)


def has_empty_notice(exchange: Exchange, paths: RowPaths) -> bool:
    return _empty_notice(html_page(exchange), paths) is not None


def _empty_notice(page: LexborHTMLParser, paths: RowPaths) -> LexborNode | None:
    found = css.elements(page, paths.empty) if paths.empty else []
    return next(filter(is_shown, found), None)


def are_about(results: Sequence[Result], query: str) -> bool:
    """Whether there are results, and at least half of them hold a word of the query."""
    words = re.findall(r"\w+", query.casefold())
    words = [each for each in words if len(each) > 2] or words
    texts = (f"{each.title} {each.snippet}".casefold() for each in results)
    return 0 < len(results) <= 2 * sum(any(word in text for word in words) for text in texts)


def _rows(found: Sequence[LexborNode], paths: RowPaths, base: str) -> Rows:
    # Some sites give snippets only to their first rows, so one is enough to show that it works.
    is_gone = bool(paths.snippet) and not any(css.value_in(e, paths.snippet) for e in found)
    rows = Rows(miss_snippets=is_gone)
    for row in found:
        title, snippet, published = (
            css.value_in(row, each) for each in (paths.title, paths.snippet, paths.published)
        )
        rows.add(title, absolute(link := _link(row, paths), base), snippet, published, raw_url=link)
    return rows


def _link(row: LexborNode, paths: RowPaths) -> str:
    link = css.value_in(row, paths.url, is_link=True)
    return "" if link.startswith("#") else link  # it leads to the page of results itself


def _quote(exchange: Exchange, node: LexborNode | None) -> str:
    if not node:
        return opening(exchange)
    name = node.attrs.get("class") or node.attrs.get("id")
    if name:
        return quote_tag(exchange, name)
    text = node.text(deep=False).strip()[:160]
    return text if text and text in exchange.text else opening(exchange)
