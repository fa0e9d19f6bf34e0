"""For each backend, its recent verdicts side by side, and since when it has been failing."""

from collections.abc import Sequence
from itertools import takewhile

from PySide6.QtCore import QEvent, QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import QHelpEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from engine.asking.log import Entry
from engine.base.text import dotted
from engine.diagnosis.source_trial import PROPOSED
from engine.model.outcome import Attempt
from engine.workbench.reply import reply_of
from ui.inspector.entries import clock, tone_of_reply
from ui.kit import theme
from ui.kit.drawing import rounded, write
from ui.kit.theme import Tone, px
from ui.kit.widgets import tip

MOST_MARKS, MOST_BACKENDS = 20, 6
NAME, MARK, LINE = 132, 9, 19  # widths, and the height of a strip

Reply = tuple[Entry, Attempt]


class Strips(QWidget):
    picked = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Recent verdicts of each backend")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self._strips: list[list[Reply]] = []

    def present(self, entries: Sequence[Entry]) -> None:
        """Shows the replies to real requests: not cached, pasted or edited ones."""
        replies: dict[str, dict[float, Reply]] = {}
        for entry in sorted(entries, key=lambda each: each.sent):
            attempt = entry.subject
            if isinstance(attempt, Attempt) and entry.origin != "replay" and _was_asked(attempt):
                # By its time, because a search that is reopened is in the log twice.
                replies.setdefault(attempt.backend, {})[entry.sent] = entry, attempt
        strips = [list(each.values()) for each in replies.values()]
        strips.sort(key=lambda strip: (not strip[-1][1].fell_short, -strip[-1][0].sent))
        self._strips = sorted(strips[:MOST_BACKENDS], key=lambda strip: strip[0][1].name)
        lines = (f"{each[0][1].name}: {_state(each)[0]}" for each in self._strips)
        self.setAccessibleDescription("\n".join(lines))
        self.updateGeometry()
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(0, px(LINE) * len(self._strips))

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, small = theme.colours(), theme.font(theme.SMALL)
        with QPainter(self) as painter:
            for number, strip in enumerate(self._strips):
                line = QRect(px(4), number * px(LINE), px(NAME - 10), px(LINE))
                write(painter, line, strip[0][1].name, small, colours.of("muted"))
                for area, (_, attempt) in self._marks(number):
                    # A failure is taller too, so that colour is not all that tells it.
                    top = px(2 if attempt.fell_short else 8)
                    ink = getattr(colours, tone_of_reply(attempt))
                    rounded(painter, area.adjusted(0, top, -px(2), -px(3)), ink, radius=2)
                line.setLeft(px(NAME) + px(MARK) * self._longest + px(8))
                line.setRight(self.width())
                words, tone = _state(strip)
                write(painter, line, words, small, colours.of(tone))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() is Qt.MouseButton.LeftButton and (found := self._at(event.pos())):
            self.picked.emit(found[0])

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (found := self._at(event.pos())):
            reply = reply_of(found[1])
            said = dotted(clock(found[0]), reply.words, reply.subject)
            QToolTip.showText(event.globalPos(), tip(said), self)
            return True
        return super().event(event)

    @property
    def _longest(self) -> int:
        return min(MOST_MARKS, max(map(len, self._strips)))

    def _marks(self, number: int) -> list[tuple[QRect, Reply]]:
        return [
            (QRect(px(NAME) + at * px(MARK), number * px(LINE), px(MARK), px(LINE)), reply)
            for at, reply in enumerate(self._strips[number][-MOST_MARKS:])
        ]

    def _at(self, point: QPoint) -> Reply | None:
        marks = (each for number in range(len(self._strips)) for each in self._marks(number))
        return next((reply for area, reply in marks if area.contains(point)), None)


def _was_asked(attempt: Attempt) -> bool:
    if attempt.backend == PROPOSED:  # it has no CSS yet, so its replies cannot be read
        return False
    has_time = bool(attempt.exchanges and attempt.exchanges[0].started)
    return has_time and not attempt.cached and (attempt.verdict.answered or attempt.fell_short)


def _state(strip: Sequence[Reply]) -> tuple[str, Tone]:
    if (last := strip[-1][1]).fell_short:
        *_, (first, _) = takewhile(lambda reply: reply[1].words == last.words, reversed(strip))
        return f"{last.words} since {clock(first, with_seconds=False)}", "bad"
    failures = sum(attempt.fell_short for _, attempt in strip)
    return f"answers, after failing {failures} of {len(strip)}" if failures else "answers", "muted"
