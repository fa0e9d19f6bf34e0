"""The Windows installer and the copy that it installs. Run by `scripts/windows installer-test`."""

import contextlib
import json
import os
import shutil

import pytest
from mcp import Client, StdioServerParameters
from PySide6.QtGui import QImage

from engine import __version__
from tests.support.desktop import HEIGHT, WIDTH, until
from tests.support.pages import page_reply
from tests.support.phone import CHROME
from tests.support.released import check_upgrade_pdf_and_answer
from tests.support.services import ROOT, Services
from tests.support.wine import WineDesktop

pytestmark = pytest.mark.installer
SETUP = ROOT / f"dist/seekpane-{__version__}-setup.exe"
LISTING = r"HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall\Seekpane"
ENVIRONMENT = r"HKCU\Environment"
FOLDER = r"C:\users\Zoë Müller\AppData\Local\Programs\Seekpane"


@pytest.fixture
def pc(tmp_path):
    assert SETUP.exists(), "Build the installer first, with scripts/windows package."
    with contextlib.closing(WineDesktop(tmp_path)) as screen:
        shutil.rmtree(screen.data, ignore_errors=True)
        yield screen


@pytest.fixture
def installed(pc):
    if not pc.menu_entry.exists():
        install(pc)
    return pc


def install(pc, *options):
    # Not to the end of its output: it may start Wine's desktop, which keeps the pipes open.
    assert pc.spawn(SETUP, "/S", *options).wait(180) == 0


def uninstall(pc):
    pc.spawn(pc.program / "uninstall.exe", "/S")  # it goes on as a copy in another folder
    until(lambda: not pc.program.exists() and not pc.registry(LISTING))


def open_from_the_start_menu(pc):
    waiter = pc.spawn("start", "/wait", "/unix", pc.menu_entry)
    until(lambda: pc.title == "Seekpane")
    return waiter


def photograph(pc, name):
    """Into build/windows, for a person to look at."""
    pixels = (pc.folder / "Xvfb_screen0").read_bytes()[-4 * WIDTH * HEIGHT :]
    picture = QImage(pixels, WIDTH, HEIGHT, QImage.Format.Format_RGB32)
    picture.save(str(ROOT / f"build/windows/{name}.png"))


def test_a_double_click_gives_a_start_menu_entry_whose_window_searches_and_pushes(pc, adb):
    phone = adb.attach()
    setup = pc.spawn(SETUP)
    until(lambda: pc.title.startswith("Seekpane Setup"))
    photograph(pc, "installer")
    pc.press("Return")
    until(lambda: pc.registry(LISTING))
    until(lambda: pc.press("alt+r", "alt+f") or setup.poll() is not None)  # without Run; Finish
    listed = pc.registry(LISTING)
    assert (listed["DisplayVersion"], listed["InstallLocation"]) == (__version__, FOLDER)
    assert FOLDER not in pc.registry(ENVIRONMENT).get("Path", "")

    open_from_the_start_menu(pc)
    found = pc.search("asyncio")
    assert (found["status"], len(found["results"])) == ("ok", 5)
    photograph(pc, "results")
    pc.press("Down", "ctrl+Return")
    assert until(lambda: phone.opened) == [(found["results"][0]["url"], CHROME)]
    pc.press("ctrl+comma")
    until(lambda: pc.title.startswith("Settings") and pc.middle_is_light())
    photograph(pc, "settings")
    assert not (pc.data / "seekpane.log").exists()


def test_https_a_stored_key_and_a_page(installed, certificate, setenv):
    cli = installed.cli
    with Services(certificate) as secure:
        setenv(**secure.env)
        assert "Certificate chain" in cli("search", "a", "--backend", "wikipedia").stderr
        installed.trust(certificate)
        assert cli("config", "set", "tavily-api-key", stdin="tvly-kept-0001").returncode == 0
        assert json.loads(cli("search", "é", "--format", "json").stdout)["results"]
        assert secure.asked("tavily")[0].headers["Authorization"] == "Bearer tvly-kept-0001"
        assert not any(b"tvly-kept" in each.read_bytes() for each in installed.data.iterdir())
        secure.serve("page", page_reply())
        assert cli("read", f"{secure.url}/page").stdout.startswith("# Harbour reopens")


def test_it_upgrades_reads_a_pdf_and_answers(installed, services):
    # PDFium would start Wine's desktop, which then keeps the command's pipes open.
    installed.spawn("notepad")
    until(lambda: installed.title.endswith("Notepad"))
    check_upgrade_pdf_and_answer(installed.cli, installed.data, services)


async def test_an_agent_searches_through_mcp(installed, services):
    program = str(installed.program / "seekpane-cli.exe")
    env = {**installed.env, **services.env, "ADB_SERVER_SOCKET": os.environ["ADB_SERVER_SOCKET"]}
    script = 'exec wine "$0" mcp 2> >(cat >&2)'  # Python under Wine cannot start on a file
    server = StdioServerParameters(command="bash", args=["-c", script, program], env=env)
    async with Client(server) as client:
        found = await client.call_tool("search", {"query": "a", "max_results": 2})
    assert len(found.structured_content["results"]) == 2


def test_toggle_and_the_shortcut(installed):
    pc = installed
    assert pc.cli("config", "set", "shortcut", "Ctrl+Alt+Space").returncode == 0
    pc.spawn("notepad")  # Wine sees a key only while one of its own windows has the keyboard
    until(lambda: pc.title.endswith("Notepad"))
    open_from_the_start_menu(pc)
    pc.search("asyncio")
    for toggle in (
        lambda: pc.wine(pc.program / "seekpane.exe", "toggle"),
        lambda: pc.press("ctrl+alt+space"),
    ):
        toggle()
        until(lambda: pc.title.endswith("Notepad"))
        toggle()
        until(lambda: pc.title == "asyncio – Seekpane")


def test_installing_over_a_running_older_release(pc, services):
    assert pc.spawn(os.environ["OLD_SETUP"], "/S").wait(180) == 0
    assert pc.cli("--version").stdout.strip() == "seekpane 0.2.0"
    assert pc.cli("config", "set", "tavily-api-key", stdin="tvly-old-0001").returncode == 0
    (stale := pc.program / "_internal/dropped.dll").touch()
    server = pc.spawn(pc.program / "seekpane-cli.exe", "mcp")
    window = pc.spawn(pc.program / "seekpane.exe")
    until(lambda: pc.title == "Seekpane")
    pc.search("before")
    assert (window.poll(), server.poll()) == (None, None)
    install(pc)
    until(lambda: None not in (window.poll(), server.poll()))
    assert (stale.exists(), pc.registry(LISTING)["DisplayVersion"]) == (False, __version__)
    open_from_the_start_menu(pc)
    assert pc.search("after")["status"] == "ok"
    assert "before" in pc.cli("history").stdout
    assert pc.cli("search", "keyed", "--backend", "tavily").returncode == 0
    assert services.asked("tavily")[-1].headers["Authorization"] == "Bearer tvly-old-0001"
    assert pc.cli("config", "unset", "tavily-api-key").returncode == 0
    assert pc.wine(pc.program / "seekpane.exe", "window", "handed over").returncode == 0
    until(lambda: pc.title == "handed over – Seekpane")


def test_a_long_path_is_kept_and_uninstalling_keeps_the_users_data(pc):
    own = ";".join(rf"%USERPROFILE%\tools\{number}" for number in range(80))
    pc.wine("reg", "add", ENVIRONMENT, "/v", "Path", "/t", "REG_EXPAND_SZ", "/d", own, "/f")
    install(pc, "/PATH")
    install(pc)  # an upgrade remembers the choice
    assert pc.registry(ENVIRONMENT)["Path"] == f"{own};{FOLDER}"
    assert pc.wine(pc.program / "seekpane.com", "search", "kept").returncode == 0
    window = pc.spawn(pc.program / "seekpane.exe", "window", "open")
    until(lambda: "open" in pc.cli("history").stdout)
    uninstall(pc)
    assert (window.wait(30), pc.menu_entry.exists()) == (0, False)
    assert pc.registry(ENVIRONMENT)["Path"] == own
    install(pc)
    assert "kept" in pc.cli("history").stdout


def test_the_programs_have_version_details_and_every_part_a_licence(installed):
    for program in (SETUP, *installed.program.glob("seekpane*.exe")):
        _, _, details = program.read_bytes().partition("ProductVersion".encode("utf-16-le"))
        assert __version__.encode("utf-16-le") in details[:40], program
    notices = {each.stem for each in (installed.program / "_internal/licences").iterdir()}
    parts = "Python OpenSSL libffi bzip2 expat Microsoft-Visual-C++-runtime lxml mcp NSIS"
    assert notices >= set(parts.split())
