"""An exchange as a curl command for a POSIX shell, with variables where secrets were."""

import shlex

from engine.net.exchange import Exchange
from engine.net.mask import HIDDEN
from engine.sources.backend import Backend

_CURLS_OWN = ("host", "content-length", "connection")


def as_curl(exchange: Exchange, backend: Backend) -> str:
    request, secret = exchange.request, backend.needs
    variable = secret.variable if secret and not secret.is_address else ""
    words = ["curl", "--globoff", "--compressed"]
    if exchange.proxied:  # the line must not quietly go around the proxy either
        words.append('--proxy "${ALL_PROXY:?set it to your proxy}"')
    if request.method != ("POST" if request.body else "GET"):
        words.append(f"-X {shlex.quote(request.method)}")
    for name, value in request.headers:
        if secret and secret.is_address and value == f"Basic {HIDDEN}":
            words.append(f'--user "${secret.variable.removesuffix("_URL")}_LOGIN"')
        elif name.lower() in backend.key_carriers or _is_ordinary(name, value):
            words.append(f"-H {_quoted(f'{name}: {value}', variable)}")
    if request.body:
        words.append(f"--data-raw {_quoted(request.body.decode(errors='replace'), variable)}")
    return " ".join([*words, "--url", _quoted(request.url, variable)])


def _is_ordinary(name: str, value: str) -> bool:
    # To curl, a header that begins with @ names a file to read. One with : is HTTP/2's own.
    return HIDDEN not in value and name.lower() not in _CURLS_OWN and name[:1].isalnum()


def _quoted(text: str, variable: str) -> str:
    """One shell word, in which each hidden part is read from `variable`."""
    parts = text.split(HIDDEN) if variable else [text]
    return f'"${variable}"'.join(shlex.quote(part) if part else "" for part in parts) or "''"
