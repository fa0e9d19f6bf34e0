from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.support.pages import page_reply
from tests.support.services import Reply, fixture
from ui.shell.pages import PageId

PAGE = fixture("ddg-html", "results").body.decode()
RENAMED = PAGE.replace("result__snippet", "r-text")


def open_inspector(user):
    user.space.pages.go_to(PageId.INSPECT)
    return user.space.inspector.panel


def paste(user, text):
    QApplication.clipboard().setText(text)
    user.click("Paste a reply or curl")


def marked(body):
    return body.text[body.marked.start : body.marked.stop]


def column(panel, name):
    shown = panel.entries.shown
    number = shown.headers.index(name)
    return [shown.index(row, number).data() for row in range(shown.rowCount())]


def test_paste_a_broken_page_see_what_changed_and_find_the_rows_again(user, services):
    user.search("!ddg asyncio")
    details = open_inspector(user).details
    paste(user, RENAMED)
    user.told("Read 1 reply from clipboard")
    assert "None has a snippet" in user.reads(details)
    user.click("Compare with the last good reply")
    user.wait(lambda: "class result__snippet → r-text" in user.reads(details))
    user.click("Try .r-text")
    user.wait(lambda: details.selector.count.text() == "6 matches")
    body = details.raw.body
    user.wait(lambda: not body.loading)
    assert marked(body).endswith("Cheap tasks.</a>") and len(body.extraSelections()) == 7
    user.press("Return")
    assert "To <b>cancel</b> a task" in marked(body)
    user.type("[")
    user.type("[")
    user.wait(lambda: "not a CSS selector" in details.selector.problem.text())
    assert not body.extraSelections() and len(services.seen) == 1


def test_an_unreadable_reply_is_compared_with_a_good_one_from_an_earlier_run(launch, services):
    first = launch()
    first.search("!ddg asyncio")
    first.quit()
    services.serve("ddg-html", Reply(PAGE.replace("result", "hit").encode()))
    user = launch()
    assert user.search("!ddg other").attempts[0].verdict == "unreadable"
    open_inspector(user)
    user.click("Compare with the last good reply")
    user.wait(lambda: "class result__a" in user.reads() and "hit__a" in user.reads())


def test_a_kept_and_a_dropped_row_show_their_places(user):
    user.search("!ddg asyncio")
    details = open_inspector(user).details
    details.turn_to("rows")
    for row, words in ((0, "shop.example.com"), (3, "task-groups")):
        user.click_row(details.rows, row)
        user.wait(lambda words=words: words in marked(details.raw.body))


def test_entries_are_sorted_filtered_and_shown_as_strips_with_the_readers_pages(user, services):
    services.serve("page", page_reply())
    services.serve("ddg-html", lambda seen: "blocked" if seen.query == "c" else "results")
    for query in "abc":
        user.search(f"!ddg {query}")
    user.space.reading.read_typed(f"{services.url}/page")
    user.wait(lambda: len(user.engine.log.entries) == 4)
    panel = open_inspector(user)
    assert column(panel, "Status") == ["200", "200", "403", "200"]
    assert column(panel, "What")[-1].endswith("/page")
    panel.entries.sortByColumn(2, Qt.SortOrder.DescendingOrder)
    assert column(panel, "What")[0] == "c"
    panel.filter.setText("duck 200")
    assert sorted(column(panel, "What")) == ["a", "b"]
    assert panel.details.reply.subject in "ab"
    assert "blocked since" in panel.strips.accessibleDescription().lower()


def test_any_two_entries_are_compared(user, services):
    services.serve("ddg-html", lambda seen: "empty" if seen.query == "c" else "results")
    for query in "abc":
        user.search(f"!ddg {query}")
    panel = open_inspector(user)
    entries = panel.entries
    user.click_row(entries, 0)
    point = entries.visualRect(entries.shown.index(2, 0)).center()
    control = Qt.KeyboardModifier.ControlModifier
    QTest.mouseClick(entries.viewport(), Qt.MouseButton.LeftButton, control, point)
    user.wait(lambda: "verdict results → empty" in user.reads(panel.details))
    assert "a → c" in user.reads(panel.details)


def test_an_edited_request_is_sent_once_and_compared_with_the_old(user, services):
    user.search("!ddg asyncio")
    panel = open_inspector(user)
    services.serve("ddg-html", fixture("ddg-html", "challenge").but(delay=0.2))
    user.click("Edit and send…")
    editor = user.dialog("Edit and send")
    editor.body.setPlainText(editor.body.toPlainText().replace("asyncio", "café & tea"))
    editor.headers.appendPlainText("X-Mine")
    user.click("Send", editor)
    assert "Write Name: value" in editor.said.text()
    editor.headers.setPlainText(editor.headers.toPlainText() + ": 1")
    user.click("Send", editor)
    user.click("Send", editor)
    user.wait(lambda: "verdict results → challenge" in user.reads(panel.details))
    [_, seen] = services.seen
    assert (seen.query, seen.headers["X-Mine"]) == ("café & tea", "1")


def test_a_pasted_curl_line_waits_for_the_users_word(user, services):
    open_inspector(user)
    paste(user, f"curl {services.url}/ddg-html -o file")
    assert user.told("Nothing was sent")
    paste(user, f"curl '{services.url}/ddg-html?q=x' -b sid=PLANTED-cookie")
    editor = user.dialog("Edit and send")
    assert not services.seen
    user.click("Send", editor)
    user.told("Sent once")
    assert services.seen[0].headers["Cookie"] == "sid=PLANTED-cookie"
    user.space.inspector.panel.details.turn_to("request")
    assert "Cookie" in user.reads() and "PLANTED" not in user.reads()


def test_ranking_never_stands_beside_another_searchs_reply(user):
    user.search("!ddg first")
    user.search("!w second")
    user.press("Alt+Left")
    user.select(0)
    user.press("Ctrl+Y")
    panel = user.space.inspector.panel
    assert panel.details.reply.subject == "first" and panel.details.ranking.table.rows
    panel.entries.choose(1)
    assert not panel.details.ranking.table.rows and "no ranking here" in user.reads(panel)


def test_a_refused_start_is_not_coloured_like_a_success(adb, user):
    adb.attach(packages=(), handlers=())
    user.wait(lambda: user.space.phones.model.items)
    user.space.phones.sending.send_link("https://example.org/")
    user.wait(lambda: user.space.phones.sending.failed)
    rows = open_inspector(user).entries.table.rows
    assert {each.tone for each in rows if "am start" in each.cells[6]} == {"bad"}
