"""Shows and hides the running window: for a later launch, the global shortcut and the tray."""

import os
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QApplication

from app.desktop.instance import Wish
from ui.context import Context, Latest
from ui.kit import keys
from ui.shell.window import Window

if TYPE_CHECKING:
    from app.desktop.shortcut.holder import GlobalShortcut
    from app.desktop.tray import Tray


class Launcher(QObject):
    def __init__(self, window: Window, context: Context) -> None:
        super().__init__(window)
        self._window = window
        self._context = context
        self._shortcut: GlobalShortcut | None = None
        self._tray: Tray | None = None
        self._reading = Latest(context)
        context.settings_changed.connect(lambda: self._follow_settings(announce=True))
        self._follow_settings(announce=False)
        if keys.ON_MAC and isinstance(app := QApplication.instance(), QApplication):
            app.applicationStateChanged.connect(self._reopen)

    def grant(self, wish: Wish) -> None:
        window = self._window
        if wish.toggle and self._may_hide():
            window.hide()
            return
        if wish.private:
            window.bar.private.setChecked(True)
        if wish.query:
            window.bar.query.setText(wish.query)
            window.bar.query.searched.emit()
        self._show(wish)

    def _reopen(self, state: Qt.ApplicationState) -> None:
        """A click in the Dock or the Finder starts no second process. It only activates this."""
        activated = state is Qt.ApplicationState.ApplicationActive
        if activated and self._window.isHidden() and not self._window.quitting:
            self._show(Wish())

    def _may_hide(self) -> bool:
        """Tells whether the window is in front, with no dialog that hiding would leave alone."""
        window = self._window
        in_view = window.isVisible() and not window.isMinimized()
        return in_view and window.isActiveWindow() and not QApplication.activeModalWidget()

    def _show(self, wish: Wish) -> None:
        tokens = {
            "XDG_ACTIVATION_TOKEN": wish.activation_token,
            "DESKTOP_STARTUP_ID": wish.startup_id,
        }
        os.environ.update({name: token for name, token in tokens.items() if token})
        try:
            self._window.show()
            self._window.come_forward()
            # On X11, Qt notices a lost focus only after a delay. If the window is back before
            # then, Qt sees no change of focus, and would leave the widgets inactive.
            still_focused = QApplication.focusWindow() is self._window.windowHandle()
            on_x11 = QApplication.platformName() == "xcb"
            if on_x11 and still_focused and not self._window.isActiveWindow():
                QApplication.setActiveWindow(self._window)
        finally:
            # A token is good for one use. A browser that is opened later must not inherit it.
            for name in tokens:
                os.environ.pop(name, None)

    def _toggle(self, activation_token: str) -> None:
        self.grant(Wish(toggle=True, activation_token=activation_token))

    def _follow_settings(self, *, announce: bool) -> None:
        # The results pane already reports a damaged settings file.
        self._reading.run(self._apply_settings(announce), failed=lambda _: None)

    async def _apply_settings(self, announce: bool) -> None:
        """Each feature is imported only once it has been chosen."""
        settings = await self._context.engine.config.settings()
        if settings.shortcut and not self._shortcut:
            from app.desktop.shortcut.holder import GlobalShortcut

            self._shortcut = GlobalShortcut(self._context, self._toggle)
        if settings.tray and not self._tray:
            from app.desktop.tray import Tray

            self._tray = Tray(self._window, self._context, lambda: self.grant(Wish()))
        if self._shortcut:
            self._shortcut.set_key(settings.shortcut, announce=announce)
        if self._tray:
            self._tray.set_on(settings.tray)
