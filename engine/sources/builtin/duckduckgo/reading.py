"""The verdict on a page: results, nothing, a bot check, a block, or a layout that is not known."""

import re
from dataclasses import replace

from selectolax.lexbor import LexborHTMLParser, LexborNode

from engine.base.text import counted
from engine.model.reading import Reading, Verdict
from engine.net.exchange import Exchange, Pairs
from engine.sources.builtin.duckduckgo.extras import next_form, zero_click
from engine.sources.builtin.duckduckgo.guessing import UNKNOWN_LAYOUT, by_structure, has_more
from engine.sources.builtin.duckduckgo.known_rows import drop_unfinished_row, known_rows
from engine.sources.builtin.duckduckgo.links import UNKNOWN_REDIRECT
from engine.sources.failures import Unreadable, failure, read_status
from engine.sources.parsing import cut_off, ends_early, html_page, quote_tag, words
from engine.sources.rows import NO_LINK, Rows, partly_read

_BLOCK_PAGE = re.compile(r"If this (?:error )?persists\b.{0,200}?error-lite[+@]", re.DOTALL)
_PREVIOUS = "form.prev_form, input[type=submit][value*=Previous]"
_ANY_LIST = "#links, a.result-link, a.result__a"
PLAIN_SITE = "https://html.duckduckgo.com/html/"
_UNBLOCK = "Wait for the rest to end, open the search in a browser, or use another backend."


def challenge(exchange: Exchange, page: LexborHTMLParser) -> Reading | None:
    # The challenge comes as 202 or 200, and any page may hold the word "anomaly", so only its
    # markup decides.
    for selector, marker in (
        ("form#challenge-form", "challenge-form"),
        ("form[action*='/anomaly.js']", "anomaly.js"),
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
        drop_unfinished_row(page)
    rows, rule = known_rows(page)
    if cut and rows.results:
        return cut_off(rows.reading(rule, _first_result(exchange, page, rows, rule)), exchange)
    if rows.results:
        form, evidence = next_form(page), _first_result(exchange, page, rows, rule)
        reading = rows.reading(rule, evidence, zero_click(exchange, page), form)
        loss = _lost_links(rows) or (
            not _is_later_page(exchange, page) and _missed_rows(form, rows)
        )
        if loss and not reading.cut_off:
            reading = partly_read(reading, loss)
        guess = by_structure(exchange, page) if reading.cut_off else None
        return guess if guess and has_more(guess, reading) else reading
    if guess := by_structure(exchange, page):
        return guess
    if cut:
        return cut_off(rows.reading(rule, ""), exchange)
    return _read_without_results(exchange, page, rows, rule)


def _read_without_results(
    exchange: Exchange, page: LexborHTMLParser, rows: Rows, rule: str
) -> Reading:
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
        evidence = quote_tag(exchange, "web-result")
        raise Unreadable(exchange, "unknown-layout", UNKNOWN_LAYOUT, evidence)
    elif page.css_first("a[href^='mailto:error-lite']") or _BLOCK_PAGE.search(exchange.text[:2000]):
        evidence = quote_tag(exchange, "error-lite")  # a block page, saved without its 403
        return Reading(Verdict.BLOCKED, "block-page", "DuckDuckGo refused.", _UNBLOCK, evidence)
    else:
        cause = "The reply is not a result page. A Wi-Fi sign-in page may have answered."
        raise Unreadable(exchange, "no-result-list", cause)
    # An ad may stand above the notice; it is shown as dropped but does not change the verdict.
    reading = Rows().reading(rule, quote_tag(exchange, marker), zero_click(exchange, page))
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
    remedy = f"{PLAIN_SITE} serves plain HTML."
    return Reading(Verdict.UNREADABLE, rule, cause, remedy, quote_tag(exchange, "react-layout"))


def _is_bare(links: LexborNode | None) -> bool:
    """Some empty pages have no notice, only the feedback button that ends every list."""
    children = [node for node in links.iter() if node.is_element_node] if links else []
    classes = {node.attrs.get("class") or "" for node in children}
    return "feedback-btn" in classes and classes <= {"feedback-btn", "clear"}


def _is_later_page(exchange: Exchange, page: LexborHTMLParser) -> bool:
    return b"&s=" in exchange.request.body or page.css_first(_PREVIOUS) is not None


def _lost_links(rows: Rows) -> str:
    lost = sum(row.dropped in (NO_LINK, UNKNOWN_REDIRECT) for row in rows.rows)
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
