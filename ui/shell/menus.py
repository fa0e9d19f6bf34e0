"""Puts the one list of actions into the menu bar, and lists it again for the palette and for F1."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from ui.kit.commands import plain_text
from ui.shell.window import Window

Item = QAction | QMenu | None  # None is a separator


class Listed(NamedTuple):
    menu: str
    words: str
    action: QAction


def fill_menus(window: Window, actions: Mapping[str, Sequence[Item]]) -> None:
    for title, items in actions.items():
        menu = window.menus[title]
        for item in items:
            if item is None:
                menu.addSeparator()
            elif isinstance(item, QMenu):
                item.setParent(menu, item.windowFlags())
                menu.addMenu(item)
            else:
                menu.addAction(item)


def listed_under(title: str, actions: Iterable[QAction]) -> list[Listed]:
    """Lists actions that are in no menu, such as the reader's."""
    return [Listed(title, plain_text(each), each) for each in actions]


def listed_actions(window: Window) -> Iterator[Listed]:
    """Yields every action. One in a submenu is named with it, as in "Theme: Dark"."""

    def walk(title: str, menu: QMenu, prefix: str) -> Iterator[Listed]:
        for action in menu.actions():
            words = prefix + plain_text(action).rstrip("…")
            if isinstance(inner := action.menu(), QMenu):
                yield from walk(title, inner, f"{words}: ") if action.isEnabled() else ()
            elif not action.isSeparator():
                yield Listed(title, words, action)

    for title, menu in window.menus.items():
        yield from walk(title, menu, "")
