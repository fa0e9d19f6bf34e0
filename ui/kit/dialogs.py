"""Dialogs are opened, never `exec`ed: a nested event loop would stall the running searches."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QDialog, QFileDialog, QPlainTextEdit, QPushButton, QWidget

from ui.kit import theme
from ui.kit.theme import px
from ui.kit.widgets import Label, Part, Scroll, button, column, row


class Dialog(QDialog):
    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def lay_out(self, *parts: Part, width: int, height: int = 0) -> None:
        layout = column(*parts, margins=18, spacing=12)
        self.setLayout(layout)
        room = self.screen().availableSize() * 0.92
        width = min(width, room.width())
        height = height or layout.totalHeightForWidth(width)
        least = layout.totalMinimumSize()
        if least != least.boundedTo(room):  # its buttons would be off the screen
            self.setLayout(column(Scroll(layout)))
        self.resize(width, min(height, room.height()))

    def main_button(self, text: str, clicked: Callable[[], object]) -> QPushButton:
        """Makes the button that Enter presses."""
        made = button(text, clicked, "primary")
        made.setParent(self)
        made.setDefault(True)
        return made


class Question(Dialog):
    """Calls `agreed` if the user presses `verb`. `asking` is what they may fill in first."""

    def __init__(
        self, parent: QWidget, text: str, verb: str, agreed: Callable[[], object], *asking: QWidget
    ) -> None:
        super().__init__(parent, verb)
        self.agree = self.main_button(verb, self.accept)
        self.accepted.connect(lambda: agreed())
        self.cancel = button("Cancel", self.reject)
        buttons = row(None, self.cancel, self.agree)
        self.lay_out(Label(text), *asking, buttons, width=px(440))
        (asking[0] if asking else self.agree).setFocus()
        self.open()


class Caution(Question):
    """A question about something that cannot be undone. Enter cancels it."""

    def __init__(self, parent: QWidget, text: str, verb: str, agreed: Callable[[], object]) -> None:
        super().__init__(parent, text, verb, agreed)
        self.cancel.setFocus()


class Details(Dialog):
    """A sentence, over text that is meant to be copied."""

    def __init__(self, parent: QWidget, title: str, sentence: str, details: str = "") -> None:
        super().__init__(parent, title)
        self.sentence = Label(sentence)
        self.details = code_box("Details")
        self.details.setPlainText(details)
        copy = button("Copy", self._copy)
        buttons = row(None, copy, self.main_button("Close", self.accept))
        self.lay_out(self.sentence, self.details, buttons, width=px(760), height=px(480))
        self.details.setFocus()

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self.details.toPlainText())


def code_box(name: str) -> QPlainTextEdit:
    return make_code_box(QPlainTextEdit(), name)


def make_code_box(made: QPlainTextEdit, name: str) -> QPlainTextEdit:
    made.setAccessibleName(name)
    made.setReadOnly(True)
    made.setUndoRedoEnabled(False)
    flags = Qt.TextInteractionFlag
    made.setTextInteractionFlags(flags.TextSelectableByMouse | flags.TextSelectableByKeyboard)
    theme.set_font(made, 0.92, fixed=True)
    return made


class _FileDialog(QFileDialog):
    """Opens in the folder where the last one ended."""

    last_folder = ""

    def __init__(self, parent: QWidget, title: str, picked: Callable[[Path], object]) -> None:
        super().__init__(parent, title, _FileDialog.last_folder)
        self._picked = picked
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.fileSelected.connect(self._take)

    def _take(self, name: str) -> None:
        _FileDialog.last_folder = str(Path(name).parent)
        self._picked(Path(name))


def pick_file(
    parent: QWidget, title: str, picked: Callable[[Path], object], save_as: str = ""
) -> None:
    """Asks for a file to open, or with `save_as`, where to save one of that name."""
    dialog = _FileDialog(parent, title, picked)
    if save_as:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(Path(save_as).suffix)
        dialog.selectFile(save_as)
    else:
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.open()


def pick_folder(parent: QWidget, title: str, picked: Callable[[Path], object]) -> None:
    dialog = _FileDialog(parent, title, picked)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    dialog.open()
