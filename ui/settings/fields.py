"""The editors of plain settings: a switch, a choice, a text, a key, and a list of lines."""

from collections.abc import Callable, Iterable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QTextCursor, QTextDocument
from PySide6.QtWidgets import (
    QCheckBox,
    QFrame,
    QKeySequenceEdit,
    QLineEdit,
    QPlainTextEdit,
    QSizePolicy,
)

from engine.config.setting import Setting
from ui.kit import theme
from ui.kit.dialogs import pick_file
from ui.kit.picker import Picker
from ui.kit.widgets import ENTER, Label, Part, button, column, field, row


class Field(QFrame):
    """`value` is what `Setting.parse` takes."""

    def __init__(self, setting: Setting) -> None:
        super().__init__()
        self.setting = setting

    @property
    def value(self) -> object:
        raise NotImplementedError

    def _lay_out(self, *parts: Part, about: str = "") -> None:
        note = Label(f"{self.setting.about} {about}".strip(), "muted", theme.SMALL)
        layout = column(*parts, note, spacing=4)
        layout.setStretch(len(parts) - 1, 1)
        self.setLayout(layout)

    def _title(self) -> Label:
        return Label(self.setting.label, bold=True)


class Switch(Field):
    def __init__(self, setting: Setting, value: bool, about: str) -> None:
        super().__init__(setting)
        self.editor = QCheckBox(self.setting.label)
        self.editor.setChecked(value)
        self._lay_out(self.editor, about=about)
        self.setFocusProxy(self.editor)

    @property
    def value(self) -> bool:
        return self.editor.isChecked()


class Pick(Field):
    """One of a few values, each shown in words."""

    def __init__(
        self, setting: Setting, value: str, choices: Mapping[str, str], about: str
    ) -> None:
        super().__init__(setting._replace(about=about))
        self.editor = Picker(setting.label, "")
        self.editor.offer(choices, value)
        self._lay_out(self._title(), row(self.editor, None))
        self.setFocusProxy(self.editor)

    @property
    def value(self) -> str:
        return self.editor.value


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
        about, self._is_table = "One a line.", isinstance(entries, Mapping)
        if isinstance(entries, Mapping):
            about = "One a line, as name = value."
            entries = [f"{name} = {target}" for name, target in entries.items()]
        self.editor = QPlainTextEdit("\n".join(entries))
        self.editor.setAccessibleName(self.setting.label)
        self.editor.setTabChangesFocus(True)
        self.editor.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.editor.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self._lay_out(self._title(), self.editor, about=about)
        self.setFocusProxy(self.editor)

    def point_at(self, is_wrong: Callable[[str], bool]) -> None:
        """Selects the first wrong line, or its last copy, since new entries are mostly last."""
        words = next(filter(is_wrong, self.editor.toPlainText().splitlines()), "")
        self.editor.moveCursor(QTextCursor.MoveOperation.End)
        self.editor.find(words, QTextDocument.FindFlag.FindBackward)

    @property
    def value(self) -> str | dict[str, str]:
        text = self.editor.toPlainText()
        pairs = [line.partition("=") for line in text.splitlines() if line.strip()]
        if self._is_table and all(sign for _, sign, _ in pairs):  # a link may hold a comma
            return {name: value for name, _, value in pairs}
        return text


class KeyRecorder(QKeySequenceEdit):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Esc and Enter alone belong to the dialog."""
        if event.key() in (Qt.Key.Key_Escape, *ENTER) and not event.modifiers():
            event.ignore()
        else:
            super().keyPressEvent(event)


class KeyField(Field):
    """A combination of keys, recorded by pressing it."""

    def __init__(self, setting: Setting, value: str, about: str) -> None:
        super().__init__(setting)
        self._was = value
        self.editor = KeyRecorder(QKeySequence(value))
        self.editor.setAccessibleName(setting.label)
        for inner in self.editor.findChildren(QLineEdit):  # it is what a screen reader finds
            inner.setAccessibleName(setting.label)
        self.editor.setMaximumSequenceLength(1)
        none = button("None", self.editor.clear)
        none.setAccessibleName(f"{setting.label}: none")
        self._lay_out(self._title(), row(self.editor, none), about=about)
        self.setFocusProxy(self.editor)

    @property
    def value(self) -> str:
        pressed = self.editor.keySequence()
        return self._was if pressed == QKeySequence(self._was) else pressed.toString()
