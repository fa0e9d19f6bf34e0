"""A request as another program can send it: with variables where its secrets were."""

import re
from typing import NamedTuple

from engine.net.exchange import Pairs, Request
from engine.net.mask import HIDDEN, SHORTEST_SECRET, fields_of
from engine.sources.backend import Backend

_CLIENTS_OWN = ("host", "content-length", "connection")
# Such as `Bearer KEY`, `sid=KEY` or `lang=en`. A longer value may be a second secret.
_HARMLESS = re.compile(
    rf'(?:\w+ )?(?:[\w.-]+=)?"?(?:{re.escape(HIDDEN)}|[\w.-]{{0,{SHORTEST_SECRET - 1}}})"?'
)


class Portable(NamedTuple):
    headers: Pairs
    key_variable: str  # stands for each hidden part, if the backend has a key
    login_variable: str  # holds user:password, if the request had a login
    left_out: tuple[str, ...]  # the secret headers and fields that no variable stands for

    @property
    def note(self) -> str:
        """Tells the user what became of the secrets."""
        if self.left_out:
            return f"Left out as secret: {', '.join(self.left_out)}."
        variable = self.key_variable or self.login_variable
        return f"It reads its secret from {variable}." if variable else "It holds no secret."


def portable(request: Request, backend: Backend) -> Portable:
    secret, login = backend.needs, ""
    if secret and secret.is_address and f"Basic {HIDDEN}" in dict(request.headers).values():
        login = f"{secret.variable.removesuffix('_URL')}_LOGIN"
    headers, left_out = [], []
    for name, value in request.headers:
        if HIDDEN in value and (parts := backend.key_headers.get(name.lower())):
            # Masking hid the whole header, so `sid=` is taken from the backend's own template.
            pieces = [each.strip() for each in HIDDEN.join(parts).split(";")]
            kept = list(filter(_HARMLESS.fullmatch, pieces))
            headers += [(name, "; ".join(kept))] if kept else []
            left_out += [f"part of {name}"] if kept != pieces else []
        elif HIDDEN in value:
            left_out += [] if login and name.lower() == "authorization" else [name]
        elif _is_ordinary(name):
            headers.append((name, value))
    variable = secret.variable if secret and not secret.is_address else ""
    hidden = (name for name, value in fields_of(request) if value == HIDDEN)
    left_out += [each for each in hidden if not variable or each.lower() in backend.written_keys]
    return Portable(tuple(headers), variable, login, tuple(left_out))


def _is_ordinary(name: str) -> bool:
    # To curl, a header that begins with @ names a file to read. One with : is HTTP/2's own.
    return name.lower() not in _CLIENTS_OWN and name[:1].isalnum()
