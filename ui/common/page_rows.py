"""How a page of the library is drawn in a list: in History, in Saved and above the results."""

from datetime import datetime
from typing import NamedTuple

from PySide6.QtCore import QRect, QRegularExpression
from PySide6.QtGui import QFont, QPainter

from engine.base.text import clean
from ui.common.wording import tile_name
from ui.kit import theme
from ui.kit.drawing import letter_tile, natural_width, write
from ui.kit.theme import px

NARROWEST_TITLE = 160


class PageLines(NamedTuple):
    url: str
    title: str
    aside: str  # at the right of the title
    below: tuple[str, ...] = ()


def day_words(time: float, before_date: str = "") -> str:
    """Words a time as today, yesterday, 3 May or 3 May 2024. A date gets `before_date`."""
    try:
        day, today = datetime.fromtimestamp(time).date(), datetime.now().date()
    except (OSError, OverflowError, ValueError):  # an imported bookmark may have any time
        return ""
    year = "" if day.year == today.year else f" {day.year}"
    named = {0: "today", 1: "yesterday"}.get((today - day).days)
    return named or f"{before_date}{day.day} {day:%b}{year}"


def row_height(lines_below: int) -> int:
    return px(32 + 18 * lines_below)


def aside_width(words: str, room: int) -> int:
    """The width of the words beside a title. It is 0 where they would crowd the title out."""
    width = min(round(natural_width(words, theme.font(theme.SMALL))) + 2, room // 2)
    return width if room - width >= px(NARROWEST_TITLE) else 0


def paint_page(painter: QPainter, rect: QRect, page: PageLines, bold: str) -> None:
    """Draws a tile and the lines. `bold` is the pattern of the words to stress."""
    colours, small = theme.colours(), theme.font(theme.SMALL)
    tile = QRect(rect.left() + px(10), rect.top() + px(6), px(20), px(20))
    letter_tile(painter, tile, tile_name(page.url))
    area = rect.adjusted(px(38), px(7), -px(10), 0)
    if width := aside_width(page.aside, area.width()):
        aside = area.adjusted(area.width() - width, px(2), 0, 0)
        write(painter, aside, page.aside, small, colours.of("muted"))
    title = area.adjusted(0, 0, -width - px(12), 0)
    write(painter, title, clean(page.title), theme.font(), colours.of("text"), bold=bold)
    for number, line in enumerate(page.below):
        place = area.translated(0, px(20 + 18 * number))
        shown = _from_near_match(line, small, area.width(), bold)
        write(painter, place, shown, small, colours.of("muted"), bold=bold)


def _from_near_match(line: str, font: QFont, width: int, pattern: str) -> str:
    """Drops the first words of a line that would be cut off before its match."""
    found = QRegularExpression(pattern).match(line).captured() if pattern else ""
    end = line.find(found) + len(found)
    if not found or natural_width(line[:end], font, pattern) <= width - px(24):
        return line
    start = max(0, line.find(found) - 16)
    return f"…{line[max(start, line.find(' ', start, line.find(found)) + 1) :]}"
