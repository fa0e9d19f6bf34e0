"""The dialog's pages, and saving them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QSizePolicy, QStackedWidget, QWidget

from engine.base.errors import FieldError, UsageError
from engine.base.text import counted
from engine.base.threads import in_thread
from engine.config.editor import merged
from engine.config.secret import NTFY_URL, PROXY_PASSWORD
from engine.config.settings import PUBLIC_SETTINGS
from engine.config.snapshot import Config
from engine.diagnosis.paths import check_path
from ui.context import Context, Latest
from ui.kit.dialogs import Caution, Dialog
from ui.kit.theme import px
from ui.kit.tool import Tool
from ui.kit.widgets import Label, Part, Scroll, button, column, row, swap
from ui.settings.agents import AgentsBox
from ui.settings.editors import field_for
from ui.settings.fields import Field, KeyRecorder, Lines
from ui.settings.lists import ListsBox
from ui.settings.model import ModelBox
from ui.settings.own_sources import OwnSourcesBox
from ui.settings.secret import SecretField
from ui.settings.services import AutoOrder

# Each setting has the id of its page. This gives the pages their order, labels and icons.
PAGES = {
    "auto": ("&Auto", "list-ordered"),
    "sources": ("S&ources", "globe"),
    "keys": ("&Keys", "key-round"),
    "sites": ("S&ites", "funnel"),
    "bangs": ("Ban&gs", "zap"),
    "lists": ("&Lists", "file-down"),
    "answers": ("Ans&wers", "quote"),
    "privacy": ("P&rivacy", "shield"),
    "network": ("&Network", "network"),
    "phones": ("&Phones", "smartphone"),
    "desktop": ("&Desktop", "monitor"),
    "agents": ("Ag&ents", "bot"),
}
_ROOMY = (Lines, AutoOrder, AgentsBox)  # these take all the room of their page


async def open_settings(context: Context, parent: QWidget, page: str = "") -> None:
    """Opens the dialog at `page`, which is a page's id, a setting's key or "add-source"."""
    config = await context.engine.config.load()
    if not any(each.isVisible() for each in parent.findChildren(SettingsDialog)):
        SettingsDialog(context, parent, config, page).open()


class SettingsDialog(Dialog):
    def __init__(self, context: Context, parent: QWidget, config: Config, page: str) -> None:
        super().__init__(parent, "Settings")
        self._context = context
        self._before = config.settings
        self._shown = {
            key: context.engine.editor.value(key, self._before) for key in PUBLIC_SETTINGS
        }
        self._saving, self._following = Latest(context), Latest(context)
        self._sources = OwnSourcesBox(context)
        self.tabs = QStackedWidget()
        self._tools: list[Tool] = []
        for page_id, parts in self._pages(config).items():
            title, icon = PAGES[page_id]
            roomy = [part is None or isinstance(part, _ROOMY) for part in parts]
            layout = column(*parts, margins=(8, 2, 8, 0), spacing=18, stretch=roomy)
            number = self.tabs.addWidget(Scroll(layout))
            tool = Tool(icon, title.replace("&", ""), partial(self._turn_to, number))
            tool.setShortcut(QKeySequence.mnemonic(title))
            tool.setCheckable(True)
            tool.setSizePolicy(QSizePolicy.Policy.Minimum, QSizePolicy.Policy.Maximum)
            tool.setMinimumHeight(px(17))  # zoomed, they must not push Save off the screen
            self._tools.append(tool)
        self.fields = {each.setting.key: each for each in self.tabs.findChildren(Field)}
        self.secrets = {each.secret.key: each for each in self.tabs.findChildren(SecretField)}
        self.said = Label()
        self.save = self.main_button("Save", self._start_saving)
        buttons = row(self.said, button("Cancel", self._discard), self.save, stretch=[1])
        across = row(column(*self._tools, None, spacing=2), self.tabs, spacing=12, stretch=[0, 1])
        self.lay_out(across, buttons, width=px(740), height=px(540))
        self.finished.connect(self._stop)
        self._sources.changed.connect(lambda: self._following.run(self._follow_sources()))
        if page == "add-source":
            self._show(self._sources.add)
            self._sources.add.animateClick()  # which waits until the dialog is open
        elif editor := self.fields.get(page) or self.secrets.get(page):
            self._show(editor)
        else:
            self._turn_to(list(PAGES).index(page) if page in PAGES else 0)

    def reject(self) -> None:
        """Asks before Esc or the title bar's button loses changes."""
        if self._is_edited():
            Caution(self, "Close Settings, and lose what you changed?", "Discard", self._discard)
        else:
            self._discard()

    def _discard(self) -> None:
        super().reject()

    def _is_edited(self) -> bool:
        try:
            values = {key: each.setting.parse(each.value) for key, each in self.fields.items()}
        except UsageError:
            return True
        has_secret = any(each.editor.text() for each in self.secrets.values())
        return has_secret or any(value != self._shown[key] for key, value in values.items())

    async def _follow_sources(self) -> None:
        """The editors that list sources are made anew, and keep what has been changed in them."""
        engine, loaded = self._context.engine, await self._context.engine.config.load()
        for key in ("auto-order", "backends-off", "bangs"):
            old, now = self.fields[key], engine.editor.value(key, self._before)
            try:
                value = merged(self._shown[key], old.setting.parse(old.value), now)
            except UsageError:
                continue  # Save will say what is wrong in it
            settings = self._before
            if key != "bangs":
                value = tuple(each for each in value if each in engine.catalog or each in now)
            if key == "auto-order":  # its editor reads the settings, to show the default order
                settings = replace(settings, auto_order=value)
            new = field_for(old.setting, value, self._context, replace(loaded, settings=settings))
            swap(old, new)
            self.fields[key], self._shown[key] = new, now

    def _turn_to(self, number: int) -> None:
        self.tabs.setCurrentIndex(number)
        for each, tool in enumerate(self._tools):
            tool.setChecked(each == number)
        if page := self.tabs.widget(number):
            takers = (each for each in page.findChildren(QWidget) if each.focusProxy())
            first = next((each for each in takers if isinstance(each, Field | SecretField)), page)
            # A recorder would take the key for the next page as the user's new shortcut.
            (self._tools[number] if first.findChild(KeyRecorder) else first).setFocus()

    def _pages(self, config: Config) -> dict[str, list[Part]]:
        engine, settings = self._context.engine, config.settings
        pages: dict[str, list[Part]] = {page: [] for page in PAGES}
        for secret in engine.catalog.secrets.values():
            if secret is not PROXY_PASSWORD:
                pages["phones" if secret is NTFY_URL else "keys"].append(
                    SecretField(self._context, secret, settings)
                )
        for key, setting in PUBLIC_SETTINGS.items():
            if setting.page:
                value = engine.editor.value(key, settings)
                pages[setting.page].append(field_for(setting, value, self._context, config))
            if key == "proxy":
                pages[setting.page].append(SecretField(self._context, PROXY_PASSWORD, settings))
        pages["auto"].reverse()
        pages["sources"].append(self._sources)
        pages["answers"].append(ModelBox(self._context))
        pages["lists"].append(ListsBox(self._context))
        pages["agents"].append(AgentsBox(self._context))
        for parts in pages.values():
            if not any(isinstance(each, _ROOMY) for each in parts):
                parts.append(None)
        return pages

    def _start_saving(self, *, sure: bool = False) -> None:
        self._saving.run(self._save(sure=sure), self.said.complain)

    async def _save(self, *, sure: bool) -> None:
        """Everything is checked before anything is stored, and only what changed is written."""
        changes, editor = {}, self._context.engine.editor
        for key, each in self.fields.items():
            with self._showing_errors_at(each):
                value = editor.check(key, each.value, self._before)
                if value != self._shown[key]:
                    changes[key] = value
                    if each.setting.is_path:
                        await in_thread(check_path, key, value, self._context.engine.env)
        typed = [each for each in self.secrets.values() if each.editor.text()]
        for secret in typed:
            with self._showing_errors_at(secret):
                secret.secret.tidy(secret.editor.text())
        if not sure and (doomed := self._doomed()):
            text = f"{doomed} will be deleted. There is no undo."
            Caution(self, text, "Delete and save", lambda: self._start_saving(sure=True))
            return
        if changes:
            self._before = await editor.apply_edits(self._shown, changes)
            self._shown |= changes
        self.said.say("Waiting for the keyring…" if typed else "", "muted")
        try:
            notes = [await secret.store() for secret in typed]
        finally:
            self._context.settings_changed.emit()
        if any(notes):
            self._context.tell(" ".join(filter(None, notes)), "warn")
        self.accept()

    def _doomed(self) -> str:
        """Names the history that saving would delete."""
        before, days = self._before, self.fields["history-days"]
        kept, had_pages = days.setting.parse(days.value), before.remember_pages
        loses_pages = had_pages and before.history_days and not self.fields["remember-pages"].value
        if kept >= before.history_days:
            return "The pages that you have read, and not saved," if loses_pages else ""
        searches = f"Searches older than {counted(kept, 'day')}" if kept else "All past searches"
        if loses_pages or (had_pages and not kept):
            return f"{searches}, and all pages that you have read and not saved,"
        return f"{searches}, and the pages that you last read then," if had_pages else searches

    @contextmanager
    def _showing_errors_at(self, editor: QWidget) -> Iterator[None]:
        """Turns to the editor whose value is refused, and names its setting by its label."""
        try:
            yield
        except UsageError as error:
            self._show(editor)
            if isinstance(editor, Lines):
                editor.point_at(partial(self._is_refused, editor.setting.key))
            if isinstance(error, FieldError) and isinstance(editor, Field):
                raise UsageError(editor.setting.label + error.rest) from None
            raise

    def _is_refused(self, key: str, typed: str) -> bool:
        try:
            self._context.engine.editor.check(key, typed, self._before)
        except UsageError:
            return True
        return False

    def _show(self, editor: QWidget) -> None:
        pages = (self.tabs.widget(number) for number in range(self.tabs.count()))
        self._turn_to(next(n for n, page in enumerate(pages) if page and page.isAncestorOf(editor)))
        editor.setFocus()

    def _stop(self) -> None:
        for work in (self._saving, self._following, *(each.work for each in self.secrets.values())):
            work.cancel()
