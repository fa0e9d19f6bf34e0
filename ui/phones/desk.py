"""The phones' part of the window that is always at work: the list, the sending and the actions."""

import asyncio
import math
import time
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from engine.base.threads import in_thread
from engine.config.browsers import BROWSERS
from engine.phone.link_run import LinkRun
from engine.phone.mirror import find_scrcpy, mirror
from engine.phone.phones import Phone, Way
from ui.context import Context, Latest
from ui.kit.commands import OneOf, command, widget_command
from ui.kit.dialogs import Question
from ui.kit.widgets import field
from ui.phones.model import PhonesModel
from ui.phones.ntfy_setup import NtfyDialog
from ui.phones.pairing import PairingDialog
from ui.phones.sender import Sender
from ui.phones.shots import Shots
from ui.phones.tabs import PhoneTabsDialog
from ui.phones.wireless import WirelessDialog

ENGINES = {"google": "&Google", "ddg": "&DuckDuckGo", "bing": "&Bing", "brave": "B&rave"}
LOOK_AGAIN_AFTER = 20  # seconds, for phones without debugging


class Desk(QObject):
    changed = Signal()
    history_cleared = Signal()
    read_wanted = Signal(object)  # with the PageWish of a phone's tab

    def __init__(self, context: Context, window: QWidget) -> None:
        super().__init__(context)
        self._context, self._window, self._fleet = context, window, context.engine.fleet
        self._looking, self._mapping = Latest(context), Latest(context)
        self._looked = -math.inf
        self._was_used_in_private = False
        self.selected: Phone | None = None
        self.model = PhonesModel(context.memory)
        self.model.setParent(self)
        self.sending = Sender(context, self.model, window)
        self.shots = Shots(context, self.model)
        self._make_actions()
        self._fleet.listeners.append(self._refresh)
        self.sending.changed.connect(self._refresh)
        for signal in (self.sending.logged, self.sending.ended):
            signal.connect(self.list_ports)
        self.shots.changed.connect(self._refresh)
        for signal in (self.sending.changed, self.shots.changed):
            signal.connect(self._note_privacy)
        context.settings_changed.connect(lambda: self.look_for_others(now=True))
        context.settings_changed.connect(lambda: self.select(self.selected))
        context.closing.connect(lambda: self.model.remember(context.memory))
        context.run(self._fleet.watch())
        self.select(None)
        self.look_for_others()

    def look_for_others(self, *, now: bool = False) -> None:
        if now or time.monotonic() - self._looked > LOOK_AGAIN_AFTER:
            self._looked = time.monotonic()
            self._looking.run(self._fleet.refresh_others(), lambda _: None)  # reported by the pane

    def forget(self) -> None:
        """Clears the last send from the cards, with its screenshots."""
        self.model.news = {phone: None for phone, news in self.model.news.items() if news is None}
        self.sending.forget()
        self.shots.clear()
        self._was_used_in_private = False

    def begin_run(self, phones: Sequence[Phone]) -> None:
        """What the cards say of an earlier link is no longer what these phones show."""
        for phone in phones:
            self.model.news.pop(phone.id, None)
            self.model.begin_push(phone.id)
        self.sending.forget()

    def end_run(self, run: LinkRun) -> None:
        """Each card tells of the last link that its phone was given."""
        self.model.news |= {e.phone.id: e.delivery for e in run.cells if e.began and e.delivery}
        self._note_privacy()
        self._refresh()
        self.sending.ended.emit()

    def forget_private(self) -> None:
        if self._was_used_in_private:
            self.forget()

    def _note_privacy(self) -> None:
        self._was_used_in_private |= self._context.tab.private

    def look_again(self) -> None:
        async def look() -> None:
            if not (await self._fleet.everything()).phones:
                self._context.tell("Looked again, and found no phone.", "muted")

        self._context.run(look())

    def select(self, phone: Phone | None) -> None:
        async def tick_menus() -> None:
            self.mirror.setVisible(bool(await in_thread(find_scrcpy, self._context.engine.env)))
            settings = await self._context.engine.config.settings()
            self.engines.choose(settings.phone_engine.replace("duckduckgo", "ddg"))
            self.browsers.choose(settings.phone_browsers.get(phone.id, "") if phone else "")

        self.selected = phone
        self.rename.setEnabled(phone is not None)
        self.browsers.setEnabled(phone is not None and phone.way is Way.ADB)
        for action in (self.tabs, self.mirror):
            action.setEnabled(bool(phone and phone.way is Way.ADB))
        self._context.run(tick_menus(), failed=lambda _: None)

    def list_ports(self, *, remove: bool = False) -> None:
        async def ports_of(phone: Phone) -> tuple[str, list[int]]:
            reversing, session = self._context.engine.courier.reversing, self._fleet.session(phone)
            if remove:
                await reversing.remove(session, phone.id)
            return phone.id, await reversing.ours(session, phone.id)

        async def ask_all() -> None:
            able = (each for each in self.model.items if each.ready and each.way is Way.ADB)
            self.model.ports = dict(await asyncio.gather(*map(ports_of, able)))
            self._refresh()

        self._mapping.run(ask_all(), None if remove else lambda _: None)

    def _make_actions(self) -> None:
        context, window = self._context, self._window
        self.tick_all = command(self, "Tick &all phones", self._tick_all, "Ctrl+Shift+A")
        self.screenshots = command(self, "&Take screenshots", self.shots.take, "Ctrl+Shift+S")
        self.unforward = command(
            self, "Stop &forwarding ports", lambda: self.list_ports(remove=True)
        )
        self.wireless = command(
            self, "Connect over &Wi-Fi…", lambda: WirelessDialog(context, window).open()
        )
        self.by_qr = command(
            self, "&Pair by QR code…", lambda: PairingDialog(context, window).open()
        )
        self.by_ntfy = command(
            self, "Add any phone w&ith ntfy…", lambda: NtfyDialog(context, window).open()
        )
        self.tabs = command(self, "Tabs on this p&hone…", self._show_tabs)
        self.mirror = command(self, "&Mirror", self._mirror)
        self.mirror.setVisible(False)
        self.rename = widget_command(self, "Re&name…", self._rename, "F2")
        names = {key: name[0].upper() + name[1:] for key, name in BROWSERS.items()}
        self.browsers = OneOf(
            "Preferred &browser",
            {"": "First that works"} | names,
            partial(self._store, "phone-browsers"),
        )
        self.engines = OneOf(
            "Search &engine on phones",
            ENGINES,
            lambda name: context.run(context.engine.editor.change({"phone-engine": name})),
        )

    def _refresh(self) -> None:
        self.model.show_phones(self._fleet.phone_list.phones)
        if len(self.model.items) == 1 and self.selected != self.model.items[0]:
            self.select(self.model.items[0])  # so that the menu acts on the only phone
        self.unforward.setEnabled(any(self.model.ports.values()))
        self.changed.emit()

    def _tick_all(self) -> None:
        if not (self._fleet.phone_list.by_default or self.model.ticked):
            self._context.tell("No phone with debugging is attached, so none was ticked.", "muted")
        self.model.tick_all()

    def _show_tabs(self) -> None:
        if self.selected:
            dialog = PhoneTabsDialog(self._context, self._window, self.selected)
            dialog.read_wanted.connect(self.read_wanted)
            dialog.open()

    def _mirror(self) -> None:
        if phone := self.selected and self._fleet.phone_list.with_id(self.selected.id):
            adb, env = self._fleet.settings.adb_path, self._context.engine.env
            self._context.run(in_thread(mirror, phone, adb, env))
        else:
            self._context.complain("That phone is not attached. Plug it in.")

    def _rename(self) -> None:
        if phone := self.selected:
            name = field("Nickname", phone.model)
            name.setText(phone.nickname)
            name.selectAll()
            text = f"A nickname for {phone.model or 'the phone'} ({phone.id}):"
            Question(
                self._window,
                text,
                "Rename",
                lambda: self._store("phone-nicknames", name.text(), phone),
                name,
            )

    def _store(self, key: str, value: str, phone: Phone | None = None) -> None:
        async def store(phone: Phone) -> None:
            await self._context.engine.editor.change_entry(key, phone.id, value.strip() or None)
            await self._fleet.refresh(start=False)

        if phone := phone or self.selected:
            self._context.run(store(phone))
