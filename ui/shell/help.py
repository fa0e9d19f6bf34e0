"""The Help menu's three dialogs."""

import textwrap
from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction

from engine import __version__
from engine.diagnosis.finding import TEXT_COLUMN
from ui.context import Context, Latest
from ui.kit.commands import keys_of
from ui.kit.dialogs import Details, Dialog
from ui.kit.keys import named
from ui.kit.offers import Offer, OfferList
from ui.kit.theme import px
from ui.kit.widgets import Label, row
from ui.shell.menus import listed_actions, listed_under
from ui.shell.window import Window

UNLISTED_KEYS = (
    ("Search, from the query box", "Enter"),
    ("Go from the query to the results", "Down"),
    ("Select several results", "Shift+Down"),
    ("Tick the selected phone", "Space"),
    ("Delete the selected past search", "Del"),
)


def check_set_up(context: Context, window: Window) -> None:
    dialog = Details(window, "Check my set-up", "Making one small search at each service…")

    async def check() -> None:
        async for finding in context.engine.doctor.examine():
            wrapped = textwrap.fill(finding.line, 92, subsequent_indent=" " * TEXT_COLUMN)
            dialog.details.appendPlainText(wrapped)
        dialog.sentence.say(f"{finding.subject}: {finding.text}", "good" if finding.good else "bad")

    checking = Latest(context)
    checking.run(check())
    dialog.finished.connect(lambda: checking.cancel())
    dialog.open()


def show_shortcuts(window: Window, in_reader: Iterable[QAction]) -> None:
    actions = (*listed_actions(window), *listed_under("Reader", in_reader))
    keyed = (Offer("", each.words, each.menu, keys_of(each.action)) for each in actions)
    sheet = OfferList("Shortcuts")
    sheet.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
    unlisted = (Offer("", words, keys=named(keys)) for words, keys in UNLISTED_KEYS)
    sheet.offers.fill([*unlisted, *(each for each in keyed if each.keys)])
    dialog = Dialog(window, "Keyboard shortcuts")
    close = dialog.main_button("Close", dialog.accept)
    dialog.lay_out(sheet, row(None, close), width=px(560), height=px(640))
    dialog.open()


def show_about(window: Window) -> None:
    dialog = Dialog(window, "About Seekpane")
    dialog.lay_out(
        Label(f"Seekpane {__version__}", scale=1.4, bold=True),
        Label("A web search that needs no key and never reports a failure as a success."),
        Label("It uses Qt and PySide6 under the LGPL, version 3, and Lucide's icons.", "muted"),
        row(None, dialog.main_button("Close", dialog.accept)),
        width=px(420),
    )
    dialog.open()
