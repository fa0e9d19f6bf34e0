"""The real program under a real Wayland compositor, from source and from the bundle."""

import configparser
import contextlib
import sys

import pytest

from tests.conftest import need
from tests.support.desktop import until
from tests.support.services import ROOT
from tests.support.wayland import PROGRAMS, WaylandDesktop

OTHER_PROGRAM = """
from PySide6.QtWidgets import QApplication, QLineEdit
app = QApplication([])
box = QLineEdit(windowTitle="Another program")
box.show()
app.exec()
"""


@pytest.fixture
def desktop(tmp_path):
    need(*PROGRAMS)
    with contextlib.closing(WaylandDesktop(tmp_path)) as screen:
        yield screen


def run(desktop, *command, **variables):
    process = desktop.start(*command, **variables)
    assert (process.communicate(timeout=30), process.returncode) == (("", ""), 0)


def shows(desktop, title):
    until(lambda: desktop.title == title)


def test_it_searches_and_copies_under_its_desktop_entrys_name(desktop, program):
    app = desktop.launch(program)
    url = desktop.search("asyncio")["results"][0]["url"]
    desktop.press("Down", "ctrl+c")
    until(lambda: desktop.clipboard == url)
    # A Wayland desktop finds the icon through the entry that is named like the window.
    [window] = desktop.windows
    entry = configparser.ConfigParser()
    entry.read(ROOT / f"packaging/linux/{window['app_id']}.desktop")
    assert (window["shell"], entry["Desktop Entry"]["Icon"]) == ("xdg_shell", "seekpane")
    desktop.screenshot(desktop.folder / "results.png")
    desktop.quit(app)


def test_toggle_starts_hides_and_shows_with_the_query_selected(desktop, program):
    app = desktop.launch(program, "toggle")
    desktop.enter("first")
    shows(desktop, "first – Seekpane")
    run(desktop, program, "toggle")
    until(lambda: not desktop.windows)
    run(desktop, program, "toggle")
    shows(desktop, "first – Seekpane")
    desktop.enter("second")
    shows(desktop, "second – Seekpane")
    assert [each["app_id"] for each in desktop.windows] == ["app.seekpane.Seekpane"]
    desktop.quit(app)


@pytest.mark.parametrize("words", [[], ["toggle"]])
def test_a_second_launch_raises_the_window_with_its_token(desktop, program, words):
    app = desktop.launch(program, "window", "first")
    shows(desktop, "first – Seekpane")
    desktop.run("swaymsg", "workspace 2")
    desktop.start(sys.executable, "-c", OTHER_PROGRAM)
    shows(desktop, "Another program")
    run(desktop, program, *words, XDG_ACTIVATION_TOKEN="made-up")
    assert desktop.title == "Another program"
    run(desktop, program, *words, XDG_ACTIVATION_TOKEN=desktop.activation_token())
    shows(desktop, "first – Seekpane")
    desktop.enter("second")
    shows(desktop, "second – Seekpane")
    desktop.quit(app)
