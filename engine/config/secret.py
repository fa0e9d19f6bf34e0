"""What a secret is. Each backend declares its own, and the vault keeps the values."""

from enum import StrEnum
from typing import NamedTuple

from engine.base.addresses import Address, parse_server, split_topic
from engine.base.errors import UsageError
from engine.base.remedies import by_setting

LONGEST_SECRET = 1280  # what Windows' credential store takes


class SecretKind(StrEnum):
    KEY = "key"
    ADDRESS = "address"  # of the user's own server; it may hold a login
    PASSWORD = "password"
    TOPIC = "topic"  # a server's address, whose last part is the secret


class Secret(NamedTuple):
    key: str  # its name in the keyring and in `seekpane config`
    variable: str  # the environment variable that overrides it
    label: str
    about: str = ""  # where to get it, for Settings and the manual
    kind: SecretKind = SecretKind.KEY

    @property
    def is_address(self) -> bool:
        return self.kind is SecretKind.ADDRESS

    @property
    def check_it(self) -> str:
        """The remedy when a service refuses it."""
        return by_setting(f"Check {self.variable}, or store it again", self.key)

    def address(self, value: str) -> Address:
        return parse_server(value, f"The {self.label}")

    def tidy(self, text: str) -> str:
        """The value as it was pasted, without the quotes or line ending that came along."""
        text = text.removeprefix("\ufeff").rstrip("\r\n")
        if self.kind is not SecretKind.PASSWORD:
            text = text.strip().strip("\"'").removeprefix("Bearer ")
        if not text or len(text) > LONGEST_SECRET:
            raise UsageError(f"The {self.label} must have 1 to {LONGEST_SECRET:,} characters.")
        is_token = text.isascii() and " " not in text
        if self.is_address:
            self.address(text)
        elif self.kind is SecretKind.TOPIC:
            split_topic(text)
        elif not text.isprintable() or (self.kind is SecretKind.KEY and not is_token):
            raise UsageError(f"The {self.label} holds a space or an odd character. Copy it again.")
        return text


PROXY_PASSWORD = Secret(
    "proxy-password",
    "SEEKPANE_PROXY_PASSWORD",
    "Proxy password",
    "For the user named in the proxy's address.",
    SecretKind.PASSWORD,
)

NTFY_URL = Secret(
    "ntfy-url",
    "NTFY_URL",
    "ntfy link",
    "The server and topic, such as https://ntfy.sh/a-long-random-topic. It may hold "
    "user:password@.",
    SecretKind.TOPIC,
)
