"""Fills the search bar's pickers from the engine's tables, and reads a Query back from them."""

from PySide6.QtCore import QObject, Signal

from engine.backends import Backend, Kind
from engine.model import SAFE_LEVELS, TIMES, Query
from engine.regions import REGIONS
from engine.search import plans
from engine.setup import Setup
from ui.context import Context

PLANS = {"auto": "Auto", "all": "All at once"}


class Pickers(QObject):
    picked = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._window = window = context.window
        self._bar = bar = window.bar
        self._backends = context.engine.backends
        self._offered = PLANS | {each.id: each.name for each in self._backends.values()}
        regions = sorted(REGIONS.items(), key=lambda item: item[1].name)
        times = {"": "Any time"} | {each: f"Past {each}" for each in TIMES}
        places = {"": "All regions"} | {code: region.name for code, region in regions}
        levels = {each: f"Safe search: {each}" for each in SAFE_LEVELS}
        bar.backend.offer(self._offered, window.recall("backend"))
        bar.time.offer(times, "")  # not remembered: a forgotten "Past day" would hide most pages
        bar.region.offer(places, window.recall("region"))
        bar.safe.offer(levels, window.recall("safe", "moderate"))
        for picker in (bar.backend, bar.time, bar.region, bar.safe):
            picker.activated.connect(self.picked)
        window.closing.connect(self._remember)

    def query(self, text: str) -> Query:
        return Query(text, self._bar.time.value, self._bar.region.value, self._bar.safe.value)

    def filters_of(self, query: Query) -> list[str]:
        """In the pickers' words, for a past search: the pickers stay as the user set them."""
        bar, usual = self._bar, Query(query.text)
        pickers = {"time": bar.time, "region": bar.region, "safe": bar.safe}
        return [
            picker.itemText(picker.findData(value))
            for name, picker in pickers.items()
            if (value := getattr(query, name)) != getattr(usual, name)
        ]

    def offer_backends(self, setup: Setup) -> None:
        choices = PLANS | {each.id: _label(each, setup) for each in self._backends.values()}
        if choices != self._offered:
            self._offered = choices
            self._bar.backend.offer(choices, self._bar.backend.value)

    def welcome(self, setup: Setup) -> str:
        """Whom Auto will ask, so that no query goes anywhere unannounced."""
        asked = plans.candidates("auto", self._backends.values(), setup)
        web = ", then ".join(each.name for each in asked if each.kind is Kind.WEB)
        reference = " and ".join(each.name for each in asked if each.kind is Kind.REFERENCE)
        lines = [f"Auto asks {web}." if web else "No web backend is on. Switch one on in Settings."]
        if reference:
            lines[0] += f" It may also ask {reference}."
        if not any(each.needs for each in asked):
            lines.append("No key is needed. A Tavily key or your own SearXNG makes it steadier.")
        return "\n".join([*lines, "Enter searches here. Ctrl+Enter opens the search on a phone."])

    def _remember(self) -> None:
        for key in ("backend", "region", "safe"):
            self._window.memory.setValue(key, getattr(self._bar, key).value)


def _label(backend: Backend, setup: Setup) -> str:
    if backend.id in setup.settings.backends_off:
        return f"{backend.name} (off)"
    if backend.needs and backend.needs not in setup.configured:
        what = backend.needs.label.split()[-1]
        return f"{backend.name} (needs {'an' if what[0] in 'aeiou' else 'a'} {what})"
    return backend.name
