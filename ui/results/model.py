"""The rows of a search, arranged so that the one being read stays put."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from enum import Enum
from typing import Any

from engine.base.links import site_of
from engine.formats.plain import sources
from engine.model.result import Result
from ui.kit.lists import Index, ListModel, Role
from ui.results.wording import date_of


class More(Enum):
    """The row after the last result."""

    OFFERED = "More results"
    LOADING = "Loading more…"


class ResultsModel(ListModel[Result | More]):
    def __init__(self) -> None:
        super().__init__()
        self.words = ""  # the query, for the words in bold
        self.names: Mapping[str, str] = {}  # of the backends, by id
        self.visited: set[str] = set()

    @property
    def results(self) -> list[Result]:
        return [each for each in self.items if isinstance(each, Result)]

    def describe(self, item: Result | More) -> str:
        if isinstance(item, More):
            return item.value
        facts = (date_of(item), sources(item, self.names))
        lines = (item.title, site_of(item.url), item.snippet, *facts)
        return "\n".join(filter(None, lines))

    def arrange(self, results: Sequence[Result], more: More | None, held: int) -> None:
        """Orders the rows by rank, but the first `held` keep their places and their text."""
        later = {each.identity: each for each in results}
        rows: list[Result | More] = [
            replace(now, snippet=old.snippet, title=old.title)
            for old in self.results[:held]
            if (now := later.pop(old.identity, None))
        ]
        rows += later.values()
        self.fill([*rows, more] if more else rows)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role == Role.ToolTipRole:  # it would cover the rows below, and only repeat this one
            return None
        return super().data(index, role)
