"""A request as another program can send it: with variables where its secrets were."""

from typing import NamedTuple

from engine.net.exchange import Pairs, Request
from engine.net.mask import HIDDEN
from engine.sources.backend import Backend

_CLIENTS_OWN = ("host", "content-length", "connection")


class Portable(NamedTuple):
    headers: Pairs
    key_variable: str  # stands for each hidden part, if the backend has a key
    login_variable: str  # holds user:password, if the request had a login


def portable(request: Request, backend: Backend) -> Portable:
    secret, login = backend.needs, ""
    if secret and secret.is_address and f"Basic {HIDDEN}" in dict(request.headers).values():
        login = f"{secret.variable.removesuffix('_URL')}_LOGIN"
    headers = tuple(
        (name, value)
        for name, value in request.headers
        if name.lower() in backend.key_carriers or _is_ordinary(name, value)
    )
    return Portable(headers, secret.variable if secret and not secret.is_address else "", login)


def _is_ordinary(name: str, value: str) -> bool:
    # To curl, a header that begins with @ names a file to read. One with : is HTTP/2's own.
    return HIDDEN not in value and name.lower() not in _CLIENTS_OWN and name[:1].isalnum()
