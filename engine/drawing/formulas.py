"""Draws TeX as SVG that QtSvg can show."""

from collections.abc import Sequence
from typing import NamedTuple

LONGEST_TEX = 5_000  # characters
_DRAWN_SIZE = 24


class Formula(NamedTuple):
    tex: str
    display: bool = False  # it stands on a line of its own


class Drawing(NamedTuple):
    """Its measures are in the unit of the font's size."""

    svg: bytes
    width: float
    height: float
    depth: float  # how much of the height is below the baseline


def draw_formulas(formulas: Sequence[Formula], size: float, colour: str) -> list[Drawing | None]:
    """None for a formula that cannot be drawn rightly. `colour` is such as #1a1a1a."""
    return [_draw(Formula(*each), size, colour) for each in formulas]


def _draw(formula: Formula, size: float, colour: str) -> Drawing | None:
    from xml.etree import ElementTree

    from ziamath.config import config
    from ziamath.zmath import Math

    from engine.drawing.mathml import to_mathml

    if len(formula.tex) > LONGEST_TEX:
        return None
    config.svg2 = False  # QtSvg has no <symbol>
    try:
        mathml = to_mathml(formula.tex, formula.display)
        mathml.set("mathcolor", "currentColor")
        characters = "".join("".join(mathml.itertext()).split())
        # ziamath will not shrink an index below a fixed size, so it draws at its own size.
        math = Math(mathml, _DRAWN_SIZE)
        svg = math.svgxml()
    except Exception:  # the libraries raise many kinds for TeX that they do not know
        return None
    if not characters or not all(map(math.font.glyphindex, characters)):
        return None
    _, top, width, height = (float(n) * size / _DRAWN_SIZE for n in svg.attrib["viewBox"].split())
    if height > size * (15 + 4 * len(mathml.findall(".//mtr"))):  # a bracket has run away
        return None
    svg.attrib |= {"width": f"{width:.2f}", "height": f"{height:.2f}", "fill": "currentColor"}
    drawn = ElementTree.tostring(svg).replace(b"currentColor", colour.encode())
    return Drawing(drawn, width, height, top + height)
