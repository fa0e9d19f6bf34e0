"""Shows the state of browsing in the pane: rows, or a sentence and the buttons for what to do."""

from PySide6.QtCore import QObject, Signal

from engine.config.snapshot import Config
from engine.model.outcome import Outcome, Status
from engine.model.regions import REGIONS
from engine.phone.targets import search_target
from engine.search.candidates import candidates
from engine.sources.backend import Kind
from engine.sources.catalog import Catalog
from ui.browsing import Browsing, State
from ui.context import Context, Latest
from ui.kit.widgets import Choice
from ui.results.pane import ResultsPane


class Presenter(QObject):
    settings_wanted = Signal()
    query_wanted = Signal()

    def __init__(self, context: Context, browsing: Browsing, pane: ResultsPane) -> None:
        super().__init__(pane)
        self._context = context
        self._browsing = browsing
        self._pane = pane
        self._welcoming = Latest(context)
        browsing.began.connect(pane.clear)
        browsing.changed.connect(self._present)
        browsing.reranked.connect(lambda: self._present(hold=False))
        pane.view.more_wanted.connect(browsing.more)
        pane.chips.retried.connect(browsing.retry)
        context.settings_changed.connect(self._welcome)
        self._welcome()

    def _present(self, *, hold: bool = True) -> None:
        browsing, pane = self._browsing, self._pane
        outcome, again = browsing.outcome, browsing.repeat
        if outcome:
            pane.present(outcome, self._remedies(outcome), self._note(outcome), hold=hold)
        has_rows = bool(outcome and (outcome.results or outcome.answer))
        match browsing.state:
            case State.IDLE:
                self._welcome()
            case State.RUNNING if not has_rows:
                pane.await_rows()
            case State.STOPPED if not has_rows:
                pane.summary.hide()
                pane.say("Search cancelled", "", [("Search again", again)])
            case State.FAILED:
                pane.summary.hide()
                pane.say("The search was not made", browsing.problem, [("Try again", again)], "bad")
            case State.DAMAGED:
                choices: list[Choice] = [
                    ("Check again", self._context.settings_changed.emit),
                    ("Reset settings", lambda: self._context.run(self._reset_settings())),
                ]
                pane.say("The settings file needs mending", browsing.problem, choices, "bad")

    def _note(self, outcome: Outcome) -> str:
        if self._browsing.state is State.STOPPED:
            return "Stopped before every backend had answered."
        if not self._browsing.made_at:
            return ""
        query = outcome.query
        filters = (
            query.time and f"Past {query.time}",
            query.region and REGIONS[query.region].name,
            query.safe != "moderate" and f"Safe search: {query.safe}",
        )
        made = ", ".join(str(each) for each in (self._browsing.made_at, *filters) if each)
        return f"From history, {made}. F5 searches again."

    def _remedies(self, outcome: Outcome) -> list[Choice]:
        link = search_target(outcome.query.text, "ddg").url
        browser = ("Open in browser", lambda: self._context.browse(link))
        if outcome.status is Status.EMPTY:
            return [("Change the words", self.query_wanted.emit), browser]
        choices: list[Choice] = [("Settings", self.settings_wanted.emit), browser]
        if outcome.hidden and not (outcome.results or outcome.reference_only):
            return choices
        if outcome.public_withheld:
            choices.insert(0, ("Try public services", lambda: self._browsing.repeat(public=True)))
        return [*choices, ("Try again", self._browsing.repeat)]

    def _welcome(self) -> None:
        async def say() -> None:
            config = await self._context.engine.config.load()
            if self._browsing.state is State.IDLE:
                choices = [
                    ("Start typing", self.query_wanted.emit),
                    ("Settings", self.settings_wanted.emit),
                ]
                text = _whom_auto_asks(self._context.engine.catalog, config)
                self._pane.say("Search the web", text, choices)

        self._welcoming.run(say(), failed=lambda _: None)  # Browsing reports damaged settings

    async def _reset_settings(self) -> None:
        kept = await self._context.engine.editor.reset()
        self._context.tell(f"The settings are reset. The old file is kept as {kept}.")
        self._context.settings_changed.emit()


def _whom_auto_asks(catalog: Catalog, config: Config) -> str:
    """Shown before the first search, so that no query goes anywhere unannounced."""
    asked = candidates("auto", catalog, config)
    web = ", then ".join(each.name for each in asked if each.kind is Kind.WEB)
    reference = " and ".join(each.name for each in asked if each.kind is Kind.REFERENCE)
    lines = [f"Auto asks {web}." if web else "No web backend is on. Switch one on in Settings."]
    if reference:
        lines[0] += f" It may also ask {reference}."
    if not any(each.needs for each in asked):
        lines.append("No key is needed. A Tavily key or your own SearXNG makes it steadier.")
    return "\n".join([*lines, "Enter searches here. Ctrl+Enter opens the search on a phone."])
