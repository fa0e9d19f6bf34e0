"""The mouse's back and forward buttons, wherever in the window they are pressed."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QWidget

_CLICKS = (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick)


class SideButtons(QObject):
    def __init__(
        self, window: QWidget, back: Callable[[], object], forward: Callable[[], object]
    ) -> None:
        super().__init__(window)
        self._acts = {Qt.MouseButton.BackButton: back, Qt.MouseButton.ForwardButton: forward}
        window.windowHandle().installEventFilter(self)  # it sees a click before any widget does

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if (
            event.type() in _CLICKS
            and isinstance(event, QMouseEvent)
            and event.button() in self._acts
        ):
            self._acts[event.button()]()
            return True
        return False
