"""Light and dark. The palettes are our own: Qt's colour scheme does nothing on plain X11."""

import functools
import sys
from pathlib import Path
from string import Template
from typing import Literal, NamedTuple

from PySide6.QtCore import QDir, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QPalette
from PySide6.QtWidgets import QApplication, QWidget

HERE = Path(__file__).parent
CHOICES = {"system": "Follow the &system", "light": "&Light", "dark": "&Dark"}

ZOOMS = (0.8, 0.9, 1.0, 1.1, 1.25, 1.5, 1.75, 2.0)
# The scale of type, as multiples of the body's size.
SMALL, TITLE, LARGE = 0.88, 1.17, 1.5
SMALLEST_BODY = 10  # points; many systems default to 9, which is small for reading

Tone = Literal["text", "muted", "good", "warn", "bad", "link"]


class Colours(NamedTuple):
    window: str
    surface: str
    hover: str
    line: str
    edge: str
    text: str
    muted: str
    accent: str
    accent_hover: str
    link: str
    tint: str
    good: str
    warn: str
    bad: str
    warn_tint: str
    visited: str
    mark: str
    highlight: str

    def of(self, tone: Tone) -> QColor:
        return QColor(getattr(self, tone))


LIGHT = Colours(
    *"#f6f7fa #ffffff #f1f3f8 #e2e5ec #bcc2cf #1b1f2a #5a6274 #3457d5".split(),
    *"#2946b4 #2a4bc4 #e8edfd #15703f #875200 #b9261c #fdf3dc #7a3ea8 #ffe9a3 #c5f0d3".split(),
)
DARK = Colours(
    *"#16181e #1d2028 #262a34 #2e323e #505768 #e6e8ee #a0a7b8 #4263e0".split(),
    *"#3655c9 #98b0ff #272f4b #66d19a #edbd63 #ff9189 #352d1a #cfa6f2 #5c4a12 #1c4a33".split(),
)


class _Look:
    """The colours and font size in force, kept here because painting reads them so often."""

    colours: Colours = LIGHT
    points: float = SMALLEST_BODY


_look = _Look()


def colours() -> Colours:
    return _look.colours


def apply(choice: str, zoom: float = 1) -> None:
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    system_is_dark = app.styleHints().colorScheme() is Qt.ColorScheme.Dark
    chosen = DARK if choice == "dark" or (choice != "light" and system_is_dark) else LIGHT
    system_font = QFontDatabase.systemFont(QFontDatabase.SystemFont.GeneralFont)
    _look.colours, _look.points = chosen, max(system_font.pointSizeF(), SMALLEST_BODY) * zoom
    QDir.setSearchPaths("icons", [str(HERE / "icons")])
    sheet = Template((HERE / "style.qss").read_text("utf-8")).safe_substitute(
        chosen._asdict(), tick=f"{px(14)}px"
    )
    if sheet != app.styleSheet() or app.font().pointSizeF() != _look.points:
        app.setFont(font())
        app.setPalette(_palette(chosen))
        app.setStyleSheet(sheet)
        for widget in app.allWidgets():
            if size := widget.property("type size"):
                set_font(widget, size[0], bold=size[1], fixed=size[2])


def font(scale: float = 1, *, bold: bool = False, fixed: bool = False) -> QFont:
    """Returns a font sized by the system's font and the zoom. It is shared: do not change it."""
    return _font(_look.points * scale, bold, fixed)


def set_font(widget: QWidget, scale: float = 1, *, bold: bool = False, fixed: bool = False) -> None:
    """Sets a widget's font, and keeps it in step with later zooming."""
    widget.setProperty("type size", [scale, bold, fixed])
    widget.setFont(font(scale, bold=bold, fixed=fixed))
    # WORKAROUND: a style sheet keeps a widget's first font, and puts it back at each restyling.
    if widget.property("_q_styleSheetWidgetFont") is not None:
        widget.setProperty("_q_styleSheetWidgetFont", widget.font())


def px(length: float) -> int:
    """Scales a length with the size of the text."""
    points_a_pixel = 1 if sys.platform == "darwin" else 0.75
    return round(length * _look.points / points_a_pixel / 13.33)


@functools.lru_cache(maxsize=64)
def _font(points: float, bold: bool, fixed: bool) -> QFont:
    kinds = QFontDatabase.SystemFont
    made = QFontDatabase.systemFont(kinds.FixedFont if fixed else kinds.GeneralFont)
    made.setPointSizeF(points)
    made.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return made


def _palette(c: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(c.surface), QColor(c.window))
    for colour, roles in (
        (c.text, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)),
        (c.surface, (role.Base, role.ToolTipBase)),
        (c.muted, (role.PlaceholderText,)),
        (c.accent, (role.Highlight, role.Accent)),
        (c.link, (role.Link,)),
        ("white", (role.HighlightedText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(c.edge))
    return palette
