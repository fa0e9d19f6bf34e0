"""Quotes as answers: how often they are right, by words and with the model, and how fast."""

import gzip
import json
import random
import re
import sys
import time
import unicodedata
from collections import defaultdict
from functools import cache
from pathlib import Path
from statistics import mean, median, quantiles
from typing import NamedTuple

from benchmarks.figure import Figure
from engine.answers.choosing import choose
from tests.support.model import MODEL
from tests.support.pages import exchange_of
from tests.support.services import CORPUS

MANUALS = {
    "sqlite": "/usr/share/doc/sqlite3",
    "policy": "/usr/share/doc/debian-policy/policy.html",
    "handbook": "/usr/share/doc/debian-handbook/html/en-US",
}
TUNED, KEPT_ASIDE = "our questions, tuned on", "our questions, kept aside"
NAMES = {"squad": "SQuAD", "covid": "COVID-QA", "docs": "manuals", "xquad": "XQuAD"}
# The least share of right answers, by words and with the model. Our own questions have none.
LEAST = {"SQuAD": (72, 84), "COVID-QA": (56, 75), "manuals": (50, 58), "XQuAD": (82, 82)}
MOST_ON_WRONG_PAGES, MOST_MILLISECONDS = (22, 11), (100, 600)


class Asked(NamedTuple):
    set: str
    question: str
    answers: list[str]
    page: str
    others: list[str]
    place: int  # of the right page among the five


class Result(NamedTuple):
    is_right: bool
    answers_on_wrong_pages: bool
    milliseconds: float
    method: str


def answers(rig):
    questions = [*_corpus_questions(), *_own_questions()]
    for column, (how, model) in enumerate((("by words", None), ("with the model", MODEL))):
        began = time.perf_counter()
        warmed = choose("What is this?", [], model=model)
        assert warmed.method == ("model" if model else "words"), warmed.warning or "no model"
        if model:
            yield Figure("loading the model", (time.perf_counter() - began) * 1000, None)
        by_set = defaultdict(list)
        for each in questions:
            by_set[each.set].append(_ask(each, model))
        yield from _figures(how, column, by_set)


def _figures(how, column, by_set):
    for name, results in sorted(by_set.items()):
        right = 100 * mean(each.is_right for each in results)
        least = LEAST.get(name, (None, None))[column]
        yield Figure(f"{how}, % right among five: {name}", right, least, unit="%", is_least=True)
    by_set["the corpus"] = [each for name in LEAST for each in by_set[name]]
    for name in ("the corpus", TUNED, KEPT_ASIDE):
        if by_set[name]:
            wrong = 100 * mean(each.answers_on_wrong_pages for each in by_set[name])
            most = MOST_ON_WRONG_PAGES[column] if name == "the corpus" else None
            yield Figure(f"{how}, answered on wrong pages: {name}", wrong, most, unit="%")
    every = [each for name in ("the corpus", TUNED, KEPT_ASIDE) for each in by_set[name]]
    times = [each.milliseconds for each in every if each.method == ("words", "model")[column]]
    for what, value in (("median", median(times)), ("95th centile", quantiles(times, n=20)[-1])):
        yield Figure(f"{how}, ranking five pages: {what}", value, MOST_MILLISECONDS[column])


def _ask(asked, model):
    others = [_page(each) for each in asked.others]
    five = [*others[: asked.place], _page(asked.page), *others[asked.place :]]
    began = time.perf_counter()
    choice = choose(asked.question, five, model=model)
    milliseconds = (time.perf_counter() - began) * 1000
    is_right = any(
        first.sources[0].url == five[asked.place].url and _holds(first.text, asked.answers)
        for first in choice.excerpts[:1]
    )
    on_wrong_pages = choose(asked.question, others, model=model)
    return Result(is_right, bool(on_wrong_pages.excerpts), milliseconds, choice.method)


def _holds(text, wanted):
    """Case and spacing do not matter, but "two" is not found in "network"."""

    def plain(text):
        kept = (each for each in text if unicodedata.category(each) != "Cf" and each != "^")
        return " ".join(unicodedata.normalize("NFKC", "".join(kept)).casefold().split())

    def kind(character):
        return next((each for each in ("[0-9]", "[a-z]") if re.match(each, character)), "(?!)")

    patterns = (f"(?<!{kind(e[0])}){re.escape(e)}(?!{kind(e[-1])})" for e in map(plain, wanted))
    return any(re.search(each, plain(text)) for each in patterns)


@cache
def _page(name):
    from engine.reader.judge import judge

    manual, _, file = name.rpartition("/")
    if manual:
        body = Path(MANUALS[manual], f"{file}.html").read_bytes()
    else:
        body = gzip.decompress((CORPUS / "questions/pages" / f"{name}.gz").read_bytes())
    url = f"https://example.org/{name}"
    return judge(url, exchange_of(body, url=url))


def _corpus_questions():
    if not CORPUS.exists():
        print("There is no corpus here, so only our own questions are asked.", file=sys.stderr)
        return
    for each in json.loads(gzip.decompress((CORPUS / "questions/questions.json.gz").read_bytes())):
        yield Asked(NAMES[each["set"].partition("-")[0]], *(each[f] for f in Asked._fields[1:]))


def _own_questions():
    """The four other pages are drawn from the same manual."""
    lines = Path(__file__).with_name("questions.txt").read_text("utf-8").splitlines()
    rows = [each.split(" | ") for each in lines if not each.startswith("#")]
    for number, (page, question, wanted) in enumerate(rows):
        manual = page.partition("/")[0]
        pages = sorted({each[0] for each in rows if each[0].startswith(manual)} - {page})
        others = random.Random(number).sample(pages, 4)
        half = KEPT_ASIDE if number % 2 else TUNED
        yield Asked(half, question, wanted.split(" || "), page, others, number % 5)
