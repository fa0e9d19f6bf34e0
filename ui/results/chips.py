"""A live chip for each backend that a search has asked."""

import math
import time
from collections.abc import Sequence

from PySide6.QtCore import QRect, Qt, QTimer, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractButton, QWidget

from engine.model.outcome import Attempt, Phase
from engine.model.reading import Verdict
from ui.kit import theme
from ui.kit.drawing import rounded, step, write
from ui.kit.widgets import button, tip
from ui.verdicts import tone_of

GAP = 6
MARKS = {"good": "✓", "bad": "✕", "warn": "!", "muted": "–"}


def rest_left(attempt: Attempt) -> int:
    return max(0, math.ceil((attempt.rest_until or 0) - time.time()))


def status(attempt: Attempt) -> str:
    if attempt.phase is not Phase.DONE:
        return f"{attempt.phase}…"
    words, reading = attempt.verdict.words, attempt.reading
    if attempt.verdict is Verdict.RESULTS:
        words = f"{len(reading.results)} found" if reading.results else "an answer"
    elif attempt.verdict is Verdict.SKIPPED:
        words = reading.rule.replace("-", " ")
    if not attempt.verdict.answered and (left := rest_left(attempt)):
        resting = "" if attempt.verdict is Verdict.RESTING else ", resting"
        clock = f"{left // 60}:{left % 60:02}" if left < 5400 else f"{left / 3600:.0f} h"
        return f"{words}{resting} {clock}"
    if attempt.verdict is Verdict.RESTING:
        return "was resting"
    if attempt.cached:
        return f"{words}, cached"
    elapsed = attempt.elapsed_ms
    took = f"{elapsed} ms" if elapsed < 1000 else f"{elapsed / 1000:.1f} s"
    return (
        f"{words} in {took}"
        if attempt.verdict.answered
        else f"{words}, {took}"
        if elapsed
        else words
    )


class Chip(QAbstractButton):
    def __init__(self, attempt: Attempt, strip: "Chips") -> None:
        super().__init__(strip)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.attempt = attempt
        self.remedy = button("", lambda: strip.retried.emit(self.attempt), "link")
        self.remedy.setParent(self)
        self.remedy.setFont(theme.font(0.9))
        self.clicked.connect(lambda: strip.inspected.emit(self.attempt))

    def refresh(self) -> None:
        attempt = self.attempt
        done = attempt.phase is Phase.DONE
        caveat = attempt.caveat and f"; {attempt.caveat}"
        self.setText(f"{attempt.name}: {status(attempt)}{caveat}")
        self.setToolTip(tip(f"{self.text()}\n{attempt.reading.message}") if done else "")
        locked = done and attempt.verdict is Verdict.LOCKED
        self.remedy.setText("Unlock" if locked else "Try now")
        self.remedy.setVisible(locked or bool(attempt.rest_until and attempt.verdict.failed))
        size = self.remedy.sizeHint()
        self.remedy.setGeometry(self.width() - size.width() - 3, 3, size.width(), size.height())
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, attempt = theme.colours(), self.attempt
        done = attempt.phase is Phase.DONE
        tone = tone_of(attempt.verdict) if done else "muted"
        small, bold = theme.font(0.9), theme.font(0.9, bold=True)
        line = step(small)
        with QPainter(self) as painter:
            fill = colours.hover if self.underMouse() else colours.window
            rounded(painter, self.rect(), fill, colours.link if self.hasFocus() else colours.line)
            mark = MARKS[tone] if done else "•"
            write(painter, QRect(9, 7, line, line), mark, bold, colours.of(tone))
            area = self.rect().adjusted(line + 9, 7, -4, 0)
            name = area.adjusted(0, 0, -self.remedy.width() * self.remedy.isVisible(), 0)
            write(painter, name, attempt.name, bold, colours.of("text"))
            write(painter, area.translated(0, line), status(attempt), small, colours.of(tone))
            if attempt.ignored:
                ignores = f"ignores {', '.join(attempt.ignored)}"
                write(painter, area.translated(0, 2 * line), ignores, small, colours.of("warn"))


class Chips(QWidget):
    """A grid of equal cells, so that a chip whose words change moves nothing."""

    inspected = Signal(object)
    retried = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.chips: list[Chip] = []
        self._lines = 0
        self._held = False
        self._text_lines = 2
        self._clock = QTimer(self, interval=1000)
        self._clock.timeout.connect(self._refresh)
        self.setFixedHeight(0)

    def present(self, attempts: Sequence[Attempt], *, filtered: bool, held: bool) -> None:
        """While `held`, new chips squeeze in beside the others and the height stays."""
        for chip in self.chips[len(attempts) :]:
            chip.hide()
            chip.deleteLater()
        del self.chips[len(attempts) :]
        for attempt in attempts[len(self.chips) :]:
            self.chips.append(Chip(attempt, self))
            self.chips[-1].show()
        for chip, attempt in zip(self.chips, attempts, strict=True):
            chip.attempt = attempt
        self._held = held
        self._text_lines = 3 if filtered else 2
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._held = False
            self._arrange()

    def _arrange(self) -> None:
        line, count = step(theme.font(0.9)), len(self.chips)
        room = self.width() + GAP
        if not (self._held and self._lines and count):
            self._lines = math.ceil(count / max(1, room // (line * 10)))
        columns = math.ceil(count / self._lines) if count else 1
        width, height = room // columns, line * self._text_lines + 12 + GAP
        width = min(width, line * 15) if self._lines == 1 else width
        for number, chip in enumerate(self.chips):
            down, across = divmod(number, columns)
            chip.setGeometry(across * width, down * height, width - GAP, height - GAP)
        self.setFixedHeight(max(0, self._lines * height - GAP))
        self._refresh()

    def _refresh(self) -> None:
        for chip in self.chips:
            chip.refresh()
        if not any(rest_left(chip.attempt) for chip in self.chips):
            self._clock.stop()
        elif not self._clock.isActive():
            self._clock.start()
