"""One resolved search, through repeating, paging, reopening and clearing."""

import json
import threading

from tests.support.services import HANG, fixture
from ui.shell import completion


def paged(seen):
    return "results-page-2" if "s" in seen.fields else "results"


def test_f5_asks_the_same_backend_when_the_query_holds_a_second_bang(user, services):
    user.search("!w !hn foo")
    user.press("F5")
    user.finished()
    assert [(each.backend, each.query) for each in services.seen] == [("wikipedia", "!hn foo")] * 2


def test_a_reopened_search_keeps_its_bang(user, services):
    first = user.search("!w foo")
    user.search("bar")
    user.space.tab.reopen(first.history_id, "12:00")
    user.finished()
    assert user.bar.query.text() == "!w foo"
    user.press("F5")
    user.finished()
    assert (services.seen[-1].backend, services.seen[-1].query) == ("wikipedia", "foo")


def test_escape_during_more_leaves_a_whole_search(user, services):
    user.search()
    services.serve("ddg-html", HANG)
    user.menu("Search", "More results")
    user.wait(lambda: len(services.asked("ddg-html")) == 2)
    user.press("Esc")
    user.menu("File", "Copy results as", "JSON")
    assert len(json.loads(user.clipboard)["results"]) == 5
    services.serve("ddg-html", paged)
    user.menu("Search", "More results")
    assert len(user.finished().results) == 7


def test_more_does_not_bring_back_a_search_that_was_cleared(user, services, cli, home):
    services.serve("ddg-html", paged)
    user.search("zqxjkvbw")
    cli("history", "--clear")
    user.menu("Search", "More results")
    assert len(user.finished().results) == 7
    assert user.result_of(user.engine.history.find()) == []
    assert b"zqxjkvbw" not in b"".join(each.read_bytes() for each in home.glob("seekpane.db*"))


def test_try_now_works_with_quotes_around_the_key(user, services, setenv):
    setenv(TAVILY_API_KEY='"tvly-quoted-key"')
    services.serve("tavily", "quota")
    user.search("!tv a")
    services.serve("tavily", "results")
    user.click("Try now")
    assert user.finished().status == "ok"


def test_private_mode_asks_for_no_suggestions(user, services, qtbot, monkeypatch):
    monkeypatch.setattr(completion, "PAUSE", 0)
    user.engine.settings_file.change({"suggestions": True})
    user.press("Ctrl+Shift+P")
    user.type("secret")
    qtbot.wait(300)
    user.press("Ctrl+Shift+P", "Ctrl+L")
    user.type("open")
    user.wait(lambda: any(each.fields["search"] == "open" for each in services.seen))
    assert not [each for each in services.seen if each.fields["search"].startswith("s")]


def test_going_private_during_a_search_stores_none_of_it(user, services, home):
    gate = threading.Event()
    services.serve("wikipedia", fixture("wikipedia", "results").but(gate=gate))
    user.start("!all zqxjkvbw")
    user.wait(lambda: user.urls)
    user.press("Ctrl+Shift+P")
    gate.set()
    assert user.finished().done and user.urls
    user.wait(
        lambda: not any(b"zqxjkvbw" in each.read_bytes() for each in home.glob("seekpane.db*"))
    )
