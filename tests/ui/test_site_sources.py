"""A site becomes a source in Settings."""

import tomllib

import pytest

from tests.support.services import Reply
from tests.support.sites import SIGN_IN, hits, page, site


@pytest.fixture
def form(user):
    user.space.open_settings("sources")
    user.click("Add a source…", user.dialog("Settings"))
    return user.dialog("Your own source")


def paste(user, address, word="harbour"):
    user.type(address)
    user.press("Return")
    user.type(word)
    user.press("Return")


def save(user, form, home):
    with user.qtbot.waitSignal(form.accepted):
        user.click("Save", form)
    return tomllib.loads((home / "sources/club.toml").read_text("utf-8"))


def test_it_is_proposed_saved_edited_and_searched(user, form, services, home):
    services.serve("club", site(more='<a href="?q=harbour&start=4">Next</a>'))
    form.fields.general["bang"].setText("club")
    paste(user, f"{services.url}/club?q=Harbour")
    user.wait(lambda: "press Save" in form.said.text())
    assert "Note 3 on the harbour" in user.reads(form) and len(services.seen) == 2
    assert "In your browser" not in user.reads(form)  # the rows have its room
    saved = save(user, form, home)
    assert (saved["format"], saved["page-size"]) == ("html", 4) and saved["rows"]["empty"]

    settings = user.dialog("Settings")
    user.click("Edit club", settings)
    form = user.dialog("Your own source")
    assert not form.finder.isVisible()
    form.fields.general["name"].setText("Boats")
    assert save(user, form, home) == saved | {"name": "Boats"}

    settings.reject()
    user.activate()
    assert user.search("!club harbour").results[0].url == f"{services.url}/pages/0"
    assert user.search("!club submarine").attempts[0].verdict == "empty"


def test_the_palette_leads_to_the_form(user):
    user.press("Ctrl+K")
    user.type("add source")
    user.press("Return")
    assert user.dialog("Your own source")


def test_a_missing_or_loose_empty_element_is_told(user, form, services):
    services.serve("club", site(page("<p>Hello</p>")))
    paste(user, f"{services.url}/club?q=harbour")
    user.wait(lambda: "no element that says nothing was found" in form.said.text())
    assert form.said.property("tone") == "warn"
    form.fields.paths["empty"].setText("p[")
    user.click("Try it", form)
    user.wait(lambda: form.said.text().startswith("“Nothing matched”: “p[” is not a CSS"))
    form.fields.paths["empty"].setText("main")
    user.click("Try it", form)
    user.wait(lambda: "would hide a failure" in form.said.text())


def test_a_wrong_word_sends_nothing_and_a_failure_leaves_no_rows(user, form, services):
    services.serve("club", site())
    paste(user, f"{services.url}/club?q=harbour", "cat")
    user.wait(lambda: "“cat” is not in the address" in form.said.text())
    assert not services.seen
    form.finder.word.setText("harbour")
    user.press("Return")
    user.wait(lambda: "press Save" in form.said.text())
    services.serve("club", page(hits(), status=503))
    user.press("Return")
    user.wait(lambda: "HTTP 503" in form.said.text())
    assert "Note 3" not in user.reads(form)


def test_rows_do_not_vouch_for_a_selector_that_was_changed_since(user, form, services):
    services.serve("club", site())
    paste(user, f"{services.url}/club?q=Harbour")
    user.wait(lambda: "press Save" in form.said.text())
    form.fields.paths["list"].setFocus()
    user.type(".nope")
    assert not form.rows.table.rows and "Try it" in form.said.text()


def test_a_copied_program_repeats_the_search_with_the_sources_own_css(user, services, home):
    (home / "sources").mkdir(exist_ok=True)
    (home / "sources/club.toml").write_text(
        f'name = "Club"\nbang = "club"\nurl = "{services.url}/club?q={{query}}"\nformat = "html"\n'
        'rows = {list = "li:not(.sold)", title = "a", url = "a"}'
    )
    services.serve("club", Reply(status=302, headers={"Location": "/login"}))
    services.serve("login", Reply(SIGN_IN.encode()))
    user.search("!club harbour")
    user.press("Ctrl+5", "Ctrl+K")
    user.type("as python")
    user.press("Return")
    user.told("Copied a Python program")
    assert "/club?q=harbour" in user.clipboard and "li:not(.sold)" in user.clipboard
