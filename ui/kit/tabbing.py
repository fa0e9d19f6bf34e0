"""Tab follows what is on the screen. Qt's own order is that in which widgets were made."""

from collections.abc import Iterator, Sequence
from functools import cmp_to_key

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget


def move_on(focus: QWidget | None, regions: Sequence[QWidget], *, forwards: bool) -> bool:
    """Moves the focus on, region by region. Returns False if it is in none of them."""
    stops = [stop for region in regions for stop in _stops(region)]
    if focus is None or focus not in stops:
        return False
    reason = Qt.FocusReason.TabFocusReason if forwards else Qt.FocusReason.BacktabFocusReason
    stops[(stops.index(focus) + (1 if forwards else -1)) % len(stops)].setFocus(reason)
    return True


def _stops(widget: QWidget) -> Iterator[QWidget]:
    if not (widget.isVisible() and widget.isEnabled()) or widget.isWindow():
        return
    if widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not widget.focusProxy():
        yield widget
    children = [each for each in widget.children() if isinstance(each, QWidget)]
    for child in sorted(filter(QWidget.isVisible, children), key=cmp_to_key(_reading_order)):
        yield from _stops(child)


def _reading_order(a: QWidget, b: QWidget) -> int:
    side_by_side = a.y() < b.geometry().bottom() - 2 and b.y() < a.geometry().bottom() - 2
    return a.x() - b.x() if side_by_side else a.y() - b.y()
