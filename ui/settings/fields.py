"""An editor for each kind of setting."""

from collections.abc import Mapping

from PySide6.QtWidgets import QCheckBox, QFrame, QGridLayout, QPlainTextEdit, QSizePolicy

from engine.backends import Backend
from engine.settings import SETTINGS, Settings
from ui.dialogs import pick_file
from ui.widgets import Label, Part, button, column, field, row


class Field(QFrame):
    """`value` is what `Setting.parse` takes."""

    def __init__(self, key: str) -> None:
        super().__init__()
        self.setting = SETTINGS[key]

    @property
    def value(self) -> object:
        raise NotImplementedError

    def _lay_out(self, *parts: Part, about: str = "") -> None:
        note = Label(f"{self.setting.about} {about}".strip(), "muted", 0.9)
        layout = column(*parts, note, spacing=4)
        layout.setStretch(len(parts) - 1, 1)
        self.setLayout(layout)

    def _title(self) -> Label:
        return Label(self.setting.label, bold=True)


class Switch(Field):
    def __init__(self, key: str, settings: Settings) -> None:
        super().__init__(key)
        self.editor = QCheckBox(self.setting.label)
        self.editor.setChecked(getattr(settings, self.setting.attribute))
        self._lay_out(self.editor)
        self.setFocusProxy(self.editor)

    @property
    def value(self) -> bool:
        return self.editor.isChecked()


class Text(Field):
    def __init__(
        self, key: str, settings: Settings, about: str = "", *, file: bool = False
    ) -> None:
        super().__init__(key)
        self.editor = field(self.setting.label)
        self.editor.setText(self.setting.show(settings))
        line = row(self.editor)
        if file:
            browse = button("Browse…", self._browse)
            browse.setAccessibleName(f"Browse for the {self.setting.label}")
            line.addWidget(browse)
        self._lay_out(self._title(), line, about=about)
        self.setFocusProxy(self.editor)

    @property
    def value(self) -> str:
        return self.editor.text()

    def _browse(self) -> None:
        pick_file(self, self.setting.label, lambda path: self.editor.setText(str(path)))


class Lines(Field):
    """A list or a table, one entry a line."""

    def __init__(self, key: str, settings: Settings, about: str = "One a line.") -> None:
        super().__init__(key)
        entries = getattr(settings, self.setting.attribute)
        if isinstance(entries, Mapping):
            entries = [f"{name} = {target}" for name, target in entries.items()]
        self.editor = QPlainTextEdit("\n".join(entries))
        self.editor.setAccessibleName(self.setting.label)
        self.editor.setTabChangesFocus(True)
        self.editor.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self._lay_out(self._title(), self.editor, about=about)
        self.setFocusProxy(self.editor)

    @property
    def value(self) -> str:
        return self.editor.toPlainText()


class BackendSwitches(Field):
    def __init__(self, settings: Settings, backends: Mapping[str, Backend]) -> None:
        super().__init__("backends-off")
        self._was_off = settings.backends_off
        self.switches = {name: QCheckBox(each.name) for name, each in backends.items()}
        grid = QGridLayout()
        for number, (name, switch) in enumerate(self.switches.items()):
            switch.setChecked(name not in settings.backends_off)
            grid.addWidget(switch, *divmod(number, 2))
        note = Label("One that is off is never contacted, whatever else fails.", "muted", 0.9)
        self.setLayout(column(Label("Backends", bold=True), grid, note, spacing=6))

    @property
    def value(self) -> list[str]:
        off = [name for name, switch in self.switches.items() if not switch.isChecked()]
        return list(self._was_off) if set(off) == set(self._was_off) else off
