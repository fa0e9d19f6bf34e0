"""The views follow whichever tab is current."""

import threading

from PySide6.QtWidgets import QWidget

from tests.support import samples
from tests.support.pages import page_reply
from tests.support.services import Reply, fixture


def test_each_tab_keeps_its_query_selection_trail_and_page(user, services, searxng):
    services.serve("searxng", samples.readable)
    services.serve("page", samples.page)
    user.engine.settings_file.change({"read-private-addresses": True})
    tabs, reading = user.space.tabs, user.space.reading
    user.search("earlier")
    user.search("cancel a task")
    user.press("Down", "Space")
    page = user.wait(lambda: not reading.pane.article.loading and reading.pane.page)
    bar = reading.pane.article.verticalScrollBar()
    user.wait(lambda: bar.maximum() > 40)
    bar.setValue(40)
    first, urls, selected = tabs.current, user.urls, user.pane.view.selected

    second = tabs.add()
    tabs.switch_to(second)
    assert (user.bar.query.text(), user.urls, reading.is_open) == ("", [], False)
    user.search("!w axolotl")
    other_urls, asked = user.urls, len(services.seen)
    assert other_urls != urls and not second.trail.behind and not second.findChildren(QWidget)

    tabs.switch_to(first)
    assert (user.bar.query.text(), user.urls) == ("cancel a task", urls)
    assert (user.pane.view.selected, reading.is_open, reading.pane.page) == (selected, True, page)
    user.wait(lambda: bar.value() == 40)
    assert user.window.windowTitle().startswith("cancel a task")
    first.back()
    assert user.bar.query.text() == "earlier"

    tabs.switch_to(second)
    assert (user.bar.query.text(), user.urls) == ("!w axolotl", other_urls)
    assert len(services.seen) == asked


def test_a_search_ends_in_its_own_tab_and_with_that_tabs_privacy(user, services):
    gate, tabs = threading.Event(), user.space.tabs
    services.serve("wikipedia", fixture("wikipedia", "results").but(gate=gate))
    public, private = tabs.current, tabs.add(private=True)
    tabs.switch_to(private)
    assert user.bar.private.isChecked()
    user.start("!w okapi")
    user.wait(lambda: services.seen)
    tabs.switch_to(public)
    gate.set()
    user.wait(lambda: not private.busy)
    assert private.outcome.results and not (user.urls or user.bar.private.isChecked())
    assert user.result_of(user.engine.history.find()) == []


def test_back_and_forward_go_through_typed_pages_with_no_request(user, services):
    def shown():
        reader = user.space.shown_reader
        return reader and reader.page and reader.page.url

    services.serve("page", page_reply())
    first, second, third = (f"{services.url}/page/{number}" for number in range(3))
    for link in (first, second):
        user.start(link)
        user.wait(lambda link=link: shown() == link)
    for key, wanted in (("Left", first), ("Left", None), ("Right", first), ("Right", second)):
        user.press(f"Alt+{key}")
        assert shown() == wanted
    user.press("Esc")
    assert shown() is None
    user.press("Alt+Right")  # closing the reader loses neither the page nor the way back
    assert shown() == second and len(services.asked("page")) == 2
    user.press("Alt+Left")
    assert shown() == first
    user.start(third)
    user.wait(lambda: shown() == third)
    user.press("Alt+Right")
    assert shown() == third


def test_forward_leads_to_no_page_of_a_private_tab(user, services):
    services.serve("page", page_reply())
    user.press("Ctrl+Shift+P")
    user.start(f"{services.url}/page")
    user.wait(lambda: user.space.reading.pane.page)
    user.press("Alt+Left", "Ctrl+Shift+P", "Alt+Right")
    assert not user.space.shown_reader


def test_back_keeps_the_warning_on_a_saved_copy_and_forward_shows_nothing_forgotten(user, services):
    services.serve("page", page_reply())
    services.serve("other", page_reply())
    gone, other, reader = f"{services.url}/page", f"{services.url}/other", user.space.reading.pane
    page = user.result_of(user.engine.reader.read(gone, typed=True, private=lambda: True))
    user.result_of(user.engine.library.save(page))
    services.serve("page", Reply(status=404))
    for link in (gone, other):
        user.start(link)
        user.wait(lambda link=link: reader.page and reader.page.url == link)
    [remembered] = user.wait(
        lambda: [e for e in user.result_of(user.engine.library.pages_read()) if e.url == other]
    )
    user.press("Alt+Left")
    assert "404" in reader.views.caution
    user.wait(lambda: user.window.bar.query.text() == gone)
    user.space.forgetting.forget_page(remembered)
    user.told("Forgot")
    user.press("Alt+Right")
    assert reader.page.url == gone
