"""Figures, formulas, code, the outline, footnotes and copying, in the reader."""

import random
import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QTextCursor
from PySide6.QtTest import QTest

from engine.model.page import Block, BlockKind, Page, PageVerdict, Span, SpanKind
from engine.model.quote import Quote
from engine.pictures.loader import Fetched
from engine.reader.html.inline import mark
from tests.support import encyclopedia, samples
from ui.common.wording import query_pattern
from ui.kit.direction import runs_from_right
from ui.reader import column, figures
from ui.reader.article import Article
from ui.tabs.places import PageWish


@pytest.fixture
def open_at(user, services):
    services.serve("encyclopedia", encyclopedia.reply)
    user.engine.settings_file.change({"read-private-addresses": True})
    user.window.resize(800, 600)

    def open_at(fragment=""):
        user.space.reading.read_typed(f"{services.url}/encyclopedia/page{fragment}")
        pane = user.space.reading.pane
        user.wait(lambda: pane.page and not pane.article.loading)
        return pane

    return open_at


def select(article, first, last=None):
    cursor = article.document().find(first)
    if last:
        end = article.document().find(last, cursor.selectionStart()).selectionEnd()
        cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
    article.setTextCursor(cursor)


def top_block(article):
    number = article.block_at(24)
    return article.blocks[number].text if number >= 0 else "the title"


def figure(article, ending):
    [(number, url)] = [
        (n, b.picture.url)
        for n, b in enumerate(article.blocks)
        if b.picture and b.picture.url.endswith(ending)
    ]
    return number, url


def click_figure(article, number):
    [run] = [each for each in article.map.runs_of(number) if each.is_image]
    point = article.frame_of(run).center()
    QTest.mouseClick(article.viewport(), Qt.MouseButton.LeftButton, pos=point)


def shown(article, url):
    return article.pictures.get(url, figures.Shown())


def test_formulas_are_drawn_and_copied_as_tex_with_the_marks_of_powers(user, open_at):
    article = open_at().article
    user.wait(lambda: "F=-kx" not in article.toPlainText()[:400])
    select(article, "a force", "constant")
    assert article.selection.quotes()[0].text == "a force F=-kx, where k is a constant"
    user.press("Ctrl+Shift+C")
    source = f"Source: [Harmonic oscillator]({article.page.url})"
    assert user.clipboard == f"a force $F=-kx$, where $k$ is a constant\n\n{source}\n"
    select(article, "2n+1", "fif")
    user.press("Ctrl+C")
    assert user.clipboard == "2^(n+1) times less, not ~~fif~~"


def test_coloured_code_is_copied_exactly(user, open_at):
    article = open_at("#Computing").article
    assert top_block(article) == "Computing"
    paragraph = article.document().find("def swing").block()
    formats = user.wait(paragraph.layout().formats)
    text = paragraph.text().encode("utf-16-le")
    coloured = [text[f.start * 2 : (f.start + f.length) * 2].decode("utf-16-le") for f in formats]
    assert {"def", "return", "# Hooke's law"} <= set(coloured)
    select(article, "def swing", "dt, v")
    user.press("Ctrl+C")
    assert user.clipboard == encyclopedia.CODE


def test_a_column_of_a_table_is_copied_without_its_neighbours(user, open_at):
    article = open_at("#Kinds").article
    select(article, "What it does", "as it can")
    user.press("Ctrl+C")
    assert user.clipboard == "What it does\nSwings, and dies away slowly\nReturns as fast as it can"


def test_a_narrower_window_keeps_the_place(user, open_at):
    article = open_at("#Waves").article
    before = article.viewport().width()
    user.window.resize(640, 600)
    user.wait(lambda: article.viewport().width() != before)  # the outline may leave
    assert top_block(article) == "Waves at sea"


def test_another_sites_picture_waits_for_a_click_and_is_then_enlarged_and_saved(
    user, open_at, services
):
    article = open_at().article
    user.wait(lambda: shown(article, figure(article, "chart.svg")[1]).image)
    assert not [each for each in services.seen if each.path.endswith(".png")]
    number, url = figure(article, "far.png")
    article.show_quote(Quote("", number))
    user.wait(lambda: "Click to load" in shown(article, url).note)
    assert not [each for each in services.seen if each.path.endswith("far.png")]
    click_figure(article, number)
    user.wait(lambda: shown(article, url).image)
    user.press("Ctrl+D")
    user.told("Saved")
    [saved] = user.result_of(user.engine.library.find())
    assert url in user.result_of(user.engine.library.page(saved.id)).pictures
    click_figure(article, number)
    user.dialog("Picture").accept()


@pytest.mark.parametrize("below", [0, 1], ids=["in view", "above the view"])
def test_the_text_stays_put_when_a_picture_of_unknown_size_arrives(user, open_at, services, below):
    gate = threading.Event()
    services.serve(
        "encyclopedia",
        lambda seen: encyclopedia.reply(seen).but(gate=gate if "sea" in seen.path else None),
    )
    article = open_at().article
    number, url = figure(article, "sea.png")
    article.show_quote(Quote("", number + below))
    user.wait(lambda: not any(run.formula for run in article.runs_in_view(3)))
    after = article.map.runs_of(number + 1)[0]
    before = article.cursorRect(after.cursor()).top()
    gate.set()
    user.wait(lambda: shown(article, url).image)
    assert article.cursorRect(after.cursor()).top() == before


def test_a_picture_with_too_many_pixels_or_damage_says_so(qapp, monkeypatch):
    picture, room = samples.png(1, 200, 100), QImage(50, 50, QImage.Format.Format_Mono).size()
    assert figures.decoded(Fetched(picture, "png"), room)[0].image.width() == 50
    assert "damaged" in figures.decoded(Fetched(picture[:8], "png"), room)[0].note
    monkeypatch.setattr(figures, "MOST_PIXELS", 19_999)
    assert figures.decoded(Fetched(picture, "png"), room)[0].note == figures.TOO_LARGE


def test_a_footnote_shows_without_moving_the_page(user, open_at):
    pane = open_at()
    user.press("Tab", "Return")
    assert pane.views.text.note.article.toPlainText().startswith("Hooke stated the law")
    assert pane.article.verticalScrollBar().value() == 0
    user.press("Esc")
    assert pane.isVisible() and not pane.views.text.note.isVisible()


def test_the_outline_follows_the_text_and_jumps(user, open_at):
    pane = open_at("#Kinds")
    user.press("Alt+T")
    user.wait(
        lambda: pane.views.text.outline.chosen and "Kinds" in pane.views.text.outline.chosen.words
    )
    user.press("Down", "Return")
    assert top_block(pane.article) == "Computing" and not pane.views.text.outline.isVisible()


def test_larger_text_keeps_the_place_and_is_remembered(user, open_at, launch):
    pane = open_at("#Waves")
    for _ in range(3):
        pane.views.text.type_menu.step("size", 1)
    user.wait(lambda: not pane.article.loading)
    assert top_block(pane.article) == "Waves at sea"
    user.quit()
    again = launch().space.reading.pane
    again.views.text.present(None)
    assert again.article.typography.size == 1.4


def test_the_place_is_kept_when_quick_typesetting_overtakes_slow(user, open_at, monkeypatch):
    pane = open_at("#Waves")
    for seconds in (-1, 60):  # a block at a step, and then the whole page in one
        monkeypatch.setattr(column, "STEP_SECONDS", seconds)
        pane.views.text.type_menu.step("size", 1)
    assert not pane.article.is_arriving and top_block(pane.article) == "Waves at sea"


def test_escape_unmarks_the_querys_words_before_it_closes_the_reader(user, open_at):
    pane = open_at()
    pane.read(PageWish(pane.page.url), "how that oscillator")
    user.wait(lambda: pane.page and not pane.article.loading)
    assert pane.article.marks_in_view() and not query_pattern("The which from there")
    user.press("Esc")
    assert pane.isVisible() and not pane.article.marks_in_view()
    user.press("Esc")
    assert not pane.isVisible()


@pytest.mark.parametrize(
    ("text", "expected"),
    [("RLC دائرة كهربائية", True), ("שלום עולם", True), ("سلام is the word for peace", False)],
)
def test_a_paragraph_runs_the_way_of_most_of_its_letters(text, expected):
    assert runs_from_right(text) is expected


def test_any_selection_is_the_quote_that_was_highlighted(qtbot):
    spans = (Span("😀 a\xa0b 2"), mark("^"), Span("n", kind=SpanKind.RAISED), Span(" c\nd", True))
    blocks = (
        Block(BlockKind.PARAGRAPH, spans, list_depth=1, marker="1."),
        Block(BlockKind.CODE, (Span("\tx  =\xa01\r\n" * 90 + "y"),)),
        Block(BlockKind.TABLE, rows=(((Span("one cell"),),),)),
    )
    article, chance = Article(), random.Random(26)
    qtbot.addWidget(article)
    article.present(Page("https://example.org/", PageVerdict.ARTICLE, "", "", blocks=blocks))
    qtbot.waitUntil(lambda: not article.loading)
    for _ in range(200):
        number = chance.randrange(len(blocks))
        letters = [n for n, each in enumerate(blocks[number].text) if each not in "^\n"]
        start, last = sorted(chance.sample(letters, 2))
        quote = Quote.at(blocks, number, start, last + 1)
        article.show_quote(quote)
        [highlight] = article.extraSelections()
        article.setTextCursor(highlight.cursor)
        assert article.selection.quotes() == [quote]
        assert article.selection.excerpt()[0].text.lstrip("^") == quote.text
