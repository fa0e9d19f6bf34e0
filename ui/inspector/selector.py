"""The Select tab: a selector, and what it finds in the raw text, as it is typed."""

import asyncio

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from engine.base.text import counted
from engine.workbench.matches import Match
from engine.workbench.selecting import is_json, preview
from ui.context import Context, Latest
from ui.inspector.raw import RawTab
from ui.kit import theme
from ui.kit.lists import Table, TableRow
from ui.kit.widgets import Label, announce, button, column, field, row

MOST_LISTED = 300
PAUSE = 0.08  # seconds, so that quick typing asks once
_HINTS = ("A CSS selector, such as a.result__a::attr(href)", "JMESPath, such as results[].title")


class SelectorTab(QFrame):
    suggestion_wanted = Signal()

    def __init__(self, context: Context, raw: RawTab) -> None:
        super().__init__()
        self._raw = raw
        self._asking = Latest(context)
        self._engine = context.engine
        self.matches: list[Match] = []
        self.expression = field("Selector", _HINTS[0])
        theme.set_font(self.expression, 0.95, fixed=True)
        self.count, self.problem = Label(tone="muted"), Label(tone="warn", scale=theme.SMALL)
        self.count.setWordWrap(False)
        self.problem.hide()
        self.table = Table("Matches", {"#": 2, "Text": 34, "Markup": 10})
        self.table.setHeaderHidden(True)
        self.suggest = button("Suggest selectors", self.suggestion_wanted.emit, "link")
        top = row(self.expression, self.count, self.suggest, stretch=[1])
        self.setLayout(column(top, self.problem, self.table, margins=(8, 8, 8, 0), spacing=4))
        self.expression.textChanged.connect(self.ask)
        self.expression.returnPressed.connect(self._next)
        self.table.when_chosen(lambda number: raw.body.mark(self.matches[number].place))
        raw.presented.connect(self._text_changed)

    def ask(self) -> None:
        self._asking.cancel()
        self._present([], "")
        if self.isVisible() and self.expression.text().strip() and self._raw.shows_body:
            self._asking.run(self._ask(), self.problem.say)

    def _text_changed(self) -> None:
        self.expression.setPlaceholderText(_HINTS[is_json(self._raw.body.text)])
        self.ask()

    async def _ask(self) -> None:
        await asyncio.sleep(PAUSE)
        asked = (self._raw.body.text, self.expression.text(), MOST_LISTED)
        total, matches = await self._engine.worker.run(preview, *asked)
        said = counted(total, "match", "matches") if total else "No match"
        shown = f", {len(matches)} shown" if total > MOST_LISTED else ""
        self._present(matches, said + shown)
        self.table.choose(0)
        announce(self, said)

    def _present(self, matches: list[Match], said: str) -> None:
        self.table.fill([])
        self.matches = matches
        self.table.fill([TableRow((str(n), e.text, e.markup)) for n, e in enumerate(matches, 1)])
        self.count.say(said)
        self.problem.say("")
        if self.isVisible():
            self._raw.body.mark(range(0))
            self._raw.body.tint([each.place for each in matches])

    def _next(self) -> None:
        if self.matches:
            self.table.choose((self.table.currentIndex().row() + 1) % len(self.matches))
