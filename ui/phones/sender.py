"""Decides which phones a search or a link goes to, and reports what happened on each."""

import asyncio
from collections.abc import Callable, Sequence

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from engine.base.typed_links import typed_link
from engine.config.link_bangs import filled, is_link
from engine.phone.delivery import Delivery
from engine.phone.phones import NO_PHONES, Phone
from engine.phone.targets import Target, link_target, typed_target
from engine.search.bangs import split_bang
from ui.context import Context
from ui.kit.dialogs import Question
from ui.phones.model import PhonesModel, tone_of
from ui.phones.qr import show_qr


class Sender(QObject):
    changed = Signal()

    def __init__(self, context: Context, model: PhonesModel, widget: QWidget) -> None:
        """Questions are put in the window that holds `widget`."""
        super().__init__(context)
        self._context = context
        self._model = model
        self._widget = widget
        self._latest: dict[str, Target] = {}
        self._turns: dict[str, object] = {}

    @property
    def failed(self) -> dict[str, Target]:
        """What each phone failed to open. An unknown outcome is among them: the user decides."""
        news = self._model.news.items()
        return {
            phone: self._latest[phone]
            for phone, delivery in news
            if delivery and not delivery.succeeded
        }

    def send(self, target: Target) -> None:
        self._context.run(self._send(target))

    def send_typed(self, text: str) -> None:
        self._context.run(self._with_typed(text, self.send))

    def send_link(self, text: str) -> None:
        async def send() -> None:
            await self._send(link_target(text))

        self._context.run(send())

    def send_links(self, links: Sequence[str]) -> None:
        self._context.run(self._send(*map(link_target, links)))

    def retry(self) -> None:
        self._context.run(self._deliver(self.failed))

    def show_qr(self, url: str) -> None:
        self._context.run(show_qr(self._widget.window(), url))

    def show_typed_qr(self, text: str) -> None:
        self._context.run(self._with_typed(text, lambda target: self.show_qr(target.url)))

    async def _with_typed(self, text: str, use: Callable[[Target], None]) -> None:
        config = await self._context.engine.config.load()
        _, target, words = split_bang(text, self._context.engine.catalog, config, links=True)
        words = filled(target, words) if is_link(target) else typed_link(words) or words
        use(typed_target(words, config.settings.phone_engine))

    async def _send(self, target: Target, *more: Target) -> None:
        fleet = self._context.engine.fleet
        phone_list = fleet.phone_list if fleet.phone_list.phones else await fleet.refresh()
        phones = [
            each for each in phone_list.phones if each.id in self._model.ticked
        ] or phone_list.phones
        if not phones:
            qr = ("QR code", lambda: self.show_qr(target.url))
            self._context.tell(f"Nothing was sent. {phone_list.problem or NO_PHONES}", "bad", qr)
        elif len(phones) > 1 and phones[0].id not in self._model.ticked:
            self._ask_which(phones, (target, *more))
        else:
            await self._deliver_each([each.id for each in phones], (target, *more))

    def _ask_which(self, phones: Sequence[Phone], targets: Sequence[Target]) -> None:
        boxes = {each.id: QCheckBox(_offered(each)) for each in phones}

        def chosen() -> list[str]:
            return [phone for phone, each in boxes.items() if each.isChecked()]

        question = Question(
            self._widget.window(),
            "Which phones? Tick them in the list of phones to skip this question.",
            "Send",
            lambda: self._context.run(self._deliver_each(chosen(), targets)),
            *boxes.values(),
        )
        question.agree.setEnabled(False)
        for each in boxes.values():
            each.toggled.connect(lambda: question.agree.setEnabled(bool(chosen())))

    async def _deliver_each(self, phones: Sequence[str], targets: Sequence[Target]) -> None:
        """A failure stops the rest, so that a later success cannot hide it."""
        for target in targets:
            await self._deliver(dict.fromkeys(phones, target))
            if set(self.failed) & set(phones):
                break

    async def _deliver(self, wanted: dict[str, Target]) -> None:
        deliveries = await asyncio.gather(*(self._push(*each) for each in wanted.items()))
        failed = [each for each in deliveries if not each.succeeded]
        qr = ("QR code", lambda: self.show_qr(failed[0].url)) if failed else None
        if len(deliveries) == 1:
            self._context.tell(deliveries[0].message, tone_of(deliveries[0]), qr)
        elif deliveries:
            said = f"Opened on {len(deliveries) - len(failed)} of {len(deliveries)} phones."
            why = f" {failed[0].message}" if failed else ""
            self._context.tell(said + why, "bad" if failed else "good", qr)

    async def _push(self, phone: str, target: Target) -> Delivery:
        turn = self._turns[phone] = object()
        self._latest[phone] = target

        def note(delivery: Delivery | None) -> None:
            # An earlier push's success must not stand for one that is still waiting.
            if self._turns[phone] is turn:
                self._model.news[phone] = delivery
                self.changed.emit()

        note(None)
        try:
            delivery = await self._context.engine.fleet.push(phone, target, note)
        except BaseException:
            self._model.news.pop(phone, None)
            self.changed.emit()
            raise
        note(delivery)
        return delivery


def _offered(phone: Phone) -> str:
    words = (phone.name, phone.id, "" if phone.ready else phone.device.state)
    return " · ".join(filter(None, dict.fromkeys(words))).replace("&", "&&")
