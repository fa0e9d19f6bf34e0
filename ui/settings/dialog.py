"""The dialog's pages, and saving them."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtWidgets import QTabWidget, QWidget

from engine.base.errors import UsageError
from engine.base.text import counted
from engine.config.secret import PROXY_PASSWORD
from engine.config.settings import PUBLIC_SETTINGS, Settings
from ui.context import Context, Latest
from ui.kit.dialogs import Caution, Dialog
from ui.kit.widgets import Label, Part, Scroll, button, column, row
from ui.settings.fields import Field, Lines, field_for
from ui.settings.secret import SecretField

# Each setting names its page. This gives the pages their order and their Alt keys.
PAGES = (
    "&Keys",
    "&Auto",
    "&Backends",
    "S&ites",
    "Ban&gs",
    "P&rivacy",
    "&Network",
    "&Phones",
    "&Desktop",
)


async def open_settings(context: Context, parent: QWidget) -> None:
    settings = await context.engine.config.settings()
    if not any(each.isVisible() for each in parent.findChildren(SettingsDialog)):
        SettingsDialog(context, parent, settings).open()


class SettingsDialog(Dialog):
    def __init__(self, context: Context, parent: QWidget, settings: Settings) -> None:
        super().__init__(parent, "Settings")
        self._context = context
        self._before = settings
        self._saving = Latest(context)
        self.tabs = QTabWidget()
        self.tabs.setAccessibleName("Settings pages")
        for title, parts in self._pages(settings).items():
            self.tabs.addTab(Scroll(column(*parts, margins=(2, 16, 6, 0), spacing=16)), title)
        self.fields = {each.setting.key: each for each in self.tabs.findChildren(Field)}
        self.secrets = {each.secret.key: each for each in self.tabs.findChildren(SecretField)}
        self.said = Label()
        self.save = self.main_button("Save", self._start_saving)
        buttons = row(self.said, button("Cancel", self.reject), self.save)
        buttons.setStretch(0, 1)
        self.lay_out(self.tabs, buttons, width=620, height=520)
        self.finished.connect(self._stop)
        self.secrets[next(iter(context.engine.catalog.secrets))].setFocus()

    def _pages(self, settings: Settings) -> dict[str, list[Part]]:
        engine = self._context.engine
        pages: dict[str, list[Part]] = {title.replace("&", ""): [] for title in PAGES}
        for secret in engine.catalog.secrets.values():
            if secret is not PROXY_PASSWORD:
                pages["Keys"].append(SecretField(self._context, secret, settings))
        for key, setting in PUBLIC_SETTINGS.items():
            if setting.page:
                value = engine.editor.value(key, settings)
                pages[setting.page].append(field_for(setting, value, engine.catalog, engine.env))
            if key == "proxy":
                pages[setting.page].append(SecretField(self._context, PROXY_PASSWORD, settings))
        for parts in pages.values():
            if not any(isinstance(each, Lines) for each in parts):  # those take all the room
                parts.append(None)
        return dict(zip(PAGES, pages.values(), strict=True))

    def _start_saving(self, *, sure: bool = False) -> None:
        self._saving.run(self._save(sure=sure), self._failed)

    async def _save(self, *, sure: bool) -> None:
        """Everything is checked before anything is stored, and only what changed is written."""
        changes, editor = {}, self._context.engine.editor
        for key, each in self.fields.items():
            with self._showing_errors_at(each):
                value = editor.check(key, each.value, self._before)
            if value != editor.value(key, self._before):
                changes[key] = value
        typed = [each for each in self.secrets.values() if each.editor.text()]
        for secret in typed:
            with self._showing_errors_at(secret):
                secret.secret.tidy(secret.editor.text())
        days = self.fields["history-days"]
        if not sure and (kept := days.setting.parse(days.value)) < self._before.history_days:
            doomed = f"Searches older than {counted(kept, 'day')}" if kept else "All past searches"
            text = f"{doomed} will be deleted. There is no undo."
            Caution(self, text, "Delete and save", lambda: self._start_saving(sure=True))
            return
        if changes:
            self._before = await editor.apply_edits(self._before, changes)
        self.said.say("Waiting for the keyring…" if typed else "", "muted")
        try:
            notes = [await secret.store() for secret in typed]
        finally:
            self._context.settings_changed.emit()
        if any(notes):
            self._context.tell(" ".join(filter(None, notes)), "warn")
        self.accept()

    @contextmanager
    def _showing_errors_at(self, editor: QWidget) -> Iterator[None]:
        """Turns to the editor whose value is refused."""
        try:
            yield
        except UsageError:
            pages = (self.tabs.widget(number) for number in range(self.tabs.count()))
            self.tabs.setCurrentWidget(next(p for p in pages if p and p.isAncestorOf(editor)))
            editor.setFocus()
            raise

    def _failed(self, why: str) -> None:
        key, _, rest = why.partition(": ")
        label = self.fields[key].setting.label if key in self.fields else ""
        self.said.say(f"{label}: {rest}" if label else why, "bad")

    def _stop(self) -> None:
        for work in (self._saving, *(each.work for each in self.secrets.values())):
            work.cancel()
