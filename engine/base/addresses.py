"""Server addresses as people paste them. Errors never quote the address: it may hold a password."""

import re
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from engine.base.errors import UsageError
from engine.base.hosts import default_scheme

_PROXY_PORTS = {"http": 80, "https": 443, "socks5": 1080, "socks5h": 1080}


class Address(NamedTuple):
    base: str  # without the login or a trailing slash
    user: str = ""
    password: str = ""

    def __repr__(self) -> str:
        return f"Address({self.base!r})"


def parse_server(text: str, what: str = "The address") -> Address:
    """The address of the user's own search server. `what` names it in an error."""
    hint = "Write it like https://search.example.org or localhost:8080."
    scheme, user, password, rest = _split(text, what, hint)
    if scheme not in ("", "http", "https"):
        raise UsageError(f"{what} must begin with http:// or https://. {hint}")
    parts = urlsplit(f"//{rest}")
    scheme = scheme or default_scheme(parts.hostname or "", parts.port)
    path = parts.path.rstrip("/").removesuffix("/search")
    return Address(f"{scheme}://{parts.netloc.lower()}{path}", user, password)


def parse_proxy(text: str) -> Address:
    hint = "Write it like http://host:3128 or socks5://user@host:1080."
    scheme, user, password, rest = _split(text, "The proxy address", hint)
    scheme = scheme or "http"
    scheme = "socks5" if scheme == "socks" else scheme  # as GNOME writes it
    if scheme not in _PROXY_PORTS:
        raise UsageError(f"The proxy must be HTTP or SOCKS5. {hint}")
    parts = urlsplit(f"//{rest}")
    port = "" if parts.port else f":{_PROXY_PORTS[scheme]}"
    return Address(f"{scheme}://{parts.netloc}{port}", user, password)


def _split(text: str, what: str, hint: str) -> tuple[str, str, str, str]:
    """Scheme, user, password and the rest. A pasted password may hold a bare @, / or #."""
    text = text.strip().strip("\"'<>")
    scheme = re.match(r"([a-zA-Z][a-zA-Z0-9]*)://", text)
    rest = text[scheme.end() :] if scheme else text
    login = ""
    if not re.match(r"[^/:@]+(:\d+)?/", rest):  # past a whole host, an @ belongs to the path
        login, _, rest = rest.rpartition("@")
    user, _, password = login.partition(":")
    try:
        parts = urlsplit(f"//{rest}")
        valid = parts.port != 0 and re.fullmatch(r"[\w.:-]+", parts.hostname or "")
    except ValueError:
        valid = False
    if not valid or not text.isprintable() or " " in parts.path or parts.netloc.endswith(":"):
        raise UsageError(f"{what} has no valid host and port. {hint}")
    return scheme[1].lower() if scheme else "", unquote(user), unquote(password), rest


def split_topic(text: str) -> tuple[Address, str]:
    """An ntfy link's server and topic."""
    whole = parse_server(text, "The ntfy link")
    server, _, topic = whole.base.rpartition("/")
    if not re.fullmatch(r"[\w-]{1,64}", topic, re.ASCII) or server.endswith("/"):
        raise UsageError("The ntfy link must end in a topic of up to 64 letters, digits, - and _.")
    return whole._replace(base=server), topic
