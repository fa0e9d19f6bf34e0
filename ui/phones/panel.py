"""The live list of phones."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from engine.base.remedies import for_the_window
from engine.config.browsers import BROWSERS
from engine.phone.phones import NO_PHONES, Phone
from ui.context import Context, Latest
from ui.kit.commands import OneOf, command
from ui.kit.dialogs import Question
from ui.kit.lists import ListView
from ui.kit.widgets import Label, Scroll, button, centred, column, field, page_title
from ui.phones.model import PhoneDelegate, PhonesModel
from ui.phones.sender import Sender
from ui.phones.wireless import WirelessDialog

ENGINES = {"google": "&Google", "ddg": "&DuckDuckGo", "bing": "&Bing", "brave": "B&rave"}


class PhonesPanel(QFrame):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.model = PhonesModel()
        self.model.ticked = set(context.memory.text("ticked").split("\t")) - {""}
        self.sending = Sender(context, self.model, self)
        self.view = ListView("Phones", self.model, PhoneDelegate(self.model))
        self.view.clicked.connect(self.model.toggle)
        self.hint = Label("Looking for phones…", "muted", 0.9)
        self._hint = Scroll(column(self.hint, None, margins=(7, 2, 4, 0)))
        self.again = button("Retry", self._retry, "link")
        self.wireless = command(
            self,
            "Connect over &Wi-Fi…",
            lambda: WirelessDialog(context.engine.fleet, Latest(context), self.window()).open(),
        )
        wifi = button("Wi-Fi…", self.wireless.trigger, "link")
        wifi.setAccessibleName("Connect a phone over Wi-Fi")
        self.rename = command(self, "Re&name…", self._rename, "F2")
        self.rename.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        names = {key: name[0].upper() + name[1:] for key, name in BROWSERS.items()}
        self.browsers = OneOf("Preferred &browser", {"": "First that works"} | names, self._prefer)
        self.engines = OneOf("Search &engine on phones", ENGINES, self._use_engine)
        self.view.addActions([self.rename, self.browsers.menuAction()])
        top = page_title("Phones", self.again, wifi)
        self.setLayout(centred(column(top, self.view, self._hint, margins=(20, 12, 20, 6)), 860))

        self.sending.changed.connect(self._refresh)
        self.view.selectionModel().selectionChanged.connect(self._selected)
        context.engine.fleet.listeners.append(self._refresh)
        context.settings_changed.connect(self._selected)
        context.closing.connect(self._remember)
        self._refresh()
        self._selected()
        context.run(context.engine.fleet.watch())

    def _refresh(self) -> None:
        phone_list, chosen = self._context.engine.fleet.phone_list, self.view.chosen
        self.model.fill(phone_list.phones)
        ids = [each.id for each in phone_list.phones]
        if chosen and chosen.id in ids:
            self.view.choose(ids.index(chosen.id))
        self.view.doItemsLayout()  # a longer message needs a taller row
        self.view.setVisible(bool(ids))
        self._hint.setVisible(not ids)
        self.hint.setText(for_the_window(phone_list.problem) or NO_PHONES)
        failed = len(self.sending.failed)
        self.again.setText(f"Retry {failed} failed" if failed and ids else "Retry")
        self.again.setVisible(bool(phone_list.problem or (failed and ids)))

    def _retry(self) -> None:
        if self._context.engine.fleet.phone_list.problem:
            self._context.run(self._context.engine.fleet.refresh())
        else:
            self.sending.retry()

    def _selected(self) -> None:
        self.rename.setEnabled(self.view.chosen is not None)
        self.browsers.setEnabled(self.view.chosen is not None)
        self._context.run(self._tick_menus(), failed=lambda _: None)  # the pane reports it

    async def _tick_menus(self) -> None:
        settings, phone = await self._context.engine.config.settings(), self.view.chosen
        engine = settings.phone_engine.replace("duckduckgo", "ddg")
        self.engines.choose(engine if engine in ENGINES else "google")
        self.browsers.choose(settings.phone_browsers.get(phone.id, "") if phone else "")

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
        self._context.run(self._context.engine.editor.change({"phone-engine": name}))

    async def _store(self, key: str, phone: Phone, value: str) -> None:
        await self._context.engine.editor.change_entry(key, phone.id, value.strip() or None)
        await self._context.engine.fleet.refresh(start=False)

    def _remember(self) -> None:
        self._context.memory.keep("ticked", "\t".join(sorted(self.model.ticked)))
