"""What became of a link that was sent to a phone."""

from dataclasses import dataclass
from enum import StrEnum


class DeliveryOutcome(StrEnum):
    OPENED = "opened"
    NO_BROWSER = "no_browser"
    REFUSED = "refused"
    UNREACHABLE = "unreachable"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Delivery:
    id: str
    serial: str
    outcome: DeliveryOutcome
    browser: str | None
    url: str
    message: str

    @property
    def succeeded(self) -> bool:
        return self.outcome is DeliveryOutcome.OPENED
