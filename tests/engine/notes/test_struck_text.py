"""Words that a page strikes out are never quoted as if they stood, and links hold no notation."""

import pytest

from engine.answers.choosing import choose
from engine.model.cutting import words_between
from engine.model.quote import Quote
from engine.notes.notebook import quotation_of
from engine.reader.judge import judge
from tests.support.pages import PROSE, exchange_of, html

URL = "https://example.org/manual"
RETRACTED = "Barges above forty tons must avoid the northern lock."
FILLER = "The keeper wrote this long ago, and nobody has looked at it since then. " * 5
PAGE = judge(
    URL, exchange_of(html(f"<main><p><s>{FILLER}{RETRACTED} {FILLER}</s></p>{PROSE}"), url=URL)
)
START = PAGE.blocks[0].text.index(RETRACTED)
PLACE = (0, START), (0, START + len(RETRACTED))


def test_a_quote_from_the_middle_has_both_marks():
    [first, *_] = choose("which lock must barges avoid", [PAGE]).excerpts
    assert RETRACTED in first.text and first.text.count("~~") == 2
    assert first.text.startswith("~~") and first.text.endswith("~~")
    assert quotation_of(PAGE, *PLACE).startswith(f"> ~~{RETRACTED}~~\n")


async def test_a_highlight_is_listed_and_exported_with_them(engine, tmp_path):
    await engine.notes.add(PAGE, *PLACE)
    assert [each.words for each in await engine.notes.find()] == [f"~~{RETRACTED}~~"]
    await engine.notes.export(folder := tmp_path / "vault")
    assert f"> ~~{RETRACTED}~~\n" in next(folder.iterdir()).read_text("utf-8")


@pytest.mark.parametrize(
    ("words", "directive"),
    [
        ("~~It costs 50~~", "It%20costs%2050"),
        ("About 10^6 tons of CO₂ a year", "About,a%20year"),
        (r"\frac{a}{b} of it[1] is lost", "of%20it,is%20lost"),
        ("Python[1] is a language.[2]", "Python,is%20a%20language."),
        ("max_size is 3", "max_size%20is%203"),
    ],
)
def test_a_link_holds_only_words_that_a_browser_finds(words, directive):
    assert Quote(words).link(URL) == f"{URL}#:~:text={directive}"


def test_a_table_with_a_struck_price_keeps_its_rows():
    table = "<table><tr><th>Item<th>Price<tr><td>Rope<td><s>50</s> 40<tr><td>Net<td>7</table>"
    block = next(e for e in judge(URL, exchange_of(html(PROSE + table + PROSE))).blocks if e.rows)
    assert words_between(block, 0, 99).strip() == block.text
