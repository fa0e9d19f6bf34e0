"""The rows of a search, arranged so that the one being read stays put."""

from collections.abc import Collection, Mapping, Sequence
from enum import Enum

from engine.formats.plain import sources
from engine.model.result import Result
from ui.kit.lists import ListModel


class More(Enum):
    """The row after the last result."""

    OFFERED = "More results"
    LOADING = "Loading more…"


class ResultsModel(ListModel[Result | More]):
    def __init__(self) -> None:
        super().__init__()
        self.words = ""  # the query, for the words in bold
        self.names: Mapping[str, str] = {}  # of the backends, by id

    @property
    def results(self) -> list[Result]:
        return [each for each in self.items if isinstance(each, Result)]

    def describe(self, item: Result | More) -> str:
        if isinstance(item, More):
            return item.value
        return "\n".join(
            filter(None, (item.title, item.url, item.snippet, sources(item, self.names)))
        )

    def arrange(self, results: Sequence[Result], more: More | None, held: Collection[int]) -> None:
        """The rows at the positions `held` keep them, and the rest go around them in rank order."""
        old = self.results
        rows: list[Result | More] = list(results)
        if kept := {old[at].identity: at for at in held if at < len(old)}:
            places = [kept.get(each.identity) for each in results]
            rows = [each for each, at in zip(results, places, strict=True) if at is None]
            for at, number in sorted((at, n) for n, at in enumerate(places) if at is not None):
                rows.insert(at, results[number])
        self.fill([*rows, more] if more else rows)
