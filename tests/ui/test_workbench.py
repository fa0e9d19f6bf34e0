from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engine.asking.log import MOST_ENTRIES, AdbCommand
from tests.support.pages import page_reply
from tests.support.redesigns import redesigned
from tests.support.services import Reply, fixture, links
from ui.inspector.comparison import ComparisonTab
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
    assert "page changed" in user.reads(details)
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


def test_a_changed_reply_is_compared_with_a_good_one_from_an_earlier_run(launch, services):
    first = launch()
    first.search("!ddg asyncio")
    first.quit()
    services.serve("ddg-html", Reply(PAGE.replace("result", "hit").encode()))
    user = launch()
    assert user.search("!ddg other").attempts[0].reading.rule == "by-structure"
    open_inspector(user)
    user.click("Compare with the last good reply")
    user.wait(lambda: "class result__a" in user.reads() and "hit__a" in user.reads())


def test_a_reply_is_not_compared_with_itself(user):
    for _ in range(2):  # the second comes from the cache
        user.search("!ddg asyncio")
    panel = open_inspector(user)
    panel.entries.choose(0)
    user.click("Compare with the last good reply")
    user.wait(lambda: "nothing to compare it with" in user.reads())
    assert len(user.engine.log.entries) == 2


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
    panel.kinds.setCurrentIndex(1)
    assert column(panel, "What") == [f"{services.url}/page"]
    assert panel.details.reply.subject.endswith("/page")
    panel.kinds.setCurrentIndex(0)
    assert column(panel, "Status") == ["200", "200", "403"]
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
    user.wait(lambda: entries.viewport().height() > 200)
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
    user.click("Copy as curl")
    assert user.told("Left out as secret: Cookie")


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


def test_adbs_commands_neither_bury_nor_push_out_a_reply(user):
    user.search("!ddg asyncio")
    user.engine.log.extend([AdbCommand("Pixel", "getprop")] * (MOST_ENTRIES + 5), "push")
    panel = open_inspector(user)
    assert column(panel, "What") == ["asyncio"]
    assert [panel.kinds.tabText(n) for n in range(3)] == ["Searches 1", "Pages", "Phones 400"]
    metrics = panel.entries.fontMetrics()
    assert metrics.horizontalAdvance("DuckDuckGo Instant") + 12 < panel.entries.columnWidth(1)


def test_after_a_redesign_the_user_has_results_is_told_and_leaves_with_a_program(user, services):
    services.serve("ddg-html", Reply(redesigned(PAGE, 1).encode()))
    user.search("!ddg asyncio")
    assert len(user.urls) == 5 and "page has changed" in user.reads()
    open_inspector(user)
    user.click("Suggest selectors")
    dialog = user.dialog("Suggested selectors")
    user.wait(lambda: "To cancel a task" in user.reads(dialog))
    user.type("[[")
    user.wait(lambda: "not a CSS selector" in dialog.said.text())
    assert not dialog.python.isEnabled() and not dialog.rows.table.rows
    user.press("Backspace", "Backspace")
    user.wait(dialog.python.isEnabled)
    listed = dialog.selectors.list
    user.press("Return")
    user.told("Copied a Python program")
    program = user.clipboard
    assert listed in program and '"q": "asyncio"' in program
    QApplication.clipboard().clear()
    user.click("Copy as Python")
    user.wait(lambda: user.clipboard == program)


def test_a_click_in_the_raw_text_gives_its_selector(user):
    user.search("!ddg asyncio")
    details = open_inspector(user).details
    details.turn_to("raw")
    body = details.raw.body
    user.wait(lambda: body.text and not body.loading)
    at = body.text.index("Cheap tasks")
    body.mark(range(at, at + 5))
    point = body.cursorRect().center() + QPoint(20, 0)
    QTest.mouseClick(body.viewport(), Qt.MouseButton.LeftButton, pos=point)
    user.wait(lambda: ".result__snippet · 6 matches" in user.reads(details))
    user.click("Try it")
    user.wait(lambda: details.selector.count.text() == "6 matches")


def test_the_row_that_counts_further_changes_lists_them(user, services, tavily):
    many = [f"https://a.example/{number}" for number in range(40)]
    services.serve("tavily", lambda seen: links(*many[: 1 if seen.query == "b" else None]))
    attempts = [user.search(f"!tv {query}").attempts[0] for query in "ab"]
    panel = open_inspector(user)
    user.wait(lambda: len(panel.entries.entries) == len(attempts))
    panel.entries.selectAll()
    user.wait(lambda: " more" in user.reads(panel.details))
    comparison = panel.findChild(ComparisonTab)
    rows = [each.text for each in comparison.changes]
    comparison.table.setFocus()
    comparison.table.choose(next(n for n, text in enumerate(rows) if text.endswith(" more")))
    user.press("Return")
    lost = [each for each in comparison.changes if (each.topic, each.kind) == ("links", "lost")]
    assert len(lost) == len(attempts[0].reading.results) - 1
    assert not any(each.text.endswith(" more") for each in comparison.changes)
