"""Suggest selectors: CSS for a reply's rows, what it finds, and a program that uses it."""

import asyncio

from PySide6.QtWidgets import QGridLayout, QWidget

from engine.base.errors import UsageError
from engine.base.text import counted
from engine.formats.portable_request import portable
from engine.formats.python_program import as_python
from engine.sources.css import RowSelectors
from engine.workbench.reply import Reply
from engine.workbench.scraping import Scraped, ScrapedRow, scrape, suggest_selectors
from ui.context import Context, Latest
from ui.inspector.selector import PAUSE
from ui.kit import theme
from ui.kit.dialogs import Dialog
from ui.kit.lists import Table, TableRow
from ui.kit.theme import px
from ui.kit.widgets import Label, announce, button, field, row

LABELS = {"list": "List", "title": "Title", "url": "Link", "snippet": "Snippet"}
_HINT = "Title, Link and Snippet start from one row of List. Change any to see what it finds."
_NO_REQUEST = "This reply came without its request, so there is no program to send one."


class SuggestionDialog(Dialog):
    def __init__(self, context: Context, parent: QWidget, reply: Reply) -> None:
        super().__init__(parent, "Suggested selectors")
        self._context, self._reply = context, reply
        self.editors = {key: field(label) for key, label in LABELS.items()}
        self.counts = {key: Label(tone="muted") for key in LABELS}
        self.rows = Table("Rows that they find", {"Title": 28, "Link": 32, "Snippet": 20})
        self.said = Label("Looking for the rows…", "muted")
        self._working = Latest(context, self.said.complain)
        self.python = self.main_button("Copy as Python", lambda: self._working.run(self._copy()))
        self.python.setEnabled(False)
        self._lay_out()
        self.finished.connect(self._working.cancel)
        self._working.run(self._suggest())

    @property
    def selectors(self) -> RowSelectors:
        return RowSelectors(*(each.text().strip() for each in self.editors.values()))

    def _lay_out(self) -> None:
        grid = QGridLayout()
        for line, (key, editor) in enumerate(self.editors.items()):
            theme.set_font(editor, 0.95, fixed=True)
            editor.textEdited.connect(lambda: self._working.run(self._find(PAUSE)))
            self.counts[key].setMinimumWidth(px(70))
            for place, part in enumerate((Label(LABELS[key]), editor, self.counts[key])):
                grid.addWidget(part, line, place)
        grid.setColumnStretch(1, 1)
        buttons = row(self.said, button("Close", self.reject), self.python, stretch=[1])
        self.lay_out(grid, self.rows, buttons, width=px(820), height=px(520))
        self.editors["list"].setFocus()

    async def _suggest(self) -> None:
        suggested = await _suggested(self._context, self._reply)
        for editor, expression in zip(self.editors.values(), suggested, strict=True):
            editor.setText(expression)
        await self._find()

    async def _find(self, pause: float = 0) -> None:
        await asyncio.sleep(pause)
        self._present([])
        rows = (await _scraped(self._context, self._reply, self.selectors)).rows
        self._present(rows)
        self.said.say(_HINT if self._reply.was_sent else f"{_HINT} {_NO_REQUEST}", "muted")
        announce(self, counted(len(rows), "row"))

    def _present(self, rows: list[ScrapedRow]) -> None:
        self.rows.fill([TableRow(each) for each in rows])
        self.counts["list"].say(counted(len(rows), "row"), "muted" if rows else "warn")
        for key in ScrapedRow._fields:
            count = sum(bool(getattr(each, key)) for each in rows)
            self.counts[key].say(f"in {count}", "muted" if count == len(rows) else "warn")
        self.python.setEnabled(bool(rows) and self._reply.was_sent)

    async def _copy(self) -> None:
        await copy_as_python(self._context, self._reply, self.selectors)
        self.accept()


async def copy_as_python(
    context: Context, reply: Reply, selectors: RowSelectors | None = None
) -> None:
    """With no `selectors`, it takes the source's own, or suggested ones for rows in HTML."""
    assert reply.to_repeat
    backend = context.engine.catalog.lookup(reply.backend)
    if backend.row_css and not selectors:
        selectors = RowSelectors(*backend.row_css)
    try:
        selectors = selectors or await _suggested(context, reply)
        rows, redirect_field = await _scraped(context, reply, selectors)
    except UsageError:
        redirect_field, prints = "", "its rows" if selectors else "its reply"
    else:
        prints = f"its rows ({len(rows)} in this reply)"
    note = portable(reply.to_repeat.request, backend).note
    context.copy(
        as_python(reply.to_repeat, backend, selectors, redirect_field),
        f"Copied a Python program that sends this request and prints {prints}. {note}",
    )


async def _suggested(context: Context, reply: Reply) -> RowSelectors:
    query = reply.subject if reply.backend else ""
    return await context.engine.worker.run(suggest_selectors, reply.text, query)


async def _scraped(context: Context, reply: Reply, selectors: RowSelectors) -> Scraped:
    return await context.engine.worker.run(scrape, reply.text, selectors)
