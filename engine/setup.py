"""Everything besides the query that shapes a request, as it stood when a search began."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from engine.settings import Settings


class Secret(NamedTuple):
    key: str
    variable: str  # the environment variable that overrides it
    label: str


TAVILY_KEY = Secret("tavily-api-key", "TAVILY_API_KEY", "Tavily key")
SEARXNG_URL = Secret("searxng-url", "SEARXNG_URL", "SearXNG address")
BRAVE_KEY = Secret("brave-api-key", "BRAVE_API_KEY", "Brave key")
PROXY_PASSWORD = Secret("proxy-password", "SEEKPANE_PROXY_PASSWORD", "Proxy password")
SECRETS = {secret.key: secret for secret in (TAVILY_KEY, SEARXNG_URL, BRAVE_KEY, PROXY_PASSWORD)}


@dataclass(frozen=True, repr=False)
class Setup:
    settings: Settings = field(default_factory=Settings)
    env: Mapping[str, str] = field(default_factory=dict)
    secrets: Mapping[Secret, str] = field(default_factory=dict)  # those that were read
    configured: frozenset[Secret] = frozenset()  # those that exist, read or not
    now: float = 0.0
    quirk: str = ""  # an earlier Reading's

    def is_locked(self, secret: Secret | None) -> bool:
        return secret in self.configured and secret not in self.secrets

    def endpoint(self, backend: str, default: str) -> str:
        variable = "SEEKPANE_ENDPOINT_" + backend.upper().replace("-", "_")
        return self.env.get(variable, "").strip() or default
