import os
import shutil
import subprocess
import sys
from contextlib import closing
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.answers.answerer import Answerer
from engine.answers.choosing import choose
from engine.answers.model.bert import Bert
from engine.answers.model.files import TOKENIZER
from engine.answers.model.scoring import Scorer, scorer_for
from engine.answers.model.wordpiece import WordPiece
from engine.base.messages import in_window
from engine.reader.judge import judge
from engine.worker.parent import Worker
from tests.support.model import BERLIN, CARD_SCORES, MUSEUMS, POPULATION, damage
from tests.support.pages import PROSE, exchange_of, html

NEAR_MISS = "Many people say that the best live music in Berlin is played on Sundays."


def page(*paragraphs, name="a", filler=PROSE):
    body = "".join(f"<p>{each}</p>" for each in paragraphs) + filler
    url = f"https://{name}.example/"
    return judge(url, exchange_of(html(body, title="Notes"), url=url))


def test_it_gives_the_scores_on_the_models_card(model):
    scores = scorer_for(model).scores(BERLIN, [POPULATION, MUSEUMS])
    assert scores == pytest.approx(CARD_SCORES, abs=0.005)


def test_a_score_does_not_depend_on_the_passages_beside_it(model):
    scores = Scorer(model).scores(BERLIN, ["", "word " * 2000, MUSEUMS, MUSEUMS, POPULATION])
    assert scores[:1:-1] == pytest.approx([*CARD_SCORES, CARD_SCORES[1]], abs=0.005)


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("Hello, WORLD!", [7592, 1010, 2088, 999]),
        ("Héllo\u00a0wor\u00adld\x00", [7592, 2088]),
        ("unaffable", [14477, 20961, 3468]),
        ("a" * 101 + " 🦜", [100, 100]),
        ("中国", [1746, 1799]),
    ],
)
def test_text_becomes_berts_tokens(model, text, ids):
    assert WordPiece(TOKENIZER.read(model)).encode(text) == ids


def test_no_text_becomes_a_special_token(model):
    tokens = WordPiece(TOKENIZER.read(model))

    @given(st.lists(st.text() | st.sampled_from(["[SEP]", "[CLS]", "[PAD]", "##"])).map("".join))
    def check(text):
        ids = tokens.encode(text)
        assert not {0, tokens.start, tokens.separator} & set(ids)
        assert tokens.encode(f"{text} {text}") == ids + ids

    check()


def test_it_prefers_the_answer_to_a_passage_that_repeats_the_words(model):
    pages = [page(NEAR_MISS, POPULATION, MUSEUMS)]
    assert choose(BERLIN, pages).excerpts[0].text == NEAR_MISS
    choice = choose(BERLIN, pages, model=model)
    assert (choice.method, choice.warning) == ("model", "")
    assert [each.text for each in choice.excerpts] == [POPULATION]


def test_it_says_no_where_words_alone_would_answer(model):
    assert choose(BERLIN, [page(NEAR_MISS)]).excerpts
    assert choose(BERLIN, [page(NEAR_MISS)], model=model) == ((), "model", "")


@pytest.mark.parametrize("question", ["Wie viele Einwohner hat Berlin?", "Einwohner Berlin"])
def test_other_languages_are_left_to_words(model, question):
    text = "Berlin hat im Jahr 2020 rund 3,6 Millionen Einwohner und ist eine Stadt mit viel Wald."
    pages = [page(text, filler="<p>Der Hafen ist seit dem Montag wieder offen.</p>" * 9)]
    choice = choose(question, pages, model=model)
    assert (choice.method, choice.excerpts[0].text) == ("words", text)


def test_a_passage_is_scored_once_as_more_pages_arrive(model, monkeypatch):
    scored, real = [], Bert.scores
    monkeypatch.setattr(Bert, "scores", lambda *given: scored.extend(given[2]) or real(*given))
    first, second = page(POPULATION), page(MUSEUMS, name="b")
    for pages in ([first], [first, second], [first, second]):
        choose("What is the size of Berlin?", pages, model=model)
    assert len(scored) == 2


@pytest.mark.parametrize("name", ["model.safetensors", "tokenizer.json"])
@pytest.mark.parametrize("harm", [damage, lambda file: file.unlink()])
def test_a_damaged_model_falls_back_to_words_and_says_so(model, tmp_path, name, harm):
    folder, pages = shutil.copytree(model, tmp_path / "model"), [page(NEAR_MISS, POPULATION)]
    harm(folder / name)
    choice = choose(BERLIN, pages, model=folder)
    assert choice[:2] == choose(BERLIN, pages)[:2]
    assert f"damaged: {name}" in choice.warning and "seekpane model install" in choice.warning
    assert "in Settings" in in_window(choice.warning)
    shutil.copy(model / name, folder)
    assert choose(BERLIN, pages, model=folder)[1:] == ("model", "")


def test_without_the_model_nothing_imports_numpy(tmp_path):
    script = (
        "import sys, pathlib, app.cli.model, app.cli.search, ui.settings.dialog\n"
        "from engine.answers.choosing import choose\n"
        f"print(choose('Why?', [], model=pathlib.Path({str(tmp_path / 'none')!r}))[1:])\n"
        "print('numpy' in sys.modules)"
    )
    said = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert said.splitlines() == ["('words', '')", "False"]


async def test_a_model_that_ends_the_worker_leaves_the_words_to_answer(model):
    async def run(job, *arguments, urgent):
        if model in arguments:
            return await worker.run(os._exit, 1)
        return await worker.run(job, *arguments)

    worker = Worker()
    with closing(worker):
        answerer = Answerer(None, SimpleNamespace(run=run), model)
        findings = await answerer.answer(BERLIN, [page(POPULATION)])
    assert findings.method == "words" and "The model failed" in findings.warning
