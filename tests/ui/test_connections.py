import pytest

from ui.shell import connecting


def type_and_settle(user, text):
    user.press("Ctrl+L")
    user.type(text)
    user.wait(lambda: not user.space.connecting.opening.busy)


@pytest.fixture(autouse=True)
def no_pause(monkeypatch):
    monkeypatch.setattr(connecting, "PAUSE", 0)


def test_typing_opens_the_connection_that_the_searches_use(searxng, user, services):
    type_and_settle(user, "asyncio")
    [opened] = user.wait(lambda: list(services.connections))
    assert not services.seen
    user.press("Return")
    user.finished()
    user.search("another")
    assert [each.connection for each in services.seen] == [opened] * 2


@pytest.mark.parametrize("text", ["!wi", "cats !", "example.org/cart", "a"])
def test_what_may_not_go_to_the_first_backend_opens_none(user, text):
    type_and_settle(user, text)
    assert not user.engine.connections


def test_private_mode_drops_them_opens_none_early_and_shares_none(searxng, user, services):
    user.search("before")
    user.window.bar.private.trigger()
    user.wait(lambda: not services.connections)
    type_and_settle(user, "secret")
    assert not user.engine.connections
    for text in ("one", "two"):
        user.search(text)
    user.window.bar.private.trigger()
    user.search("after")
    assert len({each.connection for each in services.seen}) == services.accepted == 4
