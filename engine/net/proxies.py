"""Which proxy the environment names for a URL, read as curl reads it."""

import contextlib
import ipaddress
import re
from collections.abc import Mapping
from urllib.parse import urlsplit

from engine.base.addresses import Address, parse_proxy
from engine.base.errors import UsageError
from engine.base.links import host_of
from engine.net.system_proxy import system_proxy

_VARIABLES = ("ALL_PROXY", "HTTPS_PROXY", "HTTP_PROXY", "all_proxy", "http_proxy", "https_proxy")


def proxy_for(url: str, env: Mapping[str, str]) -> Address | None:
    """The proxy that applies to `url`. If its variable cannot be used, a UsageError names it."""
    name, value = _lookup(env, f"{url.partition(':')[0].lower()}_proxy", "all_proxy")
    if (no_proxy := _lookup(env, "no_proxy")[1]) and _is_exempt(url, no_proxy):
        return None
    if not value:
        name, value = "The system's proxy", system_proxy(url, env)
    if not value:
        return None
    try:
        return parse_proxy(value)
    except UsageError as error:
        raise UsageError(f"{name} cannot be used. {error}") from None


def proxies_in(env: Mapping[str, str]) -> list[Address]:
    """Every valid proxy that the environment names, whichever URL it is for."""
    found = []
    for name in _VARIABLES:
        if value := env.get(name):
            with contextlib.suppress(UsageError):
                found.append(parse_proxy(value))
    return found


def _lookup(env: Mapping[str, str], *names: str) -> tuple[str, str]:
    """The first of these variables that is set, and its value. Lower case wins over upper."""
    spellings = (spelling for name in names for spelling in (name, name.upper()))
    return next(((each, env[each]) for each in spellings if env.get(each, "").strip()), ("", ""))


def _is_exempt(url: str, no_proxy: str) -> bool:
    """NO_PROXY lists names, addresses and networks. Any other entry matches nothing."""
    try:
        parts = urlsplit(url)
        host, port = host_of(url), parts.port or (443 if parts.scheme == "https" else 80)
    except ValueError:  # a bad port, which sending will report
        return False
    entries = no_proxy.lower().replace(",", " ").split()
    return any(entry == "*" or _matches(host, port, entry) for entry in entries)


def _matches(host: str, port: int, entry: str) -> bool:
    # curl knows no ports here, but Python and Go do, so people write `localhost:8080`.
    if with_port := re.fullmatch(r"(\[.+\]|[^:]+):([0-9]{1,5})", entry):
        return int(with_port[2]) == port and _matches(host, port, with_port[1])
    try:
        network = ipaddress.ip_network(re.sub(r"[\[\]]", "", entry), strict=False)
        return ipaddress.ip_address(host) in network
    except ValueError:
        domain = entry.removeprefix("*").strip(".")
        return bool(domain) and f".{host}".endswith(f".{domain}")
