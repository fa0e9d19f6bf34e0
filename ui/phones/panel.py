"""The live list of phones."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from engine.phone.android import BROWSERS
from engine.phone.roster import NO_PHONES, Phone
from engine.threads import in_thread
from ui.commands import OneOf, command
from ui.context import Context
from ui.dialogs import Question
from ui.lists import ListView
from ui.phones.model import PhoneDelegate, PhonesModel
from ui.phones.sender import Sender
from ui.phones.wireless import WirelessDialog
from ui.widgets import Label, Scroll, button, column, field, heading, row

ENGINES = {"google": "&Google", "ddg": "&DuckDuckGo", "bing": "&Bing", "brave": "B&rave"}


class PhonesPanel(QFrame):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.model = PhonesModel()
        self.model.ticked = set(context.window.recall("ticked").split("\t")) - {""}
        self.sending = Sender(context, self.model)
        self.view = ListView("Phones", self.model, PhoneDelegate(self.model))
        self.view.clicked.connect(self.model.toggle)
        self.hint = Label("Looking for phones…", "muted", 0.9)
        self._hint = Scroll(column(self.hint, None, margins=(7, 2, 4, 0)))
        self.again = button("Retry", self._retry, "link")
        self.wireless = command(
            self, "Connect over &Wi-Fi…", lambda: WirelessDialog(context).open()
        )
        wifi = button("Wi-Fi…", self.wireless.trigger, "link")
        wifi.setAccessibleName("Connect a phone over Wi-Fi")
        self.rename = command(self, "Re&name…", self._rename, "F2")
        self.rename.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        names = {key: name[0].upper() + name[1:] for key, name in BROWSERS.items()}
        self.browsers = OneOf("Preferred &browser", {"": "First that works"} | names, self._prefer)
        self.engines = OneOf("Search &engine on phones", ENGINES, self._use_engine)
        self.view.addActions([self.rename, self.browsers.menuAction()])
        top = row(heading("Phones"), None, self.again, wifi, margins=(7, 0, 0, 0), spacing=0)
        self.setLayout(column(top, self.view, self._hint, margins=(8, 8, 6, 4), spacing=2))

        self.sending.changed.connect(self._refresh)
        self.view.selectionModel().selectionChanged.connect(self._selected)
        context.fleet.listeners.append(self._refresh)
        context.settings_changed.connect(self._selected)
        context.window.closing.connect(self._remember)
        self._refresh()
        self._selected()
        context.run(context.fleet.watch())

    def _refresh(self) -> None:
        roster, chosen = self._context.fleet.roster, self.view.chosen
        self.model.fill(roster.phones)
        ids = [each.id for each in roster.phones]
        if chosen and chosen.id in ids:
            self.view.choose(ids.index(chosen.id))
        self.view.doItemsLayout()  # a longer message needs a taller row
        self.view.setVisible(bool(ids))
        self._hint.setVisible(not ids)
        self.hint.setText(roster.problem or NO_PHONES)
        failed = len(self.sending.failed)
        self.again.setText(f"Retry {failed} failed" if failed and ids else "Retry")
        self.again.setVisible(bool(roster.problem or (failed and ids)))

    def _retry(self) -> None:
        if self._context.fleet.roster.problem:
            self._context.run(self._context.fleet.refresh())
        else:
            self.sending.retry()

    def _selected(self) -> None:
        self.rename.setEnabled(self.view.chosen is not None)
        self.browsers.setEnabled(self.view.chosen is not None)
        self._context.run(self._tick_menus(), failed=lambda _: None)  # the pane reports it

    async def _tick_menus(self) -> None:
        settings, phone = await self._context.engine.settings(), self.view.chosen
        engine = settings.phone_engine.replace("duckduckgo", "ddg")
        self.engines.tick(engine if engine in ENGINES else "google")
        self.browsers.tick(settings.phone_browsers.get(phone.id, "") if phone else "")

    def _rename(self) -> None:
        if phone := self.view.chosen:
            name = field("Nickname", phone.model)
            name.setText(phone.nickname)
            name.selectAll()
            Question(
                self,
                f"A nickname for {phone.model or 'the phone'} ({phone.id}):",
                "Rename",
                lambda: self._context.run(self._store("phone-nicknames", phone, name.text())),
                name,
            )

    def _prefer(self, package: str) -> None:
        if phone := self.view.chosen:
            self._context.run(self._store("phone-browsers", phone, package))

    def _use_engine(self, name: str) -> None:
        change = self._context.engine.settings_file.change
        self._context.run(in_thread(change, {"phone-engine": name}))

    async def _store(self, key: str, phone: Phone, value: str) -> None:
        file = self._context.engine.settings_file
        await in_thread(file.set_entry, key, phone.id, value.strip() or None)
        await self._context.fleet.refresh(start=False)

    def _remember(self) -> None:
        self._context.window.memory.setValue("ticked", "\t".join(sorted(self.model.ticked)))
