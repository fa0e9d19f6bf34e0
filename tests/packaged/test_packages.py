"""What users install, run from outside the checkout. Build it first with scripts/package."""

import configparser
import json
import os
import subprocess
import sys

import pytest
from mcp import Client, StdioServerParameters

from tests.conftest import need
from tests.support import samples
from tests.support.desktop import until
from tests.support.pages import page_reply
from tests.support.phone import CHROME, DEVTOOLS
from tests.support.released import check_upgrade_pdf_and_answer
from tests.support.services import ROOT, sealed_env

pytestmark = pytest.mark.packaged
UNSEALED = dict(os.environ)  # pip may need the proxy that each test is cut off from


def output(*command):
    done = subprocess.run(command, capture_output=True, text=True, env=UNSEALED)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def frozen(usr, desktop):
    def run(*arguments, stdin="", **variables):
        process = desktop.start(usr / "bin/seekpane", *arguments, **variables)
        out, err = process.communicate(stdin, timeout=60)
        return subprocess.CompletedProcess(arguments, process.returncode, out, err)

    return run


def test_the_desktop_entrys_command_shows_results_and_pushes(usr, desktop, adb):
    phone = adb.attach()
    entry = configparser.ConfigParser()
    entry.read(usr / "share/applications/app.seekpane.Seekpane.desktop")
    command = entry["Desktop Entry"]["Exec"].split()
    app = desktop.launch(*command, PATH=f"{usr}/bin:{desktop.env['PATH']}")
    url = desktop.search("asyncio")["results"][0]["url"]
    desktop.press("Down", "Return", "ctrl+Return", "ctrl+g")
    assert until(lambda: desktop.opened) == [url]
    assert until(lambda: phone.opened) == [(url, CHROME)]
    until(lambda: desktop.title.startswith("QR code"))
    desktop.press("Escape")
    until(lambda: desktop.title == "asyncio – Seekpane")
    assert "_internal" not in desktop.browser_env
    desktop.quit(app)  # it would have said so if an icon could not be drawn


def test_a_key_goes_through_the_real_keyring(real_keyring, frozen, services, home):
    found_by_itself = {"PYTHON_KEYRING_BACKEND": None}
    stored = frozen("config", "set", "tavily-api-key", stdin="tvly-kept-0001", **found_by_itself)
    assert stored.returncode == 0, stored.stderr
    assert frozen("search", "asyncio", **found_by_itself).returncode == 0
    assert services.asked("tavily")[0].headers["Authorization"] == "Bearer tvly-kept-0001"
    assert "tvly-kept" not in (home / "settings.toml").read_text()


def test_adb_gets_the_users_library_path_and_not_ours(frozen, tmp_path):
    adb = tmp_path / "adb"
    adb.write_text('#!/bin/sh\necho "${LD_LIBRARY_PATH-unset}" >> "$0.saw"\n')
    adb.chmod(0o755)
    frozen("phones", ADB=str(adb))
    frozen("phones", ADB=str(adb), LD_LIBRARY_PATH="/opt/mine")
    assert adb.with_suffix(".saw").read_text().split() == ["unset", "/opt/mine"]


def test_every_command_is_in_the_bundle(frozen, tmp_path):
    har = tmp_path / "all.har"
    assert frozen("search", "a", "--backend", "all", "--har", har).returncode == 0
    assert json.loads(frozen("classify", har, "--format", "json").stdout)["readings"]
    assert json.loads(frozen("history", "--format", "json").stdout)["searches"]
    assert frozen("doctor").returncode == 0
    assert frozen("push", "a").returncode == 3


def test_it_reads_a_page_and_asks_a_declared_source(frozen, services):
    services.serve("page", page_reply())
    assert frozen("read", f"{services.url}/page").stdout.startswith("# Harbour reopens\n\nThe")
    found = json.loads(frozen("search", "a", "--backend", "mdn", "--format", "json").stdout)
    assert found["results"] and services.backends_asked() == {"page", "mdn"}


def test_it_upgrades_reads_a_pdf_and_answers(frozen, home, services):
    check_upgrade_pdf_and_answer(frozen, home, services)


def test_it_checks_a_page_on_a_phone_and_writes_a_report(frozen, adb, chromium, tmp_path):
    adb.attach(browsers={DEVTOOLS: chromium()}, screen=samples.png(1, 120, 200))
    link = "http://a.example/shop/cart"
    assert frozen("push", "--url", link, "--report", tmp_path, "--require-loaded").returncode == 0
    assert "Loaded: Cart" in (tmp_path / "index.html").read_text()


def test_every_page_opens_and_has_its_icons(usr, desktop, services, searxng, frozen, home):
    services.serve("searxng", samples.readable)
    services.serve("page", samples.page)
    frozen("config", "set", "read-private-addresses", "true")
    app = desktop.launch(usr / "bin/seekpane")
    desktop.search("cancel a task")
    # The magnifier on the rail: a few dozen pixels of the colour of a link, on a pale button.
    assert sum(blue > red + 100 for red, _, blue in desktop.pixels(8, 30, 34, 34)) > 10
    desktop.press("Down", "space")
    until(lambda: desktop.press("ctrl+shift+c") or "await   flush()" in desktop.clipboard)
    desktop.press("ctrl+2", "ctrl+3", "ctrl+4", "ctrl+5", "ctrl+comma")
    until(lambda: desktop.title == "Settings")
    desktop.press("Escape")
    until(lambda: desktop.title.endswith("Seekpane"))
    desktop.quit(app)
    assert not (home / "seekpane.log").exists()


def copy_the_mcp_configuration(desktop, program):
    app = desktop.launch(program)
    assert desktop.search("asyncio")["status"] == "ok"
    desktop.press("ctrl+comma")
    until(lambda: desktop.title == "Settings")
    desktop.press("alt+e")
    until(lambda: desktop.press("alt+c") or "mcpServers" in desktop.clipboard)
    server = json.loads(desktop.clipboard)["mcpServers"]["seekpane"]
    desktop.press("Escape")
    until(lambda: desktop.title.endswith("Seekpane"))
    desktop.quit(app)
    return server


async def test_the_configuration_in_settings_starts_the_bundles_mcp_server(
    usr, desktop, services, tmp_path
):
    services.serve("page", page_reply())
    server = copy_the_mcp_configuration(desktop, usr / "bin/seekpane")
    assert server["command"] == str(usr / "lib/seekpane/seekpane")
    server["env"] = sealed_env(tmp_path / "elsewhere", services) | server["env"]
    async with Client(StdioServerParameters(**server, cwd=tmp_path)) as client:
        found = await client.call_tool("search", {"query": "asyncio"})
        read = await client.call_tool("read_page", {"url": f"{services.url}/page"})
    assert found.structured_content["results"][0]["title"] == "Cancelling tasks in asyncio"
    assert len(services.asked("ddg-html")) == 1  # the window's cache answered
    assert read.is_error and "private" in read.content[0].text


def test_the_package_is_well_formed(deb, usr):
    need("desktop-file-validate", "appstreamcli")
    assert not output(
        "desktop-file-validate", usr / "share/applications/app.seekpane.Seekpane.desktop"
    )
    [metainfo] = (usr / "share/metainfo").iterdir()
    output("appstreamcli", "validate", "--no-net", metainfo)
    assert "Inst seekpane" in output("apt-get", "--simulate", "install", deb)
    licences = {
        each.stem: each.read_text() for each in (usr / "share/doc/seekpane/licences").iterdir()
    }
    assert {"LGPL-3", "GPL-3", "Python", "httpx", "certifi", "cffi"} <= set(licences)
    assert "The Qt Company" in licences["PySide6_Essentials"]
    assert {"ziamath", "latex2mathml", "Pygments", "publicsuffixlist"} <= set(licences)
    assert "SIL OPEN FONT LICENSE" in licences["STIX-Two-Math"]
    assert all(part in licences["pypdfium2"] for part in ("PDFium Authors", "FreeType", "libpng"))


def install_wheel(folder):
    output("git", "clone", "-q", ROOT, folder / "source")
    output(sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", folder, folder / "source")
    output(sys.executable, "-m", "venv", folder)
    output(folder / "bin/pip", "install", *folder.glob("*.whl"))


def install_with_pipx(folder):
    places = [f"PIPX_HOME={folder}", f"PIPX_BIN_DIR={folder}/bin", f"PIPX_MAN_DIR={folder}/man"]
    output("env", *places, sys.executable, "-m", "pipx", "install", f"git+file://{ROOT}")


@pytest.mark.parametrize("install", [install_wheel, install_with_pipx])
def test_an_installed_copy_works_and_has_its_icons(install, desktop, tmp_path, services):
    def run(*arguments):
        env = os.environ | {"SEEKPANE_HOME": str(tmp_path / "old")}
        command = [folder / "bin/seekpane", *arguments]
        return subprocess.run(command, capture_output=True, text=True, env=env, cwd=tmp_path)

    install(folder := tmp_path / "installed")
    check_upgrade_pdf_and_answer(run, tmp_path / "old", services)
    assert list(folder.glob("**/site-packages/engine/phone/report/report.css"))
    server = copy_the_mcp_configuration(desktop, folder / "bin/seekpane")
    assert server["command"] == str(folder / "bin/seekpane")
    [icons] = folder.glob("**/site-packages/ui/kit/icons")
    assert {each.name for each in icons.iterdir()} == {
        each.name for each in (ROOT / "ui/kit/icons").iterdir()
    }
