"""One sentence for what became of a send, of one link or several, on all its phones."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.base.messages import Message
from engine.phone.delivery import Delivery, summary
from ui.kit.theme import Tone
from ui.phones.model import tone_of_delivery

_WORST_FIRST: tuple[Tone, ...] = ("bad", "warn", "link", "good")


class Progress(NamedTuple):
    """How far one phone got. It took every link before the last that was tried."""

    delivery: Delivery  # of that last link
    tried: int
    links: int


def sum_up(phones: Sequence[Progress]) -> tuple[str, Tone]:
    deliveries = [each.delivery for each in phones]
    text = deliveries[0].full_message if len(deliveries) == 1 else summary(deliveries)
    links = max(each.links for each in phones)
    if links > 1 and all(each.succeeded for each in deliveries):
        text = Message(f"{links} links, the last of them:", text)
    elif links > 1:
        counts = (
            f"{each.delivery.name} took {each.tried - 1} of {each.links} links."
            for each in phones
            if each.links > 1 and not each.delivery.succeeded
        )
        text = Message(*counts, text if len(phones) == 1 else f"Phones: {text}")
    return text, min(map(tone_of_delivery, deliveries), key=_WORST_FIRST.index)
