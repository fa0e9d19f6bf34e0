"""The verdicts that need no look at the HTML: no reply, a status that says no, a video."""

import re

from engine.base.links import host_of, is_web_link
from engine.base.remedies import by_setting
from engine.config.secret import PROXY_PASSWORD
from engine.model.page import PageVerdict
from engine.net.exchange import MOST_REDIRECTS, Allowance, Exchange, Fault, header
from engine.reader import limits
from engine.reader.media_types import is_pdf, may_have_reader, media_type
from engine.reader.ruling import BROWSER, Ruling
from engine.sources.failures import read_fault
from engine.sources.parsing import absolute

_TYPE_NAMES = (
    (r"video/.*|.*mpegurl", "a video"),
    (r"audio/.*", "a sound file"),
    (r"image/.*", "an image"),
    (r".*(officedocument|opendocument|msword|ms-excel|ms-powerpoint).*", "an office document"),
    (r".*epub.*", "an e-book"),
    (r".*(zip|tar|7z|rar|xz).*", "an archive"),
)
_FIRST_BYTES = (
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP", "an image"),
    (rb"\0...ftyp|\x1a\x45\xdf\xa3", "a video"),
    (rb"ID3[\x02-\x04]|OggS\0|fLaC\0|RIFF....WAVE", "a sound file"),
    (rb"PK\x03\x04|\x1f\x8b", "an archive"),
)
_CHALLENGE_HEADERS = {
    "cf-mitigated": "Cloudflare",
    "x-amzn-waf-action": "AWS",
    "x-vercel-mitigated": "Vercel",
}
_STATUSES = (
    ((401,), PageVerdict.LOGIN, "The site wants you to sign in", BROWSER),
    ((402,), PageVerdict.PAYWALL, "The site wants payment for this page", BROWSER),
    ((403, 418, 451, 999), PageVerdict.BLOCKED, "The site refused Seekpane", BROWSER),
    ((404, 410), PageVerdict.NOT_FOUND, "The site has no such page", "Try another result."),
    ((407,), PageVerdict.NETWORK, "The proxy wants a login", PROXY_PASSWORD.check_it),
    ((429,), PageVerdict.RATE_LIMITED, "The site has had too many requests", "Wait a while."),
    ((511,), PageVerdict.LOGIN, "This network wants you to sign in", BROWSER),
)


def is_worth_downloading(exchange: Exchange) -> bool:
    return not 300 <= (exchange.status or 0) < 400


def allowance_for(start: Exchange) -> Allowance | None:
    """Judged by the first bytes, so that a PDF is known and no video or huge file is fetched."""
    if is_pdf(start.body):
        largest = 0 if _announces_too_much(start) else limits.LARGEST_PDF
        return Allowance(largest, limits.PDF_FETCH_SECONDS, limits.FETCH_SECONDS)
    is_wanted = may_have_reader(start) and not _announces_too_much(start)
    return Allowance(limits.LARGEST_PAGE) if is_wanted else None


def largest_for(start: bytes) -> int:
    """How many bytes a file that begins so may have."""
    return limits.LARGEST_PDF if is_pdf(start) else limits.LARGEST_PAGE


def by_fault(exchange: Exchange, fault: Fault) -> Ruling:
    if fault.kind == "private-address":
        cause = f"{host_of(exchange.request.url)} is on this computer or a private network."
        remedy: str = by_setting("To read such links, allow them", "read-private-addresses", "true")
        return Ruling(PageVerdict.REFUSED, fault.kind, cause, exchange.request.url, remedy)
    if fault.kind == "too-large":
        what, megabytes = (
            "PDF" if is_pdf(exchange.body) else "page",
            largest_for(exchange.body) // 10**6,
        )
        cause = f"The {what} is over the reader's limit of {megabytes} MB."
        return by_content(exchange) or Ruling(PageVerdict.UNREADABLE, fault.kind, cause)
    reading = read_fault(exchange, fault)
    # Search's remedies for these speak of backends.
    remedy = BROWSER if fault.kind in ("tls", "encoding", "refused") else reading.remedy
    verdict = PageVerdict(reading.verdict.value)
    return Ruling(verdict, reading.rule, reading.cause, reading.evidence, remedy)


def by_headers(exchange: Exchange) -> Ruling | None:
    for name, vendor in _CHALLENGE_HEADERS.items():
        if (value := header(exchange.headers, name).lower()) in ("challenge", "captcha"):
            cause = f"A bot check by {vendor} stands in front of this page."
            return Ruling(PageVerdict.CHALLENGE, name, cause, f"{name}: {value}")
    if 300 <= (exchange.status or 0) < 400:
        target = header(exchange.headers, "location")
        evidence = f"HTTP {exchange.status}, location: {target}"
        if exchange.request.url and is_web_link(absolute(target, exchange.request.url)):
            cause = f"The page redirects more than {MOST_REDIRECTS} times."
            return Ruling(PageVerdict.HTTP_ERROR, "too-many-redirects", cause, evidence)
        cause = "The page redirects to something that is not an http or https link."
        return Ruling(PageVerdict.HTTP_ERROR, "bad-redirect", cause, evidence)
    return None


def by_status(exchange: Exchange) -> Ruling | None:
    status = exchange.status or 0
    if 200 <= status < 300:
        return None
    verdict, cause, remedy = next(
        (row[1:] for row in _STATUSES if status in row[0]),
        (PageVerdict.HTTP_ERROR, "The site gave an error", "Try again later."),
    )
    return Ruling(
        verdict, f"status-{status}", f"{cause} (HTTP {status}).", f"HTTP {status}", remedy
    )


def by_content(exchange: Exchange) -> Ruling | None:
    """A file that is not text, whatever it is labelled as, or one that is too large."""
    if is_pdf(exchange.body):
        return None
    kind, start = media_type(exchange), exchange.body[:1024]
    rule, evidence = "first-bytes", repr(start[:16])
    name = next((name for sign, name in _FIRST_BYTES if re.match(sign, start, re.DOTALL)), "")
    if not may_have_reader(exchange):
        rule, evidence = "content-type", f"content-type: {kind}"
        name = next((name for sign, name in _TYPE_NAMES if re.fullmatch(sign, kind)), "")
        name = name or (
            f"a file of type {kind}" if re.fullmatch(r"[\w./+-]{,80}", kind) else "data"
        )
    elif not name and start.count(0) > 2 and not start.startswith((b"\xff\xfe", b"\xfe\xff")):
        name = "a binary file"
    if name:
        return Ruling(PageVerdict.UNSUPPORTED, rule, f"This is {name}, not a web page.", evidence)
    if not exchange.body and _announces_too_much(exchange):
        return by_fault(Exchange(exchange.request), Fault("too-large"))
    return None


def _announces_too_much(exchange: Exchange) -> bool:
    length = header(exchange.headers, "content-length")
    return bool(re.fullmatch("[0-9]{1,20}", length)) and int(length) > largest_for(exchange.body)
