"""The inspector's content: the log on one side, the chosen entry on the other."""

from collections import Counter
from collections.abc import Callable, Sequence

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QMenu, QSplitter, QStackedWidget, QTabBar

from engine.asking.log import AdbCommand, Entry, EntryKind
from engine.formats.curl import as_curl
from engine.formats.portable_request import portable
from engine.model.outcome import Attempt, Outcome, Phase
from engine.model.page import Page
from engine.model.query import Query
from engine.net.exchange import Request
from ui.context import Context, Latest
from ui.inspector.details import Details, TabId
from ui.inspector.editor import RequestEditor
from ui.inspector.entries import Entries
from ui.inspector.strips import Strips
from ui.inspector.suggestion import copy_as_python
from ui.kit import theme
from ui.kit.dialogs import code_box
from ui.kit.notice import Notice
from ui.kit.theme import px
from ui.kit.tool import Tool
from ui.kit.widgets import Choice, box, column, field, row

NOTHING = "Each reply to a search appears here. You can also bring one, or a curl line to send."
KINDS = list(EntryKind)


class InspectorPanel(QSplitter):
    def __init__(self, context: Context, ways_in: Sequence[Choice]) -> None:
        """Builds the panel. `ways_in` are offered while the log is empty."""
        super().__init__()
        self._context, self._log = context, context.engine.log
        self._outcome: Outcome | None = None
        self._resending = Latest(context)
        self.entries, self.strips, self.details = Entries(self._log), Strips(), Details(context)
        self.kinds = QTabBar(expanding=False, drawBase=False)
        self.kinds.setAccessibleName("Kinds of entry")
        for kind in KINDS:
            self.kinds.addTab(kind.value)
        self.filter = field("Filter", "Filter, such as 403 or bot check")
        self.filter.setClearButtonEnabled(True)
        self.command = code_box("adb command")
        self._nothing = Notice()
        self._nothing.present("scan-search", "No reply to show", NOTHING, ways_in)
        self._lay_out()
        # A search adds several entries in a row, and its rows must not wait for this table.
        self._soon = QTimer(self, singleShot=True, interval=30)
        self._soon.timeout.connect(self._sync)
        self.kinds.currentChanged.connect(self._turn)
        self.filter.textChanged.connect(self._filter)
        self.entries.chosen_changed.connect(self._present)
        self.strips.picked.connect(self._pick)
        self.details.tab_changed.connect(self._rank)
        self._log.listeners.append(self._log_changed)
        self._present()

    @property
    def attempt(self) -> Attempt | None:
        entry = self.entries.chosen
        return entry.subject if entry and isinstance(entry.subject, Attempt) else None

    def choose(self, subject: Attempt | Page, tab: TabId = "verdict") -> None:
        if entry := self._entry_of(subject):
            self._pick(entry)
            self.details.turn_to(tab)
            self.entries.setFocus()

    def follow(self, outcome: Outcome | None) -> None:
        """Shows a finished search's first failure, never an older search's success."""
        seen = self._outcome.attempts if self._outcome and self._outcome.done else None
        self._outcome = outcome
        if outcome and outcome.done and outcome.attempts and outcome.attempts is not seen:
            first = min(outcome.latest, key=lambda a: (not a.verdict.failed, not a.reading.results))
            if not self.filter.text() and (entry := self._entry_of(first)):
                self._pick(entry)
        self._rank()

    def show_rank(self, outcome: Outcome, position: int) -> None:
        """Shows a result's rank beside the reply that it came from."""
        self._outcome, result = outcome, outcome.results[position]

        def fitness(attempt: Attempt) -> tuple[bool, bool]:
            has_it = any(each.identity == result.identity for each in attempt.reading.results)
            return has_it, attempt.backend in result.sources

        if outcome.attempts:
            self.choose(max(outcome.attempts, key=fitness), "ranking")
        self._rank()
        self.details.ranking.choose(position)
        self.details.ranking.setFocus()

    def edit(self, request: Request, backend: str = "", notes: Sequence[str] = ()) -> None:
        """Opens the request editor. The new reply is then compared with the old one."""
        old = self.entries.chosen if backend else None

        def answered(attempt: Attempt) -> None:
            self.choose(attempt)
            if old and (new := self.entries.chosen):
                self.details.present(new, attempt, old)
                self.details.turn_to("compare")
            self._context.tell(f"Sent once: {attempt.words}. {attempt.reading.warning}")

        RequestEditor(self._context, self.window(), request, backend, answered, notes).open()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        is_wide = self.width() > px(1000)
        self.strips.setVisible(is_wide or self.height() > px(680))
        self._fit_tools()
        way = Qt.Orientation.Horizontal if is_wide else Qt.Orientation.Vertical
        if way is not self.orientation():
            self.setOrientation(way)
            self.setSizes([5700, 4300] if is_wide else [4200, 5800])

    def showEvent(self, event: QShowEvent) -> None:
        self._sync()
        self._rank()

    def _lay_out(self) -> None:
        def tool(icon: str, words: str, act: Callable[[], None]) -> Tool:
            return Tool(icon, words, act, scale=theme.SMALL)

        self.resend = tool("rotate-cw", "Resend", self._resend)
        self.edit_button = tool("pencil", "Edit and send…", self._edit_chosen)
        self.curl = tool("terminal", "Copy as curl", self._copy_curl)
        self.python = tool("code", "Copy as Python", self._copy_python)
        self.entries.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.entries.customContextMenuRequested.connect(self._open_menu)
        top = row(self.kinds, self.filter, stretch=[0, 1])
        self._tools = box(
            row(self.resend, self.edit_button, self.curl, self.python, None, spacing=2)
        )
        parts = (top, self.strips, self.entries, self._tools)
        self._list = box(column(*parts, margins=(4, 4, 8, 4), spacing=6))
        self._list.hide()
        self._command, self._stack = box(column(self.command, margins=8)), QStackedWidget()
        for page in (self._nothing, self.details, self._command):
            self._stack.addWidget(page)
        self.addWidget(self._list)
        self.addWidget(self._stack)
        self.setChildrenCollapsible(False)
        self.setSizes([5700, 4300])

    def _open_menu(self, at: QPoint) -> None:
        menu = QMenu(self.entries)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for each in (self.resend, self.edit_button, self.curl, self.python):
            menu.addAction(each.text(), each.click).setEnabled(each.isEnabled())
        menu.popup(self.entries.viewport().mapToGlobal(at))

    def _entry_of(self, subject: Attempt | Page) -> Entry | None:
        """Finds this attempt's log entry, and puts it back if the log has dropped it."""
        found = (each for each in reversed(self._log.entries) if _is(each.subject, subject))
        if isinstance(subject, Attempt) and subject.phase is not Phase.DONE:
            return None
        return next(found, None) or self._log.add(subject, "earlier")

    def _turn(self, number: int) -> None:
        self.entries.kind = KINDS[number]
        self._fit_tools()
        self._sync()

    def _fit_tools(self) -> None:
        """In a low window they give way to the table, and stay in its context menu."""
        is_wanted = self.entries.kind is not EntryKind.PHONES
        self._tools.setVisible(is_wanted and self.height() > px(300))

    def _pick(self, entry: Entry) -> None:
        self.kinds.setCurrentIndex(KINDS.index(entry.kind))
        self._sync()
        if entry in self.entries.entries:
            number = self.entries.entries.index(entry)
            if not self.entries.is_shown(number):
                self.filter.clear()
            self.entries.choose(number)

    def _log_changed(self) -> None:
        if self.entries.chosen not in (None, *self._log.entries):  # what was deleted goes at once
            self._sync()
        elif self.isVisible() and not self._soon.isActive():
            self._soon.start()

    def _sync(self) -> None:
        self._soon.stop()
        counts = Counter(each.kind for each in self._log.entries)
        for number, kind in enumerate(KINDS):
            self.kinds.setTabText(number, f"{kind.value} {counts[kind] or ''}".strip())
        if counts and self._list.isHidden() and not counts[self.entries.kind]:
            self._list.show()
            self.kinds.setCurrentIndex(KINDS.index(self._log.entries[-1].kind))
        self.entries.sync()
        self.strips.present(self.entries.entries)
        self._list.setVisible(bool(counts))

    def _filter(self, words: str) -> None:
        self.entries.shown.keep_only(words)
        if not self.entries.chosen:
            self.entries.setCurrentIndex(self.entries.shown.index(0, 0))

    def _rank(self) -> None:
        if self.details.ranking.isVisible():
            attempts = self._outcome.attempts if self._outcome else ()
            is_its = any(_is(each, self.attempt) for each in attempts)
            self.details.rank(self._outcome if is_its else None)

    def _present(self) -> None:
        selected, attempt = self.entries.selected, self.attempt
        subject = selected[-1].subject if selected else None
        if isinstance(subject, Attempt | Page):
            is_pair = len(selected) == 2 and not isinstance(selected[0].subject, AdbCommand)
            self.details.present(selected[-1], subject, selected[0] if is_pair else None)
            self._stack.setCurrentWidget(self.details)
            if is_pair:
                self.details.turn_to("compare")
            self._rank()
        else:
            self.details.forget()
            self.command.setPlainText(_transcript(subject) if subject else "")
            self._stack.setCurrentWidget(self._command if subject else self._nothing)
        backend = attempt and self._context.engine.catalog.get(attempt.backend)
        costly = backend and backend.costs_credits
        self.resend.present("rotate-cw", "Resend (costs credits)" if costly else "Resend")
        was_edited = bool(selected) and selected[-1].origin == "replay"
        self.resend.setEnabled(bool(backend and attempt and attempt.query and not was_edited))
        for each in (self.curl, self.python, self.edit_button):
            each.setEnabled(self._request is not None)

    @property
    def _request(self) -> Request | None:
        reply = self.details.reply
        return reply.to_repeat.request if reply and reply.to_repeat and reply.was_sent else None

    def _edit_chosen(self) -> None:
        if self._request and self.details.reply:
            self.edit(self._request, self.details.reply.backend or self.details.reply.name)

    def _resend(self) -> None:
        engine = self._context.engine

        async def resend(backend: str, query: Query) -> None:
            self.choose(await engine.asker.ask_once(engine.catalog[backend], query, "resend"))

        if (attempt := self.attempt) and attempt.query and not self._resending.busy:
            self._resending.run(resend(attempt.backend, attempt.query))

    def _copy_curl(self) -> None:
        if (reply := self.details.reply) and (exchange := reply.to_repeat):
            backend = self._context.engine.catalog.lookup(reply.backend)
            note = portable(exchange.request, backend).note
            self._context.copy(as_curl(exchange, backend), f"Copied as curl. {note}")

    def _copy_python(self) -> None:
        if self.details.reply:
            self._context.run(copy_as_python(self._context, self.details.reply))


def _is(first: object, second: object) -> bool:
    """Tells whether both are one attempt, by their reading: the attempt itself gets copied."""
    if isinstance(first, Attempt) and isinstance(second, Attempt):
        return first.reading is second.reading
    return first is second


def _transcript(command: AdbCommand) -> str:
    code = "" if command.exit_code is None else f"exit code {command.exit_code}"
    ending = (command.error, command.start, code, f"{command.elapsed_ms:,} ms")
    parts = (
        f"$ {command.command}",
        command.stdout,
        command.stderr and f"stderr:\n{command.stderr}",
        f"[{', '.join(filter(None, ending))}]",
    )
    return "\n\n".join(part.rstrip() for part in parts if part)
