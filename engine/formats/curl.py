"""An exchange as a curl command for a POSIX shell, with variables where secrets were."""

import shlex

from engine.mask import HIDDEN
from engine.model import Exchange

_VARIABLES = {
    ("authorization", f"Bearer {HIDDEN}"): '-H "Authorization: Bearer $TAVILY_API_KEY"',
    ("authorization", f"Basic {HIDDEN}"): '--user "$SEARXNG_LOGIN"',
    ("x-subscription-token", HIDDEN): '-H "X-Subscription-Token: $BRAVE_API_KEY"',
}
_CURLS_OWN = ("host", "content-length", "connection")


def as_curl(exchange: Exchange) -> str:
    request = exchange.request
    words = ["curl", "--globoff", "--compressed"]
    if exchange.proxied:  # the line must not quietly go around the proxy either
        words.append('--proxy "${ALL_PROXY:?set it to your proxy}"')
    if request.method != ("POST" if request.body else "GET"):
        words.append(f"-X {shlex.quote(request.method)}")
    for name, value in request.headers:
        if variable := _VARIABLES.get((name.lower(), value)):
            words.append(variable)
        # A header that begins with @ would name a file to read; one with : is HTTP/2's own.
        elif HIDDEN not in value and name.lower() not in _CURLS_OWN and name[:1].isalnum():
            words.append(f"-H {shlex.quote(f'{name}: {value}')}")
    if request.body:
        words.append(f"--data-raw {shlex.quote(request.body.decode(errors='replace'))}")
    return " ".join([*words, "--url", shlex.quote(request.url)])
