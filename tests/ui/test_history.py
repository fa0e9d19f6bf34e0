from tests.support.services import as_json


def queries(user):
    return [each.query for each in user.space.history.model.items]


def stored(home):
    return b"".join(each.read_bytes() for each in home.iterdir() if each.is_file())


def test_delete_one_then_clear_all(user, home):
    for text in ("alpaca", "bonobo", "capybara"):
        user.search(text)
    user.press("Ctrl+F")
    user.wait(lambda: len(queries(user)) == 3)
    assert "Today · DuckDuckGo · 5 results" in user.reads()
    user.press("Down", "Down", "Del")
    user.wait(lambda: queries(user) == ["capybara", "alpaca"])
    user.menu("Search", "Clear history")
    user.click("Clear history", user.dialog("Clear history"))
    assert user.told("History is cleared")
    user.wait(lambda: not queries(user))
    user.activate()
    user.press("F12")
    assert "capybara" not in user.reads() + user.window.windowTitle()
    user.quit()
    assert b"capybara" not in stored(home)


def test_private_mode_stores_nothing(user, home):
    user.press("Ctrl+Shift+P")
    user.search("axolotl")
    user.press("Ctrl+Shift+M")
    user.finished()
    assert user.urls and user.window.windowTitle() == "Seekpane"
    user.quit()
    assert b"axolotl" not in stored(home) and b"example.org" not in stored(home)


def test_the_query_completes_from_history_and_asks_nobody(user, services, qtbot):
    user.search("asyncio cancel a task")
    services.seen.clear()
    completion = user.space.completion
    user.press("Ctrl+L")
    user.type("asy")
    user.wait(completion.isVisible)
    qtbot.wait(400)
    assert not services.seen
    user.press("Down", "Return")
    assert user.finished().query.text == "asyncio cancel a task"
    assert not completion.isVisible()


def test_enter_searches_what_was_typed_not_the_first_offer(user):
    user.search("asyncio cancel a task")
    user.press("Ctrl+L")
    user.type("asyncio")
    user.wait(user.space.completion.isVisible)
    user.press("Return")
    assert user.finished().query.text == "asyncio"


def test_wikipedia_suggests_when_switched_on(user, services):
    user.engine.settings_file.change({"suggestions": True})
    services.serve("wikipedia", as_json(["ax", ["Axolotl"], [""], ["https://w.example/Axolotl"]]))
    user.type("ax")
    user.wait(
        lambda: [each.words for each in user.space.completion.list.offers.items] == ["Axolotl"]
    )
    assert [each.fields["search"] for each in services.seen] == ["ax"]


def test_reopening_leaves_the_pickers_as_the_user_set_them(user):
    user.pickers.time.choose("week")
    user.search("!w epsilon")
    user.pickers.time.choose("")
    user.press("Ctrl+F", "Return")
    user.wait(lambda: "Past week" in user.pane.summary.text())
    outcome = user.search("another")
    assert (outcome.plan, outcome.query.time) == ("auto", "")


def test_leaving_private_mode_clears_the_window_of_it(adb, launch, home):
    phone, user = adb.attach(), launch()
    user.search("public words")
    user.press("Ctrl+Shift+P", "Ctrl+L")
    user.type("okapi one")
    user.press("Return")
    user.finished()
    user.press("Ctrl+L")
    user.type("okapi two")
    with user.qtbot.waitSignal(user.space.phones.sending.ended, timeout=15_000):
        user.press("Ctrl+Return")
    assert "okapi" in phone.opened[0][0]
    for page in ("Ctrl+H", "Ctrl+J"):
        user.press(page)
        user.type("okapi")
    for key in ("Ctrl+Shift+P", "Ctrl+L", "Ctrl+Z", "Ctrl+Z"):
        user.press(key)
        assert not user.bar.query.text()
    for page in range(1, 6):
        user.press(f"Ctrl+{page}")
        user.qtbot.wait(60)
        assert "okapi" not in user.reads()
    assert "public words" in user.reads()
    user.press("Ctrl+1", "F5")
    user.click("News")
    user.finished()
    user.quit()
    assert b"okapi" not in stored(home)


def test_a_look_into_private_mode_loses_neither_the_search_nor_what_was_typed(user):
    user.search("public words")
    before = user.urls
    user.type(" and more")
    user.press("Ctrl+Shift+P", "Ctrl+Shift+P")
    assert (user.urls, user.bar.query.text()[-9:]) == (before, " and more")
