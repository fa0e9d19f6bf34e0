import threading

import keyring
import pytest
from PySide6.QtCore import Qt

from tests.support import samples
from ui.settings.lists import ListsBox


def open_settings(user):
    user.space.open_settings("keys")
    return user.dialog("Settings")


def save(user, dialog):
    with user.qtbot.waitSignal(dialog.accepted):
        user.click("Save", dialog)
    user.activate()


def test_only_what_changed_is_written_and_the_next_search_obeys(user, services, home):
    dialog = open_settings(user)
    dialog.fields["backends-off"].switches["ddg-html"].setChecked(False)
    dialog.fields["user-agent"].editor.setText(" Mine/1 ")
    dialog.fields["blocked-sites"].editor.setPlainText("https://www.Spam.example/\n\n")
    save(user, dialog)
    assert sorted((home / "settings.toml").read_text("utf-8").splitlines()) == [
        'backends-off = ["ddg-html"]',
        'blocked-sites = ["spam.example"]',
        'user-agent = "Mine/1"',
        "version = 1",
    ]
    user.wait(lambda: "Searches go to DuckDuckGo Lite" in user.reads())
    user.search()
    assert not services.asked("ddg-html")
    assert services.asked("ddg-lite")[0].headers["User-Agent"] == "Mine/1"


def test_a_wrong_value_is_named_on_its_page_and_nothing_is_saved(user, home):
    dialog = open_settings(user)
    dialog.fields["user-agent"].editor.setText("Mine/1")
    dialog.fields["proxy"].editor.setText("ftp://host")
    user.click("Save", dialog)
    user.wait(lambda: "HTTP or SOCKS5" in dialog.said.text())
    assert dialog.fields["proxy"].editor.hasFocus()
    assert not (home / "settings.toml").exists()


def test_bangs_can_be_edited(user, services):
    dialog = open_settings(user)
    dialog.fields["bangs"].editor.setPlainText("!news = hackernews")
    save(user, dialog)
    user.search("!news python !w")
    assert [(each.backend, each.query) for each in services.seen] == [("hackernews", "python !w")]


@pytest.mark.parametrize(
    ("reply", "said"), [("results", "It works"), ("auth", "key"), ("quota", "credits")]
)
def test_the_test_button_tries_the_typed_key(user, services, reply, said):
    services.serve("tavily", reply)
    secret = open_settings(user).secrets["tavily-api-key"]
    user.type("tvly-typed-key")
    user.click("Test", secret)
    user.wait(lambda: services.seen and said in secret.note.text())
    assert services.seen[0].headers["Authorization"] == "Bearer tvly-typed-key"
    assert "tvly-typed-key" not in user.reads()


def test_the_test_button_against_the_real_searx(searx, user):
    secret = open_settings(user).secrets["searxng-url"]
    secret.editor.setText(f" {searx.removeprefix('http://')}/search ")
    user.click("Test", secret)
    assert user.wait(lambda: "It works" in secret.note.text())


def test_with_no_keyring_a_key_lasts_for_this_run_and_reaches_no_file(user, services, home):
    dialog = open_settings(user)
    user.type("tvly-typed-key")
    save(user, dialog)
    assert "TAVILY_API_KEY" in user.told("only until Seekpane quits")
    user.search()
    assert services.seen[0].headers["Authorization"] == "Bearer tvly-typed-key"
    user.quit()
    assert not any(b"tvly-typed" in each.read_bytes() for each in home.iterdir())


def test_an_overriding_variable_is_shown(tavily, user):
    assert "TAVILY_API_KEY overrides" in user.reads(open_settings(user))


def test_a_hung_unlock_prompt_blocks_nothing_and_unlock_tries_again(launch, services, monkeypatch):
    answered, threads = threading.Event(), set()

    def prompt(*_):
        threads.add(threading.current_thread())
        answered.wait(30)
        return "tvly-stored-key"

    monkeypatch.setattr(keyring, "get_password", prompt)
    user = launch(keyring=5)
    user.engine.settings_file.change({"stored-secrets": {"tavily-api-key": "1"}})
    user.search()
    assert user.chips[0] == "Tavily: keyring locked" and user.urls
    user.click("Unlock")
    threading.Timer(0.3, answered.set).start()  # the password is typed after the click
    user.finished()
    assert services.asked("tavily")[0].headers["Authorization"] == "Bearer tvly-stored-key"
    assert threading.main_thread() not in threads


def test_a_shorter_history_is_saved_only_once_confirmed(user):
    dialog = open_settings(user)
    dialog.fields["history-days"].editor.setText("0")
    user.click("Save", dialog)
    question = user.dialog("Delete and save")
    assert user.engine.settings_file.load().history_days == 90
    user.click("Delete and save", question)
    user.wait(lambda: user.engine.settings_file.load().history_days == 0)


def test_autos_order_is_changed_by_ticking_and_moving(user, services):
    user.space.open_settings("auto")
    dialog = user.dialog("Settings")
    user.press("Space", "Down", "Down", "Alt+Up")
    user.wait(lambda: dialog.fields["auto-order"].value[0] == "keenable")
    save(user, dialog)
    assert user.search().results[0].sources == ("keenable",)


def test_a_source_is_tried_written_and_at_once_searched(user, services, home):
    user.space.open_settings("sources")
    dialog = user.dialog("Settings")
    form = fill_in_source(user, services, dialog)
    form.words.setText("cats")
    user.click("Try it", form)
    user.wait(lambda: "Handbook: cats" in user.reads(form))
    assert not (home / "sources").exists()
    with user.qtbot.waitSignal(form.accepted):
        user.click("Save", form)
    user.activate(dialog)
    save(user, dialog)
    assert user.search("!k dogs").results[0].url == f"{services.url}/page/0"


@pytest.mark.parametrize(("key", "said"), [("ca-file", "no PEM"), ("adb-path", "not a program")])
def test_a_file_that_cannot_serve_is_refused(user, key, said):
    dialog = open_settings(user)
    dialog.fields[key].editor.setText(__file__)
    user.click("Save", dialog)
    assert user.wait(lambda: said in dialog.said.text())


def test_an_imported_list_hides_the_open_searchs_rows(user, tmp_path):
    user.search()
    (tmp_path / "spam.txt").write_text("*://*.docs.example.org/*\n/regex/\n")
    user.space.open_settings("lists")
    lists = user.dialog("Settings").findChild(ListsBox)
    lists.take(tmp_path / "spam.txt")
    assert "Skipped 1" in user.wait(lambda: len(user.urls) == 4 and lists.said.text())


def fill_in_source(user, services, dialog, bang="k", title="title"):
    services.serve("wiki", samples.wiki)
    user.click("Add a source…", dialog)
    form = user.dialog("Your own source")
    general = {"name": "Wiki", "url": f"{services.url}/wiki?q={{query}}", "bang": bang}
    for key, text in general.items():
        form.fields.general[key].setText(text)
    for key, text in {"list": "hits", "title": title, "url": "path"}.items():
        form.fields.paths[key].setText(text)
    return form


def test_a_trial_names_a_path_that_finds_nothing_and_a_taken_bang_is_refused(user, services, home):
    user.space.open_settings("sources")
    form = fill_in_source(user, services, user.dialog("Settings"), bang="w", title="wrong")
    form.words.setText("cats")
    user.click("Try it", form)
    user.wait(lambda: "Nothing was found at the path of “Title”" in form.said.text())
    assert form.said.property("tone") == "warn"
    user.click("Save", form)
    user.wait(lambda: "!w already leads to Wikipedia" in form.said.text())
    assert not (home / "sources").exists()


def test_a_wrong_path_is_named_by_its_label_and_gets_the_keyboard(user, services):
    user.space.open_settings("sources")
    form = fill_in_source(user, services, user.dialog("Settings"), title="a[")
    user.click("Save", form)
    user.wait(lambda: form.said.text().startswith("“Title” is not valid JMESPath"))
    assert form.focusWidget() is form.fields.paths["title"]


def test_the_other_pages_follow_a_source_that_comes_and_goes_and_keep_their_edits(user, services):
    user.space.open_settings("sources")
    dialog = user.dialog("Settings")
    dialog.fields["bangs"].editor.appendPlainText("docs = mdn")
    dialog.fields["backends-off"].switches["github"].setChecked(False)
    user.click("Save", fill_in_source(user, services, dialog))
    user.wait(lambda: "k = k" in dialog.fields["bangs"].editor.toPlainText())
    assert dialog.fields["backends-off"].switches["k"].isChecked()
    assert dialog.fields["auto-order"].editor.findItems("Wiki", Qt.MatchFlag.MatchExactly)
    user.activate(dialog)
    user.click("Remove k", dialog)
    user.click("Delete", user.dialog("Delete"))
    user.wait(lambda: "k" not in dialog.fields["backends-off"].switches)
    user.activate(dialog)
    save(user, dialog)
    settings = user.engine.settings_file.load()
    assert (dict(settings.bangs), settings.removed_bangs) == ({"docs": "mdn"}, ())
    assert (settings.backends_off, settings.auto_order) == (("github",), ())


def test_a_wrong_bang_is_pointed_at_and_escape_asks_before_losing_it(user):
    dialog = open_settings(user)
    dialog.fields["bangs"].editor.appendPlainText("zz = nowhere")
    user.click("Save", dialog)
    user.wait(lambda: dialog.said.text().startswith("Bangs: "))
    assert dialog.fields["bangs"].editor.textCursor().selectedText() == "zz = nowhere"
    user.press("Esc")
    question = user.dialog("Discard")
    assert dialog.isVisible()
    with user.qtbot.waitSignal(dialog.rejected):
        user.click("Discard", question)


def test_escape_closes_untouched_settings_at_once(user):
    dialog = open_settings(user)
    with user.qtbot.waitSignal(dialog.rejected):
        user.press("Esc")


def test_passing_through_the_desktop_page_by_keys_records_no_shortcut(user):
    user.press("Ctrl+,")
    dialog = user.dialog("Settings")
    user.press("Alt+D")
    user.wait(dialog.fields["shortcut"].isVisible)
    user.press("Alt+R")
    user.wait(dialog.fields["history-days"].isVisible)
    assert not dialog.fields["shortcut"].value
