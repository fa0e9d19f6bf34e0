import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from engine.drawing.formulas import Formula, draw_formulas
from engine.drawing.mathml import to_mathml


def draw(tex, display=False, size=20):
    return draw_formulas([Formula(tex, display)], size, "#123456")[0]


async def test_the_worker_draws_a_batch_that_qt_shows_in_the_given_colour(engine, qapp):
    batch = [Formula(r"\frac{a}{b}", display=True), Formula(r"\nonsense")]
    drawing, failed = await engine.worker.run(draw_formulas, batch, 60, "#123456")
    image = QImage(round(drawing.width), round(drawing.height), QImage.Format.Format_RGB32)
    image.fill(0xFFFFFF)
    with QPainter(image) as painter:
        QSvgRenderer(drawing.svg).render(painter)
    pixels = [image.pixel(x, y) for x in range(image.width()) for y in range(image.height())]
    assert pixels.count(0xFF123456) > 300 and 0xFF000000 not in pixels
    assert failed is None


def test_measures_follow_the_baseline_the_size_and_the_style():
    assert draw("x").depth < 2 < draw("y").depth < draw(r"\frac{a}{b}", display=True).depth
    assert draw("x", size=40).width == pytest.approx(2 * draw("x").width)
    assert draw(r"\sum_i^n").height < draw(r"\sum_i^n", display=True).height


@pytest.mark.parametrize(
    ("tex", "text"),
    [
        (r"\mathbb {R} \mathbb{NZ} \R \mathbf {B} \mathsf{ab}", "ℝℕℤℝ𝐁𝖺𝖻"),
        (r"\begin{align}a&=b\\[4pt]&=c\label{eq:a}\end{align}", "a=b=c"),
        (r"\text{a\_b 5\% if $x^2$}", "a_b5%ifx2"),
        (r"a \not\equiv b \tag{3}", "a≢b(3)"),
        (r"\big\{ \left< a \right> \big\}", "{⟨a⟩}"),
        (r"\newcommand{\twice}[1]{#1#1} \twice{a}", "aa"),
    ],
)
def test_a_formula_shows_its_characters_and_no_others(tex, text):
    assert "".join("".join(to_mathml(tex, display=True).itertext()).split()) == text
    assert draw(tex)


@pytest.mark.parametrize(
    ("tex", "same"),
    [
        (r"\sqrt23", r"\sqrt{2}3"),
        ("2mu", "2{m}{u}"),
        (r"\mathrm{d}", r"\mathrm {d}"),
        (r"\color{black} x", "x"),
        ("∑_{i}x≤1", r"\sum_{i}x\le 1"),
        (r"\overset{¯}{x}", r"\overline{x}"),
        (r"f(\begin{matrix}1\\2\end{matrix})", r"f\left (\begin{matrix}1\\2\end{matrix}\right)"),
    ],
)
def test_two_spellings_give_one_picture(tex, same):
    assert draw(tex, display=True).svg == draw(same, display=True).svg


@pytest.mark.parametrize(
    "tex",
    [
        *(r"\ce{H2O}", r"\mathfoo{x}", r"\begin{tikzcd}a\end{tikzcd}", r"\text{中}", "{x^2}^3"),
        *(r"\begin{array}{c|c}1&2\end{array}", r"\begin{matrix}1\\\hline 2\end{matrix}"),
        *("", "{a", "a}", r"\frac{a}", "50% of x", r"\frac{a+" * 30 + "b" + "}{c}" * 30),
    ],
)
def test_a_formula_that_would_be_wrong_is_not_drawn(tex):
    assert draw(tex) is None


def test_brackets_fit_a_sum_with_an_index():
    assert draw(r"\left[\sum_i x\right]_0^1", display=True).height < 80


def test_the_corpus_is_drawn_but_for_chemistry_and_ruled_tables(corpus):
    formulas = json.loads((corpus / "formulas.json").read_text("utf-8"))["formulas"]
    left = [each for each in formulas if not draw(each["tex"], each["display"])]
    assert len(left) <= 2 and all(each["ziamath"] == "wrong" for each in left)


@given(st.lists(st.sampled_from([*"x2{}^_&$#( ", r"\\", r"\frac", r"\text", r"\left"]), max_size=8))
def test_any_tex_gives_none_or_a_picture_of_a_sane_size(pieces):
    drawing = draw("".join(pieces))
    assert drawing is None or (0 < drawing.width < 400 and 0 < drawing.height < 400)


def test_start_up_imports_none_of_the_readers_libraries():
    program = (
        "import sys, app.main, app.desktop.start, ui.shell.workspace, ui.reader.pane\n"
        "import engine.drawing.code, engine.drawing.formulas\n"
        "from engine import Engine\n"
        "Engine().pictures, Engine().library\n"
        "print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    heavy = {"pypdfium2", "ziamath", "ziafont", "latex2mathml", "pygments", "publicsuffixlist"}
    assert heavy & set(loaded) == set()
