"""The libraries and their data, in the worker of the built package."""

import contextlib
import sys
from pathlib import Path

import pytest

from engine.calculator.queries import calculate
from engine.drawing.code import colour_code
from engine.drawing.formulas import Formula, draw_formulas
from engine.pictures.own_site import is_same_site
from engine.pictures.svg import safe_svg
from engine.reader.judge import judge
from engine.reader.pdf.drawing import draw, open_file
from engine.reader.pdf.drawn import Tile
from engine.worker import parent
from tests.support import pdfs
from tests.support.pages import exchange_of, html

pytestmark = pytest.mark.packaged


@pytest.fixture
def run(usr, monkeypatch, tmp_path):
    """Runs a job in the bundle's worker."""
    program = usr / "lib/seekpane/seekpane"
    monkeypatch.chdir(tmp_path)
    with contextlib.closing(parent.Worker()) as worker:
        with monkeypatch.context() as frozen:
            frozen.setattr(sys, "frozen", True, raising=False)
            frozen.setattr(parent, "own_command", lambda console: [str(program)])
            assert worker.submit(Path("/proc/self/exe").readlink).result() == program
        yield lambda *job: worker.submit(*job).result()


def test_it_reads_a_page(run):
    page = run(judge, "https://example.org/", exchange_of(html()))
    assert page.is_article and "four hundred granite blocks" in page.text


def test_it_draws_a_formula(run):
    [drawing] = run(draw_formulas, [Formula(r"\frac{\alpha}{\sqrt{2}} \in \R")], 16, "#123456")
    assert b"<path" in drawing.svg and drawing.depth > 2


@pytest.mark.parametrize("language", ["python", "rust", "js", "php"])
def test_it_colours_code(run, language):
    assert (6, 12, "keyword") in run(colour_code, "<?php\nreturn 1;", language)


def test_it_knows_the_public_suffixes_and_can_check_a_drawing(run):
    assert run(is_same_site, "https://www.bbc.co.uk/", "https://img.bbc.co.uk/")
    assert not run(is_same_site, "https://ann.github.io/", "https://bob.github.io/")
    assert run(safe_svg, b'<svg><image href="a.png"/></svg>') == b"<svg><image/></svg>"


def test_it_reads_a_pdf_and_draws_its_page(run):
    data = pdfs.paper()
    page = run(judge, "https://example.org/a.pdf", exchange_of(data, headers={}))
    assert (page.rule, page.title, page.page_count) == ("pdf-text", pdfs.TITLE, 4)
    assert pdfs.CROSSING in page.text
    run(open_file, "key", data, "")
    assert min(run(draw, "key", Tile(1, 612, 792, 0, 0, 612, 792))) < 100  # there is ink


@pytest.fixture
def no_system_zones(monkeypatch):
    monkeypatch.setenv("PYTHONTZPATH", "")


def test_it_has_units_and_time_zones_with_their_notices(no_system_zones, run, usr):
    assert run(calculate, "5 miles in km").result == "8.04672 kilometres"
    assert run(calculate, "3pm UTC in Tokyo").result.startswith("00:00")
    notices = (usr / "lib/seekpane/_internal/licences").iterdir()
    assert {"pint", "flexcache", "flexparser", "tzdata"} <= {each.stem.lower() for each in notices}
