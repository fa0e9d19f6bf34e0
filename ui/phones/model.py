"""The phones as the window lists them: ticks, what last happened on each, and its screenshot."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage

from engine.base.messages import in_window
from engine.phone.delivery import Delivery, DeliveryOutcome
from engine.phone.page_load import LoadState
from engine.phone.phones import GONE, Phone, PhoneList, described
from ui.kit.lists import Index, ListModel, Role
from ui.kit.memory import Memory
from ui.kit.theme import Tone


class Shot(NamedTuple):
    png: bytes
    small: QImage
    is_old: bool = False  # a link has been sent since, so it may show another page


class PhonesModel(ListModel[Phone]):
    def __init__(self, memory: Memory) -> None:
        super().__init__()
        ids, names = (memory.text(key).split("\t") for key in ("ticked", "ticked-names"))
        self.ticked = set(ids) - {""}  # by id, so that ticks survive replugging
        self._names = dict(zip(ids, names, strict=False))
        self._attached: Sequence[Phone] = ()
        self.news: dict[str, Delivery | None] = {}  # None while a push is under way
        self.shots: dict[str, Shot | str] = {}  # a picture, or why there is none
        self.ports: dict[str, list[int]] = {}  # those that Seekpane has forwarded

    @property
    def chosen(self) -> list[Phone]:
        return [each for each in self.items if each.id in self.ticked]

    def show_phones(self, attached: Sequence[Phone] | None = None) -> None:
        """Lists the phones. A ticked one that is gone stays, so that a push fails by its name."""
        self._attached = self._attached if attached is None else attached
        self._names |= {each.id: each.name for each in self._attached}
        # A Wi-Fi phone's id is its address until it has given its serial.
        ids = {each.device.serial: each.id for each in self._attached if each.device.wireless}
        self.ticked = {ids.get(each, each) for each in self.ticked}
        gone = sorted(self.ticked - {each.id for each in self._attached})
        missing = (described(each, self._names.get(each) or each, GONE) for each in gone)
        self.fill([*self._attached, *missing])

    def toggle(self, phone: str) -> None:
        self.ticked ^= {phone}
        self.show_phones()

    def tick_all(self) -> None:
        """Ticks all phones with debugging, as `--all` does, or unticks them if all are ticked."""
        everyone = {each.id for each in PhoneList(tuple(self._attached)).by_default}
        self.ticked = set() if everyone <= self.ticked else self.ticked | everyone
        self.show_phones()

    def begin_push(self, phone: str) -> None:
        if isinstance(shot := self.shots.get(phone), Shot):
            self.shots[phone] = shot._replace(is_old=True)

    def remember(self, memory: Memory) -> None:
        ids = sorted(self.ticked)
        memory.keep("ticked", "\t".join(ids))
        memory.keep("ticked-names", "\t".join(self._names.get(each, "") for each in ids))

    def report(self, phone: Phone) -> tuple[str, Tone]:
        delivery = self.news.get(phone.id)
        if not phone.ready:
            missed = delivery and delivery.outcome is DeliveryOutcome.UNREACHABLE
            return (f"Not sent. {phone.hint}", "bad") if missed else (phone.hint, "warn")
        if phone.id not in self.news:
            return "Ready", "muted"
        if delivery and delivery.reason == described("", "", GONE).trouble:
            return "Ready again. The last link was not sent.", "warn"
        return (
            (_on_card(delivery), tone_of_delivery(delivery)) if delivery else ("Sending…", "muted")
        )

    def briefly(self, phone: Phone) -> str:
        """Returns `report` in a few words, or "" for a phone that is just ready."""
        if not phone.ready or phone.id not in self.news:
            return phone.trouble
        if (delivery := self.news[phone.id]) is None:
            return "sending…"
        if delivery.outcome is not DeliveryOutcome.OPENED:
            return delivery.reason or "sent"
        if delivery.caveat:
            return f"opened, but {delivery.caveat}"
        if delivery.load_state is LoadState.LOADED:
            return "loaded"
        return f"opened in {delivery.browser or 'an app'}"

    def describe(self, item: Phone) -> str:
        return f"{item.name}, {item.facts}\n{self.report(item)[0]}"

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        return flags | Qt.ItemFlag.ItemIsUserCheckable if index.isValid() else flags

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if index.isValid() and role == Role.CheckStateRole:
            ticked = self.items[index.row()].id in self.ticked
            return Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked
        return super().data(index, role)


def _on_card(delivery: Delivery) -> str:
    if delivery.page and delivery.page.state is not LoadState.UNKNOWN:
        return f"{delivery.page.words}\n{in_window(delivery.message)}"
    return in_window(delivery.full_message)


def tone_of_delivery(delivery: Delivery) -> Tone:
    if delivery.load_state is LoadState.FAILED:
        return "bad"
    if delivery.outcome is DeliveryOutcome.OPENED:
        return "warn" if delivery.caveat else "good"
    tones: dict[DeliveryOutcome, Tone] = {
        DeliveryOutcome.SENT: "link",
        DeliveryOutcome.UNKNOWN: "warn",
    }
    return tones.get(delivery.outcome, "bad")
