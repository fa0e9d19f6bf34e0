"""The tabs for one reply. Rows and Select stand above its raw text, and point into it."""

from typing import Literal, get_args

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QSplitter, QStackedWidget, QTabBar

from engine.asking.log import Entry
from engine.model.outcome import Attempt, Outcome
from engine.model.page import Page
from engine.search.merge import explain
from engine.workbench.reply import Reply, reply_of
from engine.workbench.request_text import describe_request
from ui.context import Context
from ui.inspector.comparison import ComparisonTab
from ui.inspector.entries import tone_of_reply
from ui.inspector.raw import RawTab
from ui.inspector.selector import SelectorTab
from ui.inspector.suggestion import SuggestionDialog
from ui.inspector.verdict import VerdictTab
from ui.kit.dialogs import code_box
from ui.kit.lists import Table, TableRow
from ui.kit.theme import px
from ui.kit.widgets import Label, box, column

TabId = Literal["verdict", "rows", "raw", "select", "compare", "request", "ranking"]
TABS: tuple[TabId, ...] = get_args(TabId)
_WITH_RAW = ("rows", "raw", "select")
NOT_RANKED = "This reply is not part of the search that is open, so it has no ranking here."


class Details(QFrame):
    tab_changed = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context, self._catalog = context, context.engine.catalog
        self.reply: Reply | None = None
        self._entry: Entry | None = None
        self._other: Entry | None = None  # to compare with
        self._stale: set[str] = set()  # tabs are filled when they are first seen
        self.verdict, self.raw = VerdictTab(), RawTab(context)
        self.selector, self.comparison = SelectorTab(context, self.raw), ComparisonTab(context)
        self.warning, self._unranked = Label(tone="warn"), Label(tone="muted")
        self.rows = Table("Rows", {"Row": 15, "Title": 26, "Link": 30, "Link as it came": 30})
        self.request = code_box("Request")
        self.ranking = Table("Ranking", {"#": 3, "Result": 28, "Why it stands there": 60})
        self._lay_out()
        self.verdict.evidence.clicked.connect(self._show_evidence)
        self.verdict.comparison_wanted.connect(lambda: self.turn_to("compare"))
        self.verdict.selector_wanted.connect(self.try_selector)
        self.comparison.selector_wanted.connect(self.try_selector)
        self.raw.selector_wanted.connect(self.try_selector)
        self.verdict.suggestion_wanted.connect(self.suggest)
        self.selector.suggestion_wanted.connect(self.suggest)
        self.rows.when_chosen(self._show_row)
        self.tabs.currentChanged.connect(self._turned)
        self._turned()

    @property
    def tab(self) -> TabId:
        return TABS[self.tabs.currentIndex()]

    def turn_to(self, tab: TabId) -> None:
        focus = self.window().focusWidget()
        had_keyboard = focus is not None and self.isAncestorOf(focus)
        self.tabs.setCurrentIndex(TABS.index(tab))
        if focus and had_keyboard and not focus.isVisible():  # Qt would pass it to the query box
            (self.raw.words if tab == "raw" else self.tabs).setFocus()

    def try_selector(self, expression: str = "") -> None:
        self.turn_to("select")
        self.selector.expression.setText(expression or self.selector.expression.text())
        self.selector.expression.setFocus()

    def present(self, entry: Entry, subject: Attempt | Page, other: Entry | None = None) -> None:
        self.reply = reply = reply_of(subject)
        self._entry, self._other, self._stale = entry, other, {"rows", "raw", "compare", "request"}
        caveat = subject.caveat if isinstance(subject, Attempt) else ""
        self.verdict.present(reply, tone_of_reply(subject), caveat)
        self.selector.suggest.setVisible(reply.is_html)
        self._fill()

    def forget(self) -> None:
        """Drops the reply, so that one deleted from history is not held here either."""
        self.reply = self._entry = self._other = None
        self.raw.present(None)

    def rank(self, outcome: Outcome | None) -> None:
        """Shows the ranking. Takes None if the reply is not one of the open search's."""
        results = enumerate(outcome.results if outcome else (), 1)
        self._unranked.say("" if outcome else NOT_RANKED)
        self.ranking.fill(
            [TableRow((str(n), each.title, explain(each, self._catalog))) for n, each in results]
        )

    def _lay_out(self) -> None:
        self.tabs, self._stack = QTabBar(), QStackedWidget()
        self.tabs.setAccessibleName("Views of the reply")
        self.tabs.setExpanding(False)
        self.tabs.setDrawBase(False)
        pages: dict[TabId, tuple[str, QFrame]] = {
            "verdict": ("Verdict", self.verdict),
            "rows": ("Rows", box(column(self.warning, self.rows, margins=(8, 8, 8, 0)))),
            "raw": ("Raw", QFrame()),
            "select": ("Select", self.selector),
            "compare": ("Compare", self.comparison),
            "request": ("Request", box(column(self.request, margins=8))),
            "ranking": ("Ranking", box(column(self._unranked, self.ranking, margins=8))),
        }
        for label, page in (pages[each] for each in TABS):
            self.tabs.addTab(label)
            self._stack.addWidget(page)
        split = QSplitter(Qt.Orientation.Vertical)
        split.setChildrenCollapsible(False)
        for part in (self._stack, self.raw):
            part.setMinimumHeight(px(100))
            split.addWidget(part)
        split.setSizes([4200, 5800])
        self.setLayout(column(self.tabs, split, spacing=0, stretch=[0, 1]))

    def _turned(self) -> None:
        self._stack.setCurrentIndex(self.tabs.currentIndex())
        self._stack.setVisible(self.tab != "raw")
        self.raw.setVisible(self.tab in _WITH_RAW)
        self._fill()
        if self.tab == "select":
            self.raw.show_body()
            self.selector.ask()
        elif self.tab == "rows":
            self.raw.body.tint([])
        self.tab_changed.emit()

    def _fill(self) -> None:
        if not (self.reply and self._entry):
            return
        due = self._stale & ({self.tab, "raw"} if self.tab in _WITH_RAW else {self.tab})
        self._stale -= due
        if "raw" in due:
            self.raw.present(self.reply.exchange)
        if "rows" in due:
            self._fill_rows(self.reply)
        if "compare" in due:
            self.comparison.present(self._entry, self.reply, self._other)
        if "request" in due:
            requests = "\n\n".join(map(describe_request, self.reply.exchanges))
            self.request.setPlainText(requests or "Nothing was sent.")

    def _fill_rows(self, reply: Reply) -> None:
        self.warning.say(reply.warning or ("" if reply.rows else "No rows were found."))
        self.rows.clearSelection()
        self.rows.fill(
            [
                TableRow(
                    (f"dropped: {r.dropped}" if r.dropped else "kept", r.title, r.url, r.raw_url),
                    "warn" if r.dropped else "good",
                )
                for r in reply.rows
            ]
        )

    def suggest(self) -> None:
        if self.reply:
            SuggestionDialog(self._context, self.window(), self.reply).open()

    def _show_row(self, row: int) -> None:
        if self.reply:
            self.raw.show_row(self.reply.rows, row)

    def _show_evidence(self) -> None:
        if self.reply:
            self.turn_to("raw")
            self.raw.show_evidence(self.reply.evidence)
