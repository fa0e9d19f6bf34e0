"""Decides which phones a search or a link goes to, and reports what happened on each."""

import asyncio
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from engine.base.errors import UsageError
from engine.base.messages import Message, in_window
from engine.base.remedies import Action, offers
from engine.base.typed_links import typed_link
from engine.config.link_bangs import filled, is_link
from engine.phone.courier import PushOptions
from engine.phone.delivery import Delivery
from engine.phone.phones import NO_PHONES, Phone
from engine.phone.targets import Target, any_link_target, link_target, text_target, typed_target
from engine.search.bangs import split_bang
from ui.context import Context
from ui.kit.theme import Tone
from ui.kit.widgets import Choice
from ui.phones.model import PhonesModel
from ui.phones.qr import show_qr
from ui.phones.questions import ask_which, settle_forwarding
from ui.phones.summary import Progress, sum_up


class Sender(QObject):
    changed = Signal()
    logged = Signal()  # one phone's send is in the log, and its page may still be loading
    ended = Signal()  # on every phone

    def __init__(self, context: Context, model: PhonesModel, window: QWidget) -> None:
        super().__init__(context)
        self._context, self._model, self._window = context, model, window
        self.summary: tuple[str, Tone] = ("", "muted")  # of the latest push
        self.failed: dict[Phone, Sequence[Target]] = {}  # what each phone has still to get
        self._options = PushOptions()  # of the latest send, which a retry keeps
        self._turns: dict[str, object] = {}
        self._latest = object()  # identifies the latest send
        self._news: tuple[str, Tone] = self.summary  # belongs to the latest send
        self._late_failures: dict[object, str] = {}  # from earlier sends

    def send(self, *targets: Target, to: Sequence[Phone] = ()) -> None:
        self._context.run(self._send(targets, to), self._refuse)

    def send_typed(self, text: str) -> None:
        self._context.run(self._with_typed(text, self.send), self._refuse)

    def send_link(self, text: str) -> None:
        """Sends a link, but only an http or https one: someone else may have written it."""
        self.send_links([text])

    def send_text(self, text: str) -> None:
        self.send_links([text], text_target)

    def send_links(
        self, links: Sequence[str], target_for: Callable[[str], Target] = link_target
    ) -> None:
        try:
            self.send(*map(target_for, links))
        except UsageError as error:
            self._refuse(str(error))

    def retry(self) -> None:
        """Sends again what failed or has an unknown outcome. Only the user starts this."""
        if self.failed:
            self._context.run(self._deliver(dict(self.failed), self._options), self._refuse)
        else:
            self._context.tell("There is nothing left to retry.", "muted")

    def forget(self) -> None:
        self.failed = {}
        self._begin()

    def show_qr(self, urls: Sequence[str]) -> None:
        self._context.run(show_qr(self._window, urls))

    def show_typed_qr(self, text: str) -> None:
        self._context.run(self._with_typed(text, lambda target: self.show_qr([target.url])))

    def _begin(self, text: str = "") -> object:
        """Takes down the last send's summary, which would be read as the new one's."""
        self._latest, self._late_failures = object(), {}
        self.summary = self._news = (text, "muted")
        self.changed.emit()
        return self._latest

    def _refuse(self, why: str, choice: Choice | None = None) -> None:
        self._begin()
        self._news = (why, "bad")
        self._announce(choice)

    async def _with_typed(self, text: str, use: Callable[[Target], None]) -> None:
        config = await self._context.engine.config.load()
        _, target, words = split_bang(text, self._context.engine.catalog, config, links=True)
        words = filled(target, words) if is_link(target) else typed_link(words) or words.strip()
        is_link_of_any_kind = re.fullmatch(r"[a-zA-Z][\w+.-]*://\S+", words)
        use(
            any_link_target(words)
            if is_link_of_any_kind
            else typed_target(words, config.settings.phone_engine)
        )

    async def _send(self, targets: Sequence[Target], to: Sequence[Phone]) -> None:
        self._begin()
        fleet = self._context.engine.fleet
        listed = fleet.phone_list if fleet.phone_list.phones else await fleet.refresh()
        if phones := to or self._model.chosen or listed.without_asking:
            self._forward_and_deliver(phones, targets)
        elif listed.phones:
            ask_which(self._window, listed.phones, partial(self._send_and_tick, targets=targets))
        else:
            links = [each.url for each in targets if each.url]
            qr = ("QR code", lambda: self.show_qr(links)) if links else None
            self._refuse(Message("Nothing was sent.", listed.problem or NO_PHONES), qr)

    def _send_and_tick(
        self, phones: Sequence[Phone], keep: bool, targets: Sequence[Target]
    ) -> None:
        if keep:
            self._model.ticked |= {each.id for each in phones}
        self._forward_and_deliver(phones, targets)

    def _forward_and_deliver(self, phones: Sequence[Phone], targets: Sequence[Target]) -> None:
        def deliver(reverse: bool) -> None:
            private = self._context.privacy()
            options = PushOptions(check=True, reverse=reverse, remember=lambda: not private())
            self._context.run(self._deliver(dict.fromkeys(phones, targets), options), self._refuse)

        settle_forwarding(self._window, self._model.ports, phones, targets, deliver)

    async def _deliver(
        self, wanted: Mapping[Phone, Sequence[Target]], options: PushOptions
    ) -> None:
        self.failed, self._options = {}, options
        send = self._begin("Sending…")
        latest: dict[Phone, Progress] = {}

        def note(phone: Phone, progress: Progress) -> None:
            latest[phone] = progress
            if len(latest) == len(wanted):
                self._sum_up(send, {each: latest[each] for each in wanted}, wanted[phone])

        await asyncio.gather(*(self._push_each(*each, options, note) for each in wanted.items()))
        self.ended.emit()

    async def _push_each(
        self,
        phone: Phone,
        targets: Sequence[Target],
        options: PushOptions,
        note: Callable[[Phone, Progress], None],
    ) -> None:
        """Sends links to one phone. Stops at a failure, so that no later success hides it."""
        for number, target in enumerate(targets, 1):
            is_last = number == len(targets)

            def tell(delivery: Delivery, number: int = number) -> None:
                note(phone, Progress(delivery, number, len(targets)))

            delivery = await self._push(
                phone, target, replace(options, check=is_last), tell if is_last else lambda _: None
            )
            if not delivery.succeeded:
                self.failed[phone] = (*self.failed.get(phone, ()), *targets[number - 1 :])
                break
        tell(delivery)

    async def _push(
        self,
        phone: Phone,
        target: Target,
        options: PushOptions,
        early: Callable[[Delivery], object],
    ) -> Delivery:
        turn = self._turns[phone.id] = object()

        def show(delivery: Delivery | None) -> None:
            # An earlier push's success must not stand for one that is still waiting.
            if self._turns[phone.id] is turn:
                self._model.news[phone.id] = delivery
                self.changed.emit()

        def report(delivery: Delivery) -> None:
            show(delivery)
            early(delivery)
            if delivery.screen:
                self.logged.emit()

        self._model.begin_push(phone.id)
        show(None)
        try:
            delivery = await self._context.engine.courier.push(phone, target, options, report)
        except BaseException:
            self._model.news.pop(phone.id, None)
            self.changed.emit()
            raise
        show(delivery)
        return delivery

    def _sum_up(
        self, send: object, progress: Mapping[Phone, Progress], targets: Sequence[Target]
    ) -> None:
        """Reports a send. One that a newer send overtook is reported only if it failed."""
        phones = list(progress.values())
        if send is self._latest:
            self._news = sum_up(phones)
        elif sum_up(phones)[1] != "bad" and all(each.delivery.succeeded for each in phones):
            return
        else:
            self._late_failures[send] = f"An earlier send failed: {in_window(sum_up(phones)[0])}"
        words = "Retry" if len(phones) == len(self.failed) == 1 else f"Retry {len(self.failed)}"
        local = [p for p in progress if offers(progress[p].delivery.message, Action.FORWARD_PORT)]
        forward = ("Forward the port…", lambda: self._forward_and_deliver(local, targets))
        self._announce((words, self.retry) if self.failed else forward if local else None)

    def _announce(self, choice: Choice | None) -> None:
        text, tone = self._news
        choice = choice or next(iter(self._context.buttons(text)), None)
        text = "\n".join(filter(None, (*self._late_failures.values(), in_window(text))))
        self.summary = (text, "bad" if self._late_failures else tone)
        self._context.tell(*self.summary, choice)
        self.changed.emit()
