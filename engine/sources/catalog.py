"""Every backend that this Seekpane has. It is built once and handed down."""

import pkgutil
from collections.abc import Iterable, Iterator, Mapping
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from engine.base.errors import UsageError
from engine.base.files import Stamps
from engine.config.link_bangs import LINK, LINK_BANGS
from engine.config.secret import NTFY_URL, PROXY_PASSWORD, Secret
from engine.config.settings import BANG_PLANS, PHONE
from engine.sources import builtin
from engine.sources.backend import Backend, Kind
from engine.sources.declaration import parse_declaration
from engine.sources.declared import declared_backend
from engine.sources.own_sources import FaultySource, OwnSources


def built_in_backends() -> list[Backend]:
    modules = pkgutil.iter_modules(builtin.__path__, f"{builtin.__name__}.")
    written = [backend for each in modules for backend in import_module(each.name).BACKENDS]
    files = Path(builtin.__file__).parent.glob("*.toml")
    return written + [
        declared_backend(each.stem, parse_declaration(each.read_text("utf-8"))) for each in files
    ]


class Catalog(Mapping[str, Backend]):
    """Backends by id, in the order in which they are listed and asked."""

    def __init__(self, backends: Iterable[Backend], own: OwnSources | None = None) -> None:
        in_order = sorted(backends, key=lambda each: (each.order, each.id))
        self._backends = self._built_in = {each.id: each for each in in_order}
        self.faulty: Mapping[str, FaultySource] = {}
        self._own = own
        self._stamps: Stamps = {}

    @property
    def reserved_ids(self) -> set[str]:
        return {*self._built_in, *BANG_PLANS, LINK}

    @property
    def problems(self) -> list[str]:
        return [each.problem for each in self.faulty.values()]

    def refresh(self) -> None:
        """Takes in any change to the user's own sources. Blocks."""
        # A faulty file is tried each time, because mending its permissions changes no stamp.
        if self._own and ((stamps := self._own.stamps()) != self._stamps or self.faulty):
            own, self.faulty = self._own.load(self.reserved_ids)
            self._backends = self._built_in | {each.id: each for each in own}
            self._stamps = stamps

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
        return {secret.key: secret for secret in (*needed, NTFY_URL, PROXY_PASSWORD)}

    @property
    def bangs(self) -> dict[str, str]:
        """The bangs that need no setting, and where each leads: an id, a plan or a link."""
        own = {each.bang: each.id for each in self.values() if each.bang}
        own |= {"all": "all", PHONE: PHONE}
        return own | {name: each.link for name, each in LINK_BANGS.items() if name not in own}

    def needing(self, secret: Secret) -> Backend | None:
        return next((each for each in self.values() if each.needs == secret), None)

    def check_id(self, text: str, *others: str) -> str:
        """Returns `text` if it is a backend's id or one of `others`."""
        if text in self.faulty and text not in self:
            raise UsageError(self.faulty[text].problem)
        if text not in (choices := (*others, *self)):
            raise UsageError(f"There is no backend “{text}”. Choose from: {', '.join(choices)}.")
        return text

    def lookup(self, backend: str) -> Backend:
        """The backend for an id from stored data, or a stand-in if it is no longer known."""
        return self.get(backend) or _removed(backend)


def _removed(backend: str) -> Backend:
    def refuse(*_: object) -> NoReturn:
        raise UsageError(f"The backend “{backend}” no longer exists. Pick another.")

    return Backend(
        id=backend, name=backend, kind=Kind.WEB, address="", make_request=refuse, read_reply=refuse
    )
