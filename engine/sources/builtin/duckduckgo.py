"""DuckDuckGo's two pages without JavaScript. One block covers both, so they are one provider."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser, LexborNode

from engine.base.text import counted
from engine.config.snapshot import Config
from engine.model.query import WORLDWIDE, Query
from engine.model.reading import Reading, Verdict
from engine.model.result import Answer
from engine.net.exchange import Exchange, Pairs, Request
from engine.sources.backend import Backend, Kind, Signs
from engine.sources.failures import Unreadable, failure, read_status
from engine.sources.parsing import END, cut_off, ends_early, href, html_page, quote_tag, words
from engine.sources.requests import build, encoded, locale_for, region_for
from engine.sources.rows import NO_LINK, Rows, answer, partly_read

_OWN_HOST = r"(?:https?:)?//(?:(?:www|html|lite)\.)?duckduckgo\.com"
# //duckduckgo.com/l/?uddg=…&rut=…, and in 2020 /l/?kh=-1&uddg=…
_WRAPPED = re.compile(rf"(?:{_OWN_HOST})?/l/?\?(?:[^&]*&)*?uddg=([^&#]*)", re.IGNORECASE)
_OWN_LINK = re.compile(rf"{_OWN_HOST}(?:[/?#]|$)|/(?!/)", re.IGNORECASE)
# A link through DuckDuckGo that could not be unwrapped. A result may also be one of its own pages.
_STILL_WRAPPED = re.compile(rf"(?:{_OWN_HOST})?/(?:l/?\?|[^?]*\?.*=https?(?::|%3A))", re.IGNORECASE)
_UNKNOWN_REDIRECT = "unknown redirect"
_BLOCK_PAGE = re.compile(r"If this (?:error )?persists\b.{0,200}?error-lite[+@]", re.DOTALL)
_EITHER_PAGE = r"(?i)anomaly\.js\?sv=|error-lite[+@]|at DuckDuckGo\s*</title>"
_PREVIOUS = "form.prev_form, input[type=submit][value*=Previous]"
_BLOCKS_AND_PARTS = ", ".join(
    f"#links > div.result {part}"
    for part in ("", "a.result__a", ".result__snippet", ".result__extras__url > span:not([class])")
)
_ANY_LIST = "#links, a.result-link, a.result__a"
_RENDERED_LINK = "a[data-testid=result-title-a]"
_PLAIN_SITE = "https://html.duckduckgo.com/html/"
_UNBLOCK = "Wait for the rest to end, open the search in a browser, or use another backend."


def _request(url: str, **extra: str) -> Callable[[Query, Config], Request]:
    def request(query: Query, config: Config) -> Request:
        first_page = {
            "q": query.text,
            **extra,
            "kl": region_for(query, config) or WORLDWIDE,
            "df": query.time[:1] or None,
            "kp": {"strict": "1", "off": "-2"}.get(query.safe),
        }
        # Offsets cannot be computed, and `vqd` is needed: later pages replay the page's own form.
        form = encoded(dict(query.cursor) or first_page).encode()
        headers = {
            "Content-Type": "application/x-www-form-urlencoded",
            "Accept-Language": locale_for(query, config).accept_language,
        }
        return build(config, url, body=form, headers=headers)

    return request


def unwrap(link: str) -> str:
    """The target of a redirect link, decoded exactly once."""
    if wrapped := _WRAPPED.match(link):
        # `unquote` is slow for each escape, and nearly all are one of these three.
        target = wrapped[1].replace("%2F", "/").replace("%2D", "-").replace("%3A", ":")
        return unquote(target, errors="surrogateescape")
    return f"https:{link}" if link.startswith("//") else link


def challenge(exchange: Exchange, page: LexborHTMLParser) -> Reading | None:
    # The challenge comes as 202 or 200, and any page may hold the word "anomaly", so only its
    # markup decides.
    for selector, marker in (
        ("form#challenge-form", "challenge-form"),
        ("[class*='anomaly-modal__'], [data-testid='anomaly-modal']", "anomaly-modal"),
    ):
        if marker in exchange.text and page.css_first(selector):
            cause = "DuckDuckGo answered with a bot check."
            return Reading(Verdict.CHALLENGE, marker, cause, _UNBLOCK, quote_tag(exchange, marker))
    if exchange.status == 202:
        cause = "DuckDuckGo held the request back with HTTP 202, as it does for bots."
        return failure(exchange, Verdict.CHALLENGE, cause, _UNBLOCK)
    return None


def read(exchange: Exchange) -> Reading:
    page = html_page(exchange)
    # Here and below, looking in the text is far quicker than a selector, and rules out most pages.
    if "result__type" in exchange.text:
        for badge in page.css("a > .result__type"):  # PDF or MP3, which is not part of the title
            badge.decompose()
    reading = _read_page(exchange, page)
    guess = "did_you_mean" in exchange.text and page.css_first("#did_you_mean a")
    return replace(reading, correction=words(guess)) if guess else reading


def _read_page(exchange: Exchange, page: LexborHTMLParser) -> Reading:
    if refusal := challenge(exchange, page) or read_status(exchange):
        return refusal
    # A page with no list at all is some other page, and is named as that below.
    if cut := ends_early(exchange, page) and bool(page.css_first(_ANY_LIST)):
        _drop_unfinished_row(page)
    rows, rule = _rows(page)
    if cut:
        return cut_off(rows.reading(rule, _first_result(exchange, page, rows, rule)), exchange)
    if rows.results:
        form, evidence = _next_form(page), _first_result(exchange, page, rows, rule)
        reading = rows.reading(rule, evidence, _zero_click(exchange, page), form)
        loss = _lost_links(rows) or (
            not _is_later_page(exchange, page) and _missed_rows(form, rows)
        )
        return partly_read(reading, loss) if loss and not reading.cut_off else reading
    if _lost_links(rows):  # even beside a notice, which also ends the last page of results
        return rows.reading(rule, quote_tag(exchange, "result"))
    if page.css_first(".no-results__message, .result--no-result, #links .no-results"):
        rule, marker = "no-results-notice", "no-results"
    elif _is_bare(page.css_first("#links")):
        rule, marker = "bare-result-list", "links"
    elif rows.rows:
        return rows.reading(rule, quote_tag(exchange, "result"))
    elif page.css_first("body.body--serp") and page.css_first("#react-layout"):
        return _script_shell(exchange, page)
    elif page.css_first("#links"):
        cause = "The result list has a layout that Seekpane does not know."
        raise Unreadable(exchange, "unknown-layout", cause, quote_tag(exchange, "web-result"))
    elif page.css_first("a[href^='mailto:error-lite']") or _BLOCK_PAGE.search(exchange.text[:2000]):
        evidence = quote_tag(exchange, "error-lite")  # a block page, saved without its 403
        return Reading(Verdict.BLOCKED, "block-page", "DuckDuckGo refused.", _UNBLOCK, evidence)
    else:
        cause = "The reply is not a result page. A Wi-Fi sign-in page may have answered."
        raise Unreadable(exchange, "no-result-list", cause)
    # An ad may stand above the notice; it is shown as dropped but does not change the verdict.
    reading = Rows().reading(rule, quote_tag(exchange, marker), _zero_click(exchange, page))
    return replace(reading, rows=tuple(rows.rows))


def _first_result(exchange: Exchange, page: LexborHTMLParser, rows: Rows, rule: str) -> str:
    """The tag of the first link that was kept. An ad above it is no evidence of results."""
    marker = "result-title-a" if rule == "rendered-results" else "result__a"
    if rule != "result-blocks" and page.css_first("a.result-link"):
        marker = "result-link"
    return quote_tag(exchange, marker, next((r.raw_url for r in rows.rows if not r.dropped), ""))


def _script_shell(exchange: Exchange, page: LexborHTMLParser) -> Reading:
    if page.css_first("#react-layout > *"):
        rule, what = "javascript-site", "with no result that Seekpane can read"
    else:
        rule, what = "javascript-shell", "which is an empty shell until a browser runs its scripts"
    cause = f"This is DuckDuckGo's JavaScript site, {what}."
    remedy = f"{_PLAIN_SITE} serves plain HTML."
    return Reading(Verdict.UNREADABLE, rule, cause, remedy, quote_tag(exchange, "react-layout"))


def _drop_unfinished_row(page: LexborHTMLParser) -> None:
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


def _rows(page: LexborHTMLParser) -> tuple[Rows, str]:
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
    raw = href(link).strip()
    url = unwrap(raw)
    drop = "ad" if ad else ""
    if _OWN_LINK.match(url):
        if "/duckduckgo-help-pages/company/ads" in url:
            drop = "more info"
        elif ad or "/y.js" in url:
            drop = "ad"
        else:
            drop = _UNKNOWN_REDIRECT if _STILL_WRAPPED.match(url) else "DuckDuckGo's own link"
    written = date.text() if date else None
    rows.add(words(link), url, words(snippet), written, raw_url=raw, drop=drop)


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


def _is_bare(links: LexborNode | None) -> bool:
    """Some empty pages have no notice, only the feedback button that ends every list."""
    children = [node for node in links.iter() if node.is_element_node] if links else []
    classes = {node.attrs.get("class") or "" for node in children}
    return "feedback-btn" in classes and classes <= {"feedback-btn", "clear"}


def _zero_click(exchange: Exchange, page: LexborHTMLParser) -> Answer | None:
    box = page.css_first("#zero_click_abstract") if "zero_click" in exchange.text else None
    if box is None and "Zero-click" in exchange.text and not page.css_first("#links"):
        for cell in page.css("table tr:first-child > td:only-child"):
            if words(cell).startswith("Zero-click info:") and cell.parent and cell.parent.parent:
                box = cell.parent.parent.css_first("tr:nth-child(2) > td")
                break
    if box is None:
        return None
    text, links = words(box), box.css("a")
    more = links[-1] if links and links[-1].css_first("q") else None  # More at <q>Wikipedia</q>
    url = unwrap(href(more or page.css_first(".zci__heading a")))
    return answer(text.removesuffix(words(more)).rstrip(), url)


def _next_form(page: LexborHTMLParser) -> Pairs:
    # Later pages have a Previous form too, placed first.
    forms = page.tags("form")
    marked = (each for each in forms if "next_form" in (each.attrs.get("class") or "").split())
    labelled = (each for each in reversed(forms) if each.css_first("[type=submit][value^=Next]"))
    form = next(marked, None) or next(labelled, None)
    fields = form.css("input[type=hidden][name]") if form else []
    return tuple((each.attrs.get("name") or "", each.attrs.get("value") or "") for each in fields)


def _is_later_page(exchange: Exchange, page: LexborHTMLParser) -> bool:
    return b"&s=" in exchange.request.body or page.css_first(_PREVIOUS) is not None


def _lost_links(rows: Rows) -> str:
    lost = sum(row.dropped in (NO_LINK, _UNKNOWN_REDIRECT) for row in rows.rows)
    return f"the link of {counted(lost, 'row')} was not understood" if lost else ""


def _missed_rows(form: Pairs, rows: Rows) -> str:
    """On the first page, `dc` is the number of results and ads, plus one."""
    count = dict(form).get("dc", "")
    if not re.fullmatch("[0-9]{1,4}", count):
        return ""
    seen = sum(row.dropped != "more info" for row in rows.rows)
    missed = int(count) - 1 - seen
    if missed <= 0:
        return ""
    return f"its own count (dc={count}) says that {counted(missed, 'row')} went unread"


HTML = Backend(
    id="ddg-html",
    name="DuckDuckGo",
    kind=Kind.WEB,
    address="html.duckduckgo.com",
    make_request=_request(_PLAIN_SITE, b=""),
    read_reply=read,
    order=100,
    bang="ddg",
    signs=Signs(
        address=r"(html\.)?duckduckgo\.com/html/?",
        markup=r"""class=["']result__a|/t/sl_h|testid=["']?result-title-a|<body[^>]*body--serp""",
        likely=lambda text, data: data is None and bool(re.search(_EITHER_PAGE, text)),
    ),
    filters=("time", "region"),  # `kp` is sent, but nothing shows that these pages obey it
    about="Not an API: see DuckDuckGo's terms in the manual. It may block any program.",
    longest_query=499,
    pace=2.3,
    family="duckduckgo",
    probe_group="DuckDuckGo",
)
LITE = replace(
    HTML,
    id="ddg-lite",
    name="DuckDuckGo Lite",
    address="lite.duckduckgo.com",
    make_request=_request("https://lite.duckduckgo.com/lite/"),
    order=101,
    bang="",
    signs=Signs(
        address=r"(lite\.)?duckduckgo\.com/lite/?",
        markup=r"""anomaly\.js\?sv=lite|class=["']result-link|/t/sl_l|action=["'][^"']*/lite/""",
    ),
    stands_in_for=HTML.id,
)
BACKENDS = (HTML, LITE)
