"""A list of links on several phones: the list, the phones, the progress and the grid."""

import time
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QProgressBar

from engine.base.errors import UsageError
from engine.base.files import read_file, unused_name
from engine.base.messages import in_window
from engine.base.text import counted, decode
from engine.base.threads import in_thread
from engine.phone.courier import PushOptions
from engine.phone.link_list import LARGEST_LIST, read_links
from engine.phone.link_run import LinkRun, Standing
from engine.phone.phones import NO_PHONES, Phone
from engine.phone.report.folder import PAGE, run_with_report
from ui.context import Context, Latest
from ui.kit import theme
from ui.kit.commands import command
from ui.kit.dialogs import pick_file, pick_folder
from ui.kit.keys import named
from ui.kit.theme import Tone, px
from ui.kit.widgets import Label, announce, button, column, refill, row
from ui.phones.bar import DeviceBar
from ui.phones.desk import Desk
from ui.phones.grid import Grid
from ui.phones.questions import settle_forwarding

HINT = (
    "Paste links, one a line, or rows of a spreadsheet. Each is opened on every ticked phone, "
    "whose browser is then asked whether the page loaded."
)


class ListTest(QFrame):
    def __init__(self, context: Context, desk: Desk) -> None:
        super().__init__()
        self._context, self._desk = context, desk
        self.links = QPlainTextEdit(placeholderText=HINT, tabChangesFocus=True)
        self.links.setAccessibleName("The links to test")
        self.said, self._details = Label(bold=True), Label(tone="muted", scale=theme.SMALL)
        self._working = Latest(context, self.said.complain)
        self.run: LinkRun | None = None
        self.grid: Grid | None = None
        self._is_running = self._is_private = False
        self._report: Path | None = None
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName("Progress")
        self.start = button("Run", self._begin, "primary")
        self.start.setToolTip(named("Ctrl+Enter"))
        self._with_report = button("Run with a report…", lambda: self._begin(with_report=True))
        self._from_file = button("Open a file…", self._pick_list, "quiet")
        self.stop = button("Stop", self._working.cancel)
        self._open_report = button("Open the report", self._show_report, "link")
        # Counting a long list at each change would hold up the window.
        self._soon = QTimer(self, singleShot=True, interval=50)
        self._soon.timeout.connect(self._show_progress)
        self._lay_out()
        self.links.textChanged.connect(self._note_privacy)
        context.private_tab_closed.connect(lambda: self.forget() if self._is_private else None)
        desk.history_cleared.connect(self.forget)
        self._show_progress()

    def take(self, text: str) -> None:
        """Replaces the list, so that Ctrl+Z brings the old one back."""
        self.links.selectAll()
        self.links.insertPlainText(text)
        self.links.setFocus()

    def forget(self) -> None:
        self._working.cancel()
        self.links.setPlainText("")
        self.run = self.grid = self._report = None
        self._is_private = False
        refill(self._results)
        self._show_progress()

    def _note_privacy(self) -> None:
        """A list that was used in a private tab goes with it."""
        self._is_private |= self._context.tab.private

    def _lay_out(self) -> None:
        run = command(self, "Run", self.start.click, "Ctrl+Return", "Ctrl+Enter")
        run.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        self.addAction(run)
        self._bar.setFixedHeight(px(6))
        self._results = column()
        parts = (
            self.links,
            row(
                Label("On:", "muted"), DeviceBar(self._desk.model, with_news=False), stretch=[0, 1]
            ),
            row(self.start, self._with_report, self.stop, self._from_file, None),
            row(self.said, self._open_report, stretch=[1]),
            self._bar,
            self._results,
            self._details,
        )
        self._layout = column(*parts, margins=(4, 0, 12, 4), stretch=[1])
        self.setLayout(self._layout)

    def _pick_list(self) -> None:
        async def read(path: Path) -> None:
            data = await in_thread(read_file, path, LARGEST_LIST, "Split it.")
            targets = await in_thread(read_links, decode(data), path.name)
            self.take("\n".join(each.url for each in targets))

        pick_file(self.window(), "Open a list", lambda path: self._working.run(read(path)))

    def _begin(self, *, with_report: bool = False) -> None:
        try:
            targets, phones = read_links(self.links.toPlainText()), self._phones()
        except UsageError as error:
            self.said.complain(in_window(str(error)))
            announce(self, self.said.text())
            return

        def settle(folder: Path | None) -> None:
            def start(reverse: bool) -> None:
                self._working.run(self._run(LinkRun(phones, targets), folder, reverse=reverse))

            settle_forwarding(self.window(), self._desk.model.ports, phones, targets, start)

        if with_report:
            pick_folder(self.window(), "Where to put the report's folder", settle)
        else:
            settle(None)

    def _phones(self) -> Sequence[Phone]:
        listed = self._context.engine.fleet.phone_list
        if phones := self._desk.model.chosen or listed.without_asking:
            return phones
        why = "Tick the phones to run it on." if listed.phones else listed.problem or NO_PHONES
        raise UsageError(why)

    async def _run(self, run: LinkRun, folder: Path | None, *, reverse: bool) -> None:
        private, courier = self._context.privacy(), self._context.engine.courier
        options = PushOptions(check=True, reverse=reverse, remember=lambda: not private())
        stem = time.strftime("links-%Y-%m-%d-%H%M")
        report = folder and await in_thread(unused_name, folder, stem, "")
        self._present(run)
        try:
            if report:
                await run_with_report(run, courier, options, report)
            else:
                await run.run(courier, options)
        finally:
            self._is_running = False
            self._report = report if report and (report / PAGE).exists() else None
            self._show_progress()
            if self.run is run:  # and has not been forgotten
                self._desk.end_run(run)
            announce(self, self.said.text())
        where = f"The report is in {report}" if report else ""
        if where or not self.isVisible():
            self._context.tell(f"The list has ended: {run.summary}. {where}", _tone(run))

    def _present(self, run: LinkRun) -> None:
        grid = Grid(run)
        self._note_privacy()

        def changed(rows: range) -> None:
            for number in rows if self.grid is grid else ():
                grid.refresh(number)
            if not self._soon.isActive():
                self._soon.start()

        self.run, self.grid, self._report, self._is_running = run, grid, None, True
        run.changed = changed
        grid.selectionModel().currentChanged.connect(lambda: self._details.say(grid.details))
        refill(self._results, grid)
        self._desk.begin_run(run.phones)
        # It replaces how an earlier run ended, which would pass for this one's end.
        self._context.tell(f"Testing {counted(len(run.targets), 'link')}.")
        self._show_progress()
        grid.show()
        grid.setFocus()

    def _show_progress(self) -> None:
        self._soon.stop()
        run, is_running = self.run, self._is_running
        for each in (self.start, self._with_report, self._from_file):
            each.setEnabled(not is_running)
        self.stop.setVisible(is_running)
        self._bar.setVisible(is_running)
        self._open_report.setVisible(bool(run and self._report))
        self._layout.setStretchFactor(self._results, 4 if run else 0)
        self._details.say(self.grid.details if self.grid else "")
        self.said.say(run.summary if run else "", _tone(run) if run and not is_running else "text")
        if run:
            going = (Standing.WAITING, Standing.OPENED)
            self._bar.setMaximum(len(run.targets) * len(run.phones))
            self._bar.setValue(sum(each.standing not in going for each in run.cells))

    def _show_report(self) -> None:
        if self._report and not QDesktopServices.openUrl(QUrl.fromLocalFile(self._report / PAGE)):
            self._context.complain(f"No browser opened. The report is {self._report / PAGE}")


def _tone(run: LinkRun) -> Tone:
    standings = {each.standing for each in run.cells}
    if standings & {Standing.FAILED, Standing.NOT_SENT}:
        return "bad"
    return "good" if standings == {Standing.LOADED} else "warn"
