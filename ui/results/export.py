"""The menus that export and copy the open search."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from engine.formats import FORMATS
from engine.model.outcome import Outcome
from ui.common.saving import save
from ui.context import Context
from ui.kit.commands import command
from ui.tabs.tabs import Tabs

KINDS = {
    "text": ("&Text", "txt"),
    "markdown": ("&Markdown", "md"),
    "csv": ("CS&V", "csv"),
    "json": ("&JSON", "json"),
    "compact": ("C&ompact text", "txt"),
    "citations": ("C&itations", "json"),
}


def result_menus(context: Context, tabs: Tabs, parent: QWidget) -> tuple[QMenu, QMenu]:
    """Builds the Export and Copy menus, which are enabled once the search has ended."""

    def export(name: str, outcome: Outcome) -> None:
        save(context, parent, f"results.{KINDS[name][1]}", lambda: FORMATS[name](outcome).encode())

    def copy(name: str, outcome: Outcome) -> None:
        text = FORMATS[name](outcome).removeprefix("\ufeff")
        context.copy(text, f"Copied the results as {name}.")

    def act(verb: Callable[[str, Outcome], None], name: str) -> None:
        if tabs.current.outcome and tabs.current.outcome.done:
            verb(name, tabs.current.outcome)

    def refresh() -> None:
        for menu in menus:
            menu.setEnabled(bool(tabs.current.outcome and tabs.current.outcome.done))

    menus = QMenu("&Export results", parent), QMenu("&Copy results as", parent)
    for menu, verb in zip(menus, (export, copy), strict=True):
        for name, (words, _) in KINDS.items():
            menu.addAction(command(menu, words, partial(act, verb, name)))
    tabs.changed.connect(refresh)
    tabs.switched.connect(refresh)
    refresh()
    return menus
