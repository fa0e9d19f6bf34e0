"""The drawn pages with their bar, and the way between a place in the text and one on a page."""

import re
from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QSpinBox

from engine.model.page import Block, Page
from engine.model.quote import Quote
from engine.reader.pdf.drawn import DrawnPdf, NeedsPassword
from ui.context import Context, Latest
from ui.kit import theme
from ui.kit.tool import Tool
from ui.kit.widgets import Label, column, row
from ui.reader.pdf.sheets import Sheets


class PagesView(QFrame):
    locked = Signal(str)  # why the password is needed

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context, self._moving = context, Latest(context)
        self._page: Page | None = None
        self._pdf: DrawnPdf | None = None
        self._arrived = 0.0  # the position that it was last sent to
        self.match: Quote | None = None  # what is highlighted
        self.sheets = sheets = Sheets(context)
        self._number = QSpinBox(minimum=1, prefix="Page ")
        self._number.setKeyboardTracking(False)
        self._number.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self._number.setAccessibleName("Page number")
        self._number.valueChanged.connect(sheets.go_to)
        self._count = Label(tone="muted", scale=theme.SMALL)
        self._count.setWordWrap(False)
        zooms = (
            Tool("zoom-out", "Zoom out", lambda: sheets.zoom_by(-1), labelled=False),
            Tool("move-horizontal", "Fit the width", lambda: sheets.zoom_by(0), labelled=False),
            Tool("zoom-in", "Zoom in", lambda: sheets.zoom_by(1), labelled=False),
        )
        bar = row(self._number, self._count, None, *zooms, margins=(12, 4, 8, 4), spacing=6)
        self.setLayout(column(sheets, bar, spacing=0))
        self.setFocusProxy(sheets)
        sheets.moved.connect(self._show_number)

    def present(self, page: Page | None, password: str = "") -> None:
        """Nothing is drawn until it is sent to a place."""
        self._moving.cancel()
        self._page, self.match = page, None
        self._pdf = self._context.engine.reader.drawn(page, password) if page else None
        self.sheets.present(None)

    def show_at(self, place: Quote | float, match: Quote | None = None) -> None:
        """Goes to some words or to a position, and then to the match, which it highlights."""
        self.match = match
        if self._pdf and self._page:
            self._moving.run(self._show(self._pdf, self._page.blocks, place, match))

    def tell_place(self, told: Callable[[Quote], object]) -> None:
        """Finds the text at the top of the view, unless the user has not moved."""

        async def find(pdf: DrawnPdf, blocks: tuple[Block, ...], position: float) -> None:
            number = int(position)
            words = await pdf.words_below(number, position - number)
            top = page_start(blocks, number)
            found = top._replace(text=" ".join(words.split()[1:-1])).find_in(blocks)
            nearest = page_start(blocks, round(position))
            told(found if found and found.page == number else nearest)

        position = self.sheets.position
        if self._pdf and self._page and self.sheets.count and position != self._arrived:
            self._moving.run(find(self._pdf, self._page.blocks, position))

    def find_words(self, words: str, *, backwards: bool = False, again: bool = False) -> bool:
        """Goes round at the end."""
        blocks = self._page.blocks if self._page else ()
        pattern = re.compile(re.escape(words), re.IGNORECASE)
        hits = [(n, *e.span()) for n, b in enumerate(blocks) for e in pattern.finditer(b.text)]
        if not hits:
            self.show_at(self.sheets.position)
            return False
        origin = self.match or page_start(blocks, int(self.sheets.position))
        here = origin.block, origin.start + (again and not backwards)
        if backwards:
            hit = next((each for each in reversed(hits) if each[:2] < here), hits[-1])
        else:
            hit = next((each for each in hits if each[:2] >= here), hits[0])
        self.show_at(self.sheets.position, Quote.at(blocks, *hit))
        return True

    def toPlainText(self) -> str:
        """What the find bar counts its matches in."""
        return self._page.text if self._page else ""

    async def _show(
        self, pdf: DrawnPdf, blocks: tuple[Block, ...], place: Quote | float, match: Quote | None
    ) -> None:
        sheets = self.sheets
        if not sheets.count:
            try:
                sheets.present(pdf, await pdf.open())
            except NeedsPassword as error:
                self.locked.emit(str(error))
                return
        if isinstance(place, Quote):
            boxes = await pdf.locate(place, blocks)
            place = boxes[0].page + max(boxes[0].top - 0.01, 0) if boxes else place.page
        marks = await pdf.locate(match, blocks) if match else []
        sheets.go_to(match.page if match and not marks else place)
        sheets.mark(marks)
        self._arrived = sheets.position

    def _show_number(self) -> None:
        self._number.blockSignals(True)
        self._number.setMaximum(max(self.sheets.count, 1))
        self._number.setValue(self.sheets.page)
        self._number.blockSignals(False)
        self._count.say(f"of {self.sheets.count:,}" if self.sheets.count else "")


def page_start(blocks: tuple[Block, ...], number: int) -> Quote:
    """Where the text of a page begins, which may be in the middle of a paragraph."""
    for index, block in enumerate(blocks):
        if block.page and block.page + len(block.page_turns) >= number:
            start = block.page_turns[number - block.page - 1] if block.page < number else 0
            return Quote.at(blocks, index, start, start)
    return Quote("", max(len(blocks) - 1, 0))
