"""Every backend that this Seekpane has. It is built once, and handed to whatever needs it."""

import pkgutil
from collections.abc import Iterable, Iterator, Mapping
from importlib import import_module
from typing import NoReturn

from engine.base.errors import UsageError
from engine.config.secret import PROXY_PASSWORD, Secret
from engine.config.settings import PHONE
from engine.sources import builtin
from engine.sources.backend import Backend, Kind


def built_in_backends() -> list[Backend]:
    modules = pkgutil.iter_modules(builtin.__path__, f"{builtin.__name__}.")
    return [backend for each in modules for backend in import_module(each.name).BACKENDS]


class Catalog(Mapping[str, Backend]):
    """Backends by id, in the order in which they are listed and asked."""

    def __init__(self, backends: Iterable[Backend]) -> None:
        in_order = sorted(backends, key=lambda each: (each.order, each.id))
        self._backends = {each.id: each for each in in_order}

    def __getitem__(self, backend: str) -> Backend:
        return self._backends[backend]

    def __iter__(self) -> Iterator[str]:
        return iter(self._backends)

    def __len__(self) -> int:
        return len(self._backends)

    @property
    def secrets(self) -> dict[str, Secret]:
        """Every secret that Seekpane can be given, by its key."""
        needed = (each.needs for each in self.values() if each.needs)
        return {secret.key: secret for secret in (*needed, PROXY_PASSWORD)}

    @property
    def bangs(self) -> dict[str, str]:
        """The bangs that Seekpane ships, and where each leads."""
        own = {each.bang: each.id for each in self.values() if each.bang}
        return own | {"all": "all", PHONE: PHONE}

    def needing(self, secret: Secret) -> Backend | None:
        return next((each for each in self.values() if each.needs == secret), None)

    def check_id(self, text: str, *others: str) -> str:
        """Returns `text` if it is a backend's id or one of `others`."""
        if text not in (choices := (*others, *self)):
            raise UsageError(f"There is no backend “{text}”. Choose from: {', '.join(choices)}.")
        return text

    def lookup(self, backend: str) -> Backend:
        """For an id from stored data. One that is no longer known gets a stand-in."""
        return self.get(backend) or _removed(backend)


def _removed(backend: str) -> Backend:
    def refuse(*_: object) -> NoReturn:
        raise UsageError(f"The backend “{backend}” no longer exists. Pick another.")

    return Backend(
        id=backend, name=backend, kind=Kind.WEB, address="", make_request=refuse, read_reply=refuse
    )
