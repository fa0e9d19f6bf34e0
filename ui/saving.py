"""File → Export and Copy as, and the inspector's saves."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu

from engine.formats import FORMATS, write_file
from engine.model import Outcome
from engine.threads import in_thread
from ui.commands import command
from ui.context import Context
from ui.dialogs import pick_file
from ui.searching import Searching

KINDS = {
    "text": ("&Text", "txt"),
    "markdown": ("&Markdown", "md"),
    "csv": ("CS&V", "csv"),
    "json": ("&JSON", "json"),
    "compact": ("C&ompact text", "txt"),
    "citations": ("C&itations", "json"),
}


def save(context: Context, name: str, content: Callable[[], bytes], note: str = "") -> None:
    """`content` is made off the GUI thread, once the user has chosen a place."""

    async def write(path: Path) -> None:
        await in_thread(lambda: write_file(path, content()))
        context.tell(f"Saved {path.name}. {note}")

    pick_file(context.window, "Save", lambda path: context.run(write(path)), name)


def result_menus(context: Context, searching: Searching) -> tuple[QMenu, QMenu]:
    """Export and Copy. An unfinished search has no status to report, so both wait for its end."""

    def export(name: str, outcome: Outcome) -> None:
        save(context, f"results.{KINDS[name][1]}", lambda: FORMATS[name](outcome).encode())

    def copy(name: str, outcome: Outcome) -> None:
        text = FORMATS[name](outcome).removeprefix("\ufeff")
        context.copy(text, f"Copied the results as {name}.")

    def act(verb: Callable[[str, Outcome], None], name: str) -> None:
        if searching.outcome:
            verb(name, searching.outcome)

    def refresh() -> None:
        for menu in menus:
            menu.setEnabled(bool(searching.outcome and searching.outcome.done))

    menus = QMenu("&Export results", context.window), QMenu("&Copy results as", context.window)
    for menu, verb in zip(menus, (export, copy), strict=True):
        for name, (words, _) in KINDS.items():
            menu.addAction(command(menu, words, partial(act, verb, name)))
    searching.changed.connect(refresh)
    refresh()
    return menus
