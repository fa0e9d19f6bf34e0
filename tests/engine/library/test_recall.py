"""A page that was read is found again by any word, at the match."""

import random
from dataclasses import replace

import pytest

from engine.model.page import USUAL, PageVerdict, ReadOptions
from engine.model.saved import Position, SavedPage
from engine.store import page_index
from tests.support.articles import article, prose
from tests.support.library import read, titles

URL = "https://site.example/a"


@pytest.mark.parametrize(
    ("sentence", "typed", "matched"),
    [
        ("The Harbour reopens.", "harbour", "Harbour"),
        ("The harbour reopens.", "REOP", "reopens"),
        ("Un café crème à Łódź.", "lodz", "Łódź"),
        ("Un cafe\u0301 noir.", "café", "cafe\u0301"),
        ("Die große  Straße endet.", "strasse", "Straße"),
        ("An ﬁne ﬁgure here.", "figure", "ﬁgure"),
        ("Новый ЙОГУРТ здесь.", "йогурт", "ЙОГУРТ"),
        ("Ο Οδυσσέας ταξιδεύει.", "οδυσσεας", "Οδυσσέας"),
        ("私は東京都に住んでいます。", "京都", "京都"),
        ("우리 대한민국에서 산다.", "민국", "민국"),
        ("ฉันชอบอาหารไทยมาก", "อาหาร", "อาหาร"),
        ("هذا كِتَابٌ جديد", "كتاب", "كِتَابٌ"),
        ("यह किताब नई है", "किताब", "किताब"),
        ("Call asyncio.wait_for here.", "asyncio.wait_for", "asyncio.wait_for"),
    ],
)
async def test_a_word_from_the_middle_finds_the_page_and_its_place(
    engine, sentence, typed, matched
):
    page = article([*prose(1), f"{prose(3)[0]} {sentence} {prose(4)[0]}", *prose(2)])
    await read(engine, page)
    await read(engine, article(prose(5), "https://other.example/"))
    [found] = await engine.library.recall(typed)
    assert (found.url, found.saved, found.quote.block, found.quote.text) == (
        URL,
        False,
        20,
        matched,
    )
    assert page.blocks[20].text[found.quote.start : found.quote.end] == matched
    assert matched in found.excerpt and len(found.excerpt) < 210


async def test_nothing_that_is_typed_is_read_as_syntax(engine):
    await read(engine, article(["Cats AND dogs, NOT (birds) near é 東 a*b."], title="C++"))
    pick = random.Random(1)
    parts = [*"\"'()*^:-+,.{}\0\ud800\u0301 _", "AND", "NOT", "NEAR", "title:", "cats", "é", "東"]
    for _ in range(150):
        typed = "".join(pick.choices(parts, k=pick.randint(1, 5)))
        for found in (await engine.library.recall(typed), await engine.library.good_matches(typed)):
            assert titles(found) in ([], ["C++"])
    for typed in ("NOT (birds", "cats AND", "++"):
        assert titles(await engine.library.recall(typed)) == ["C++"]


async def test_a_title_ranks_above_words_together_and_those_above_words_apart(engine, monkeypatch):
    monkeypatch.setattr(page_index, "PART", 2)
    await read(engine, article(prose(1), f"{URL}1", "Oolong steeping"))
    await read(engine, article(["Steeping oolong is slow."], f"{URL}2", "Together"))
    await read(engine, article(["Oolong.", *prose(1), "Steeping."], f"{URL}3", "Apart"))
    await read(engine, article(["Oolong alone."], f"{URL}4", "Half"))
    found = await engine.library.recall("oolong steeping")
    assert titles(found) == ["Oolong steeping", "Together", "Apart"]
    assert titles(await engine.library.pages_read(2)) == ["Half", "Apart"]


async def test_a_search_gets_good_matches_or_none(engine):
    text = ["Tasks can be cancelled at any await.", *prose(1), "A library of oolong."]
    await read(engine, article(text, title="Coroutines in asyncio"))
    for query in (
        "How do I cancel an asyncio task?",
        "cancelling tasks",
        "coroutines",
        "oolong libraries",
    ):
        assert len(await engine.library.good_matches(query)) == 1, query
    for query in ("how do I", "oolong", "oolong await", "cancel a subscription", "site example"):
        assert await engine.library.good_matches(query) == [], query
    for number in range(4):
        await read(engine, article(text, f"{URL}{number}"))
    assert len(await engine.library.good_matches("cancel a task")) == 3


@pytest.mark.parametrize(
    ("worse", "options"),
    [
        (article(prose(1)[:3]), USUAL),
        (article(["Down for maintenance."]), USUAL),
        (article([*prose(1), "More."], partial=True), USUAL),
        (replace(article(prose(2)), verdict=PageVerdict.PAYWALL), USUAL),
        (article(["Menu", *prose(1)], everything=True), ReadOptions(everything=True)),
    ],
)
async def test_a_worse_copy_leaves_the_kept_text_and_its_date(engine, worse, options):
    await read(engine, article(prose(1)))
    before = await engine.library.kept_copy(URL)
    await read(engine, worse, options)
    assert await engine.library.kept_copy(f"{URL}#part") == before
    assert before.page.text == article(prose(1)).text


async def test_an_update_replaces_read_text_but_not_saved_text(engine):
    await read(engine, article([*prose(1), "first"]))
    await read(engine, article([*prose(1), "second"], f"{URL}#part"))
    assert [len(await engine.library.recall(each)) for each in ("first", "second")] == [0, 1]
    await engine.library.save(article([*prose(1), "second"]))
    await read(engine, article([*prose(1), "third"]))
    [found] = await engine.library.recall("second")
    assert (found.saved, found.read, await engine.library.recall("third")) == (True, True, [])


async def test_saving_a_page_that_is_now_a_wall_saves_the_text_that_was_read(engine):
    await read(engine, article(prose(1)))
    saving = await engine.library.save(replace(article([]), verdict=PageVerdict.PAYWALL))
    assert "The text that you read before is saved." in saving.message
    await engine.history.forget()
    assert (await engine.library.page(saving.saved.id)).text == article(prose(1)).text


async def test_a_page_that_was_read_long_ago_is_first_in_saved_once_it_is_saved(engine):
    await read(engine, article(["An oolong."], title="Old"))
    await engine.library.add(SavedPage("https://b.example/", "B"))
    assert titles(await engine.library.find()) == ["B"]
    assert await engine.library.find("oolong") == []
    saved, *_ = await engine.library.save(article(["An oolong."], title="Old"))
    assert titles(await engine.library.find()) == ["Old", "B"]
    assert (await engine.library.excerpts([saved], "ool"))[saved.id].quote.text == "oolong"


async def test_a_page_is_where_it_was_left_after_a_restart(engine, make_engine):
    await engine.library.set_position(URL, Position(1, 1))
    assert await engine.library.position(URL) is None
    await read(engine, article(prose(1)))
    await engine.library.set_position(URL, Position(7, 30))
    await read(engine, article(prose(1)))
    assert await make_engine().library.position(URL) == (7, 30)
