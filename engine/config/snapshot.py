"""The settings, environment and secrets as they stood when a search began."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from engine.config.lists import ImportedLists
from engine.config.secret import Secret
from engine.config.settings import Settings


@dataclass(frozen=True, repr=False)  # no repr: it holds keys
class Config:
    """Everything besides the query that shapes a request."""

    settings: Settings = field(default_factory=Settings)
    env: Mapping[str, str] = field(default_factory=dict)
    secrets: Mapping[Secret, str] = field(default_factory=dict)  # the values that have been read
    configured: frozenset[Secret] = frozenset()  # every secret that has a value, read or not
    now: float = 0.0
    quirk: str = ""  # what an earlier Reading found out about the server
    warnings: tuple[str, ...] = ()  # what is wrong in the settings, but need not stop a search
    lists: ImportedLists = field(default_factory=ImportedLists)

    def is_locked(self, secret: Secret | None) -> bool:
        return secret in self.configured and secret not in self.secrets

    def with_secret(self, secret: Secret, value: str) -> "Config":
        """A copy with this secret, for trying a value that is not stored yet."""
        secrets = {**self.secrets, secret: value}
        return replace(self, secrets=secrets, configured=self.configured | {secret})

    def endpoint(self, backend: str, default: str) -> str:
        """The URL that a backend calls. Tests and mirrors override it through the environment."""
        variable = "SEEKPANE_ENDPOINT_" + backend.upper().replace("-", "_")
        return self.env.get(variable, "").strip() or default
