"""A run of a list as a grid: a row for each link, and a column for each phone."""

from PySide6.QtWidgets import QHeaderView

from engine.base.messages import in_window
from engine.phone.link_run import Cell, LinkRun, Standing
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
        self.table.headers = ["Link", *(each.name for each in run.phones)]
        self.setModel(None)  # the header counts its columns when it is given a model
        self.setModel(self.table)
        self.setSelectionBehavior(self.SelectionBehavior.SelectItems)
        self.header().setMinimumSectionSize(px(130))
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.fill([_row(number, row) for number, row in enumerate(run.rows, 1)])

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
        self.table.put(number, _row(number + 1, self._run.rows[number]))


def _row(number: int, cells: list[Cell]) -> TableRow:
    link = cells[0].target.url.partition("://")[2]
    tones = (TONES.get(each.standing, "muted") for each in cells)
    return TableRow((f"{number}. {link}", *(e.words for e in cells)), tones=("text", *tones))
