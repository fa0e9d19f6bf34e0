"""Menu items."""

import re
from collections.abc import Callable, Mapping

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu

from ui.kit import keys as platform_keys

Keys = str | QKeySequence.StandardKey


def command(owner: QObject, text: str, act: Callable[[], object], *keys: Keys) -> QAction:
    action = QAction(text, owner)
    # With no role, macOS does not move an item to the application menu by its first word.
    action.setMenuRole(QAction.MenuRole.NoRole)
    bound = (
        sequence
        for each in keys
        for sequence in (
            [platform_keys.bound(each)] if isinstance(each, str) else QKeySequence.keyBindings(each)
        )
    )
    # A key bound twice would be ambiguous, and do nothing.
    action.setShortcuts(list({each.toString(): each for each in bound if each.count()}.values()))
    # A Del that is held down would delete more than Undo remembers.
    action.setAutoRepeat(not any(e.toString().endswith("Del") for e in action.shortcuts()))
    action.triggered.connect(lambda: act())
    return action


def widget_command(owner: QObject, text: str, act: Callable[[], object], *keys: Keys) -> QAction:
    """A command whose keys work only while a widget that it was added to has the keyboard."""
    action = command(owner, text, act, *keys)
    action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
    return action


def plain_text(action: QAction) -> str:
    """Returns an action's words, without its Alt mark or the key after its tab."""
    return re.sub("&(.)", r"\1", action.text().partition("\t")[0])


def keys_of(action: QAction) -> str:
    """Names an action's key, which may be one that is only written after a tab in its text."""
    return action.text().partition("\t")[2] or platform_keys.spelled(action.shortcut())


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

    @property
    def value(self) -> str:
        ticked = self._group.checkedAction()
        return str(ticked.data()) if ticked else ""

    @property
    def words(self) -> str:
        ticked = self._group.checkedAction()
        return plain_text(ticked) if ticked else ""

    def choose(self, value: str) -> None:
        """Ticks the item with this value, or the first if there is none."""
        actions = self._group.actions()
        next((each for each in actions if each.data() == value), actions[0]).setChecked(True)
