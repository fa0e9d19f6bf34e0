"""A stand-in for an X11 system tray, with room for one icon in the screen's corner."""

from Xlib import X
from Xlib.display import Display

from tests.support.desktop import until

SIZE = 24


class Tray:
    def __init__(self, desktop):
        self._desktop = desktop
        self._display = Display(desktop.env["DISPLAY"])
        root = self._display.screen().root
        self._panel = root.create_window(0, 0, SIZE, SIZE, 0, 0, override_redirect=True)
        self._panel.map()
        selection = self._display.intern_atom("_NET_SYSTEM_TRAY_S0")
        self._panel.set_selection_owner(selection, X.CurrentTime)
        self._display.sync()

    def take_icon(self):
        """Waits for a program's request to dock."""
        request = None
        while not request or request.type != X.ClientMessage:
            until(self._display.pending_events)
            request = self._display.next_event()
        icon = self._display.create_resource_object("window", request.data[1][2])
        icon.reparent(self._panel, 0, 0)
        icon.map()
        self._display.sync()

    def choose(self, letter):
        """From the icon's menu."""

        def shown():
            return self._desktop.run("xdotool", "search", "--onlyvisible", "--class", "seekpane")

        before = shown()
        self._desktop.run("xdotool", "mousemove", "10", "10", "click", "3")
        until(lambda: shown() != before)
        self._desktop.press(letter)

    def close(self):
        if self._display:
            self._display.close()
            self._display = None
