"""The .deb, on a system that has nothing but what it declares. Run it with scripts/deb-test."""

import configparser
import contextlib
import json
import os

import pytest

from engine import __version__
from tests.support.debian import HOME, Root
from tests.support.desktop import Desktop, until
from tests.support.released import covers
from tests.support.services import Services
from tests.support.wayland import WaylandDesktop

pytestmark = pytest.mark.minimal_root
ENTRY = "/usr/share/applications/app.seekpane.Seekpane.desktop"


@pytest.fixture(scope="module")
def installed(deb, tmp_path_factory):
    folder = tmp_path_factory.mktemp("fresh") / "root"
    with contextlib.closing(Root(os.environ["MINIMAL_ROOT"], folder)) as root:
        root.install(root.put(deb))
        yield root


@pytest.fixture
def bare(tmp_path):
    with contextlib.closing(Root(os.environ["MINIMAL_ROOT"], tmp_path / "root")) as root:
        yield root


def seekpane(root, desktop, *arguments, **variables):
    process = desktop.start(*root.as_user(desktop), "seekpane", *arguments, **variables)
    out, err = process.communicate(timeout=60)
    assert process.returncode == 0, err
    return json.loads(out) if out.startswith("{") else out.strip()


def search(root, desktop, text):
    """In the window. Returns the first link, as it is copied from there."""

    def copied():
        desktop.press("Down", "ctrl+c")
        return desktop.clipboard.startswith("https://") and desktop.clipboard

    desktop.enter(text)
    until(lambda: text in seekpane(root, desktop, "history"))
    until(lambda: desktop.title == f"{text} – Seekpane")
    return until(copied)


def test_every_library_finds_what_it_links_to(installed):
    inside = "/usr/lib/seekpane/_internal"
    script = f"""folders=$(find {inside} -name '*.so*' -printf '%h\\n' | sort -u | paste -sd:)
    LD_LIBRARY_PATH=$folders find {inside} -name '*.so*' -type f -exec ldd {{}} +"""
    links = installed.run("sh", "-c", script).splitlines()
    assert any("libqwayland" in each for each in links)
    assert {each.strip() for each in links if "not found" in each} == set()


@pytest.mark.parametrize("kind", [Desktop, WaylandDesktop], ids=["x11", "wayland"])
def test_the_entrys_command_searches(installed, kind, tmp_path):
    entry = configparser.ConfigParser()
    entry.read(f"{installed.folder}{ENTRY}")
    command, icon = (entry["Desktop Entry"][key] for key in ("Exec", "Icon"))
    assert list(installed.folder.glob(f"usr/share/icons/hicolor/*/apps/{icon}.*"))
    # Without the theme's index, no desktop looks in those folders.
    assert (installed.folder / "usr/share/icons/hicolor/index.theme").exists()
    with contextlib.closing(kind(tmp_path)) as desktop:
        app = desktop.launch(*installed.as_user(desktop), *command.split())
        assert "example" in search(installed, desktop, kind.__name__)
        if kind is WaylandDesktop:
            desktop.screenshot(tmp_path / "results.png")
        desktop.quit(app)


def test_it_searches_over_https(installed, desktop, certificate):
    with Services(certificate) as secure:
        trusting = {"SSL_CERT_FILE": installed.put(certificate), **secure.env}
        found = seekpane(installed, desktop, "search", "tls", "--format", "json", **trusting)
        assert found["results"] and secure.asked("ddg-html")


def test_an_upgrade_keeps_the_users_data_and_so_does_removal(bare, deb, desktop, services):
    def open_from_the_menu():
        # Its name has changed since 0.2.0, and the menu must never have both.
        [entry] = bare.run("find", "/usr/share/applications", "-iname", "*seekpane*").split()
        launcher = desktop.start(*bare.as_user(desktop), "gio", "launch", entry)
        until(lambda: desktop.title == "Seekpane")
        return launcher  # it has ended, but the window keeps its pipes open

    def files(*folders):
        return set(bare.run("find", *folders, "-path", "*seekpane*").splitlines())

    bare.install(bare.put(os.environ["OLD_DEB"]), "libglib2.0-bin")
    assert seekpane(bare, desktop, "--version") == "seekpane 0.2.0"
    seekpane(bare, desktop, "config", "set", "blocked-sites", "blog.example.com")
    app = open_from_the_menu()
    link = search(bare, desktop, "before")
    desktop.quit(app)
    listed = seekpane(bare, desktop, "history", "--format", "json")["searches"]
    opened = seekpane(bare, desktop, "history", "--open", "1", "--format", "json")

    assert "1 upgraded" in bare.install(bare.put(deb))
    assert seekpane(bare, desktop, "--version") == f"seekpane {__version__}"
    assert files("/usr/lib") <= set(bare.run("dpkg", "-L", "seekpane").splitlines())
    assert seekpane(bare, desktop, "config", "get", "blocked-sites") == "blog.example.com"
    assert covers(seekpane(bare, desktop, "history", "--format", "json")["searches"], listed)
    reopened = seekpane(bare, desktop, "history", "--open", "1", "--format", "json")
    assert covers(reopened["results"], opened["results"])
    app, asked = open_from_the_menu(), len(services.asked("ddg-html"))
    # With time to act between the tries: one more Return would open a result in the browser.
    keys = ("ctrl+h", "Down", "Return")
    until(lambda: desktop.title == "before – Seekpane" or desktop.press(*keys), pause=4)
    assert len(services.asked("ddg-html")) == asked
    desktop.press("ctrl+l")
    assert search(bare, desktop, "after") == link
    desktop.quit(app)

    data = files(HOME)
    bare.run("apt-get", "purge", "-y", "seekpane")
    assert files("/usr", "/etc") == set()
    assert files(HOME) == data and f"{HOME}/.local/share/seekpane/seekpane.db" in data
