"""Readings that all backends share: no reply, a status that says no, a reply we cannot read."""

import re
from dataclasses import replace
from email.utils import parsedate_to_datetime
from urllib.parse import unquote_plus, urljoin, urlsplit

from engine.base.links import host_of, is_web_link
from engine.base.messages import Message, cause_of, remedies_of
from engine.base.remedies import INSPECT, by_setting
from engine.base.text import clean, shorten
from engine.config.secret import PROXY_PASSWORD
from engine.model.reading import Reading, Verdict
from engine.net.exchange import LARGEST_REPLY, Exchange, Fault, Request, header

WAIT = "Wait a while, or use another backend."

# Cap, Turnstile, reCAPTCHA, hCaptcha, Anubis, Cloudflare's form, and a SearXNG's proof of work.
_WALL = re.compile(
    r"<cap-widget\b[^<>]*>|<(?:div|form|script|span)\b[^<>]*?\b(?:class|id)=[\"'][^\"'<>]{0,200}?"
    r"\b(?:cf-turnstile|g-recaptcha|h-captcha|anubis_challenge|challenge-form|challenge-error-text"
    r"|captcha-js-form)"
    r"\b[^<>]*>"
)
_FAULTS: dict[str, tuple[str, str]] = {
    "timeout": ("No whole reply came within {detail}.", "Try again, or check your connection."),
    "dns": ("DNS does not know {host}.", "Check your connection and the address."),
    "refused": ("{host} refused the connection.", "Check the address, and that it is running."),
    "tls": (
        "TLS with {host} failed ({detail}).",
        "Check the clock and any Wi-Fi sign-in page. A private SearXNG may need a CA file or "
        "an http:// address.",
    ),
    "ca-file": ("{detail}.", "Nothing was sent."),
    "proxy": (
        "The proxy failed ({detail}), and nothing was sent around it.",
        by_setting("Check HTTPS_PROXY, or change the proxy", "proxy"),
    ),
    "proxy-variable": ("{detail}.", "Nothing was sent. Correct the variable, or unset it."),
    "cut-off": ("The reply was cut off ({detail}).", "Try again."),
    "network": ("{host} cannot be reached ({detail}).", "Check your connection."),
    "too-large": (f"The reply is over {LARGEST_REPLY // 10**6} MB.", "Use another backend."),
    "encoding": ("The reply cannot be decompressed ({detail}).", "Use another backend."),
}


class Unreadable(Exception):
    """Ends a reader early. `Backend.read` turns it back into a value."""

    def __init__(self, exchange: Exchange, rule: str, cause: str, evidence: str = "") -> None:
        self.reading = bot_wall(exchange) or Reading(
            Verdict.UNREADABLE, rule, cause, INSPECT, evidence or opening(exchange)
        )


def opening(exchange: Exchange) -> str:
    """The start of the body, as evidence; the status where there is no body."""
    return exchange.text.strip()[:160] or f"HTTP {exchange.status}"


def read_fault(exchange: Exchange, fault: Fault) -> Reading:
    cause, remedy = _FAULTS.get(fault.kind, _FAULTS["network"])
    verdict = {
        "timeout": Verdict.TIMEOUT,
        "too-large": Verdict.UNREADABLE,
        "encoding": Verdict.UNREADABLE,
    }.get(fault.kind, Verdict.NETWORK)
    detail = shorten(clean(cause_of(fault.detail)).rstrip("."), 400)
    in_words = re.sub(r"^\[(Errno|WinError) -?\d+\] ", "", detail)
    cause = cause.format(host=host_of(exchange.request.url) or "The address", detail=in_words)
    return Reading(verdict, fault.kind, cause, Message(*remedies_of(fault.detail), remedy), detail)


def bot_wall(exchange: Exchange) -> Reading | None:
    text = exchange.text[:200_000]
    cause = "A bot check stands in front of the service."
    if text.lstrip().startswith("<") and (wall := _WALL.search(text)):
        return Reading(Verdict.CHALLENGE, "bot-wall", cause, WAIT, wall[0])
    if header(exchange.headers, "cf-mitigated") == "challenge":
        return Reading(Verdict.CHALLENGE, "bot-wall", cause, WAIT, "cf-mitigated: challenge")
    return None


def failure(exchange: Exchange, verdict: Verdict, cause: str, remedy: str) -> Reading:
    """A verdict that the status decided."""
    reading = Reading(verdict, f"status-{exchange.status}", cause, remedy, opening(exchange))
    return replace(reading, retry_after=_retry_after(exchange))


def read_status(exchange: Exchange, said: str = "") -> Reading | None:
    """What a status from 300 up means anywhere. `said` is the service's own explanation."""
    status = exchange.status or 0
    if status < 300:
        return None
    if wall := bot_wall(exchange):
        return wall
    why = f"HTTP {status}: {shorten(said, 200).rstrip('.')}" if said else f"HTTP {status}"
    if status < 400:
        target = shorten(clean(header(exchange.headers, "location")), 200) or "another address"
        cause = f"The service redirected to {target}, which is not followed."
        remedy = "A Wi-Fi sign-in page does this, and so does a service that has moved."
        if _sent_a_bang(exchange.request):
            remedy = "The service took a word that begins with ! for a shortcut. Leave it out."
        return failure(exchange, Verdict.HTTP_ERROR, cause, remedy)
    if status in (403, 429) and header(exchange.headers, "x-ratelimit-remaining") == "0":
        reading = failure(exchange, Verdict.RATE_LIMITED, f"Too many requests ({why}).", WAIT)
        return replace(reading, retry_after=reading.retry_after or _until_reset(exchange))
    if status == 429:
        return failure(exchange, Verdict.RATE_LIMITED, f"Too many requests ({why}).", WAIT)
    if status in (403, 418):
        return failure(exchange, Verdict.BLOCKED, f"The request was refused ({why}).", WAIT)
    if status in (401, 407):
        who, remedy = "service", "A Wi-Fi sign-in page may have answered. Else use another backend."
        if status == 407:
            who, remedy = "proxy", PROXY_PASSWORD.check_it
        return failure(exchange, Verdict.AUTH, f"The {who} wants a login ({why}).", remedy)
    remedy = "Try again later." if status >= 500 else "Change the query, or use another backend."
    return failure(exchange, Verdict.HTTP_ERROR, f"The service gave an error ({why}).", remedy)


def _sent_a_bang(request: Request) -> bool:
    sent = unquote_plus(request.url.partition("?")[2] + "&" + request.body.decode(errors="replace"))
    return bool(re.search(r"[=\s]![\w!]", sent))


def redirect_target(exchange: Exchange) -> str:
    """Where a redirect leads, if that is on the same host and not down to http."""
    location = header(exchange.headers, "location")
    if exchange.status not in (301, 302, 303, 307, 308) or not location:
        return ""
    try:
        target = urljoin(exchange.request.url, location)
        old, new = urlsplit(exchange.request.url), urlsplit(target)
        upgrade = (old.scheme, new.scheme) == ("http", "https")
        same = (old.scheme, old.port) == (new.scheme, new.port)
    except ValueError:
        return ""
    safe = is_web_link(target) and old.hostname == new.hostname and "@" not in new.netloc
    return target if safe and (same or upgrade) else ""


def followed(exchange: Exchange) -> Reading | None:
    """Asks for a safe redirect to be followed. Its verdict is final only if they never end."""
    if not (target := redirect_target(exchange)):
        return None
    reading = failure(exchange, Verdict.HTTP_ERROR, "The service redirected.", "Check its address.")
    return replace(reading, rule="redirect", follow_up=replace(exchange.request, url=target))


def _until_reset(exchange: Exchange) -> float | None:
    """GitHub and many others give the Unix time at which the limit is lifted."""
    reset = header(exchange.headers, "x-ratelimit-reset")
    known = exchange.started and re.fullmatch("[0-9]{10}", reset)
    return int(reset) - exchange.started if known else None


def _retry_after(exchange: Exchange) -> float | None:
    value = header(exchange.headers, "retry-after").strip()
    if re.fullmatch(r"[0-9]{1,9}", value):
        return float(value)
    try:
        until = parsedate_to_datetime(value).timestamp()
        sent = header(exchange.headers, "date")  # the server's clock, since ours may be off
        return until - (parsedate_to_datetime(sent).timestamp() if sent else exchange.started)
    except (ValueError, OverflowError, OSError):  # Windows has no local time before 1970
        return None
