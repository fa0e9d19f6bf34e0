"""Menu items."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu

Keys = str | QKeySequence.StandardKey


def command(owner: QObject, text: str, act: Callable[[], object], *keys: Keys) -> QAction:
    action = QAction(text, owner)
    bound = (
        sequence
        for each in keys
        for sequence in (
            [QKeySequence(each)] if isinstance(each, str) else QKeySequence.keyBindings(each)
        )
    )
    # A key bound twice would be ambiguous, and do nothing.
    action.setShortcuts(list({each.toString(): each for each in bound if each.count()}.values()))
    action.triggered.connect(lambda: act())
    return action


def separator(owner: QObject) -> QAction:
    action = QAction(owner)
    action.setSeparator(True)
    return action


class OneOf(QMenu):
    """A menu of which one item is ticked."""

    def __init__(
        self, title: str, choices: Mapping[str, str], picked: Callable[[str], object]
    ) -> None:
        super().__init__(title)
        self._group = QActionGroup(self)
        self._group.triggered.connect(lambda action: picked(action.data()))
        for value, text in choices.items():
            action = self._group.addAction(self.addAction(text))
            action.setCheckable(True)
            action.setData(value)

    def tick(self, value: str) -> None:
        for action in self._group.actions():
            action.setChecked(action.data() == value)
