"""The size of the reader's text and the width of its column, which are remembered."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QGridLayout, QWidget

from ui.kit.memory import Memory
from ui.kit.theme import px
from ui.kit.tool import Tool
from ui.kit.widgets import Label
from ui.reader.column import Typography

_STEPS: dict[str, tuple[float, ...]] = {
    "size": (0.8, 0.9, 1, 1.1, 1.25, 1.4, 1.6, 1.8, 2),
    "width": (480, 580, 680, 800, 960, 1200),
}
_WORDS = {
    "size": ("Text size", "Smaller text", "Larger text"),
    "width": ("Column width", "Narrower column", "Wider column"),
}


def remembered(memory: Memory) -> Typography:
    size, width = (
        next((each for each in steps if str(each) == memory.text(f"reader-{name}")), usual)
        for (name, steps), usual in zip(_STEPS.items(), Typography(), strict=True)
    )
    return Typography(size, int(width))


class TypeMenu(QFrame):
    """It stays open, so that the text can be watched while it changes."""

    changed = Signal()

    def __init__(self, memory: Memory, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setObjectName("popup")
        self._memory = memory
        self._values = {name: Label(tone="muted") for name in _STEPS}
        grid = QGridLayout(self)
        for at, (name, (title, less, more)) in enumerate(_WORDS.items()):
            label, value = Label(title), self._values[name]
            label.setWordWrap(False)
            value.setAlignment(Qt.AlignmentFlag.AlignCenter)
            down, up = (
                Tool(icon, words, partial(self.step, name, by), look="outline", labelled=False)
                for icon, words, by in (("minus", less, -1), ("plus", more, 1))
            )
            for across, each in enumerate((label, down, value, up)):
                grid.addWidget(each, at, across)
        grid.setColumnMinimumWidth(0, px(110))
        grid.setColumnMinimumWidth(2, px(48))

    def open_below(self, button: QWidget) -> None:
        self._show_values()
        self.adjustSize()
        corner = button.mapToGlobal(button.rect().bottomRight())
        self.move(corner.x() - self.width(), corner.y() + px(4))
        self.show()
        self.focusNextChild()

    def step(self, name: str, by: int) -> None:
        steps = _STEPS[name]
        at = steps.index(getattr(remembered(self._memory), name)) + by
        self._memory.keep(f"reader-{name}", str(steps[max(0, min(at, len(steps) - 1))]))
        self._show_values()
        self.changed.emit()

    def _show_values(self) -> None:
        for name, now, usual in zip(_STEPS, remembered(self._memory), Typography(), strict=True):
            self._values[name].setText(f"{now / usual:.0%}")
