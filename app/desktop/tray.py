"""The optional tray icon. While it is really shown, closing the window only hides it."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu, QSystemTrayIcon

from ui.context import Context
from ui.shell.window import Window

IN_THE_TRAY = "Seekpane is in the tray, and closing the window only hides it."
NO_TRAY = "This desktop shows no tray, so closing the window quits Seekpane."


class Tray(QSystemTrayIcon):
    def __init__(self, window: Window, context: Context, show_window: Callable[[], None]) -> None:
        super().__init__(window.windowIcon(), window)
        self._window = window
        self._context = context
        self._show_window = show_window
        self._menu = QMenu()
        self._menu.addAction("&Show", show_window)
        self._menu.addAction("&Quit", window.quit)
        self.setContextMenu(self._menu)
        self.setToolTip("Seekpane")
        self.activated.connect(self._clicked)
        window.closing.connect(self.hide)

    def set_on(self, on: bool) -> None:
        # Shown even with no tray: Qt adds the icon to one that starts later.
        self.setVisible(on)
        notes = self._context.setting_notes
        if not on:
            self._window.removeEventFilter(self)
            notes.pop("tray", None)
            return
        self._window.installEventFilter(self)
        note = IN_THE_TRAY if self.isSystemTrayAvailable() else NO_TRAY
        if note == NO_TRAY and notes.get("tray") != note:
            self._context.tell(note, "warn")
        notes["tray"] = note

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() is QEvent.Type.Close and self._hides_instead(event):
            event.ignore()
            self._window.hide()
            return True
        return False

    def _hides_instead(self, close: QEvent) -> bool:
        """Hides the window when the window manager closes it. Quit and logging out still quit."""
        app = QGuiApplication.instance()
        logging_out = isinstance(app, QGuiApplication) and app.isSavingSession()
        quitting = self._window.quitting or logging_out or not close.spontaneous()
        # Asked each time, because the tray may have gone since the setting was read.
        return not quitting and self.isSystemTrayAvailable()

    def _clicked(self, reason: QSystemTrayIcon.ActivationReason) -> None:
        if reason is QSystemTrayIcon.ActivationReason.Trigger:
            self._show_window()
