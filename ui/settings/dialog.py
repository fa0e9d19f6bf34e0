"""The dialog's pages, and saving them."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtWidgets import QTabWidget, QWidget

from engine.addresses import proxies_in
from engine.errors import UsageError
from engine.secrets import tidy
from engine.settings import Settings
from engine.setup import BRAVE_KEY, PROXY_PASSWORD, SEARXNG_URL, TAVILY_KEY, Secret
from engine.text import counted
from engine.threads import in_thread
from ui.context import Context, Latest
from ui.dialogs import Caution, Dialog
from ui.settings.fields import BackendSwitches, Field, Lines, Switch, Text
from ui.settings.secret import SecretField
from ui.widgets import Label, Part, Scroll, button, column, row


async def open_settings(context: Context) -> None:
    settings = await context.engine.settings()
    if not any(each.isVisible() for each in context.window.findChildren(SettingsDialog)):
        SettingsDialog(context, settings).open()


class SettingsDialog(Dialog):
    def __init__(self, context: Context, settings: Settings) -> None:
        super().__init__(context.window, "Settings")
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
        self.secrets[TAVILY_KEY.key].setFocus()

    def _pages(self, settings: Settings) -> dict[str, tuple[Part, ...]]:
        def secret(which: Secret, about: str) -> SecretField:
            return SecretField(self._context, which, settings, about)

        engine = self._context.engine
        inherited = ", ".join({each.base for each in proxies_in(engine.env)})
        proxy = inherited and f"While this is empty, the environment's is used: {inherited}."
        adb = "The environment variable ADB is set too." if engine.env.get("ADB") else ""
        targets = ", ".join(("auto", "all", "phone", *engine.backends))
        return {
            "&Keys": (
                secret(TAVILY_KEY, "From tavily.com. Optional: Seekpane works with no key."),
                secret(SEARXNG_URL, "Your own instance, such as https://search.example.org."),
                Switch("public-fallback", settings),
                secret(BRAVE_KEY, "From the Brave Search API."),
                None,
            ),
            "&Backends": (
                BackendSwitches(settings, engine.backends),
                Text("user-agent", settings),
                Text("wikipedia-contact", settings),
                None,
            ),
            "S&ites": (Lines("blocked-sites", settings), Lines("raised-sites", settings)),
            "Ban&gs": (Lines("bangs", settings, f"Write word = place. The places: {targets}."),),
            "P&rivacy": (Text("history-days", settings), Switch("suggestions", settings), None),
            "&Network": (
                Text("proxy", settings, proxy),
                secret(PROXY_PASSWORD, "For the user named in the proxy's address."),
                Text("ca-file", settings, "Save before you press Test.", file=True),
                None,
            ),
            "&Phones": (
                Text("adb-path", settings, adb, file=True),
                Switch("play-store", settings),
                None,
            ),
        }

    def _start_saving(self, *, sure: bool = False) -> None:
        self._saving.run(self._save(sure=sure), self._failed)

    async def _save(self, *, sure: bool) -> None:
        """Everything is checked before anything is stored, and only what changed is written."""
        changes = {}
        for key, each in self.fields.items():
            with self._blaming(each):
                value = each.setting.parse(each.value)
            if value != getattr(self._before, each.setting.attribute):
                changes[key] = None if value == each.setting.default else value
        typed = [each for each in self.secrets.values() if each.editor.text()]
        for secret in typed:
            with self._blaming(secret):
                tidy(secret.secret, secret.editor.text())
        days = self.fields["history-days"]
        if not sure and (kept := days.setting.parse(days.value)) < self._before.history_days:
            doomed = f"Searches older than {counted(kept, 'day')}" if kept else "All past searches"
            text = f"{doomed} will be deleted. There is no undo."
            Caution(self, text, "Delete and save", lambda: self._start_saving(sure=True))
            return
        if changes:
            self._before = await in_thread(self._context.engine.settings_file.change, changes)
        self.said.say("Waiting for the keyring…" if typed else "", "muted")
        try:
            notes = [await secret.store() for secret in typed]
        finally:
            self._context.settings_changed.emit()
        if any(notes):
            self._context.tell(" ".join(filter(None, notes)), "warn")
        self.accept()

    @contextmanager
    def _blaming(self, editor: QWidget) -> Iterator[None]:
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
