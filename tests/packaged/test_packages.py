"""What users install, run from outside the checkout. Build it first with scripts/package."""

import configparser
import json
import os
import subprocess
import sys

import pytest

from tests.conftest import need
from tests.support.desktop import until
from tests.support.phone import CHROME
from tests.support.services import ROOT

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
    entry.read(usr / "share/applications/seekpane.desktop")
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
    assert "pipx install" in frozen("mcp").stderr


def test_the_package_is_well_formed(deb, usr):
    need("desktop-file-validate", "appstreamcli")
    assert not output("desktop-file-validate", usr / "share/applications/seekpane.desktop")
    [metainfo] = (usr / "share/metainfo").iterdir()
    output("appstreamcli", "validate", "--no-net", metainfo)
    assert "Inst seekpane" in output("apt-get", "--simulate", "install", deb)
    licences = {
        each.stem: each.read_text() for each in (usr / "share/doc/seekpane/licences").iterdir()
    }
    assert {"LGPL-3", "GPL-3", "Python", "httpx", "certifi", "cffi"} <= set(licences)
    assert "The Qt Company" in licences["PySide6_Essentials"]


def install_wheel(folder):
    output("git", "clone", "-q", ROOT, folder / "source")
    output(sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", folder, folder / "source")
    output(sys.executable, "-m", "venv", folder)
    output(folder / "bin/pip", "install", *folder.glob("*.whl"))


def install_with_pipx(folder):
    places = [f"PIPX_HOME={folder}", f"PIPX_BIN_DIR={folder}/bin", f"PIPX_MAN_DIR={folder}/man"]
    output("env", *places, sys.executable, "-m", "pipx", "install", f"git+file://{ROOT}")


@pytest.mark.parametrize("install", [install_wheel, install_with_pipx])
def test_an_installed_copy_searches_and_has_its_icons(install, desktop, tmp_path):
    install(folder := tmp_path / "installed")
    app = desktop.launch(folder / "bin/seekpane")
    assert desktop.search("asyncio")["status"] == "ok"
    desktop.quit(app)
    [icons] = folder.glob("**/site-packages/ui/kit/icons")
    assert {each.name for each in icons.iterdir()} == {
        each.name for each in (ROOT / "ui/kit/icons").iterdir()
    }
