import base64
import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from engine.pictures.formats import BadPicture
from engine.pictures.svg import safe_svg

pytestmark = pytest.mark.qt_log_ignore(".*", extend=True)  # Qt warns of each emptied <image>
SQUARE = 'width="8" height="8"'


def svg(body, before=""):
    spaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    return f"{before}<svg {spaces} {SQUARE}>{body}</svg>".encode()


def data_link(kind, data):
    return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"


def colour_of(data):
    image = QImage(8, 8, QImage.Format.Format_RGB32)
    image.fill(QColor("white"))
    with QPainter(image) as painter:
        QSvgRenderer(data).render(painter)
    return image.pixelColor(4, 4).name()


@pytest.fixture
def red(tmp_path, qapp):
    image = QImage(8, 8, QImage.Format.Format_RGB32)
    image.fill(QColor("red"))
    image.save(str(tmp_path / "red.png"))
    return tmp_path / "red.png"


def test_a_file_that_qt_would_draw_is_not_drawn(red):
    drawing = svg(f'<image {SQUARE} xlink:href="{red}"/>')
    assert (colour_of(drawing), colour_of(safe_svg(drawing))) == ("#ff0000", "#ffffff")


@pytest.mark.parametrize("label", ["svg+xml", "png"])
def test_a_nested_svg_is_left_out_whatever_it_is_called(red, label):
    inner = data_link(label, svg(f'<image {SQUARE} xlink:href="{red}"/>'))
    assert b"data:" not in safe_svg(svg(f'<image {SQUARE} xlink:href="{inner}"/>'))


@pytest.mark.parametrize(
    "drawing",
    [
        svg('<image href="outside.png"/><image href="#/../outside.png"/>'),
        svg('<filter><feImage xlink:href="outside.png"/></filter><use href="outside.svg#a"/>'),
        svg("<style>@import 'outside.css'; a { fill: u\\rl( outside.svg#a) }</style>"),
        svg('<rect fill="URL(outside.svg#a)" xml:base="outside"/>'),
        svg('<image><set attributeName="xlink:href" to="outside.png"/></image>'),
        svg('<script>outside()</script><foreignObject><img src="outside"/></foreignObject>'),
        svg("", '<?xml-stylesheet type="text/css" href="outside.css"?>'),
        svg("", '<!DOCTYPE svg SYSTEM "outside.dtd">'),
        svg('<image href="&a;"/>', '<!DOCTYPE svg [<!ENTITY a "outside.png">]>'),
    ],
)
def test_no_link_to_outside_is_left(drawing):
    assert b"outside" not in safe_svg(drawing)


def test_an_entity_cannot_read_a_file(tmp_path):
    (file := tmp_path / "note.txt").write_text("a secret")
    with pytest.raises(BadPicture):
        safe_svg(svg("<text>&a;</text>", f'<!DOCTYPE svg [<!ENTITY a SYSTEM "{file.as_uri()}">]>'))


def test_what_the_drawing_holds_itself_is_still_drawn(red):
    embedded = f'<image {SQUARE} xlink:href="{data_link("png", red.read_bytes())}"/>'
    reused = (
        '<defs><linearGradient id="g"><stop stop-color="red"/></linearGradient>'
        f'<rect id="r" {SQUARE} style="fill:url(#g)"/></defs><use xlink:href="#r"/>'
    )
    assert [colour_of(safe_svg(svg(each))) for each in (embedded, reused)] == ["#ff0000"] * 2


@given(st.binary(max_size=20), st.integers(0, 140))
def test_damage_gives_a_reason_or_a_drawing_that_is_already_safe(noise, place):
    whole = svg('<image href="a.png"/><g/>')
    with contextlib.suppress(BadPicture):
        safe = safe_svg(whole[:place] + noise + whole[place:])
        assert safe_svg(safe) == safe
