"""The inspector's page, and its commands. The content is built when it is first shown."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QKeySequence, QShowEvent
from PySide6.QtWidgets import QFrame

from engine.base.text import clean, counted
from engine.base.threads import in_thread
from engine.diagnosis.classify import UnknownBackend, classify_file
from engine.formats import har
from engine.model.outcome import Attempt, Outcome
from engine.model.result import Result
from ui.context import Context
from ui.inspector.panel import InspectorPanel
from ui.inspector.probe import ProbeDialog
from ui.kit.commands import command
from ui.kit.dialogs import Question, pick_file
from ui.kit.picker import Picker
from ui.kit.tool import Tool
from ui.kit.widgets import column, page_title
from ui.saving import save


class Inspector(QFrame):
    wanted = Signal()  # it has something to show

    def __init__(self, context: Context, typed: Callable[[], str]) -> None:
        """`typed` gives the query to begin a probe with."""
        super().__init__()
        self._context = context
        self._outcome: Outcome | None = None
        self.probe = command(
            self, "Probe &DuckDuckGo…", lambda: ProbeDialog(context, self.window(), typed()).open()
        )
        self.open_reply = command(
            self, "&Open a saved reply…", self._pick, QKeySequence.StandardKey.Open
        )
        self.export = command(self, "Export attempts as &HAR…", self._export)
        tools = (
            Tool("folder-open", "Open a reply…", self.open_reply.trigger, labelled=False),
            Tool("download", "Export HAR…", self.export.trigger, labelled=False),
        )
        self._content = column(page_title("Inspector", *tools), margins=(12, 8, 8, 0))
        self.setLayout(self._content)

    @cached_property
    def panel(self) -> InspectorPanel:
        panel = InspectorPanel(self._context)
        self._content.addWidget(panel, 1)
        panel.show()
        return panel

    def follow(self, outcome: Outcome | None) -> None:
        self._outcome = outcome
        if self.isVisible():
            self.panel.follow(outcome)

    def inspect(self, attempt: Attempt) -> None:
        self.wanted.emit()
        self.panel.choose(attempt)

    def explain(self, result: Result) -> None:
        self.wanted.emit()
        if self._outcome and result in self._outcome.results:
            self.panel.show_rank(self._outcome.results.index(result))

    def classify(self, path: Path, backend: str = "") -> None:
        self._context.run(self._classify(path, backend))

    def showEvent(self, event: QShowEvent) -> None:
        self.panel.follow(self._outcome)

    def _pick(self) -> None:
        pick_file(self.window(), "Open a saved reply", self.classify)

    async def _classify(self, path: Path, backend: str) -> None:
        try:
            imported = await in_thread(classify_file, path, self._context.engine.catalog, backend)
        except UnknownBackend:
            self._ask_whose(path)
            return
        name = clean(path.name)
        log = self._context.engine.log
        added = log.extend(imported.attempts, name)
        self.inspect(imported.attempts[-1])
        kept = len(set(added) & set(log.entries))
        short = f" The inspector has room for the last {kept}." if kept < len(added) else ""
        read = counted(len(added), "reply", "replies")
        self._context.tell(f"Read {read} from {name}.{short} {imported.note}")

    def _ask_whose(self, path: Path) -> None:
        picker = Picker("Backend", "")
        picker.offer({each.id: each.name for each in self._context.engine.catalog.values()}, "")
        text = (
            f"{clean(path.name)} does not look like a reply from any search service that Seekpane "
            "knows. If it is one, whose is it?"
        )
        Question(
            self.window(),
            text,
            "Classify",
            lambda: self.classify(path, picker.value),
            picker,
        )

    def _export(self) -> None:
        subjects = (each.subject for each in self._context.engine.log.entries)
        if attempts := [each for each in subjects if isinstance(each, Attempt)]:
            save(
                self._context,
                self.window(),
                "seekpane.har",
                lambda: har.export(attempts).encode(),
                har.PRIVACY,
            )
        else:
            self._context.tell("There is nothing to export yet. Search first.")
