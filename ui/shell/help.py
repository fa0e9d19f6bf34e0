"""The Help menu's three dialogs."""

import textwrap

from PySide6.QtGui import QKeySequence

from engine import __version__
from engine.diagnosis.finding import TEXT_COLUMN
from ui.context import Context, Latest
from ui.kit.dialogs import Details, Dialog
from ui.kit.lists import Table, TableRow
from ui.kit.widgets import Label, row
from ui.shell.window import Window

UNLISTED_KEYS = (
    ("Search, from the query box", "Enter"),
    ("Go from the query to the results, and back", "Down, Up"),
    ("Tick the selected phone", "Space"),
    ("Delete the selected past search", "Del"),
)


def check_set_up(context: Context, window: Window) -> None:
    dialog = Details(window, "Check my set-up", "Making one small search at each backend…")

    async def check() -> None:
        async for finding in context.engine.doctor.examine():
            wrapped = textwrap.fill(finding.line, 92, subsequent_indent=" " * TEXT_COLUMN)
            dialog.details.appendPlainText(wrapped)
        dialog.sentence.say(f"{finding.subject}: {finding.text}", "good" if finding.good else "bad")

    checking = Latest(context)
    checking.run(check())
    dialog.finished.connect(lambda: checking.cancel())
    dialog.open()


def show_shortcuts(window: Window) -> None:
    """Drawn from the menus, so that it cannot fall behind them."""
    rows, native = [], QKeySequence.SequenceFormat.NativeText
    for title, menu in window.menus.items():
        for action in menu.actions():
            words, _, keys = action.text().replace("&", "").partition("\t")
            keys = keys or ", ".join(each.toString(native) for each in action.shortcuts()[:2])
            rows += [TableRow((title, words.rstrip("…"), keys), "muted")] if keys else []
    table = Table("Shortcuts", {"Menu": 7, "What it does": 38, "Keys": 14})
    table.fill(rows + [TableRow(("", *each)) for each in UNLISTED_KEYS])
    dialog = Dialog(window, "Keyboard shortcuts")
    dialog.lay_out(
        table, row(None, dialog.main_button("Close", dialog.accept)), width=600, height=640
    )
    dialog.open()


def show_about(window: Window) -> None:
    dialog = Dialog(window, "About Seekpane")
    dialog.lay_out(
        Label(f"Seekpane {__version__}", scale=1.4, bold=True),
        Label("A web search that needs no key and never reports a failure as a success."),
        Label("It uses Qt and PySide6 under the LGPL, version 3.", "muted"),
        row(None, dialog.main_button("Close", dialog.accept)),
        width=420,
    )
    dialog.open()
