"""One query to each of DuckDuckGo's three endpoints, side by side."""

import asyncio

from PySide6.QtWidgets import QWidget

from engine.base.messages import in_window
from engine.model.query import Query
from engine.sources.backend import Backend
from ui.common.verdicts import tone_of
from ui.context import Context, Latest
from ui.kit.dialogs import Dialog
from ui.kit.widgets import Label, Scroll, box, button, column, field, heading, row

GROUP = "DuckDuckGo"


class ProbeDialog(Dialog):
    def __init__(self, context: Context, parent: QWidget, query: str) -> None:
        super().__init__(parent, f"Probe {GROUP}")
        self._backends = [b for b in context.engine.catalog.values() if b.probe_group == GROUP]
        self._engine = context.engine
        self._probing = Latest(context)
        self.query = field("Query to probe with", "A query")
        self.query.setText(query)
        self.said = Label("The two pages are asked at DuckDuckGo's usual pace.", "muted")
        self.verdicts = {each: Label(scale=1.15, bold=True) for each in self._backends}
        self.findings = {each: Label() for each in self._backends}
        cards = row()
        for each in self._backends:
            found = Scroll(column(self.findings[each], None))
            card = column(heading(each.name), self.verdicts[each], found, margins=12)
            cards.addWidget(box(card, "card"), 1)
        go = self.main_button("Probe", self.probe)
        close = row(self.said, button("Close", self.reject), stretch=[1])
        self.lay_out(row(self.query, go), cards, close, width=880, height=500)
        self.finished.connect(self._probing.cancel)
        self.query.setFocus()

    def probe(self) -> None:
        self._probing.run(self._probe(), self.said.complain)

    async def _probe(self) -> None:
        query = Query(self.query.text())
        self.said.say("The inspector has each reply.", "muted")
        await asyncio.gather(*(self._ask(each, query) for each in self._backends))

    async def _ask(self, backend: Backend, query: Query) -> None:
        self.verdicts[backend].say("asking…", "muted")
        self.findings[backend].clear()
        reading = (await self._engine.asker.ask_once(backend, query, "probe")).reading
        self.verdicts[backend].say(reading.verdict.words, tone_of(reading.verdict))
        answer = f"Answer: {reading.answer.text[:300]}" if reading.answer else ""
        titles = (f"{n}. {each.title}" for n, each in enumerate(reading.results[:30], 1))
        self.findings[backend].setText(
            "\n\n".join(filter(None, (in_window(reading.message), answer, *titles)))
        )
