"""Draws TeX as SVG that QtSvg can show."""

from collections.abc import Sequence
from typing import NamedTuple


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

    import ziamath

    ziamath.config.svg2 = False  # QtSvg has no <symbol>
    try:
        svg = ziamath.Latex(formula.tex, size, color=colour, inline=not formula.display).svgxml()
    except Exception:  # the libraries raise many kinds for TeX that they do not know
        return None
    _, top, width, height = map(float, svg.attrib["viewBox"].split())
    return Drawing(ElementTree.tostring(svg), width, height, top + height)
