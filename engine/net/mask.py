"""Takes secrets out of an exchange, or any other value, however a service spells them."""

import base64
import html
import json
import re
from collections.abc import Collection, Iterable
from dataclasses import fields, is_dataclass, replace
from functools import lru_cache
from typing import Any, TypeVar
from urllib.parse import quote, quote_plus, unquote

from engine.base.addresses import Address
from engine.base.messages import Message, with_cause
from engine.net.exchange import Exchange, Pairs, Request

T = TypeVar("T")

HIDDEN = "[hidden]"
# Shorter values are ordinary words ("en-US", "simple"), and hiding them would break links.
SHORTEST_SECRET = 6
SHORTEST_COOKIE = 10

_PLAIN_WORD = re.compile(r"[a-z]{1,15}")  # a cookie such as "production" guards nothing
_OUR_OWN = ("rule", "source", "sources")  # fields that hold ids, never a service's text
_SCHEME_KEPT = ("authorization", "proxy-authorization")
_SECRET_HEADER = re.compile(r"(proxy-)?authorization|(set-)?cookie|.*(token|api-?key|secret)")
# Headers and fields that may hold a credential of some service that Seekpane does not know.
_CREDENTIAL = re.compile(
    r"(?i)auth(?!or(?!i[sz]))|token|secret|key$|passw|pwd|session|sid$|signature|^sig$|[cx]srf"
    r"|credential|app_?id|jwt|^pass$"
)
_FIELD = re.compile(r'(?m)(?:^|[?&"])([\w.%\[\]-]{1,60})(?:=|"\s*:\s*"?)([^&"#\s]*)')
_ISSUED = re.compile(r'(?i)"(?:(?:access|refresh|id|auth)_?token|jwt)"\s*:\s*"([^"]+)"')
_LOGIN_IN_URL = re.compile(r"(?<=://)[^/@\s:]*:[^/@\s]*@")


@lru_cache(maxsize=32)  # each request masks the same keys, twice
def spellings(secret: str) -> frozenset[str]:
    """Each way to write the secret, escaped up to twice, as in a link inside JSON."""
    return frozenset(twice for once in _escapes(secret) for twice in _escapes(once))


def _escapes(secret: str) -> set[str]:
    escaped = json.dumps(secret)[1:-1]
    return {
        secret,
        quote(secret),
        quote(secret, safe=""),
        quote_plus(secret),
        escaped,
        escaped.replace("/", "\\/"),
        json.dumps(secret, ensure_ascii=False)[1:-1],
        html.escape(secret),
        html.escape(secret, quote=False),
        html.escape(secret).replace("&#x27;", "&#39;").replace("&quot;", "&#34;"),
        base64.b64encode(secret.encode()).decode().rstrip("="),
    }


def login_secrets(user: str, password: str) -> list[str]:
    return [password, f"{user}:{password}"] if password else []


def passwords_of(*addresses: Address | None) -> list[str]:
    return [s for each in addresses if each for s in login_secrets(each.user, each.password)]


def fields_of(request: Request) -> list[tuple[str, str]]:
    """The names and values in its address, and in its form or JSON, as they are written."""
    in_address = re.findall(r"(?:^|&)([^&=]+)=([^&#]*)", request.url.partition("?")[2])
    return [*in_address, *_FIELD.findall(request.body.decode("latin-1"))]


def named_as_credentials(request: Request) -> frozenset[str]:
    """The lower-case names of such headers and fields, whatever they hold."""
    return frozenset(
        name.lower()
        for name, value in (*request.headers, *fields_of(request))
        if _CREDENTIAL.search(name) or (name == "code" and len(value) >= 16)  # for signing in
    )


def issued_in(reply: Exchange) -> list[str]:
    """The tokens that a reply to signing in hands out."""
    return _ISSUED.findall(reply.body.decode("latin-1"))


def likely_credentials(request: Request) -> frozenset[str]:
    """Without those that hold a choice or a placeholder, such as `sortkey=title`."""

    def is_choice(name: str, value: str) -> bool:
        is_word = len(value) < SHORTEST_SECRET or _PLAIN_WORD.fullmatch(value) or value.isdigit()
        is_placeholder = re.search(r"\{(query|page|offset|secret)\}", value)
        return bool(is_placeholder or (is_word and not re.search("(?i)pass|pwd|secret", name)))

    pairs = (*request.headers, *fields_of(request))
    return named_as_credentials(request) & {n.lower() for n, v in pairs if not is_choice(n, v)}


def carried_by(exchange: Exchange, carriers: Collection[str] = ()) -> list[str]:
    """The credentials and cookies that an exchange itself gives away.

    `carriers` are the lower-case names of the headers and fields that hold this service's key.
    """
    request = exchange.request
    sent = request.url + "\n" + request.body.decode(errors="replace")
    found = [unquote(each[2]) for each in _field_pattern(carriers).finditer(sent)]
    for name, value in (*request.headers, *exchange.headers):
        name = name.lower()
        if name.endswith("cookie"):
            # HAR files join several Set-Cookie headers with line breaks.
            cookies = value.split(";") if name == "cookie" else re.findall(r"(?m)^[^;\n]*", value)
            values = (cookie.partition("=")[2].strip(' "') for cookie in cookies)
            long = (each for each in values if len(each) >= SHORTEST_COOKIE)
            found += [each for each in long if not _PLAIN_WORD.fullmatch(each)]
        elif name in carriers or _SECRET_HEADER.fullmatch(name):
            scheme, _, token = value.rpartition(" ")
            found.append(token)
            if scheme.lower() == "basic":
                found += _basic_login(token)
    return found


def _field_pattern(carriers: Collection[str]) -> re.Pattern[str]:
    """Finds `name=value` in a URL or form, and `"name": "value"` in JSON. Group 2 is the value."""
    names = "|".join(map(re.escape, sorted({"api_key", *carriers})))
    value = r'(?<=")(?:[^"\\]|\\.)++|[^&"#\s]+'
    return re.compile(rf'(?im)((?:^|[?&])(?:{names})=|"(?:{names})"\s*:\s*")({value})')


def _basic_login(token: str) -> list[str]:
    try:
        user, _, password = base64.b64decode(token).decode().partition(":")
    except ValueError:
        return []
    return login_secrets(user, password)


class Mask:
    """Hides `secrets` wherever they stand, and whatever `carriers` hold, however short that is."""

    def __init__(self, secrets: Iterable[str], carriers: Collection[str] = ()) -> None:
        self._carriers = carriers
        usable = (s for s in secrets if len(s) >= SHORTEST_SECRET and s.isprintable())
        forms = {form for secret in usable if secret != HIDDEN for form in spellings(secret)}
        self._forms = sorted(forms, key=len, reverse=True)

    def text(self, text: str) -> str:
        for form in self._forms:
            text = text.replace(form, HIDDEN)
        return text

    def exchange(self, exchange: Exchange) -> Exchange:
        request = exchange.request
        request = replace(
            request,
            url=self._without_fields(_LOGIN_IN_URL.sub("", request.url)),
            headers=self._without_credentials(request.headers),
            body=self._without_fields(request.body.decode("latin-1")).encode("latin-1"),
        )
        headers = self._without_credentials(exchange.headers)
        return self.value(replace(exchange, request=request, headers=headers))

    def value(self, value: T) -> T:
        """Any model value, with each text inside it masked."""
        masked: T = self._walk(value) if self._forms else value
        return masked

    def _walk(self, value: Any) -> Any:
        if type(value) is str:
            return self.text(value)
        if isinstance(value, Message):
            return with_cause(value, self.text)
        if isinstance(value, bytes):
            for form in self._forms:
                value = value.replace(form.encode(), HIDDEN.encode())
            return value
        if isinstance(value, tuple):
            return getattr(type(value), "_make", tuple)(map(self._walk, value))
        if is_dataclass(value) and not isinstance(value, type):
            names = (each.name for each in fields(value) if each.name not in _OUR_OWN)
            return replace(value, **{name: self._walk(getattr(value, name)) for name in names})
        return value

    def _without_fields(self, text: str) -> str:
        return _field_pattern(self._carriers).sub(rf"\1{HIDDEN}", text)

    def _without_credentials(self, headers: Pairs) -> Pairs:
        def shown(name: str, value: str) -> str:
            if name in _SCHEME_KEPT and " " in value:
                return f"{value.split()[0]} {HIDDEN}"
            if name in self._carriers or _SECRET_HEADER.fullmatch(name):
                return HIDDEN
            return _LOGIN_IN_URL.sub("", value)

        return tuple((name, shown(name.lower(), value)) for name, value in headers)
