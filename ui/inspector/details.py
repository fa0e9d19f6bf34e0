"""The tabs for one attempt: Verdict, Rows, Raw and Request, and the search's Ranking."""

from urllib.parse import parse_qsl

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QTabWidget

from engine.base.remedies import for_the_window
from engine.base.text import clean, shorten
from engine.model.outcome import Attempt, Outcome
from engine.net.exchange import Exchange, header
from engine.search.merge import explain
from ui.context import Context
from ui.inspector.raw import RawTab
from ui.kit import theme
from ui.kit.dialogs import code_box
from ui.kit.lists import Table, TableRow
from ui.kit.widgets import Label, Scroll, box, button, column, heading, row
from ui.verdicts import tone_of


class Quotation(Label):
    clicked = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("card")
        self.setMargin(8)
        theme.set_font(self, 0.92, fixed=True)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.NoTextInteraction)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.clicked.emit()


class VerdictTab(Scroll):
    def __init__(self) -> None:
        title, cause, remedy = Label(scale=1.25, bold=True), Label(), Label()
        rule, evidence = Label(tone="muted"), Quotation()
        locate = button("Show in the reply", evidence.clicked.emit, "link")
        top = row(heading("Evidence"), None, locate)
        quoted = box(column(top, evidence, spacing=0))
        parts = column(title, rule, cause, remedy, quoted, None, margins=(12, 8, 12, 8), spacing=5)
        super().__init__(parts)
        self.title, self.rule, self.cause, self.remedy = title, rule, cause, remedy
        self.evidence, self._quoted = evidence, quoted

    def present(self, attempt: Attempt) -> None:
        reading = attempt.reading
        self.title.say(f"{attempt.name}: {reading.verdict.words}", tone_of(reading.verdict))
        facts = (
            attempt.query and f"“{shorten(clean(attempt.query.text), 60)}”",
            f"Verdict {reading.verdict}, by the rule {reading.rule}",
            attempt.http_status and f"HTTP {attempt.http_status}",
            attempt.cached and "from the cache",
            attempt.caveat,
        )
        self.rule.say(" · ".join(str(each) for each in facts if each))
        self.cause.say(f"{reading.cause} {reading.warning}".strip())
        self.remedy.say(reading.remedy and f"Next: {for_the_window(reading.remedy)}")
        self.evidence.setText(shorten(" ".join(reading.evidence.split()), 400))
        self._quoted.setVisible(bool(reading.evidence))


class Details(QTabWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self.setAccessibleName("Details of the attempt")
        self._catalog = context.engine.catalog
        self._attempt: Attempt | None = None
        self._raw_is_stale = False
        self.verdict = VerdictTab()
        self.warning = Label(tone="warn")
        columns = {"Row": 15, "Title": 26, "Link": 30, "Link as it came": 30}
        self.rows = Table("Rows", columns)
        self.raw = RawTab(context)
        self.request = code_box("Request")
        self.ranking = Table("Ranking", {"#": 3, "Result": 28, "Why it stands there": 60})
        self.addTab(self.verdict, "Verdict")
        self.addTab(box(column(self.warning, self.rows, margins=8)), "Rows")
        self.addTab(self.raw, "Raw")
        self.addTab(box(column(self.request, margins=8)), "Request")
        self.addTab(box(column(self.ranking, margins=8)), "Ranking")
        self.verdict.evidence.clicked.connect(self._show_evidence)
        self.currentChanged.connect(self._load_raw)

    def present(self, attempt: Attempt) -> None:
        self._attempt = attempt
        self.verdict.present(attempt)
        rows = attempt.reading.rows
        self.warning.say(attempt.reading.warning or ("" if rows else "No rows were found."))
        self.rows.fill(
            [
                TableRow(
                    (f"dropped: {r.dropped}" if r.dropped else "kept", r.title, r.url, r.raw_url),
                    "warn" if r.dropped else "good",
                )
                for r in rows
            ]
        )
        requests = "\n\n".join(map(_request_text, attempt.exchanges))
        self.request.setPlainText(requests or "Nothing was sent.")
        self._raw_is_stale = True
        self._load_raw()

    def rank(self, outcome: Outcome | None) -> None:
        results = enumerate(outcome.results if outcome else (), 1)
        self.ranking.fill(
            [TableRow((str(n), each.title, explain(each, self._catalog))) for n, each in results]
        )

    def _load_raw(self) -> None:
        if self._attempt and self._raw_is_stale and self.currentWidget() is self.raw:
            self._raw_is_stale = False
            self.raw.present(self._attempt.exchanges[-1] if self._attempt.exchanges else None)

    def _show_evidence(self) -> None:
        if self._attempt:
            self.setCurrentWidget(self.raw)
            self.raw.show_evidence(self._attempt.reading.evidence)


def _request_text(exchange: Exchange) -> str:
    request = exchange.request
    if not request.url:
        return "The file does not hold the request."
    body = request.body.decode(errors="replace")
    lines = [f"{request.method} {request.url}", *(": ".join(each) for each in request.headers)]
    if "urlencoded" in header(request.headers, "content-type"):
        lines += ["", *(" = ".join(each) for each in parse_qsl(body, keep_blank_values=True))]
    elif body:
        lines += ["", body]
    lines += ["", f"→ HTTP {exchange.status}" if exchange.status else "→ no reply"]
    return "\n".join(shorten(line, 20_000) for line in lines[:500])
