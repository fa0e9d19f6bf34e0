"""The real program on a real X server, driven from outside."""

import json
import os
import signal
import socket
import sys

import pytest

from tests.support import samples
from tests.support.desktop import until
from tests.support.phone import CHROME, FIREFOX
from tests.support.services import HANG, SEEKPANE, Reply


def test_results_from_the_real_searx(desktop, searx, setenv):
    setenv(SEARXNG_URL=searx)
    app = desktop.launch()
    found = desktop.search("asyncio")
    assert [each["sources"] for each in found["results"]] == [["searxng"]] * 3
    desktop.press("Down", "Return")
    assert until(lambda: desktop.opened) == ["https://example.org/shared/1"]
    desktop.quit(app)


def test_results_from_a_page_of_the_corpus(desktop, services, corpus):
    page = "ddg-html/uddg-wrapped-ad-dates-keyboard-2026.html"
    manifest = json.loads((corpus / "manifest.json").read_text())
    [urls] = (each["urls"] for each in manifest if each["file"] == page)
    services.serve("ddg-html", Reply((corpus / page).read_bytes()))
    desktop.launch()
    found = desktop.search("replayed")
    assert [each["url"] for each in found["results"]] == urls
    desktop.press("Down", "Return")
    assert until(lambda: desktop.opened) == urls[:1]


def test_a_challenge_shows_as_one_with_the_fallbacks_results(desktop, services):
    services.serve("ddg-html", "challenge")
    desktop.launch()
    found = desktop.search("asyncio")
    assert found["status"] == "degraded"
    assert {a["backend"]: a["verdict"] for a in found["attempts"]}["ddg-html"] == "challenge"
    assert found["results"][0]["sources"] == ["tavily-keyless"]


def test_a_result_reaches_two_phones(desktop, adb):
    phones = adb.attach(), adb.attach(packages=(FIREFOX,))
    desktop.launch()
    url = desktop.search("asyncio")["results"][1]["url"]
    desktop.press("ctrl+p", "space", "Down", "space", "ctrl+l", "Down", "Down", "ctrl+Return")
    until(lambda: all(each.opened for each in phones))
    assert [each.opened for each in phones] == [[(url, CHROME)], [(url, FIREFOX)]]


def test_a_second_launch_raises_the_first_and_one_after_a_crash_starts(desktop):
    first = desktop.launch()
    desktop.search("asyncio")
    desktop.run("xdotool", "getactivewindow", "windowminimize", "--sync")
    until(lambda: desktop.title == "Openbox")
    assert desktop.start().wait(30) == 0
    until(lambda: desktop.title == "asyncio – Seekpane")
    first.send_signal(signal.SIGKILL)
    first.wait()
    until(lambda: desktop.title == "Openbox")
    again = desktop.launch()
    assert desktop.search("again")["status"] == "ok"
    desktop.quit(again)


BROKEN = """
import ui.shell.help
from app.main import main
ui.shell.help.show_shortcuts = lambda *_: {}["private_words".replace("_", " ")]
main()
"""


def test_an_unexpected_exception_is_shown_and_logged_and_the_window_goes_on(desktop, home):
    app = desktop.launch(sys.executable, "-c", BROKEN)
    desktop.search("before")
    desktop.press("F1")
    until(lambda: desktop.title.startswith("Something went wrong"))
    desktop.press("ctrl+a", "ctrl+c")
    assert until(lambda: desktop.clipboard.startswith("KeyError in Seekpane"))
    log = (home / "seekpane.log").read_text()
    assert "KeyError" in log and "private words" not in log
    desktop.press("Escape")
    until(lambda: desktop.title == "before – Seekpane")
    desktop.press("ctrl+l")
    assert desktop.search("after")["status"] == "ok"
    desktop.quit(app)


HUNG_KEYRING = """
import pathlib, threading, keyring.backend
class Keyring(keyring.backend.KeyringBackend):
    priority = 1
    def get_password(self, *_):
        pathlib.Path("asked").touch()
        threading.Event().wait()
    def set_password(self, *_):
        pass
"""


def test_a_hung_unlock_prompt_blocks_neither_the_window_nor_quitting(desktop, cli, setenv):
    (desktop.folder / "hung.py").write_text(HUNG_KEYRING)
    setenv(PYTHON_KEYRING_BACKEND="hung.Keyring", PYTHONPATH=str(desktop.folder))
    assert cli("config", "set", "tavily-api-key", stdin="tvly-test-key-0001").returncode == 0
    app = desktop.launch(PYTHONPATH=os.environ["PYTHONPATH"])
    desktop.enter("asyncio")
    until((desktop.folder / "asked").exists)
    desktop.press("F1")
    until(lambda: desktop.title.startswith("Keyboard shortcuts"))
    desktop.press("Escape")
    until(lambda: desktop.title == "asyncio – Seekpane")
    desktop.quit(app)


def test_ctrl_c_in_the_middle_of_a_search_ends_it_quietly(desktop, services):
    services.serve("ddg-html", HANG)
    app = desktop.launch()
    desktop.enter("asyncio")
    until(lambda: services.asked("ddg-html"))
    app.send_signal(signal.SIGINT)
    assert (app.communicate(timeout=15)[1], app.returncode) == ("", 0)


@pytest.mark.parametrize("content", [b"", bytes(64), b"1\nseekpane\nanother-machine\n"])
def test_what_a_power_cut_leaves_keeps_no_window_away(desktop, home, content):
    home.mkdir()
    for name in (
        "window.lock",
        *(f"window-{socket.gethostname()}.{end}" for end in ("lock", "address")),
    ):
        (home / name).write_bytes(content)
    first = desktop.launch()
    assert desktop.start().wait(30) == 0
    desktop.quit(first)


@pytest.mark.parametrize("redirect", ["", ">&-"])
def test_a_mistyped_private_flag_opens_no_window(desktop, redirect):
    assert desktop.start("sh", "-c", f'"$0" --pr {redirect}', SEEKPANE).wait(30) == 2


def test_ctrl_e_finds_quotes_from_the_query_box(desktop, services, searxng, cli):
    services.serve("searxng", samples.readable)
    services.serve("page", samples.page)
    cli("config", "set", "read-private-addresses", "true")
    desktop.launch()
    desktop.enter("cancel a task")
    until(lambda: "cancel a task" in cli("history").stdout)
    desktop.press("ctrl+e")
    until(lambda: len(services.asked("page")) == 5)
