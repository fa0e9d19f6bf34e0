"""A page that React streamed in parts reads like the same page sent whole."""

import itertools
import random

import pytest

from engine.reader.judge import judge
from tests.support.pages import PROSE, exchange_of, html

URL = "https://example.org/harbour"
FALLBACKS = ("", "Loading…", "<b>0</b> <!--$-->so<!--/$--> far")


def text_of(inner, late=""):
    page = judge(URL, exchange_of(html(f"<article>{PROSE}{inner}{PROSE}</article>{late}"), url=URL))
    assert page.is_article and not page.partial
    return page.text


def pending(number, fallback):
    return f'<!--$?--><template id="B:{number}"></template>{fallback}<!--/$-->'


def arriving(number, inner, move='$RC("B:{0}","S:{0}")'):
    return f'<div hidden id="S:{number}">{inner}</div><script>{move.format(number)}</script>'


def made_up(chance, numbers, late, depth=0):
    """Some text, whole and as streamed. `late` gains the parts that follow the page."""
    whole = streamed = ""
    for number in itertools.islice(numbers, chance.randint(1, 4)):
        kind = chance.choice(("word", "bold", "boundary", "segment")[: 4 if depth < 3 else 2])
        if kind in ("word", "bold"):
            part = place = f"w{number} " if kind == "word" else f"<b>w{number}</b> "
        else:
            part, inner = made_up(chance, numbers, late, depth + 1)
            if kind == "boundary":
                place = pending(number, chance.choice(FALLBACKS))
                late.append(arriving(number, inner))
            else:
                place = pending(number, "") + f'<template id="P:{number}"></template>'
                late.append(arriving(number, inner, '$RS("S:{0}","P:{0}")'))
        whole, streamed = whole + part, streamed + place
    return whole, streamed


@pytest.mark.parametrize("seed", range(40))
def test_each_part_takes_the_place_of_its_fallback(seed):
    chance, late = random.Random(seed), []
    whole, streamed = made_up(chance, itertools.count(), late)
    chance.shuffle(late)
    assert text_of(f"<p>See {streamed}.</p>", "".join(late)) == text_of(f"<p>See {whole}.</p>")


def test_a_row_joins_its_table():
    table = "<table><tbody><tr><th>Boat</th><th>Fee</th></tr>{}</tbody></table>"
    row = "<tr><td>Yawl</td><td>9</td></tr>"
    late = f'<table hidden><tbody id="S:0">{row}</tbody></table><script>$RC("B:0","S:0")</script>'
    waiting = pending(0, "<tr><td>…</td><td>…</td></tr>")
    assert text_of(table.format(waiting), late) == text_of(table.format(row))


def test_moves_that_make_no_sense_lose_no_text():
    endless = '<p><!--$?--><template id="B:0"></template>The quay is open.</p>'
    late = arriving(0, "Today: ") + arriving(1, pending(1, "")) + arriving(2, "")
    assert "Today: The quay is open." in text_of(endless, late)
