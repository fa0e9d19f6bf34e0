"""The inspector's page, and its commands. The content is built when it is first shown."""

from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QGuiApplication, QKeySequence, QShowEvent
from PySide6.QtWidgets import QFrame

from engine.base.files import read_file
from engine.base.text import clean, counted, decode
from engine.base.threads import in_thread
from engine.diagnosis.classify import (
    ANOTHER_SITE,
    LARGEST_FILE,
    SAVE_LESS,
    Imported,
    UnknownBackend,
    classify_bytes,
    of_another_site,
)
from engine.formats import har
from engine.formats.curl_line import is_curl_line, parse_curl
from engine.model.outcome import Attempt, Outcome
from engine.model.page import Page
from engine.model.result import Result
from ui.common.saving import save
from ui.context import Context
from ui.inspector.probe import ProbeDialog
from ui.kit.commands import command
from ui.kit.dialogs import Question, pick_file
from ui.kit.picker import Picker
from ui.kit.tool import Tool
from ui.kit.widgets import column, page_title

if TYPE_CHECKING:
    from ui.inspector.panel import InspectorPanel

CLIPBOARD = "The clipboard"  # stands where a file's name would

_REPLY_ACTIONS: dict[str, Callable[["InspectorPanel"], object]] = {
    "&Suggest selectors…": lambda panel: panel.details.suggest(),
    "Compare &with another reply": lambda panel: panel.details.turn_to("compare"),
    "&Edit and send…": lambda panel: panel.edit_button.click(),
    "Copy as &curl": lambda panel: panel.curl.click(),
    "Copy as &Python": lambda panel: panel.python.click(),
}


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
        self.paste = command(self, "&Paste a reply or a curl line", self._paste)
        self.on_reply = [
            command(self, words, partial(self._act_on_reply, act))
            for words, act in _REPLY_ACTIONS.items()
        ]
        here = command(self, "Paste", self._paste, QKeySequence.StandardKey.Paste)
        here.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        self.addAction(here)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setAccessibleName("Inspector")
        tools = (
            Tool("clipboard-paste", "Paste a reply or curl", self._paste),
            Tool("folder-open", "Open a reply…", self.open_reply.trigger, labelled=False),
            Tool("download", "Export HAR…", self.export.trigger, labelled=False),
        )
        self._content = column(page_title("Inspector", *tools), margins=(12, 8, 8, 0))
        self.setLayout(self._content)

    @cached_property
    def panel(self) -> "InspectorPanel":
        from ui.inspector.panel import InspectorPanel

        ways_in = (("Paste", self._paste), ("Open a file…", self._pick))
        panel = InspectorPanel(self._context, ways_in)
        self._content.addWidget(panel, 1)
        panel.show()
        return panel

    def follow(self, outcome: Outcome | None) -> None:
        self._outcome = outcome
        if self.isVisible():
            self.panel.follow(outcome)

    def enter(self) -> None:
        (self.panel.entries if self._context.engine.log.entries else self).setFocus()

    def find_words(self) -> bool:
        """Focuses Find in the raw reply, if there is one and the inspector has the keyboard."""
        focus = self.window().focusWidget()
        if not (focus and self.isAncestorOf(focus) and self.panel.details.reply):
            return False
        details = self.panel.details
        if not details.raw.isVisible():
            details.turn_to("raw")
        details.raw.words.setFocus()
        details.raw.words.selectAll()
        return True

    def inspect(self, subject: Attempt | Page) -> None:
        self.wanted.emit()
        self.panel.choose(subject)

    def explain(self, result: Result) -> None:
        self.wanted.emit()
        if self._outcome and result in self._outcome.results:
            self.panel.show_rank(self._outcome, self._outcome.results.index(result))

    def classify(self, path: Path) -> None:
        name = clean(path.name or str(path))
        self._context.run(self._take(name, lambda: read_file(path, LARGEST_FILE, SAVE_LESS)))

    def showEvent(self, event: QShowEvent) -> None:
        self.panel.follow(self._outcome)

    def _act_on_reply(self, act: Callable[["InspectorPanel"], object]) -> None:
        self.wanted.emit()
        if self.panel.details.reply:
            act(self.panel)
        else:
            self._context.tell("There is no reply in the inspector yet. Search first.", "muted")

    def _pick(self) -> None:
        pick_file(self.window(), "Open a saved reply", self.classify)

    def _paste(self) -> None:
        text = QGuiApplication.clipboard().text()
        if len(text) > LARGEST_FILE:
            self._context.complain(f"The clipboard is over {LARGEST_FILE // 10**6} MB. {SAVE_LESS}")
        elif text.strip():
            self._context.run(self._take(CLIPBOARD, lambda: _as_pasted(text)))
        else:
            self._context.complain(
                "The clipboard holds no text. Copy a reply or a curl line first."
            )

    async def _take(self, name: str, read: Callable[[], bytes], backend: str = "") -> None:
        """A reply is classified. A curl line is shown, and sent only at the user's word."""
        engine, data = self._context.engine, await in_thread(read)
        if is_curl_line(decode(data[:800])):
            request, notes = await in_thread(parse_curl, decode(data), engine.replayer.variables)
            self.wanted.emit()
            self.panel.edit(request, notes=notes)
            return
        worker = engine.worker

        def read_har(name: str, data: bytes) -> list[har.Entry]:
            return worker.submit(har.read_entries, name, data).result()

        try:
            if backend == ANOTHER_SITE:
                imported = await in_thread(of_another_site, name, data, read_har=read_har)
            else:
                imported = await in_thread(
                    classify_bytes, name, data, engine.catalog, backend, read_har=read_har
                )
        except UnknownBackend:
            self._ask_whose(name, data)
            return
        self._present("clipboard" if name == CLIPBOARD else name, imported)

    def _present(self, origin: str, imported: Imported) -> None:
        log = self._context.engine.log
        added = log.extend(imported.attempts, origin)
        kept = len(set(added) & set(log.entries))
        short = f" The inspector has room for the last {kept}." if kept < len(added) else ""
        count = counted(len(added), "reply", "replies")
        self.inspect(imported.attempts[-1])
        self._context.tell(f"Read {count} from {origin}.{short} {imported.note}")

    def _ask_whose(self, name: str, data: bytes) -> None:
        picker, chosen = Picker("Backend", ""), self.panel.attempt
        names = {each.id: each.name for each in self._context.engine.catalog.values()}
        picker.offer({ANOTHER_SITE: "Another site"} | names, chosen.backend if chosen else "")
        text = (
            f"{name} does not look like a reply from any search service that Seekpane knows. "
            "If it is one, whose is it?"
        )

        def classify() -> None:
            self._context.run(self._take(name, lambda: data, picker.value))

        Question(self.window(), text, "Classify", classify, picker)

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


def _as_pasted(text: str) -> bytes:
    """Encodes pasted text with a BOM, which overrules any charset that its page declares."""
    return text.encode("utf-8-sig", "replace")
