"""The real program, as a screen reader finds it through AT-SPI."""

import contextlib

import pytest

from tests.conftest import need
from tests.support import samples
from tests.support.desktop import until
from tests.support.screen_reader import FOCUSABLE, FOCUSED, LAUNCHER, ScreenReader
from ui.settings.dialog import PAGES


@pytest.fixture
def reader(desktop):
    need("dbus-daemon", LAUNCHER)
    with contextlib.closing(ScreenReader(desktop)) as client:
        yield client


def unnamed(reader):
    """The controls that would be read out as nothing but their kind."""
    parts = list(until(reader.look).walk())
    # Qt calls a label focusable if its text can be selected with the mouse.
    controls = [(each, way) for each, way in parts if each.has(FOCUSABLE) and each.role != "label"]
    assert len(controls) > 10
    return [way for each, way in controls if not any(map(str.isalnum, each.name))]


def hears(reader, words):
    return until(lambda: next((each for each in reader.announced if words in each), None))


def test_rows_are_read_whole_and_verdicts_are_announced(desktop, reader, services, program):
    services.serve("ddg-html", "challenge")
    desktop.launch(program, **reader.env)
    reader.find("push button", "Settings")
    results = desktop.search("asyncio")["results"]
    assert "DuckDuckGo" in hears(reader, f"{len(results)} results")
    reader.find("push button", "DuckDuckGo: bot check")
    rows = reader.find("list", "Results").children
    assert results and len(rows) >= len(results)
    for result, row in zip(results, rows, strict=False):
        title, site, snippet = row.name.splitlines()[:3]
        assert (title, snippet) == (result["title"], result["snippet"])
        assert site in result["url"] and "." in site
    desktop.press("Down", "Down")
    until(lambda: reader.find("list item", results[1]["title"]).has(FOCUSED))
    services.serve("wikipedia", "rate_limited")
    desktop.press("ctrl+l")
    desktop.enter("!w tides")
    assert hears(reader, "Search unavailable").count("Too many requests") == 1


def test_each_control_on_each_page_has_a_name(desktop, reader, services, searxng, cli, adb):
    adb.attach()
    services.serve("searxng", samples.readable)
    services.serve("page", samples.page)
    cli("config", "set", "read-private-addresses", "true")
    desktop.launch(**reader.env)
    reader.find("push button", "Pixel 8")
    assert unnamed(reader) == []
    assert reader.find("combo box", "Auto").description == "Search with"
    desktop.enter("cancel a task")
    hears(reader, "5 results")
    desktop.press("Down", "ctrl+d")
    hears(reader, "Saved to read offline")
    assert unnamed(reader) == []
    for key, role, name in (
        ("space", "push button", "Close the reader"),
        ("ctrl+f", "text", "Find in the page"),
        ("ctrl+2", "list item", "cancel a task"),
        ("ctrl+3", "list", "Saved pages"),
        ("ctrl+4", "list", "Phones"),
        ("ctrl+5", "tree", "Replies and commands"),
        ("ctrl+k", "list", "Actions"),
    ):
        desktop.press(key)
        reader.find(role, name)
        if key == "space":
            until(lambda: "await   flush()" in reader.text_of("The page's text"))
        assert unnamed(reader) == []
    desktop.run("xdotool", "type", "zoom o")  # the keyboard stays in the box above the list
    hears(reader, "Zoom out")


def test_each_control_in_settings_has_a_name(desktop, reader):
    desktop.launch(**reader.env)
    reader.press("Settings")
    for page in (title.replace("&", "") for title, _ in PAGES.values()):
        reader.press(page, inside="dialog Settings")
        assert unnamed(reader) == []
    assert "mcpServers" in reader.text_of("The client's configuration")
