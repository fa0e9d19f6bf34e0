"""Does the first search's one-time work while its words are still being typed."""

from PySide6.QtCore import QRect, QTimer
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QStyleOptionViewItem

from engine.base.threads import start
from engine.model.result import Result
from engine.net.exchange import Exchange, Request
from ui.results.delegate import ResultDelegate
from ui.results.model import ResultsModel
from ui.shell.search_page import SearchPage

PAUSE_MS = 60  # between the steps, so that no key waits for more than one
_ROW = Result("A title", "https://example.org/page", "A snippet for the title.", "2026-01-01")


def rehearse(page: SearchPage) -> None:
    start(lambda: Exchange(Request("GET", ""), body=b"<p>").text)  # loads the decoder of pages
    for number, step in enumerate((page.prepare, _paint_a_row), 1):
        QTimer.singleShot(number * PAUSE_MS, page, step)


def _paint_a_row() -> None:
    """Loads the fonts of a row."""
    model, option = ResultsModel(), QStyleOptionViewItem()
    model.words, option.rect = "title", QRect(0, 0, 600, 100)
    model.fill([_ROW])
    image = QImage(option.rect.size(), QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        ResultDelegate(model).paint(painter, option, model.index(0))
