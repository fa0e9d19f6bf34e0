"""What can be done with the selected results, or with the first when none is selected."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction, QKeySequence

from engine.base.links import site_of
from engine.formats.plain import markdown_link
from engine.model.result import Result
from ui.common.saving import save_page
from ui.context import Context
from ui.kit.commands import Keys, separator, widget_command
from ui.kit.dialogs import Question
from ui.kit.keys import named
from ui.results.site_rules import SiteRuling
from ui.results.view import ResultsView
from ui.tabs.places import PageWish

MOST_OPENED = 10  # more than this at once are asked about first
Act = Callable[[list[Result]], object]


class ResultActions(QObject):
    changed = Signal()
    explained = Signal(object)
    read_wanted = Signal(object)
    sent = Signal(list)  # of links
    tested = Signal(list)  # of links
    qr_wanted = Signal(list)  # of links
    site_wanted = Signal(str)

    def __init__(self, context: Context, view: ResultsView) -> None:
        super().__init__(view)
        self._context = context
        self._view = view
        self.rules = SiteRuling(context)
        self._all: list[QAction] = []
        self.read = self._add_for_one("Read &here\tSpace", "", self.read_wanted.emit)
        self.in_tab = self._add("Read in a new &tab", "Shift+Return", self._open_tabs)
        self.open = self._add("&Open in the browser\tEnter", "", self._open)
        self.save = self._add("Sa&ve to read offline", "Ctrl+D", self._save)
        self.copy = self._add("&Copy link", QKeySequence.StandardKey.Copy, self._copy)
        self.markdown = self._add("Copy as &Markdown", "Ctrl+Shift+C", self._copy_markdown)
        self.send = self._add(
            f"&Send result to phone\t{named('Ctrl+Enter')}",
            "",
            lambda some: self.sent.emit([each.url for each in some]),
        )
        self.test = self._add(
            "Test results &on phones…", "", lambda some: self.tested.emit([e.url for e in some])
        )
        self.qr = self._add(
            "&QR code of result",
            "Ctrl+G",
            lambda some: self.qr_wanted.emit([each.url for each in some]),
        )
        view.addAction(separator(view))
        self.only = self._add_for_one(
            "Only this s&ite", "Ctrl+I", lambda one: self.site_wanted.emit(site_of(one.url))
        )
        self.raise_site = self._add_for_one("&Raise this site", "Ctrl+U", self.rules.toggle_raised)
        self.block = self._add_for_one("&Block this site", "Ctrl+B", self.rules.block)
        self.why = self._add_for_one("&Why this rank?", "Ctrl+Y", self.explained.emit)
        verbs = {
            "Open": self.open,
            "Copy": self.copy,
            "Send": self.send,
            "Only this site": self.only,
            "Read": self.read,
        }
        view.asked.connect(lambda verb: verbs[verb].trigger())
        view.tab_wanted.connect(lambda result: self._open_tabs([result]))
        rows = view.rows
        for signal in (
            view.selectionModel().selectionChanged,
            rows.dataChanged,
            rows.rowsRemoved,
            rows.rowsInserted,
        ):
            signal.connect(self._refresh)
        self._refresh()

    @property
    def targets(self) -> list[Result]:
        return self._view.selected or self._view.rows.results[:1]

    def open_number(self, number: int) -> None:
        if number <= len(results := self._view.rows.results):
            self._context.browse(results[number - 1].url)
        else:
            self._context.tell(f"There is no result {number} to open.", "muted")

    def _add(self, text: str, keys: Keys, act: Act) -> QAction:
        action = widget_command(self._view, text, lambda: self.targets and act(self.targets), keys)
        self._view.addAction(action)
        self._all.append(action)
        return action

    def _add_for_one(self, text: str, keys: Keys, act: Callable[[Result], object]) -> QAction:
        """Adds an action for one result. With several selected, it says why it cannot act."""

        def act_on_one(results: list[Result]) -> None:
            if len(results) == 1:
                act(results[0])
            else:
                said = f"That is for one result, and {len(results)} are selected. Select just one."
                self._context.tell(said, "muted")

        return self._add(text, keys, act_on_one)

    def _open(self, results: list[Result]) -> None:
        def open_each() -> None:
            for each in results:
                self._context.browse(each.url)

        if len(results) > MOST_OPENED:
            Question(
                self._view.window(), f"Open {len(results)} pages in the browser?", "Open", open_each
            )
        else:
            open_each()

    def _open_tabs(self, results: list[Result]) -> None:
        for each in results:
            self._context.tab_wanted.emit(PageWish(each.url, each.title))

    def _save(self, results: list[Result]) -> None:
        async def save_each() -> None:
            for each in results:
                await save_page(self._context, each.url, each.title)

        self._context.run(save_each())

    def _copy(self, results: list[Result]) -> None:
        self._context.copy("\n".join(each.url for each in results), f"Copied {_links(results)}.")

    def _copy_markdown(self, results: list[Result]) -> None:
        lines = (("- " if results[1:] else "") + markdown_link(each) for each in results)
        self._context.copy("\n".join(lines), f"Copied {_links(results)} as Markdown.")

    def _refresh(self) -> None:
        first = next(iter(self.targets), None)
        for action in self._all:
            action.setEnabled(first is not None)
        site = site_of(first.url).replace("&", "&&") if first else "this site"
        raised = first and first.raised
        self.raise_site.setText(f"Stop &raising {site}" if raised else f"&Raise {site} to the top")
        self.block.setText(f"&Block {site}")
        self.changed.emit()


def _links(results: Sequence[Result]) -> str:
    return f"{len(results)} links" if results[1:] else "the link"
