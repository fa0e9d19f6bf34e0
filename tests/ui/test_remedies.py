from PySide6.QtWidgets import QApplication

from engine.base.errors import SettingsError
from engine.base.messages import Message
from engine.base.remedies import RESET_SETTINGS
from engine.model.query import Query
from tests.support.services import Reply


def test_a_missing_key_has_a_button_that_opens_settings_at_that_key(user):
    user.space.tab.start(Query("asyncio"), "brave")
    user.finished()
    assert "Add it in Settings" in user.reads(user.pane) and "`" not in user.reads()
    user.click("Settings", user.pane)
    dialog = user.dialog("Settings")
    user.wait(lambda: QApplication.focusWidget() is dialog.secrets["brave-api-key"].editor)


def test_a_past_search_names_no_flag_and_keeps_its_button(user, services):
    services.serve("wikipedia", Reply(status=429, headers={"Retry-After": 600}))
    user.search("!w one")
    user.search("!w two")
    history = user.space.context.engine.history
    reopened = user.result_of(history.reopen(user.space.tab.outcome.history_id))
    assert "`--try-now`" in reopened.message
    user.pane.present(reopened, user.space.presenter._remedies(reopened))
    assert "use “Try now”" in user.reads(user.pane) and "`" not in user.reads()
    services.serve("wikipedia", "results")
    user.click("Try now", user.pane)
    user.wait(lambda: user.urls)


def test_an_error_in_the_footer_has_its_remedy_as_a_button(user):
    async def fail():
        raise SettingsError(Message("It is damaged.", RESET_SETTINGS))

    user.space.context.run(fail())
    user.told("It is damaged. Nothing is sent until you mend it, or reset it.")
    assert user.space.footer.action.text() == "Reset settings"
