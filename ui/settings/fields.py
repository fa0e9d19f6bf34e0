"""An editor for each kind of setting."""

from collections.abc import Iterable, Mapping
from typing import Any

from PySide6.QtWidgets import QCheckBox, QFrame, QGridLayout, QPlainTextEdit, QSizePolicy

from engine.config.setting import Setting
from engine.net.proxies import proxies_in
from engine.sources.catalog import Catalog
from ui.kit.dialogs import pick_file
from ui.kit.widgets import Label, Part, button, column, field, row


class Field(QFrame):
    """`value` is what `Setting.parse` takes."""

    def __init__(self, setting: Setting) -> None:
        super().__init__()
        self.setting = setting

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
    def __init__(self, setting: Setting, value: bool) -> None:
        super().__init__(setting)
        self.editor = QCheckBox(self.setting.label)
        self.editor.setChecked(value)
        self._lay_out(self.editor)
        self.setFocusProxy(self.editor)

    @property
    def value(self) -> bool:
        return self.editor.isChecked()


class Text(Field):
    def __init__(self, setting: Setting, value: object, about: str) -> None:
        super().__init__(setting)
        self.editor = field(self.setting.label)
        self.editor.setText(self.setting.show(value))
        line = row(self.editor)
        if setting.is_path:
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

    def __init__(self, setting: Setting, entries: Iterable[str]) -> None:
        super().__init__(setting)
        about = "One a line."
        if isinstance(entries, Mapping):
            about = "One a line, as name = value."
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
    """A list of the backends that are off, shown as a tick for each one that is on."""

    def __init__(self, setting: Setting, off: tuple[str, ...], catalog: Catalog) -> None:
        super().__init__(setting)
        self._was_off = off
        self.switches = {name: QCheckBox(each.name) for name, each in catalog.items()}
        grid = QGridLayout()
        for number, (name, switch) in enumerate(self.switches.items()):
            switch.setChecked(name not in off)
            grid.addWidget(switch, *divmod(number, 2))
        self._lay_out(self._title(), grid)

    @property
    def value(self) -> list[str]:
        """An id that is no longer known stays off, in case its backend comes back."""
        off = [name for name, switch in self.switches.items() if not switch.isChecked()]
        kept = [name for name in self._was_off if name in off or name not in self.switches]
        return list(dict.fromkeys(kept + off))


def field_for(setting: Setting, value: Any, catalog: Catalog, env: Mapping[str, str]) -> Field:
    if setting.key == "backends-off":
        return BackendSwitches(setting, value, catalog)
    if isinstance(value, bool):
        return Switch(setting, value)
    if isinstance(value, tuple | Mapping):
        return Lines(setting, value)
    return Text(setting, value, _overrides(setting, env))


def _overrides(setting: Setting, env: Mapping[str, str]) -> str:
    """What the environment does for this setting while it is empty."""
    if setting.key == "proxy" and (proxies := dict.fromkeys(each.base for each in proxies_in(env))):
        return f"While this is empty, the environment's is used: {', '.join(proxies)}."
    if setting.key == "adb-path" and env.get("ADB"):
        return "While this is empty, the environment variable ADB is used."
    return ""
