"""Starts, pages, repeats and cancels the window's one search."""

import contextlib
from collections.abc import AsyncGenerator
from dataclasses import replace

from PySide6.QtCore import QObject, QTimer, Signal

from engine.errors import SettingsError
from engine.model import Attempt, Outcome, Query, Status, Verdict
from engine.phone.targets import search_target
from engine.search import bangs
from engine.search.asker import Options
from engine.search.outcome import cancelled
from engine.setup import Setup
from engine.text import clean, shorten
from engine.threads import in_thread
from ui.context import Context, Latest
from ui.pickers import Pickers
from ui.results.pane import ResultsPane
from ui.widgets import Choice

HEAD_START_MS = 40  # drawing the wait would hold up the requests, and a cached search would flicker


class Searching(QObject):
    changed = Signal()
    for_phone = Signal(str)  # a query with the phone's bang

    def __init__(self, context: Context, pane: ResultsPane, pickers: Pickers) -> None:
        super().__init__(context)
        self.outcome: Outcome | None = None
        self._context = context
        self._engine = context.engine
        self._bar = context.window.bar
        self._pane = pane
        self._pickers = pickers
        self._starting, self._search, self._review = (Latest(context) for _ in range(3))
        self._options = Options()
        self._note = self._title = ""
        self._head_start = QTimer(self, singleShot=True, interval=HEAD_START_MS)
        self._head_start.timeout.connect(self._draw_beginning)
        self._bar.query.searched.connect(self.search)
        self._bar.private.toggled.connect(lambda on: self._name_window() if on else None)
        pickers.picked.connect(self._search_again)
        pane.view.more_wanted.connect(self.more)
        pane.chips.retried.connect(self._retry)
        context.settings_changed.connect(self._apply_settings)
        self._apply_settings()

    @property
    def busy(self) -> bool:
        return self._starting.busy or self._search.busy

    def search(self, *, fresh: bool = False) -> None:
        self._starting.run(self._start(self._bar.query.text(), Options(fresh=fresh)))

    def refresh(self) -> None:
        if self.outcome:
            self._repeat(self.outcome, replace(self._options, fresh=True))
        else:
            self.search(fresh=True)

    def more(self) -> None:
        if self.outcome and self.outcome.has_more and not self.busy:
            private = self._options.private or self._context.private
            options = replace(self._options, private=private)
            self._note = ""
            self._search.run(self._follow(self._engine.more(self.outcome, options)))

    def cancel(self) -> None:
        self._starting.cancel()
        if not self._search.busy:
            return
        self._search.cancel()
        self._end_head_start()
        if self.outcome and self.outcome.done:  # only a later page or a reopening was under way
            return
        self._note = "Stopped before every backend had answered."
        if self.outcome:
            self._show(cancelled(self.outcome))
        if not (self.outcome and (self.outcome.results or self.outcome.answer)):
            self._pane.summary.hide()
            self._pane.say("Search cancelled", "", [("Search again", self.search)])

    def reopen(self, search: int, when: str) -> None:
        self.cancel()
        self._search.run(self._reopen(search, when))

    def forget(self, search: int | None) -> None:
        """What was deleted from history leaves the screen too."""
        if search is None or (self.outcome and self.outcome.history_id == search):
            self._search.cancel()
            self._bar.query.clear()
            self._clear("")
            self._apply_settings()

    async def _start(self, text: str, options: Options) -> None:
        """Apart from the search itself, so that a refused query cancels nothing."""
        query = self._pickers.query(text)
        try:
            setup = await self._engine.setup()
        except SettingsError as error:
            self._damaged(str(error))
            return
        words, target = bangs.resolve(query.text, setup.settings.bangs)
        if target == bangs.PHONE:
            self.for_phone.emit(words)
        else:
            self._begin(query, self._bar.backend.value, options, Query(words).text, setup=setup)

    def _begin(
        self,
        query: Query,
        plan: str,
        options: Options,
        title: str,
        wake: str = "",
        setup: Setup | None = None,
    ) -> None:
        async def run() -> None:
            if wake:
                await self._engine.wake(wake)
            await self._follow(self._engine.stream(query, plan, self._options, setup))

        self._options = replace(options, private=self._context.private)
        self.outcome, self._title = None, title
        self._head_start.start()
        self.changed.emit()
        self._search.run(run(), self._failed)

    def _draw_beginning(self) -> None:
        so_far = self.outcome
        self._clear(self._title)
        self._context.toast.hide()
        self._pane.await_rows()
        if so_far:
            self._show(so_far)

    def _end_head_start(self) -> None:
        if self._head_start.isActive():
            self._draw_beginning()

    async def _follow(self, stream: AsyncGenerator[Outcome, None]) -> None:
        async with contextlib.aclosing(stream):
            async for outcome in stream:
                if self._head_start.isActive() and not (outcome.done or outcome.results):
                    self.outcome = outcome
                else:
                    self._end_head_start()
                    self._show(outcome)
        self._context.history_changed.emit()

    async def _reopen(self, search: int, when: str) -> None:
        outcome = await self._engine.reapply_rules(await self._engine.reopen(search))
        self._options = Options()
        self._clear(outcome.query.text)
        made = ", ".join((when, *self._pickers.filters_of(outcome.query)))
        self._note = f"From history, {made}. F5 searches again."
        self._bar.query.setText(outcome.query.text)
        self._show(outcome)
        if outcome.results:
            self._pane.view.setFocus()

    def _repeat(self, outcome: Outcome, options: Options, wake: str = "") -> None:
        self._begin(outcome.query, outcome.plan, options, outcome.query.text, wake)

    def _search_again(self) -> None:
        if self.outcome and self._bar.query.text().strip():
            self.search()

    def _retry(self, attempt: Attempt) -> None:
        if self.outcome:
            locked = attempt.verdict is Verdict.LOCKED
            self._engine.vault.ask_again()
            self._repeat(self.outcome, self._options, "" if locked else attempt.backend)

    def _clear(self, title: str) -> None:
        self._head_start.stop()
        self.outcome, self._note = None, ""
        self._pane.clear()
        self._title = title
        self._name_window()
        self.changed.emit()

    def _name_window(self) -> None:
        # Task bars and activity trackers keep window titles.
        title = "" if self._context.private else shorten(clean(self._title), 60)
        self._context.window.setWindowTitle(
            title.replace("[*]", "[*][*]") + " – " * bool(title) + "Seekpane"
        )

    def _show(self, outcome: Outcome, *, hold: bool = True) -> None:
        self.outcome = outcome
        self._pane.present(outcome, self._remedies(outcome), self._note, hold=hold)
        self.changed.emit()

    def _remedies(self, outcome: Outcome) -> list[Choice]:
        link = search_target(outcome.query.text, "ddg").url
        browser = ("Open in browser", lambda: self._context.browse(link))
        if outcome.status is Status.EMPTY:
            return [("Change the words", self._context.window.focus_query), browser]
        choices: list[Choice] = [("Settings", self._bar.settings_wanted.emit), browser]
        if outcome.hidden and not (outcome.results or outcome.reference_only):
            return choices
        if outcome.public_withheld:
            public = Options(public=True)
            choices.insert(0, ("Try public services", lambda: self._repeat(outcome, public)))
        return [*choices, ("Try again", lambda: self._repeat(outcome, self._options))]

    def _apply_settings(self) -> None:
        self._review.run(self._review_settings(), self._damaged)

    async def _review_settings(self) -> None:
        setup = await self._engine.setup()
        self._pickers.offer_backends(setup)
        if (shown := self.outcome) is None:
            if not self.busy:
                settings = ("Settings", self._bar.settings_wanted.emit)
                choices = [("Start typing", self._context.window.focus_query), settings]
                self._pane.say("Search the web", self._pickers.welcome(setup), choices)
            return
        ruled = await self._engine.reapply_rules(shown)
        if self.outcome is shown and ruled.results != shown.results:
            self._show(ruled, hold=False)

    def _failed(self, problem: str) -> None:
        self._end_head_start()
        self._pane.summary.hide()
        self._pane.say("The search was not made", problem, [("Try again", self.search)], "bad")

    def _damaged(self, problem: str) -> None:
        self._search.cancel()
        self._clear("")
        choices: list[Choice] = [
            ("Check again", self._context.settings_changed.emit),
            ("Reset settings", lambda: self._context.run(self._reset())),
        ]
        self._pane.say("The settings file needs mending", problem, choices, "bad")

    async def _reset(self) -> None:
        kept = await in_thread(self._engine.settings_file.reset)
        self._context.tell(f"The settings are reset. The old file is kept as {kept}.")
        self._context.settings_changed.emit()
