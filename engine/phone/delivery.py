"""What became of a link that was sent to a phone."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from engine.base.messages import Message, remedies_of
from engine.base.remedies import FORWARD_PORT, USE_OWN_ADDRESS
from engine.model.screen import Screen
from engine.phone.page_load import LoadState, PageLoad
from engine.phone.phones import Phone
from engine.phone.targets import Target


class DeliveryOutcome(StrEnum):
    OPENED = "opened"
    SENT = "sent"  # handed over by a way that confirms nothing
    NO_APP = "no_app"
    NO_BROWSER = "no_browser"
    REFUSED = "refused"
    UNREACHABLE = "unreachable"
    UNKNOWN = "unknown"


_REASONS = {
    DeliveryOutcome.NO_APP: "no app takes it",
    DeliveryOutcome.NO_BROWSER: "no browser opened it",
    DeliveryOutcome.REFUSED: "refused",
    DeliveryOutcome.UNREACHABLE: "cannot be reached",
    DeliveryOutcome.UNKNOWN: "no answer, so look at it",
}


@dataclass(frozen=True)
class Delivery:
    id: str
    serial: str
    outcome: DeliveryOutcome
    browser: str | None
    url: str
    message: str
    screen: Screen | None = None  # None when it was not checked
    name: str = ""  # the phone's, as people see it
    reason: str = ""  # why it failed, in a few words
    page: PageLoad | None = None  # None when it was not checked, or no link was delivered

    @property
    def succeeded(self) -> bool:
        return self.outcome in (DeliveryOutcome.OPENED, DeliveryOutcome.SENT)

    @property
    def load_state(self) -> LoadState | None:
        return self.page.state if self.page else None

    @property
    def full_message(self) -> str:
        """With what became of the page. That comes first, if it is known."""
        if not self.page:
            return self.message
        if self.page.state is LoadState.UNKNOWN:
            return Message(self.message, f"({self.page.words}.)")
        return Message(f"{self.page.words} ·", self.message)

    @property
    def caveat(self) -> str:
        """Why a link that opened may still not be on the screen, in a few words."""
        if self.page and self.page.state is LoadState.FAILED:
            return f"the page failed ({self.page.cause})"
        if self.load_state is LoadState.LOADING:
            return "the page is still loading"
        if self.screen and self.screen not in (Screen.IN_FRONT, Screen.UNKNOWN):
            return self.screen.words
        is_local = {*FORWARD_PORT.parts, *USE_OWN_ADDRESS.parts} & {*remedies_of(self.message)}
        return "it cannot reach localhost" if is_local else ""


def summary(deliveries: Sequence[Delivery]) -> str:
    """Sums up, as in "2 of 3 opened; Pixel 8: tap Allow". What was only sent is not "opened"."""
    counts = Counter(each.outcome for each in deliveries)
    opened, sent = counts[DeliveryOutcome.OPENED], counts[DeliveryOutcome.SENT]
    said = f"{opened} of {len(deliveries)} opened" + (f", {sent} sent" if sent else "")
    if loaded := sum(each.load_state is LoadState.LOADED for each in deliveries):
        said += f", {loaded} loaded"
    if sent and not opened:
        said = f"{sent} of {len(deliveries)} sent"
    caveats = (f"{e.name}: {e.caveat}" for e in deliveries if e.succeeded and e.caveat)
    failures = (f"{each.name}: {each.reason}" for each in deliveries if not each.succeeded)
    return "; ".join((said, *failures, *caveats))


def delivery_to(
    phone: Phone, target: Target, outcome: DeliveryOutcome, message: str, browser: str | None = None
) -> Delivery:
    reason = phone.trouble or _REASONS.get(outcome, "")
    serial, name = phone.device.serial, phone.name
    return Delivery(phone.id, serial, outcome, browser, target.url, message, None, name, reason)
