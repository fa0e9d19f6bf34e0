"""Shows the current tab in the pane: rows, or a sentence and the buttons for what to do."""

from PySide6.QtCore import QObject, QTimer, Signal

from engine.base.messages import Message
from engine.base.remedies import RESET_SETTINGS, Action, offers
from engine.model.outcome import Outcome, Status
from engine.model.regions import REGIONS
from ui.context import Context, Latest
from ui.kit.theme import px
from ui.kit.widgets import Choice
from ui.results.pane import ResultsPane
from ui.results.welcome import welcome, whom_auto_asks
from ui.tabs.tab import Tab
from ui.tabs.tabs import Tabs
from ui.tabs.trail import State


class Presenter(QObject):
    query_wanted = Signal()
    search_wanted = Signal(str)
    browser_wanted = Signal()

    def __init__(self, context: Context, tabs: Tabs, pane: ResultsPane) -> None:
        super().__init__(pane)
        self._context, self._tabs, self._pane = context, tabs, pane
        self._welcoming, self._marking = Latest(context), Latest(context)
        self._looking = QTimer(self, singleShot=True, interval=30)
        self._looking.timeout.connect(self._load_pictures)
        tabs.began.connect(pane.clear)
        tabs.changed.connect(self._present)
        tabs.reranked.connect(lambda: self._present(hold=False))
        pane.view.more_wanted.connect(lambda: self._tab.more())
        tabs.leaving.connect(self._keep_place)
        tabs.switched.connect(self._show_tab)
        tabs.reopened.connect(lambda: pane.view.restore(self._tab.place))
        pane.view.end_reached.connect(self._more_by_itself)
        pane.view.looked.connect(lambda: self._looking.isActive() or self._looking.start())
        pane.corrected.connect(self._correct)
        context.visited.connect(lambda url: self._mark({url, *pane.view.rows.visited}))
        context.settings_changed.connect(self._welcome)
        self._welcome()

    @property
    def _tab(self) -> Tab:
        return self._tabs.current

    def _present(self, *, hold: bool = True) -> None:
        tab, pane = self._tab, self._pane
        outcome, again = tab.outcome, tab.repeat
        pane.view.waiting = tab.state is State.RUNNING
        if outcome:
            pane.present(outcome, self._remedies(outcome), self._note(outcome), hold=hold)
            if outcome.done:
                self._marking.run(self._mark_visited(outcome))
        has_rows = bool(outcome and (outcome.results or outcome.has_service_answer))
        match tab.state:
            case State.IDLE:
                self._welcome()
            case State.RUNNING if not has_rows:
                pane.await_rows()
            case State.STOPPED if not has_rows:
                pane.say("circle-stop", "Search cancelled", "", [("Search again", again)])
            case State.FAILED:
                retry: list[Choice] = [("Try again", again)]
                pane.say("circle-alert", "The search was not made", tab.problem, retry, failed=True)
            case State.DAMAGED:
                choices: list[Choice] = [
                    ("Check again", self._context.settings_changed.emit),
                    *self._context.buttons(RESET_SETTINGS),
                ]
                title = "The settings file needs mending"
                pane.say("file-cog", title, tab.problem, choices, failed=True)

    def _keep_place(self) -> None:
        self._tab.place = self._pane.view.place

    def _show_tab(self) -> None:
        self._pane.clear()
        self._present()
        self._pane.view.restore(self._tab.place)

    def _more_by_itself(self) -> None:
        """Fetches the next page, unless the last added nothing or the search is from history."""
        outcome = self._tab.outcome
        if outcome and outcome.grew and not self._tab.made_at:
            self._tab.more()

    def _correct(self, words: str) -> None:
        bang = self._tab.search.bang if self._tab.search else ""
        self.search_wanted.emit(f"{bang} {words}".strip())

    def _load_pictures(self) -> None:
        view, outcome = self._pane.view, self._tab.outcome
        if outcome and not self._tab.made_at:  # history reopens with no request
            self._pane.pictures.want(
                view.in_view, outcome, round(px(360) * view.devicePixelRatioF())
            )

    async def _mark_visited(self, outcome: Outcome) -> None:
        self._mark(
            await self._context.engine.history.visited([each.url for each in outcome.results])
        )

    def _mark(self, visited: set[str]) -> None:
        if visited != self._pane.view.rows.visited:
            self._pane.view.rows.visited = visited
            self._pane.view.viewport().update()

    def _note(self, outcome: Outcome) -> str:
        if self._tab.state is State.STOPPED:
            return "Stopped before every service had answered."
        if not self._tab.made_at:
            return ""
        query = outcome.query
        filters = (
            query.time and f"Past {query.time}",
            query.region and REGIONS[query.region].name,
            query.safe != "moderate" and f"Safe search: {query.safe}",
        )
        used = ", ".join(str(each) for each in filters if each) or "no filter"
        made = f"{self._tab.made_at}, {used}"
        return f"From history, {made}. F5 searches again."

    def _remedies(self, outcome: Outcome) -> list[Choice]:
        browser = ("Search in the browser", self.browser_wanted.emit)
        if outcome.status is Status.EMPTY or outcome.web_empty:
            return [("Change the words", self.query_wanted.emit), browser]
        if outcome.hidden and not (outcome.results or outcome.reference_only):
            return [("Settings", lambda: self._context.settings_wanted.emit("sites")), browser]
        page = "keys" if outcome.attempts else "sources"
        settings = ("Settings", lambda: self._context.settings_wanted.emit(page))
        choices = self._context.buttons(Message(*outcome.summary.lines())) or [settings]
        choices.append(browser)
        unread = next((e for e in outcome.latest if offers(e.reading.remedy, Action.INSPECT)), None)
        if unread and outcome.reference_only:  # without rows, the pane offers the evidence itself
            choices.append(("See the evidence", lambda: self._pane.inspected.emit(unread)))
        if outcome.public_withheld:
            choices.insert(0, ("Try public services", lambda: self._tab.repeat(public=True)))
        rests = (
            e for e in outcome.latest if e.rest_until or offers(e.reading.remedy, Action.TRY_NOW)
        )
        if resting := next(rests, None):
            choices.append(("Try now", lambda: self._tab.retry(resting)))
        elif outcome.attempts:
            choices.insert(1 if outcome.public_withheld else 0, ("Try again", self._tab.repeat))
        else:  # for when a source has been set up
            choices.append(("Try again", self._tab.repeat))
        return choices

    def _welcome(self) -> None:
        async def say() -> None:
            config = await self._context.engine.config.load()
            if self._tab.state is State.IDLE:
                self._pane.say("search", "")
                asked = whom_auto_asks(self._context.engine.catalog, config)
                welcome(
                    self._pane.notice,
                    asked,
                    self.search_wanted.emit,
                    lambda: self._context.settings_wanted.emit("auto"),
                )

        self._welcoming.run(say(), failed=lambda _: None)  # the tab reports damaged settings
