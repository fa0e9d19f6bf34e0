"""A run of a list as a grid: a row for each link, and a column for each phone."""

from itertools import takewhile

from PySide6.QtWidgets import QHeaderView

from engine.base.messages import in_window
from engine.phone.link_run import LinkRun, Standing
from ui.kit.lists import Table, TableRow
from ui.kit.theme import Tone, px

TONES: dict[Standing, Tone] = {
    Standing.LOADED: "good",
    Standing.FAILED: "bad",
    Standing.NOT_SENT: "warn",
    Standing.SLOW: "warn",
    Standing.UNCONFIRMED: "link",
    Standing.SENT: "link",
}


class Grid(Table):
    def __init__(self, run: LinkRun) -> None:
        super().__init__("Links by phones", {"Link": 30})
        self._run = run
        self._links = [each.url.partition("://")[2] for each in run.targets]
        # In a narrow column, links of one site would all look the same.
        self._start = _shared_start(self._links) if self._links[1:] else ""
        self.table.headers = [self._start or "Link", *(each.name for each in run.phones)]
        self.setModel(None)  # the header counts its columns when it is given a model
        self.setModel(self.table)
        self.setSelectionBehavior(self.SelectionBehavior.SelectItems)
        self.header().setMinimumSectionSize(px(130))
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.fill([self._row(number) for number in range(len(run.rows))])

    @property
    def details(self) -> str:
        """All that is known of the current cell, which may be too narrow for it."""
        index = self.currentIndex()
        if not index.isValid():
            return ""
        cell = self._run.rows[index.row()][max(0, index.column() - 1)]
        if index.column() and cell.delivery:
            return f"{cell.phone.name}: {in_window(cell.delivery.full_message)}"
        return cell.target.url

    def refresh(self, number: int) -> None:
        self.table.put(number, self._row(number))

    def _row(self, number: int) -> TableRow:
        cells, link = self._run.rows[number], self._links[number].removeprefix(self._start)
        tones = (TONES.get(each.standing, "muted") for each in cells)
        words = (each.words for each in cells)
        return TableRow((f"{number + 1}. {link}", *words), tones=("text", *tones))


def _shared_start(links: list[str]) -> str:
    """The site, and any folders that all of them are in."""
    levels = zip(*(each.partition("?")[0].split("/")[:-1] for each in links), strict=False)
    return "/".join(each[0] for each in takewhile(lambda names: len(set(names)) == 1, levels))
