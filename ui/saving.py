"""Asks where to save something, and writes it there."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from engine.base.files import write_file
from engine.base.threads import in_thread
from ui.context import Context
from ui.kit.dialogs import pick_file


def save(
    context: Context, parent: QWidget, name: str, content: Callable[[], bytes], note: str = ""
) -> None:
    """`content` is made off the GUI thread, once the user has chosen a place."""

    async def write(path: Path) -> None:
        await in_thread(lambda: write_file(path, content()))
        context.tell(f"Saved {path.name}. {note}")

    pick_file(parent, "Save", lambda path: context.run(write(path)), name)
