from tests.support.released import install


def test_window_state_of_the_last_release_is_kept(home, launch):
    install(home)
    user = launch()
    assert user.window.size().toTuple() == (780, 590)
    assert [
        each.value for each in (user.pickers.backend, user.pickers.region, user.pickers.safe)
    ] == [
        "all",
        "au-en",
        "strict",
    ]
    assert user.window.theme == "dark"
    assert user.space.phones.model.ticked == {"SIM1"}
