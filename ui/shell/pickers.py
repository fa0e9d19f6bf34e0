"""Whom to ask, for what type of result, and with which filters. It reads a Query back from them."""

from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMenu

from engine.base.text import dotted, shorten
from engine.config.snapshot import Config
from engine.model.query import TIMES, TYPES, WORLDWIDE, Query
from engine.model.regions import REGIONS
from engine.search.bangs import PLAN_NAMES
from engine.search.candidates import is_on
from engine.sources.backend import Backend
from engine.store.open_tabs import Choices
from ui.context import Context, Latest
from ui.kit.commands import OneOf, command, separator
from ui.kit.picker import Picker
from ui.kit.tool import Tool

SAFE = {"": "&Each service's own", "off": "&Off", "moderate": "&Moderate", "strict": "&Strict"}


class Pickers(QObject):
    picked = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._context = context
        self._labelling = Latest(context)
        self._config = Config()
        self._offered: dict[str, str] = {}
        self._wanted = context.memory.text("backend")
        self.backend = Picker("Search with", "Auto")
        regions = sorted(REGIONS.items(), key=lambda item: item[1].name)
        places = {"": "My region", WORLDWIDE: "All regions"} | {code: r.name for code, r in regions}
        times = {"": "&Any time"} | {each: f"Past &{each}" for each in TIMES}
        self.type = OneOf("T&ype", {each: f"&{each.title()}" for each in TYPES}, self._pick)
        self.time = OneOf("&Time", times, self._pick)
        self.region = OneOf("Re&gion", places, self._pick)
        self.safe = OneOf("Sa&fe search", SAFE, self._pick)
        self.type.choose("")
        self.time.choose("")  # not remembered: a forgotten "Past day" would hide most pages
        self.region.choose(context.memory.text("region"))
        self.safe.choose(context.memory.text("safe"))
        self.tabs = {
            each: Tool("", each.title(), partial(self._pick_type, each), scale=0.95)
            for each in TYPES
        }
        self.filters = Tool("", "", scale=0.95)
        self._menu = QMenu(self.filters)
        for each in (self.time, self.region, self.safe):
            self._menu.addMenu(each)
        self._clear = command(self, "&Clear filters", self._clear_filters)
        self._menu.addActions([separator(self), self._clear])
        self.filters.opens(self._menu)
        self.backend.activated.connect(self._pick_backend)
        context.closing.connect(self._remember)
        context.settings_changed.connect(self.reload)
        self._show()
        self.reload()

    @property
    def plan(self) -> str:
        # Until the user's own sources have been read, the remembered one may not be listed.
        return self.backend.value if self._config.now else self._wanted or "auto"

    @property
    def choices(self) -> Choices:
        filters = (self.type, self.time, self.region, self.safe)
        return Choices(self._wanted or "auto", *(each.value for each in filters))

    def show_choices(self, choices: Choices) -> None:
        if choices != self.choices:
            self._wanted, *filters = choices
            menus = (self.type, self.time, self.region, self.safe)
            for menu, value in zip(menus, filters, strict=True):
                menu.choose(value)
            self._show()
            self.backend.choose(self._wanted)

    def query(self, text: str) -> Query:
        time, region, safe = self.time.value, self.region.value, self.safe.value
        chosen = safe == "moderate"  # the other levels can only be a choice
        return Query(
            text, time, region, safe or "moderate", safe_chosen=chosen, type=self.type.value
        )

    def show_type(self, wanted: str) -> None:
        if wanted != self.type.value:
            self.type.choose(wanted)
            self._show()

    def show_filters(self, query: Query) -> None:
        self.time.choose(query.time)
        self.region.choose(WORLDWIDE if query.worldwide else query.region)
        self.safe.choose(query.chosen_safe)
        self._show()

    def reload(self) -> None:
        async def load() -> None:
            self._config = await self._context.engine.config.load()
            self._show()

        self._labelling.run(load(), failed=lambda _: None)  # the pane reports it

    def _pick_type(self, wanted: str) -> None:
        self.type.choose(wanted)
        self._pick(wanted)

    def _pick_backend(self) -> None:
        self._wanted = self.backend.value
        self.picked.emit()

    def _pick(self, _: str) -> None:
        self._show()
        self.picked.emit()

    def _clear_filters(self) -> None:
        for each in (self.time, self.region, self.safe):
            each.choose("")
        self._pick("")

    def _show(self) -> None:
        for name, tab in self.tabs.items():
            tab.setCheckable(True)
            tab.setChecked(name == self.type.value)
        safe = self.safe.value and f"Safe: {self.safe.words.lower()}"
        chosen = dotted(*(each.value and each.words for each in (self.time, self.region)), safe)
        words = shorten(chosen, 28) or "Filters"
        self.filters.present("sliders-horizontal", words, "link" if chosen else None, chosen)
        self._clear.setEnabled(bool(chosen))
        able = (
            each for each in self._context.engine.catalog.values() if self.type.value in each.types
        )
        choices = {each: PLAN_NAMES[each] for each in ("auto", "all")} | {
            each.id: _label(each, self._config) for each in able
        }
        if choices != self._offered:
            self._offered = choices
            self.backend.offer(choices, self._wanted)

    def _remember(self) -> None:
        for key in ("backend", "region", "safe"):
            self._context.memory.keep(key, getattr(self, key).value)


def _label(backend: Backend, config: Config) -> str:
    if not is_on(backend, config):
        return f"{backend.name} (off)"
    if config.now and backend.needs and backend.needs not in config.configured:
        return f"{backend.name} (needs {'an address' if backend.needs.is_address else 'a key'})"
    return backend.name
