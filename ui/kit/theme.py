"""Light and dark. The palettes are our own: Qt's colour scheme does nothing on plain X11."""

from pathlib import Path
from string import Template
from typing import Literal, NamedTuple

from PySide6.QtCore import QDir, Qt
from PySide6.QtGui import QColor, QFont, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

HERE = Path(__file__).parent
CHOICES = {"system": "Follow the &system", "light": "&Light", "dark": "&Dark"}

Tone = Literal["text", "muted", "good", "warn", "bad"]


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

    def of(self, tone: Tone) -> QColor:
        return QColor(getattr(self, tone))


LIGHT = Colours(
    *"#f6f7fa #ffffff #f1f3f8 #e2e5ec #bcc2cf #1b1f2a #5a6274 #3457d5".split(),
    *"#2946b4 #2a4bc4 #e8edfd #15703f #875200 #b9261c #fdf3dc".split(),
)
DARK = Colours(
    *"#16181e #1d2028 #262a34 #2e323e #505768 #e6e8ee #a0a7b8 #4263e0".split(),
    *"#3655c9 #98b0ff #272f4b #66d19a #edbd63 #ff9189 #352d1a".split(),
)


def colours() -> Colours:
    return DARK if QGuiApplication.palette().window().color().lightness() < 128 else LIGHT


def apply(choice: str) -> None:
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    system_is_dark = app.styleHints().colorScheme() is Qt.ColorScheme.Dark
    chosen = DARK if choice == "dark" or (choice != "light" and system_is_dark) else LIGHT
    QDir.setSearchPaths("icons", [str(HERE / "icons")])
    sheet = Template((HERE / "style.qss").read_text()).safe_substitute(chosen._asdict())
    if sheet != app.styleSheet():
        app.setPalette(_palette(chosen))
        app.setStyleSheet(sheet)


def font(scale: float = 1, *, bold: bool = False) -> QFont:
    """Sizes follow the system's font, so that someone who enlarged it gets larger text here."""
    scaled = QGuiApplication.font()
    scaled.setPointSizeF(max(scaled.pointSizeF(), 1) * scale)
    scaled.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return scaled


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
