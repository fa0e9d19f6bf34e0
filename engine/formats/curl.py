"""An exchange as a curl command for a POSIX shell, with variables where secrets were."""

import shlex

from engine.formats.portable_request import portable
from engine.net.exchange import Exchange
from engine.net.mask import HIDDEN
from engine.sources.backend import Backend


def as_curl(exchange: Exchange, backend: Backend) -> str:
    request = exchange.request
    headers, variable, login, _ = portable(request, backend)
    words = ["curl", "--globoff", "--compressed"]
    if exchange.proxied:  # the line must not quietly go around the proxy either
        words.append('--proxy "${ALL_PROXY:?set it to your proxy}"')
    if request.method != ("POST" if request.body else "GET"):
        words.append(f"-X {shlex.quote(request.method)}")
    words += (f"-H {_quoted(f'{name}: {value}', variable)}" for name, value in headers)
    if login:
        words.append(f'--user "${login}"')
    if request.body:
        words.append(f"--data-raw {_quoted(request.body.decode(errors='replace'), variable)}")
    url = request.url
    if variable and request.method == "GET" and not request.body:  # a key may hold + or &
        address, _, query = url.partition("?")
        if keyed := [each for each in query.split("&") if each.endswith(f"={HIDDEN}")]:
            words += ["--get", *(f"--data-urlencode {_quoted(each, variable)}" for each in keyed)]
            others = "&".join(each for each in query.split("&") if each not in keyed)
            url = f"{address}?{others}" if others else address
    return " ".join([*words, "--url", _quoted(url, variable)])


def _quoted(text: str, variable: str) -> str:
    """One shell word, in which each hidden part is read from `variable`."""
    parts = text.split(HIDDEN) if variable else [text]
    return f'"${variable}"'.join(shlex.quote(part) if part else "" for part in parts) or "''"
