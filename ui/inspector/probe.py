"""One query to each of DuckDuckGo's three endpoints, side by side."""

import asyncio

from engine.backends import name_of
from engine.model import Query
from ui.context import Context, Latest
from ui.dialogs import Dialog
from ui.drawing import tone_of
from ui.widgets import Label, Scroll, box, button, column, field, heading, row

PROBED = ("ddg-lite", "ddg-html", "ddg-instant")


class ProbeDialog(Dialog):
    def __init__(self, context: Context) -> None:
        super().__init__(context.window, "Probe DuckDuckGo")
        self._engine = context.engine
        self._probing = Latest(context)
        self.query = field("Query to probe with", "A query")
        self.query.setText(context.window.bar.query.text())
        self.said = Label("The two pages are asked at DuckDuckGo's usual pace.", "muted")
        self.verdicts = {each: Label(scale=1.15, bold=True) for each in PROBED}
        self.findings = {each: Label() for each in PROBED}
        cards = row()
        for each in PROBED:
            found = Scroll(column(self.findings[each], None))
            card = column(heading(name_of(each)), self.verdicts[each], found, margins=12)
            cards.addWidget(box(card, "card"), 1)
        go = self.main_button("Probe", self.probe)
        close = row(self.said, button("Close", self.reject))
        close.setStretch(0, 1)
        self.lay_out(row(self.query, go), cards, close, width=880, height=500)
        self.finished.connect(self._probing.cancel)
        self.query.setFocus()

    def probe(self) -> None:
        self._probing.run(self._probe(), lambda why: self.said.say(why, "bad"))

    async def _probe(self) -> None:
        query = Query(self.query.text())
        self.said.say("The inspector has each reply.", "muted")
        await asyncio.gather(*(self._ask(each, query) for each in PROBED))

    async def _ask(self, backend: str, query: Query) -> None:
        self.verdicts[backend].say("asking…", "muted")
        self.findings[backend].clear()
        reading = (await self._engine.ask(backend, query, "probe")).reading
        self.verdicts[backend].say(reading.verdict.words, tone_of(reading.verdict))
        answer = f"Answer: {reading.answer.text[:300]}" if reading.answer else ""
        titles = (f"{n}. {each.title}" for n, each in enumerate(reading.results[:30], 1))
        self.findings[backend].setText(
            "\n\n".join(filter(None, (reading.message, answer, *titles)))
        )
