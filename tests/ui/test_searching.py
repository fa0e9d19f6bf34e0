import re
import sys
import threading

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.support.services import Reply, links

FIRST = "https://docs.example.org/python/asyncio/cancel"


def test_first_run_says_whom_auto_asks_and_sends_nothing(user, services):
    assert "Searches go to DuckDuckGo. If that fails, to Tavily Free, Keenable," in user.reads()
    assert not re.search("(?i)keyless|verdict|backend", user.reads())
    assert QApplication.focusWidget() is user.bar.query
    picker = user.pickers.backend
    wanted = {"Tavily (needs a key)", "SearXNG (needs an address)", "Wikipedia"}
    user.wait(lambda: wanted <= {picker.itemText(n) for n in range(picker.count())})
    assert not services.seen


def test_a_typed_query_shows_results_an_answer_and_a_chip(user, services):
    user.type("asyncio cancel")
    user.press("Return")
    user.finished()
    assert services.asked("ddg-html")[0].query == "asyncio cancel"
    assert (user.urls[0], len(user.urls)) == (FIRST, 5)
    assert user.chips == ["DuckDuckGo 5"]
    assert "cancelling a task raises CancelledError" in user.reads(user.pane)
    assert user.window.windowTitle() == "asyncio cancel – Seekpane"


def test_a_challenge_is_shown_with_the_fallback_under_it_and_try_now_ends_the_rest(user, services):
    services.serve("ddg-html", "challenge")
    user.search()
    assert user.chips[0].startswith("DuckDuckGo: bot check, ")
    assert {each.sources for each in user.pane.view.rows.results} == {("tavily-keyless",)}
    before = user.chips[0]
    user.wait(lambda: user.chips[0] != before)  # it counts down
    user.search("another")
    assert user.chips[0].startswith("DuckDuckGo: resting, 0:")
    assert len(services.asked("ddg-html")) == 1
    services.serve("ddg-html", "results")
    user.click("Try now")
    user.finished()
    assert user.urls[0] == FIRST


def test_unavailable_is_not_called_empty(newcomers_down, user, services, browser):
    for backend in ("ddg-html", "tavily-keyless", "wikipedia"):
        services.serve(backend, Reply(status=500))
    user.search("a & b")
    assert user.pane.notice.title.text() == "Search unavailable"
    assert "Nothing matched" not in user.reads()
    user.click("Search in the browser", user.pane)
    user.wait(lambda: browser)
    assert browser == ["https://duckduckgo.com/?q=a%20%26%20b"]
    user.click("Settings", user.pane)
    assert user.dialog("Settings")


def test_empty_says_so(user, services):
    for backend in ("ddg-html", "wikipedia"):
        services.serve(backend, "empty")
    user.search("zzz")
    assert user.pane.notice.title.text().startswith("Nothing matched “zzz”")


def test_reference_results_alone_lead_with_a_warning(newcomers_down, user, services):
    services.serve("ddg-html", "challenge")
    services.serve("tavily-keyless", "rate_limited")
    user.search()
    assert user.urls
    assert user.pane.banner.title.text().startswith(
        "Web search unavailable; reference results only"
    )
    assert "TAVILY_API_KEY" in user.reads(user.pane.banner)


def test_public_services_are_asked_only_on_request(searxng, services, user):
    services.serve("searxng", "outage")
    user.search()
    assert services.backends_asked() == {"searxng"}
    user.click("Try public services")
    user.finished()
    assert user.urls[0] == FIRST
    services.seen.clear()
    user.search("the next search is private again")
    assert services.backends_asked() == {"searxng"}


@pytest.mark.parametrize("how", ["escape", "new search"])
def test_a_cancelled_search_never_shows(tavily, services, user, qtbot, how):
    gate = threading.Event()
    late = links("https://late.example/").but(gate=gate)
    services.serve("tavily", lambda seen: late if seen.query == "old" else "results")
    user.start("old")
    user.wait(lambda: services.seen)
    user.press("Esc") if how == "escape" else user.search("new")
    gate.set()
    qtbot.wait(150)
    assert "late.example" not in user.reads()
    assert ("Search cancelled" in user.reads()) == (how == "escape")
    assert "asking" not in " ".join(user.chips)


@pytest.mark.parametrize("reply", [links("https://a.example/"), links(), Reply(status=503)])
def test_it_says_searching_until_the_search_ends(tavily, services, user, reply):
    gate = threading.Event()
    services.serve("tavily", reply.but(gate=gate))
    user.start("!tv cats")
    user.wait(lambda: user.chips == ["Tavily: asking…"])
    gate.set()
    user.wait(lambda: not user.space.tab.busy)
    assert "asking…" not in user.reads()


def test_a_search_that_was_not_made_does_not_say_searching(user):
    user.search("cats")
    user.engine.settings_file.path.write_text("proxy = ")
    user.press("F5")
    user.wait(lambda: "The search was not made" in user.reads())
    assert "asking…" not in user.reads()


@pytest.mark.parametrize(
    ("text", "said"),
    [("  ", "empty"), ("!w", "empty"), pytest.param("x" * 8001, "limit is 8,000", id="long")],
)
def test_a_refused_query_keeps_the_results_and_sends_nothing(user, services, text, said):
    user.search()
    asked = len(services.seen)
    user.search(text)
    assert user.told(said)
    assert (user.urls[0], len(services.seen)) == (FIRST, asked)


def test_open_and_copy_by_keyboard(user, browser):
    user.search()
    user.press("Down", "Return", "Ctrl+C")
    assert (browser, user.clipboard) == ([FIRST], FIRST)
    user.press("Ctrl+Shift+C")
    assert user.clipboard == f"[Cancelling tasks in asyncio]({FIRST})"
    user.press("Up")
    assert QApplication.focusWidget() is user.bar.query


def test_open_and_copy_by_mouse(user, browser):
    user.search()
    view = user.pane.view
    rect = view.visualRect(view.model().index(1))
    verbs = dict(view.lines.verbs(rect))
    left = Qt.MouseButton.LeftButton
    QTest.mouseClick(view.viewport(), left, pos=verbs["Copy"].center())
    assert (user.clipboard, browser) == (user.urls[1], [])
    QTest.mouseClick(view.viewport(), left, pos=QPoint(60, rect.top() + 32))
    assert browser == [user.urls[1]]


def test_filters_reach_the_service_and_a_chip_says_what_it_ignores(user, services):
    user.pickers.time.choose("week")
    user.pickers.region.choose("de-de")
    user.search("!all asyncio")
    fields = services.asked("ddg-html")[0].fields
    assert (fields["df"], fields["kl"], fields["q"]) == ("w", "de-de", "asyncio")
    assert any("Wikipedia" in chip and "ignores time" in chip for chip in user.chips)


def test_a_repeat_is_cached_and_f5_refreshes_it(user, services):
    user.search()
    user.search()
    assert "cached" in user.chips[0]
    assert len(services.asked("ddg-html")) == 1
    user.press("F5")
    user.finished()
    assert "cached" not in user.chips[0]
    assert len(services.asked("ddg-html")) == 2


def test_damaged_settings_stop_searches_until_reset(user, services, home):
    home.mkdir(exist_ok=True)
    (home / "settings.toml").write_text('\nproxy = "socks5://')
    user.search()
    assert "line 2" in user.reads(user.pane)
    assert not services.seen
    user.click("Reset settings")
    assert user.told("kept as")
    user.search()
    assert user.urls
    assert [each.read_text("utf-8") for each in home.glob("settings-*")] == ['\nproxy = "socks5://']


def test_a_damaged_database_is_reported_and_the_search_works(home, launch):
    home.mkdir()
    (home / "seekpane.db").write_bytes(b"not a database" * 100)
    user = launch()
    assert user.told("damaged")
    user.search()
    assert user.urls


@pytest.mark.skipif(sys.platform == "win32", reason="xdg-open is a shell script")
@pytest.mark.parametrize(
    ("ending", "opens"), [("exit 0", True), ("sleep 3", True), ("exit 3", False)]
)
def test_a_link_is_visited_only_if_xdg_open_found_a_browser(
    user, tmp_path, monkeypatch, ending, opens
):
    (program := tmp_path / "xdg-open").write_text(f'#!/bin/sh\necho "$1" > "$0.link"\n{ending}\n')
    program.chmod(0o755)
    monkeypatch.setattr("ui.xdg_open.find", lambda: str(program))
    user.search()
    user.press("Down", "Return")
    if opens:
        user.wait(lambda: user.pane.view.rows.visited)
    else:
        user.told("No browser opened")
    assert user.pane.view.rows.visited == set(user.urls[:opens])
    assert program.with_suffix(".link").read_text().split() == user.urls[:1]
