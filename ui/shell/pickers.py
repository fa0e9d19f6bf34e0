"""Fills the search bar's pickers from the engine's tables, and reads a Query back from them."""

from PySide6.QtCore import QObject, Signal

from engine.config.snapshot import Config
from engine.model.query import SAFE_LEVELS, TIMES, WORLDWIDE, Query
from engine.model.regions import REGIONS
from engine.sources.backend import Backend
from ui.context import Context, Latest
from ui.shell.search_bar import SearchBar

PLANS = {"auto": "Auto", "all": "All at once"}

# 0.1.0 remembered "moderate" for everyone who had not chosen, so that value means no choice.
SAFE = {"moderate": "Safe search: default"} | {
    "chosen-moderate" if each == "moderate" else each: f"Safe search: {each}"
    for each in SAFE_LEVELS
}


class Pickers(QObject):
    picked = Signal()

    def __init__(self, context: Context, bar: SearchBar) -> None:
        super().__init__(context)
        self._context = context
        self._bar = bar
        self._labelling = Latest(context)
        self._backends = context.engine.catalog
        self._offered = PLANS | {each.id: each.name for each in self._backends.values()}
        regions = sorted(REGIONS.items(), key=lambda item: item[1].name)
        times = {"": "Any time"} | {each: f"Past {each}" for each in TIMES}
        places = {"": "My region", WORLDWIDE: "All regions"} | {
            code: region.name for code, region in regions
        }
        levels = SAFE
        bar.backend.offer(self._offered, context.memory.text("backend"))
        bar.time.offer(times, "")  # not remembered: a forgotten "Past day" would hide most pages
        bar.region.offer(places, context.memory.text("region"))
        bar.safe.offer(levels, context.memory.text("safe", "moderate"))
        for picker in (bar.backend, bar.time, bar.region, bar.safe):
            picker.activated.connect(self.picked)
        context.closing.connect(self._remember)
        context.settings_changed.connect(self._relabel)
        self._relabel()

    def query(self, text: str) -> Query:
        _, chosen, safe = self._bar.safe.value.rpartition("-")
        return Query(
            text, self._bar.time.value, self._bar.region.value, safe, safe_chosen=bool(chosen)
        )

    def _relabel(self) -> None:
        self._labelling.run(self._label_backends(), failed=lambda _: None)  # the pane reports it

    async def _label_backends(self) -> None:
        config = await self._context.engine.config.load()
        choices = PLANS | {each.id: _label(each, config) for each in self._backends.values()}
        if choices != self._offered:
            self._offered = choices
            self._bar.backend.offer(choices, self._bar.backend.value)

    def _remember(self) -> None:
        for key in ("backend", "region", "safe"):
            self._context.memory.keep(key, getattr(self._bar, key).value)


def _label(backend: Backend, config: Config) -> str:
    if backend.id in config.settings.backends_off:
        return f"{backend.name} (off)"
    if backend.needs and backend.needs not in config.configured:
        return f"{backend.name} (needs {'an address' if backend.needs.is_address else 'a key'})"
    return backend.name
