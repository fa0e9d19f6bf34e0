"""Saved pages in the window: saving again, damaged records and private mode."""

import pytest

from tests.support.articles import article, prose
from ui.common.saving import save_page

PAGE = article(prose(1))


@pytest.fixture
def saved(user):
    user.result_of(user.engine.library.save(PAGE))
    user.press("Ctrl+J")
    user.wait(lambda: user.space.saved.list.model.items)
    return user.space.saved


def text(user):
    return user.result_of(user.engine.library.page(1)).text


def test_half_a_page_replaces_the_saved_text_only_when_the_user_insists(user, saved):
    half = article(prose(1)[:10])
    user.result_of(save_page(user.space.context, half.url, "", half))
    assert "only 50% as much" in user.told("saved before is kept") and text(user) == PAGE.text
    user.click("Replace it")
    assert user.told("Saved to read offline") and text(user) == half.text


def test_a_page_with_a_damaged_record_can_be_deleted(user, saved):
    damage = "UPDATE pages SET page = x'00'"
    user.result_of(user.engine.database.write(lambda db: db.execute(damage).close()))
    user.press("Down")
    user.told("damaged")
    user.press("Del")
    user.told("The page is deleted")
    assert user.result_of(user.engine.library.find()) == []


def test_leaving_private_mode_closes_a_saved_page_that_was_opened_in_it(user, saved):
    user.press("Ctrl+Shift+P", "Ctrl+J", "Return")
    user.wait(lambda: prose(1)[0] in saved.reader.article.toPlainText())
    saved.reader.views.finder.words.setText("private words")
    user.press("Ctrl+Shift+P")
    assert (saved.reader.isVisible(), saved.reader.article.toPlainText()) == (False, "")
    assert (saved.list.view.chosen, saved.reader.views.finder.words.text()) == (None, "")
