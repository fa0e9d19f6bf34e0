"""The inspector's content: the log on the left, the chosen entry on the right."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QSplitter, QStackedWidget

from engine.asking.log import AdbCommand
from engine.formats.curl import as_curl
from engine.model.outcome import Attempt, Outcome
from engine.model.query import Query
from ui.context import Context
from ui.inspector.details import Details
from ui.inspector.entries import Entries
from ui.kit.dialogs import code_box
from ui.kit.theme import px
from ui.kit.widgets import Label, box, button, column, row

NOTHING = (
    "Nothing has been asked yet. Search, or open or drop a saved reply to classify it offline."
)


class InspectorPanel(QSplitter):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._outcome: Outcome | None = None
        self.entries = Entries(context.engine.log)
        self.details = Details(context)
        self.command = code_box("adb command")
        self._nothing = box(column(Label(NOTHING, "muted"), None, margins=16))
        self._command = box(column(self.command, margins=8))
        self._stack = QStackedWidget()
        for page in (self._nothing, self.details, self._command):
            self._stack.addWidget(page)
        self.resend = button("Resend", self._resend, "link")
        self.curl = button("Copy as curl", self._copy_curl, "link")
        tools = row(self.resend, self.curl, None, spacing=2)
        self.addWidget(box(column(self.entries, tools, margins=(8, 0, 8, 4), spacing=2)))
        self.addWidget(self._stack)
        self.setChildrenCollapsible(False)
        self.setSizes([4200, 5800])
        self.entries.chosen_changed.connect(self._present)
        self.details.currentChanged.connect(self._rank)
        context.engine.log.listeners.append(self._log_changed)
        self._present()

    @property
    def attempt(self) -> Attempt | None:
        entry = self.entries.chosen
        return entry.subject if entry and isinstance(entry.subject, Attempt) else None

    def choose(self, attempt: Attempt) -> None:
        if self._select(attempt):
            self.details.setCurrentIndex(0)
            self.entries.setFocus()

    def follow(self, outcome: Outcome | None) -> None:
        """A search that ends is shown by its first failure, never by an older search's success."""
        seen = self._outcome.attempts if self._outcome and self._outcome.done else None
        self._outcome = outcome
        if outcome and outcome.done and outcome.attempts and outcome.attempts is not seen:
            attempts = outcome.latest
            self._select(min(attempts, key=lambda a: (not a.verdict.failed, not a.reading.results)))
        self._rank()

    def _select(self, attempt: Attempt) -> bool:
        """That attempt, or else its backend's latest."""
        self.entries.sync()
        subjects = enumerate(each.subject for each in self.entries.entries)
        fitting = [
            (each.reading is attempt.reading, number)
            for number, each in subjects
            if isinstance(each, Attempt) and each.backend == attempt.backend
        ]
        if fitting:
            self.entries.choose(max(fitting)[1])
        return bool(fitting)

    def show_rank(self, position: int) -> None:
        self._stack.setCurrentWidget(self.details)
        self.details.setCurrentIndex(self.details.count() - 1)
        self._rank()
        self.details.ranking.choose(position)
        self.details.ranking.setFocus()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.setOrientation(
            Qt.Orientation.Horizontal if self.width() > px(900) else Qt.Orientation.Vertical
        )

    def showEvent(self, event: QShowEvent) -> None:
        self.entries.sync()
        self._rank()

    def _log_changed(self) -> None:
        if self.isVisible():
            self.entries.sync()

    def _rank(self) -> None:
        if self.details.ranking.isVisible():
            self.details.rank(self._outcome)

    def _present(self) -> None:
        entry, attempt = self.entries.chosen, self.attempt
        if attempt:
            self.details.present(attempt)
        elif entry and isinstance(entry.subject, AdbCommand):
            self.command.setPlainText(_transcript(entry.subject))
        page = self.details if attempt else self._command if entry else self._nothing
        self._stack.setCurrentWidget(page)
        costly = attempt and self._context.engine.catalog.lookup(attempt.backend).costs_credits
        self.resend.setText("Resend (costs credits)" if costly else "Resend")
        self.resend.setEnabled(bool(attempt and attempt.query))
        self.curl.setEnabled(
            bool(attempt and attempt.exchanges and attempt.exchanges[-1].request.url)
        )

    def _resend(self) -> None:
        engine = self._context.engine

        async def resend(backend: str, query: Query) -> None:
            self.choose(
                await engine.asker.ask_once(engine.catalog.lookup(backend), query, "resend")
            )

        if (attempt := self.attempt) and attempt.query:
            self._context.run(resend(attempt.backend, attempt.query))

    def _copy_curl(self) -> None:
        if attempt := self.attempt:
            note = "Copied as curl, with environment variables in place of any secret."
            backend = self._context.engine.catalog.lookup(attempt.backend)
            self._context.copy(as_curl(attempt.exchanges[-1], backend), note)


def _transcript(command: AdbCommand) -> str:
    code = "" if command.exit_code is None else f"exit code {command.exit_code}"
    ending = ", ".join(filter(None, (command.error, code, f"{command.elapsed_ms:,} ms")))
    parts = (
        f"$ {command.command}",
        command.stdout,
        command.stderr and f"stderr:\n{command.stderr}",
    )
    return "\n\n".join(part.rstrip() for part in (*parts, f"[{ending}]") if part)
