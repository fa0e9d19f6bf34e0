"""What can be done with the chosen result."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QAction, QKeySequence

from engine.base.links import site_of
from engine.config.settings import Settings
from engine.formats.plain import markdown_link
from engine.model.result import Result
from ui.context import Context
from ui.kit.commands import command, separator
from ui.results.view import ResultsView

Rules = dict[str, tuple[str, ...]]


class ResultActions(QObject):
    explained = Signal(object)
    sent = Signal(str)
    qr_wanted = Signal(str)

    def __init__(self, context: Context, view: ResultsView) -> None:
        super().__init__(view)
        self._context = context
        self._view = view
        self._undone: list[tuple[str, bool, bool]] = []  # a site, and its rules as they were
        self.all: list[QAction] = []
        self.open = self._add("&Open\tEnter", "", lambda result: context.browse(result.url))
        self.copy = self._add(
            "&Copy link",
            QKeySequence.StandardKey.Copy,
            lambda result: context.copy(result.url, "Copied the link."),
        )
        self.markdown = self._add(
            "Copy as &Markdown",
            "Ctrl+Shift+C",
            lambda result: context.copy(markdown_link(result), "Copied the link as Markdown."),
        )
        self.send = self._add(
            "&Send result to phone\tCtrl+Enter", "", lambda r: self.sent.emit(r.url)
        )
        self.qr = self._add("&QR code of result", "Ctrl+G", lambda r: self.qr_wanted.emit(r.url))
        view.addAction(separator(view))
        self.raise_site = self._add("&Raise this site", "Ctrl+U", self._raise)
        self.block = self._add("&Block this site", "Ctrl+B", self._block)
        self.why = self._add("&Why this rank?", "Ctrl+Y", self.explained.emit)
        self.undo = command(self, "&Undo site rule", self._undo, QKeySequence.StandardKey.Undo)
        self.undo.setEnabled(False)
        verbs = {"Open": self.open, "Copy": self.copy, "Send": self.send, "QR": self.qr}
        view.asked.connect(lambda verb: verbs[verb].trigger())
        view.selectionModel().selectionChanged.connect(self._refresh)
        view.rows.dataChanged.connect(self._refresh)
        view.rows.rowsRemoved.connect(self._refresh)
        self._refresh()

    def _add(
        self, text: str, keys: str | QKeySequence.StandardKey, act: Callable[[Result], object]
    ) -> QAction:
        def run() -> None:
            if isinstance(result := self._view.chosen, Result):
                act(result)

        action = command(self._view, text, run, keys)
        action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self._view.addAction(action)
        self.all.append(action)
        return action

    def _refresh(self) -> None:
        result = self._view.chosen
        for action in self.all:
            action.setEnabled(isinstance(result, Result))
        raised = isinstance(result, Result) and result.raised
        site = site_of(result.url).replace("&", "&&") if isinstance(result, Result) else "this site"
        self.raise_site.setText(f"Stop &raising {site}" if raised else f"&Raise {site} to the top")
        self.block.setText(f"&Block {site}")

    def _raise(self, result: Result) -> None:
        site = site_of(result.url)
        said = f"{site} is no longer raised." if result.raised else f"{site} now comes first."
        self._context.run(self._rule(site, False, not result.raised, said))

    def _block(self, result: Result) -> None:
        site = site_of(result.url)
        self._context.run(self._rule(site, True, False, f"Blocked {site}."))

    def _undo(self) -> None:
        if self._undone:
            site, blocked, raised = self._undone.pop()
            said = f"Undid the rule for {site}."
            self._context.run(self._rule(site, blocked, raised, said, undoing=True))

    async def _rule(
        self, site: str, blocked: bool, raised: bool, said: str, *, undoing: bool = False
    ) -> None:
        before = await self._context.engine.config.settings()

        def changes(now: Settings) -> Rules:
            return {
                "blocked-sites": _with(now.blocked_sites, site, blocked),
                "raised-sites": _with(now.raised_sites, site, raised),
            }

        after = await self._context.engine.editor.edit(changes)
        if after == before:
            self._context.tell(f"A wider rule covers {site}. Change it in Settings.", "warn")
            return
        if not undoing:
            self._undone.append((site, site in before.blocked_sites, site in before.raised_sites))
        self.undo.setEnabled(bool(self._undone))
        self._context.settings_changed.emit()
        self._context.tell(said, choice=None if undoing else ("Undo", self._undo))


def _with(sites: tuple[str, ...], site: str, wanted: bool) -> tuple[str, ...]:
    return (*sites, site) if wanted else tuple(each for each in sites if each != site)
