"""One line of small buttons. Those that do not fit go behind a last one, which lists them."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QSize
from PySide6.QtGui import QFontMetrics, QResizeEvent
from PySide6.QtWidgets import QMenu, QSizePolicy, QWidget

from ui.kit import theme
from ui.kit.commands import command
from ui.kit.theme import Tone, px
from ui.kit.tool import Tool


class Chip(NamedTuple):
    icon: str
    words: str
    tone: Tone
    hint: str
    clicked: Callable[[], object]
    optional: bool = False  # it is left out, and not counted, when there is no room


class ChipLine(QWidget):
    """A line of chips. Later ones are hidden when room is short, so put failures first."""

    def __init__(self, name: str, *, from_the_right: bool = False) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.chips: list[Chip] = []
        self._from_the_right = from_the_right
        self._tools: list[Tool] = []
        self._shown: list[Chip] = []
        self._hidden: list[Chip] = []
        self._menu = QMenu(self)
        self._menu.aboutToShow.connect(self._list_hidden)
        self._more = Tool("", "", scale=theme.SMALL)
        self._more.opens(self._menu)
        self._more.setParent(self)
        self._more.hide()

    def present(self, chips: Sequence[Chip]) -> None:
        self.chips = list(chips)
        self.updateGeometry()
        self._arrange()

    def sizeHint(self) -> QSize:
        return QSize(sum(map(self._width, self.chips)), self.minimumSizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return QSize(px(120), self._more.sizeHint().height() if self.chips else 0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _width(self, chip: Chip) -> int:
        words = QFontMetrics(theme.font(theme.SMALL)).horizontalAdvance(chip.words)
        return words + 1 + 2 * px(7) + (px(14) + px(4) if chip.icon else 0)

    def _fitting(self) -> list[Chip]:
        """Returns the chips that fit. The first is always among them."""
        shown = list(self.chips)
        while len(shown) > 1:
            behind = any(not each.optional for each in self.chips if each not in shown)
            if sum(map(self._width, shown)) + (px(90) if behind else 0) <= self.width():
                break
            # A chip that only adds to another goes before a failure does.
            spare = [each for each in shown[1:] if each.optional]
            shown.remove(spare[-1] if spare and shown[-1].tone in ("bad", "warn") else shown[-1])
        return shown

    def _arrange(self) -> None:
        shown = self._fitting()
        self._hidden = [each for each in self.chips if each not in shown]
        counted = [each for each in self._hidden if not each.optional]
        tones = [each.tone for each in counted]
        failed = tones.count("bad")
        words = f"+{len(counted)} more" + (f", {failed} failed" if failed else "")
        words = f"+{failed} failed" if failed == len(counted) else words
        self._more.present("", words, "bad" if failed else "warn" if "warn" in tones else None)
        self._more.setVisible(bool(counted))
        room = self.width() - (self._more.sizeHint().width() if counted else 0)
        widths = [min(self._width(each), room) for each in shown]
        left = room - sum(widths) if self._from_the_right else 0
        while len(self._tools) < len(shown):
            self._tools.append(
                Tool("", "", partial(self._click, len(self._tools)), scale=theme.SMALL)
            )
            self._tools[-1].setParent(self)
        self._shown = shown
        for number, tool in enumerate(self._tools):
            tool.setVisible(number < len(shown))
            if number < len(shown):
                tool.present(*shown[number][:4])
                tool.setGeometry(left, 0, widths[number], self.height())
                left += widths[number]
        self._more.setGeometry(left, 0, self._more.sizeHint().width(), self.height())

    def _click(self, number: int) -> None:
        self._shown[number].clicked()

    def _list_hidden(self) -> None:
        self._menu.clear()
        for chip in self._hidden:
            self._menu.addAction(command(self._menu, chip.words.replace("&", "&&"), chip.clicked))
