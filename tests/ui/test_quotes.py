"""Quotes that answer a question, in the window."""

import threading
from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication

from engine.model.findings import Excerpt, Findings, Source
from engine.model.page import Block, BlockKind, Span
from engine.model.quote import Quote
from tests.support import pdfs, samples
from tests.support.services import Reply
from ui.answers.page_question import PageQuestion

QUESTION = "how do I cancel a task"


@pytest.fixture
def quotes(user, services, searxng):
    services.serve("searxng", samples.readable)
    services.serve("page", samples.page)
    user.engine.settings_file.change({"read-private-addresses": True})
    user.window.resize(1300, 800)
    return user.space.answers.quotes


def ask(user, question=QUESTION):
    user.search(question)
    user.press("Ctrl+E")
    return answered(user)


def answered(user):
    quoting = user.space.tab.quoting
    return user.wait(lambda: not quoting.busy and quoting.findings)


def excerpt(text, *blocks):
    source = Source("https://a.example/", "Title", "Heading", "2026-05-03", Quote(text))
    return Excerpt(text, blocks or (Block(BlockKind.PARAGRAPH, (Span(text),)),), (source,))


def test_a_quote_is_copied_and_read_in_its_place_by_keyboard(user, quotes, browser):
    source = ask(user).excerpts[0].sources[0]
    assert "1 bot check" in user.space.answers.tally.text()
    assert QApplication.focusWidget() is quotes.cards[0]
    assert "To cancel a task" in quotes.cards[0].accessibleName()
    user.press("Ctrl+C", "Alt+O")
    assert "To cancel a task" in user.clipboard and source.link in user.clipboard
    assert "#:~:text=" in browser[0]
    user.press("Return")
    article = user.space.reading.pane.article
    assert user.wait(article.extraSelections)[0].cursor.selectedText() == source.quote.text
    user.menu("View", "Theme", "Dark")
    assert user.wait(article.extraSelections)[0].cursor.selectedText() == source.quote.text
    user.press("Esc")
    assert QApplication.focusWidget() is quotes.cards[0]


def test_no_answer_is_told_apart_from_no_page(user, quotes, services):
    services.serve("page", Reply(b"Broken", 500))
    ask(user)
    assert quotes.headline.text() == "None of the pages could be read."
    services.serve("page", samples.page)
    ask(user, "what is the boiling point of mercury")
    assert quotes.headline.text().startswith("No clear answer in the") and not quotes.cards


def test_quotes_come_back_with_their_search_and_no_request(user, quotes, services):
    found = ask(user).excerpts
    user.search("something else")
    assert not quotes.cards
    asked = len(services.seen)
    user.press("Alt+Left")
    assert tuple(each.excerpt for each in quotes.cards) == found and len(services.seen) == asked


def test_a_question_is_only_offered_unless_the_setting_asks(user, quotes, services):
    user.window.resize(800, 600)
    user.search(QUESTION)
    assert "Find the answer" in user.buttons(user.pane) and not user.space.tab.quoting.findings
    user.engine.settings_file.change({"quote-unasked": True})
    user.search("cancel a task")
    assert not (user.space.answers.isVisible() or services.asked("page"))
    user.search(QUESTION)
    assert answered(user).excerpts


def test_arriving_quotes_move_no_selected_row_and_esc_stops_them(user, quotes, services):
    gate = threading.Event()
    services.serve("page", lambda seen: replace(samples.page(seen), gate=gate))
    user.window.resize(800, 600)
    user.search(QUESTION)
    user.press("Down", "Ctrl+E", "Esc")
    assert "Stopped" in quotes.headline.text()
    user.click("Read again")
    QApplication.processEvents()
    top = user.pane.view.mapTo(user.window, QPoint())
    gate.set()
    assert answered(user).excerpts
    QApplication.processEvents()
    assert user.pane.view.mapTo(user.window, QPoint()) == top


@pytest.mark.parametrize("by", ["pointer", "keyboard"])
def test_a_better_quote_goes_below_the_one_being_read(user, quotes, by):
    user.search()
    first, better = excerpt("First."), excerpt("Better.")
    user.space.tab.quoting.show(Findings("q", (first,)))
    [card] = quotes.cards
    card.setFocus() if by == "keyboard" else card.setAttribute(Qt.WidgetAttribute.WA_UnderMouse)
    user.space.tab.quoting.show(Findings("q", (better, first)))
    assert [each.excerpt for each in quotes.cards] == [first, better] and quotes.cards[0] is card


def test_markup_stays_text_and_code_and_a_header_are_kept(user, quotes):
    user.search()
    code = Block(BlockKind.CODE, (Span("if a:\n    <img src=x>"),))
    table = Block(BlockKind.TABLE, rows=(((Span("Name"),),), ((Span("<b>x</b>"),),)))
    user.space.tab.quoting.show(Findings("q", (excerpt("one", code), excerpt("two", table))))
    one, two = (each.words.document.toPlainText() for each in quotes.cards)
    assert one == code.text and two.split() == ["Name", "<b>x</b>"]


def test_entering_private_mode_while_pages_are_read_caches_none(user, quotes, services):
    gate = threading.Event()
    services.serve("page", lambda seen: replace(samples.page(seen), gate=gate))
    user.search(QUESTION)
    user.press("Ctrl+E")
    user.wait(lambda: services.asked("page"))
    user.press("Ctrl+Shift+P")
    gate.set()
    assert answered(user).excerpts
    assert not user.result_of(user.engine.reader.read(user.urls[0], private=lambda: True)).cached


def test_a_long_quote_is_folded_so_that_its_source_stays_in_view(user, quotes):
    user.search()
    code = Block(BlockKind.CODE, (Span("line\n" * 60),))
    user.space.tab.quoting.show(Findings("q", (excerpt(code.text, code),)))
    [card] = quotes.cards
    user.wait(lambda: 200 < card.height() < quotes.height())
    user.click("Show all")
    user.wait(lambda: card.words.height() >= card.words.document.size().height())


def test_an_open_pdf_is_asked_and_its_quote_names_the_page(user, quotes, services):
    user.space.reading.read_typed(f"{services.url}/page/{next(iter(pdfs.SAMPLES))}.pdf")
    reader = user.space.reading.pane
    page = user.wait(lambda: not reader.article.loading and reader.page)
    longest = max(page.blocks, key=lambda each: len(each.text))
    user.press("Alt+D", "Ctrl+E")
    user.type(" ".join(longest.text.split()[:8]))
    user.press("Return")
    [card, *_] = user.wait(lambda: reader.findChild(PageQuestion).quotes.cards)
    assert " · page " in card.accessibleName()
    user.press("Return")
    assert user.wait(reader.article.extraSelections) and not reader.views.shows_pages


def test_blocking_a_site_takes_its_quotes_away(user, quotes):
    ask(user)
    user.select(0)
    user.press("Ctrl+B")
    user.wait(lambda: not quotes.cards)


def test_the_open_page_is_asked_with_no_request(user, quotes, services):
    user.search("asyncio")
    user.press("Down", "Space")
    reader = user.space.reading.pane
    user.wait(lambda: reader.page and not reader.article.loading)
    user.press("Ctrl+E")
    user.type(QUESTION)
    user.press("Return")
    bar = reader.findChild(PageQuestion)
    user.wait(lambda: bar.quotes.cards)
    user.press("Ctrl+Shift+C")  # the reader has this key too
    assert user.told("Copied the quote as Markdown")
    user.press("Return")
    assert "To cancel a task" in reader.article.extraSelections()[0].cursor.selectedText()
    assert len(services.asked("page")) == 1
    user.press("Esc", "Esc")
    assert not (user.space.reading.is_open or bar.words.text() or bar.quotes.cards)
