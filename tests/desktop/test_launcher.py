"""`toggle`, `window`, the global shortcut and the tray, in the real program on a real X server."""

import contextlib
import json
import shlex
import signal
import sys

import pytest

from app.desktop.shortcut import keys
from tests.conftest import need
from tests.support.desktop import until
from tests.support.portal import Portal, private_bus
from tests.support.services import SEEKPANE
from tests.support.tray import Tray

KEY = "ctrl+alt+space"
NO_WINDOW = "Openbox"
# The real program, which also writes down what it tells the user and the token it activates with.
# SIGUSR1 stands for saving in Settings.
WATCHED = """
import asyncio, os, signal, sys
from PySide6.QtWidgets import QApplication
from app.desktop import running
from app.main import main
from ui.shell.window import Window

def record(name, text):
    with open(name, "a") as file:
        print(text, file=file)

def build(window, engine, build=running.build_workspace):
    space = build(window, engine)
    space.context.told.connect(lambda text, *_: record("told", text))
    asyncio.get_event_loop().add_signal_handler(signal.SIGUSR1, space.context.settings_changed.emit)
    QApplication.instance().applicationStateChanged.connect(lambda new: record("states", new.name))
    class Notes(dict):
        def __setitem__(self, key, note):
            super().__setitem__(key, note)
            record("notes", f"{key}: {note}")
    space.context.setting_notes = Notes()
    return space

def come_forward(window, come_forward=Window.come_forward):
    record("tokens", [os.getenv("XDG_ACTIVATION_TOKEN"), os.getenv("DESKTOP_STARTUP_ID")])
    come_forward(window)

running.build_workspace, Window.come_forward = build, come_forward
sys.exit(main())
"""


@pytest.fixture
def watch(desktop, cli):
    def launch(*settings, **variables):
        for key, value in settings:
            assert cli("config", "set", key, value).returncode == 0
        return desktop.launch(sys.executable, "-c", WATCHED, **variables)

    return launch


@pytest.fixture
def wayland(tmp_path):
    """The variables of a Wayland session in which the window runs through XWayland."""
    need("dbus-daemon")
    with private_bus(tmp_path) as bus:
        yield {
            "XDG_SESSION_TYPE": "wayland",
            "QT_QPA_PLATFORM": "xcb",
            "DBUS_SESSION_BUS_ADDRESS": bus,
        }


@pytest.fixture
def portal(wayland):
    with contextlib.closing(Portal(wayland["DBUS_SESSION_BUS_ADDRESS"])) as stand_in:
        yield stand_in


@pytest.fixture
def tray(desktop):
    with contextlib.closing(Tray(desktop)) as stand_in:
        yield stand_in


def recorded(desktop, name, words):
    """Waits for a line with these words."""
    file = desktop.folder / name
    file.touch()
    return until(lambda: next((x for x in file.read_text().splitlines() if words in x), None))


def run(desktop, *arguments, **variables):
    process = desktop.start(SEEKPANE, *arguments, **variables)
    assert (process.communicate(timeout=30), process.returncode) == (("", ""), 0)


def shows(desktop, title):
    until(lambda: desktop.title == title)


def ends_quietly(app):
    assert (app.communicate(timeout=15)[1], app.returncode) == ("", 0)


def key_is_free(desktop):
    from Xlib import XK, X, error
    from Xlib.display import Display

    with contextlib.closing(Display(desktop.env["DISPLAY"])) as display:
        code, refusal = display.keysym_to_keycode(XK.XK_space), error.CatchError()
        root, mask = display.screen().root, X.ControlMask | X.Mod1Mask
        root.grab_key(code, mask, False, X.GrabModeAsync, X.GrabModeAsync, onerror=refusal)
        display.sync()
        return not refusal.get_error()


def test_toggle_starts_hides_and_shows_with_the_query_selected(desktop):
    app = desktop.launch(SEEKPANE, "toggle")
    desktop.enter("first")
    shows(desktop, "first – Seekpane")
    run(desktop, "toggle")
    shows(desktop, NO_WINDOW)
    run(desktop, "toggle")
    shows(desktop, "first – Seekpane")
    desktop.enter("second")
    shows(desktop, "second – Seekpane")
    desktop.run("xdotool", "getactivewindow", "windowminimize", "--sync")
    shows(desktop, NO_WINDOW)
    run(desktop, "toggle")
    shows(desktop, "second – Seekpane")
    desktop.quit(app)


def test_a_hidden_window_comes_back_for_a_plain_launch_and_quits_for_sigterm(desktop, watch):
    app = watch()
    run(desktop, "toggle")
    shows(desktop, NO_WINDOW)
    run(desktop, XDG_ACTIVATION_TOKEN="token", DESKTOP_STARTUP_ID="id")
    shows(desktop, "Seekpane")
    run(desktop)
    assert (desktop.folder / "tokens").read_text() == "['token', 'id']\n[None, None]\n"
    run(desktop, "toggle")
    shows(desktop, NO_WINDOW)
    app.terminate()
    ends_quietly(app)


def test_window_searches_in_a_new_window_and_in_a_running_one(desktop, services, cli):
    def history():
        return json.dumps(json.loads(cli("history", "--format", "json").stdout))

    app = desktop.launch(SEEKPANE, "window", "two", "words")
    shows(desktop, "two words – Seekpane")
    run(desktop, "window", "--", "ls", "--private")
    shows(desktop, "ls --private – Seekpane")
    until(lambda: "ls --private" in history())
    asked = len(services.asked("ddg-html"))
    run(desktop, "window", "my", "--private", "secret")
    until(lambda: len(services.asked("ddg-html")) > asked)
    assert desktop.title == "Seekpane"
    desktop.quit(app)
    assert "secret" not in history()


def test_handing_over_imports_neither_qt_nor_the_engine(desktop):
    desktop.launch()
    for arguments in (["toggle"], ["window", "a"]):
        later = desktop.start(SEEKPANE, *arguments, PYTHONPROFILEIMPORTTIME="1")
        imported = later.communicate(timeout=30)[1]
        assert later.returncode == 0 and "app.desktop.instance" in imported
        assert [x for x in ("PySide6", "engine.core", "asyncio", "httpx") if x in imported] == []


@pytest.mark.parametrize("typed", ["window --priv a", "window a -x", "toggle a", "toggle --he"])
def test_wrong_arguments_exit_2_and_open_nothing(cli, home, typed):
    done = cli(*typed.split())
    assert done.returncode == 2 and "unrecognized arguments" in done.stderr
    assert not home.exists()


def test_help_lists_both_commands(cli):
    listing = cli("--help").stdout
    assert "\n  toggle " in listing and "\n  window " in listing
    assert "--private" in cli("window", "--help").stdout


def test_the_x11_shortcut_toggles_whatever_locks_are_on(desktop, watch):
    app = watch(("shortcut", "Ctrl+Alt+Space"))
    recorded(desktop, "notes", "shortcut: Ctrl+Alt+Space shows or hides")
    for lock in ("Num_Lock", "Caps_Lock", "Num_Lock", "Caps_Lock"):
        desktop.press(lock, KEY)
        shows(desktop, NO_WINDOW)
        desktop.press(KEY)
        shows(desktop, "Seekpane")
    desktop.enter("typed")
    shows(desktop, "typed – Seekpane")
    desktop.quit(app)


def test_a_held_shortcut_toggles_once(desktop, watch):
    watch(("shortcut", "Ctrl+Alt+Space"))
    recorded(desktop, "notes", "shows or hides")
    desktop.run("xdotool", "keydown", KEY, "sleep", "1.2", "keyup", KEY)  # X repeats after 0.66 s
    shows(desktop, NO_WINDOW)
    assert not (desktop.folder / "tokens").exists()


def test_a_changed_setting_gives_the_old_key_back(desktop, watch, cli):
    app = watch(("shortcut", "Ctrl+Alt+Space"))
    recorded(desktop, "notes", "shows or hides")
    assert not key_is_free(desktop)
    cli("config", "set", "shortcut", "Meta+/")
    app.send_signal(signal.SIGUSR1)
    recorded(desktop, "told", "Meta+/ shows or hides")
    until(lambda: key_is_free(desktop))
    desktop.press("super+slash")
    shows(desktop, NO_WINDOW)


def test_a_taken_key_is_reported_with_a_command_that_works(desktop, watch, tmp_path):
    watch(("shortcut", "Ctrl+Alt+Space"))
    recorded(desktop, "notes", "shows or hides")
    other = tmp_path / "other home"
    other.mkdir()
    (other / "settings.toml").write_text('shortcut = "Ctrl+Alt+Space"\n')
    second = desktop.start(sys.executable, "-c", WATCHED, SEEKPANE_HOME=str(other))
    told = recorded(desktop, "told", "Another program has taken Ctrl+Alt+Space")
    assert recorded(desktop, "notes", "taken") == f"shortcut: {told}"

    def is_shown():
        return desktop.run("xdotool", "search", "--onlyvisible", "--pid", str(second.pid))

    until(is_shown)
    assert desktop.start(*shlex.split(told.split("`")[1])).wait(30) == 0
    until(lambda: not is_shown())
    assert second.poll() is None


@pytest.mark.parametrize(
    "text", ["A", "Shift+F5", "Ctrl", "Ctrl+Nonsense", "Ctrl+A, Ctrl+B", "Ctrl+Num+1", " "]
)
def test_an_unusable_key_is_refused(text):
    with pytest.raises(keys.NoShortcut, match="is not a usable key"):
        keys.parse(text)


def test_every_named_key_is_known_to_qt_and_to_x():
    from Xlib import XK

    for name in (*keys._NAMED_KEYS, *keys._PUNCTUATION):
        key = keys.parse(f"Ctrl+{name}")
        assert str(key) == f"Ctrl+{name}" and XK.string_to_keysym(key.keysym)


def test_the_portals_shortcut_toggles_and_its_end_is_reported(desktop, watch, wayland, portal):
    app = watch(("shortcut", "Ctrl+Alt+Space"), **wayland)
    until(lambda: portal.wanted)
    assert portal.wanted[1]["preferred_trigger"] == ("s", "CTRL+ALT+space")
    assert set(portal.app_ids.values()) == {"app.seekpane.Seekpane"}
    desktop.enter("meanwhile")  # the desktop is still asking the user
    shows(desktop, "meanwhile – Seekpane")
    portal.answer(key="Super+K")
    recorded(desktop, "notes", "shortcut: Super+K shows or hides")
    assert key_is_free(desktop)
    portal.press()
    shows(desktop, NO_WINDOW)
    portal.press("from-the-portal")
    shows(desktop, "meanwhile – Seekpane")
    recorded(desktop, "tokens", "from-the-portal")
    portal.close()
    recorded(desktop, "told", "has ended Seekpane's global shortcut")
    desktop.quit(app)


def test_a_declined_shortcut_is_reported(desktop, watch, wayland, portal):
    watch(("shortcut", "Ctrl+Alt+Space"), **wayland)
    until(lambda: portal.wanted)
    portal.answer(1)
    assert " toggle`" in recorded(desktop, "told", "did not grant the shortcut")


def test_an_unanswered_portal_does_not_hold_up_quitting(desktop, watch, wayland, portal):
    app = watch(("shortcut", "Ctrl+Alt+Space"), **wayland)
    until(lambda: portal.wanted)
    desktop.quit(app)


def test_wayland_without_a_portal_says_so_and_grabs_nothing(desktop, watch, wayland):
    watch(("shortcut", "Ctrl+Alt+Space"), **wayland)
    assert " toggle`" in recorded(desktop, "told", "offers programs no global shortcuts")
    assert key_is_free(desktop)


def test_with_no_tray_that_is_said_and_closing_quits(desktop, watch):
    app = watch(("tray", "true"))
    recorded(desktop, "told", "shows no tray")
    desktop.quit(app)


def test_a_tray_that_was_not_chosen_is_not_used(desktop, tray):
    app = desktop.launch(SEEKPANE, "window", "ready")
    shows(desktop, "ready – Seekpane")
    desktop.quit(app)


@pytest.mark.parametrize("ending", ["menu", "ctrl+q", "signal", "tray gone"])
def test_with_a_tray_closing_hides_and_quitting_quits(desktop, watch, tray, ending):
    app = watch(("tray", "true"))
    tray.take_icon()
    recorded(desktop, "notes", "tray: Seekpane is in the tray")
    desktop.press("alt+F4")
    shows(desktop, NO_WINDOW)
    # Qt notices late that a hidden window has lost the focus, and then closes any open menu.
    recorded(desktop, "states", "ApplicationInactive")
    if ending == "menu":
        tray.choose("q")
    elif ending == "signal":
        app.terminate()
    else:
        tray.choose("s")
        shows(desktop, "Seekpane")
        if ending == "tray gone":
            tray.close()
        desktop.press("alt+F4" if ending == "tray gone" else ending)
    ends_quietly(app)
