"""The user's own SearXNG or searx: its JSON, or its HTML page where JSON is switched off."""

import re
from dataclasses import replace
from urllib.parse import urlsplit

from selectolax.lexbor import LexborNode

from engine.base.text import clean, shorten
from engine.config.secret import Secret, SecretKind
from engine.config.snapshot import Config
from engine.model.query import SAFE_LEVELS, TYPES, Query
from engine.model.reading import Reading, Verdict
from engine.model.regions import REGIONS
from engine.model.result import Answer, Image
from engine.net.exchange import Exchange, Request
from engine.sources.backend import Backend, Kind, Signs
from engine.sources.dates import time_ago
from engine.sources.failures import (
    Unreadable,
    bot_wall,
    failure,
    followed,
    read_status,
    redirect_target,
)
from engine.sources.parsing import (
    END,
    absolute,
    cut_off,
    dig,
    ends_early,
    href,
    html_page,
    json_or_none,
    listed,
    page_after,
    quote_key,
    quote_tag,
    sent_fields,
    unknown_json,
    words,
)
from engine.sources.requests import basic_login, build, locale_for
from engine.sources.rows import Rows, answer, image_of, none_has

ADDRESS = Secret(
    "searxng-url",
    "SEARXNG_URL",
    "SearXNG address",
    "Your own instance, such as https://search.example.org. It may hold user:password@.",
    SecretKind.ADDRESS,
)
JSON_OFF = "json-off"
_ICON_ENGINES = ("lucide", "devicons")
_JSON_IS_OFF = "Your SearXNG has JSON switched off."
_SWITCH_JSON_ON = (
    "Add `json` to `search.formats` in its settings.yml. If its limiter is on, also exempt this "
    "computer with `pass_ip`, because it allows only 4 JSON requests an hour."
)
# It takes `:is` for a language and `<500` for a time limit, and drops them. In quotes they stay.
_COMMAND = re.compile(r"(?<!\S)(?::[\w-]+|<[0-9]+)(?!\S)(?=[^\"]*(?:\"[^\"]*\"[^\"]*)*$)")


def request(query: Query, config: Config) -> Request:
    address = ADDRESS.address(config.secrets[ADDRESS])
    region = REGIONS.get(query.region)
    fields = {
        "q": _COMMAND.sub(r'"\g<0>"', query.text),
        "language": f"{region.language}-{region.country}" if region else None,
        "categories": None if query.type == "web" else query.type,
        "time_range": query.time or None,
        # Unless the user chose a level, the instance's own applies. It may be stricter.
        "safesearch": SAFE_LEVELS.index(query.safe) if query.chosen_safe else None,
        **dict(query.cursor),
        "format": None if config.quirk == JSON_OFF else "json",
    }
    # It searches in this language by default, and its limiter refuses a request without one.
    headers = {"Accept-Language": locale_for(query, config).accept_language}
    headers |= basic_login(address)
    url = f"{address.base}/search"
    return build(config, url, query=fields, headers=headers)


def read(exchange: Exchange) -> Reading:
    data = json_or_none(exchange)
    if refusal := _refusal(exchange, clean(dig(data, "error"))):
        return refusal
    if data is not None:
        return _read_json(exchange, data)
    reading = _read_html(exchange)
    if (sent := sent_fields(exchange)) and "format" not in sent:
        advice = f"It refused JSON, so its HTML page was read instead. {_SWITCH_JSON_ON}"
        reading = replace(reading, warning=f"{reading.warning} {advice}".strip(), quirk=JSON_OFF)
    return reading


def _refusal(exchange: Exchange, said: str) -> Reading | None:
    if (exchange.status or 0) < 300:
        if not said:
            return None
        return failure(exchange, Verdict.HTTP_ERROR, f"It says: {said[:200]}", "Try again.")
    if wall := bot_wall(exchange):
        return wall
    limiter = "Wait, or exempt this computer with `pass_ip` in its limiter.toml."
    if (target := redirect_target(exchange)) and _is_home(target, exchange.request.url):
        cause = "SearXNG sent the search back to its home page, which is how its limiter refuses."
        return replace(failure(exchange, Verdict.RATE_LIMITED, cause, limiter), rule="sent-home")
    sent = sent_fields(exchange)
    if exchange.status == 429:
        reading = failure(exchange, Verdict.RATE_LIMITED, "SearXNG's limiter refused.", limiter)
        # The limiter allows far more HTML than JSON. It never sends Retry-After, which means wait.
        try_html = "format" in sent and reading.retry_after is None
        return replace(reading, follow_up=_as_html(exchange.request)) if try_html else reading
    if exchange.status == 401:
        remedy = "Write its address as https://user:password@host."
        return failure(exchange, Verdict.AUTH, "SearXNG's login is missing or wrong.", remedy)
    if exchange.status == 404:
        cause, remedy = "There is no SearXNG at this address.", "Check the address and its path."
        return failure(exchange, Verdict.HTTP_ERROR, cause, remedy)
    if exchange.status == 403 and (not sent or "format" in sent):
        reading = failure(exchange, Verdict.BLOCKED, _JSON_IS_OFF, _SWITCH_JSON_ON)
        return replace(reading, rule=JSON_OFF, follow_up=_as_html(exchange.request))
    return followed(exchange) or read_status(exchange, said)


def _as_html(request: Request) -> Request:
    return replace(request, url=re.sub(r"&format=json\b|(?<=\?)format=json&", "", request.url))


def _is_home(target: str, asked: str) -> bool:
    new, base = urlsplit(target), urlsplit(asked).path.removesuffix("/search")
    return not new.query and new.path.rstrip("/") in ("", base)


def _read_json(exchange: Exchange, data: object) -> Reading:
    if not isinstance(dig(data, "results"), list):
        raise unknown_json(exchange, data, "`results` list")
    rows = Rows(miss_snippets=none_has(listed(data, "results"), "content"))
    # Two engines answer every image search with hundreds of unrelated icons, so those go last.
    for row in sorted(listed(data, "results"), key=lambda row: dig(row, "engine") in _ICON_ENGINES):
        _add_json_row(rows, row, exchange)
    failed = [
        f"{clean(each[0])} ({clean(each[1])})" if isinstance(each, list) and each[1:] else "one"
        for each in listed(data, "unresponsive_engines")
    ]
    more = page_after(exchange, "pageno", 1) if rows.results else ()
    reading = rows.reading("result-list", quote_key(exchange, "results"), _json_answer(data), more)
    reading = _with_failures(reading, failed, quote_key(exchange, "unresponsive_engines"))
    corrections = listed(data, "corrections")
    reading = replace(reading, correction=clean(corrections[0]) if corrections else "")
    return _with_dropped_words(exchange, reading, dig(data, "query"))


def _add_json_row(rows: Rows, row: object, exchange: Exchange) -> None:
    # These are plain text, so vector<int> must survive. Two private characters mark matches.
    title, snippet = (
        re.sub("[\ue000\ue001]", "", clean(dig(row, key))) for key in ("title", "content")
    )
    published, publisher, picture = dig(row, "publishedDate"), "", None
    if dig(row, "template") == "images.html" or dig(row, "category") == "images":
        picture = _image(
            exchange, dig(row, "img_src"), dig(row, "thumbnail_src"), clean(dig(row, "resolution"))
        )
    elif dig(row, "category") == "news":
        age, _, publisher = clean(dig(row, "metadata")).rpartition(" | ")  # 6 days ago | Forbes
        published = published or time_ago(age, exchange.started)
        publisher = publisher if age else clean(dig(row, "source"))
    rows.add(title, dig(row, "url"), snippet, published, publisher=publisher, image=picture)


def _image(exchange: Exchange, url: object, thumbnail: object, resolution: str) -> Image | None:
    """A link to the instance's own image proxy is relative."""
    size = re.fullmatch(r"([0-9]{1,6}) ?[x×] ?([0-9]{1,6})", resolution)
    full, small = (absolute(each, exchange.request.url) for each in (url, thumbnail))
    return image_of(full, small, (int(size[1]), int(size[2])) if size else (None, None))


def _with_dropped_words(exchange: Exchange, reading: Reading, searched: object) -> Reading:
    """A word such as `!wp` picks one of its engines, and is then not searched for."""
    sent = sent_fields(exchange).get("q", "").split()
    kept = searched.split() if isinstance(searched, str) else sent
    if not (dropped := [word for word in sent if word[0] in "!?" and word not in kept]):
        return reading
    said = f"It took “{shorten(' '.join(dropped), 80)}” for a command, and did not search for that."
    return replace(reading, warning=f"{reading.warning} {said}".strip())


def _json_answer(data: object) -> Answer | None:
    for each in listed(data, "answers"):  # strings until January 2025, objects since
        translations = ", ".join(clean(dig(one, "text")) for one in listed(each, "translations"))
        if text := clean(each) or clean(dig(each, "answer")) or translations:
            return answer(text, dig(each, "url"))
    for box in listed(data, "infoboxes"):
        links = [dig(each, "url") for each in listed(box, "urls")]
        if text := clean(dig(box, "content")) or clean(dig(box, "infobox")):
            return answer(text, links[0] if links else dig(box, "id"))
    return None


def _read_html(exchange: Exchange) -> Reading:
    page = html_page(exchange)
    if page.css_first("form#captcha-js-form") and (wall := bot_wall(exchange)):
        return wall
    if not page.css_first("#urls"):
        cause = "The reply is not a SearXNG result page. Is the address right?"
        raise Unreadable(exchange, "no-result-list", cause)
    # A row with no snippet has this element all the same, and marks it as empty.
    rows = Rows(miss_snippets=not page.css_first("#urls p.content"))
    for article in page.css(f"#urls article.result:not(:has({END}))"):
        _add_html_row(rows, article, exchange)
    if ends_early(exchange, page):
        return cut_off(rows.reading("result-page", quote_tag(exchange, "result ")), exchange)
    found = None
    if box := page.css_first("#answers .answer"):
        found = answer(words(box.css_first("span, summary, a")), href(box.css_first("a")))
    elif box := page.css_first("aside.infobox"):
        text = words(box.css_first("p")) or words(box.css_first("h2"))
        found = answer(text, href(box.css_first(".urls a")))
    failed = [
        f"{words(row.css_first('.engine-name'))} ({words(row.css_first('.response-error'))})"
        for row in page.css("tr:has(> td.response-error)")
    ]
    # searx 1.1 has one box for both; the one for failed engines ends in a link to other instances.
    if page.css_first("#urls .dialog-error small"):
        failed.append(words(page.css_first("#urls .dialog-error p:nth-child(2)")))
    if not (rows.rows or found or page.css_first("#urls :is(.dialog-error-block, .dialog-error)")):
        cause = "The result list has a layout that Seekpane does not know."
        raise Unreadable(exchange, "unknown-layout", cause, quote_tag(exchange, "urls"))
    more = page_after(exchange, "pageno", 1) if page.css_first("#pagination form") else ()
    evidence = quote_tag(exchange, "result " if rows.rows else "dialog-error")
    reading = rows.reading("result-page", evidence, found, more)
    if guess := page.css_first("#corrections input[name=q]"):
        reading = replace(reading, correction=clean(guess.attrs.get("value")))
    marker = "response-error" if page.css_first("td.response-error") else "dialog-error"
    return _with_failures(reading, failed, quote_tag(exchange, marker))


def _add_html_row(rows: Rows, article: LexborNode, exchange: Exchange) -> None:
    if sent_fields(exchange).get("categories") == "images" and (small := article.css_first("img")):
        resolution = words(article.css_first(".image_resolution"))
        picture = _image(exchange, href(article.css_first("a")), small.attrs.get("src"), resolution)
        page = href(article.css_first(".result-url a")) or (picture and picture.url)
        rows.add(words(article.css_first(".title")), page, image=picture)
        return
    link, date = article.css_first("h3 a"), article.css_first("time[datetime]")
    snippet = words(article.css_first("p.content:not(.empty_element)"))
    rows.add(words(link), href(link), snippet, date.attrs.get("datetime") if date else None)


def _with_failures(reading: Reading, failed: list[str], evidence: str) -> Reading:
    """When its engines fail, SearXNG still says 200, often with Wikipedia's infobox."""
    names = shorten(", ".join(failed), 300)
    if not failed:
        return reading
    if reading.results or not reading.verdict.answered:
        warning = f"{reading.warning} Some of its engines failed: {names}."
        return replace(reading, warning=warning.strip())
    remedy = "Try again later, or look at its /stats page."
    cause = f"SearXNG's engines failed: {names}."
    outage = Reading(Verdict.OUTAGE, "unresponsive-engines", cause, remedy, evidence)
    return replace(outage, answer=reading.answer, rows=reading.rows)


BACKENDS = (
    Backend(
        id="searxng",
        name="SearXNG",
        kind=Kind.WEB,
        address="your instance, and from there its engines",
        make_request=request,
        read_reply=read,
        deadline=10,
        order=20,
        bang="sx",
        signs=Signs(
            markup=r"""name=["']generator["'] content=["']searx|<div id=["']urls["']""",
            keys=("unresponsive_engines", "infoboxes"),
        ),
        filters=("time", "region", "safe"),
        types=TYPES,
        about="With its limiter on, it allows 4 JSON requests an hour; its page is then read.",
        needs=ADDRESS,
        own_server=True,
        replaces_public=True,
        recommended=True,
    ),
)
