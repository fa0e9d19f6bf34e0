"""The editor of one secret. It never shows the stored value, so opening it unlocks nothing."""

from PySide6.QtWidgets import QFrame, QLineEdit

from engine.base.messages import in_window
from engine.config.secret import Secret
from engine.config.settings import Settings
from engine.config.vault import Place
from ui.context import Context, Latest
from ui.kit import theme
from ui.kit.dialogs import Caution
from ui.kit.widgets import Label, button, column, field, row

PLACES = {
    Place.KEYRING: "Stored in the system keyring.",
    Place.FILE: "Stored in the settings file, because there is no keyring. It has no password.",
    Place.THIS_RUN: "Kept only until Seekpane quits, because no keyring opened. "
    "Set {variable} to keep it.",
    Place.ENVIRONMENT: "The environment variable {variable} overrides what is stored here.",
}


class SecretField(QFrame):
    def __init__(self, context: Context, secret: Secret, settings: Settings) -> None:
        super().__init__()
        self.secret = secret
        self.work = Latest(context)
        self._context = context
        self.editor = field(secret.label)
        self.editor.textChanged.connect(self._conceal)
        self.note = Label(scale=theme.SMALL)
        self.remove = button("Remove", self._ask_to_remove)
        self.remove.setAccessibleName(f"Remove the {secret.label}")
        line = row(self.editor, self.remove)
        backend = context.engine.catalog.needing(secret)
        if backend:
            self.test = button("Test", lambda: self.work.run(self._test(), self.note.complain))
            self.test.setAccessibleName(f"Test the {secret.label}")
            cost = ", which costs a credit" if backend.costs_credits else ""
            self.test.setToolTip(f"Makes one search{cost}")
            line.insertWidget(1, self.test)
        self.setLayout(column(Label(secret.label, bold=True), line, self.note, spacing=4))
        self.setFocusProxy(self.editor)
        self._conceal("")
        self._describe(settings)

    async def store(self) -> str:
        """Returns what the user must be told, if it did not simply go into the keyring."""
        vault = self._context.engine.vault
        place = await vault.store(self.secret, self.editor.text(), or_this_run=True)
        self.editor.clear()
        self._describe(await self._context.engine.config.settings())
        said = PLACES[place].format(variable=self.secret.variable)
        return "" if place is Place.KEYRING else f"{self.secret.label}: {said}"

    def _conceal(self, text: str) -> None:
        plain = self.secret.is_address and "@" not in text
        self.editor.setEchoMode(QLineEdit.EchoMode.Normal if plain else QLineEdit.EchoMode.Password)

    def _describe(self, settings: Settings) -> None:
        place = self._context.engine.vault.place(self.secret, settings)
        said = PLACES[place].format(variable=self.secret.variable) if place else self.secret.about
        self.note.say(said, "warn" if place in (Place.ENVIRONMENT, Place.THIS_RUN) else "muted")
        self.editor.setPlaceholderText("Set. Type here to replace it." if place else "Not set")
        overridden = place is Place.ENVIRONMENT and self.secret.key not in settings.stored_secrets
        self.remove.setHidden(place is None or overridden)

    async def _test(self) -> None:
        self.note.say("Testing…", "muted")
        self._context.engine.vault.ask_again()
        finding = await self._context.engine.doctor.try_secret(self.secret, self.editor.text())
        self.note.say(in_window(finding.text), "good" if finding.good else "bad")

    def _ask_to_remove(self) -> None:
        text = f"Remove the stored {self.secret.label} now? There is no undo."
        Caution(self, text, "Remove", lambda: self.work.run(self._remove(), self.note.complain))

    async def _remove(self) -> None:
        self.note.say("Waiting for the keyring…", "muted")
        await self._context.engine.vault.remove(self.secret)
        self._describe(await self._context.engine.config.settings())
        self._context.settings_changed.emit()
