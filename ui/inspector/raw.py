"""A reply as it came. Nothing in it is rendered or loaded."""

import asyncio
import json
from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QPushButton

from engine.base.text import counted
from engine.base.threads import in_thread
from engine.model.reading import Row
from engine.net.exchange import Exchange
from engine.workbench.places import place_of_row
from ui.common.saving import save
from ui.context import Context, Latest
from ui.inspector.body import BodyView
from ui.inspector.place import PlaceLine
from ui.kit.widgets import Line, button, column, field, row, tip


class RawTab(QFrame):
    presented = Signal()  # `body` has another text
    selector_wanted = Signal(str)

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._working, self._placing = Latest(context), Latest(context)
        self._filled = asyncio.Event()
        self._exchange: Exchange | None = None
        self.facts = Line()
        self.body, self.place = BodyView(), PlaceLine(context)
        self.body.place_chosen.connect(self._tell_of_place)
        self.place.selector_wanted.connect(self.selector_wanted)
        self.words = field("Find in the body", "Find")
        self.words.setFixedWidth(130)
        self.words.textEdited.connect(lambda: self._find(self.body.marked.start))
        self.words.returnPressed.connect(lambda: self._find(self.body.marked.stop))
        self.headers = button("Headers", lambda: self._switch(self.pretty), "quiet")
        self.pretty = button("Pretty JSON", lambda: self._switch(self.headers), "quiet")
        for each in (self.headers, self.pretty):
            each.setCheckable(True)
        self.saver = button("Save…", self._save, "link")
        tools = row(
            self.facts, self.words, self.headers, self.pretty, self.saver, spacing=4, stretch=[1]
        )
        self.setLayout(column(tools, self.body, self.place, margins=(8, 4, 8, 2), spacing=4))

    @property
    def shows_body(self) -> bool:
        return self._filled.is_set() and not self.headers.isChecked()

    def show_body(self) -> None:
        if self.headers.isChecked():
            self.headers.setChecked(False)
            self._refill()

    def show_row(self, rows: Sequence[Row], number: int) -> None:
        async def show() -> None:
            await self._filled.wait()
            place = await in_thread(place_of_row, self.body.text, rows, number)
            self.body.mark(place)
            self._say(_facts(self._exchange) if place else "That row's place was not found.")

        self.show_body()
        self._placing.run(show())

    def present(self, exchange: Exchange | None) -> None:
        self._exchange = exchange
        self.pretty.setEnabled(bool(exchange and exchange.body.lstrip()[:1] in (b"{", b"[")))
        self.saver.setEnabled(bool(exchange and exchange.body))
        self._refill()

    def show_evidence(self, evidence: str) -> None:
        """Marks the evidence in the body, or in the headers if it is one of them."""
        self.headers.setChecked(bool(evidence) and evidence.lower() in self._header_lines().lower())
        self.pretty.setChecked(False)
        self._refill(evidence.replace("\r\n", "\n"))

    def _header_lines(self) -> str:
        pairs = self._exchange.headers if self._exchange else ()
        return "\n".join(f"{name}: {value}" for name, value in pairs)

    def _switch(self, other: QPushButton) -> None:
        other.setChecked(False)
        self._refill()

    def _refill(self, evidence: str = "") -> None:
        self._working.cancel()
        self._placing.cancel()
        self._filled.clear()
        self.place.clear()
        self.place.setVisible(not self.headers.isChecked())
        self._say(_facts(self._exchange))
        self.body.present("")  # at once, so that one reply never stands under another's name
        self.presented.emit()
        if self._exchange:
            self._working.run(self._fill(self._exchange, evidence))

    async def _fill(self, exchange: Exchange, evidence: str) -> None:
        if self.headers.isChecked():
            text = self._header_lines()
        else:
            pretty = self.pretty.isChecked() and self.pretty.isEnabled()
            text = await in_thread(lambda: _pretty(exchange.text) if pretty else exchange.text)
        self.body.present(text)
        self._filled.set()
        self.presented.emit()
        if evidence and (at := self.body.text.find(evidence)) >= 0:
            self.body.mark(range(at, at + len(evidence)))

    def _tell_of_place(self, offset: int) -> None:
        if self.shows_body:
            self.place.tell_of(self.body.text, offset)

    def _find(self, start: int) -> None:
        words, text = _lower(self.words.text()), _lower(self.body.text)
        if (at := text.find(words, start)) < 0:
            at = text.find(words)
        self.body.mark(range(at, at + len(words)) if at >= 0 else range(0))
        self._say(_facts(self._exchange) if at >= 0 else f"“{self.words.text()}” is not in it.")

    def _say(self, text: str) -> None:
        self.facts.setText(text)
        self.facts.setToolTip(tip(text))

    def _save(self) -> None:
        if exchange := self._exchange:
            # Never .html: opened by a double click, the page would run and load what it names.
            kind = "json" if self.pretty.isEnabled() else "txt"
            save(self._context, self, f"reply.{kind}", lambda: exchange.body)


def _lower(text: str) -> str:
    """Lowers the case and keeps the length. A pattern that ignores case is far slower."""
    return text.replace("İ", "i").lower()


def _facts(exchange: Exchange | None) -> str:
    if exchange is None:
        return "Nothing was sent."
    facts = [f"HTTP {exchange.status}" if exchange.status else "No reply"]
    facts.append(counted(len(exchange.body), "byte"))
    if exchange.total_ms:
        facts.append(f"{exchange.total_ms:,.0f} ms")
    if exchange.wait_ms:
        facts.append(f"headers after {exchange.wait_ms:,.0f} ms")
    if exchange.fault:
        facts.append(" ".join(exchange.fault).strip())
    return " · ".join(facts)


def _pretty(text: str) -> str:
    try:
        pretty = json.dumps(json.loads(text), indent=2, ensure_ascii=False)
    except (ValueError, RecursionError):
        return text
    return pretty.encode(errors="backslashreplace").decode()
