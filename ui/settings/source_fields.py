"""The fields of a source's form, and the declaration that they hold."""

from typing import Any

from PySide6.QtCore import QRegularExpression, Signal
from PySide6.QtGui import QRegularExpressionValidator
from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from engine.base.errors import FieldError
from engine.model.reading import Reading
from engine.sources.declaration import Declaration, edited
from ui.kit.picker import Picker
from ui.kit.widgets import Label, field, row

FORMATS = {"json": "JSON", "feed": "RSS or Atom", "html": "Web page"}
# Each field's name in the file, its label, and an example.
GENERAL = (
    ("name", "Name", "Team wiki"),
    ("url", "Address", "https://wiki.example/api?q={query}&page={page}"),
    ("bang", "Bang", "such as wiki"),
)
# These have an example in JMESPath and one in CSS.
PATHS = (
    ("list", "List of rows", "such as hits", "such as .result"),
    ("title", "Title", "such as doc.title", "such as h3"),
    ("url", "Link", "such as doc.path", "such as a::attr(href)"),
    ("snippet", "Snippet", "optional", "optional"),
    ("published", "Date", "optional", "optional"),
    ("empty", "Nothing matched", "", "such as .no-results"),
)
# Each is shown only while the address holds its placeholder.
NUMBERS = (
    ("first-page", "First page", "{page}", "[01]", 1),
    ("page-size", "Page size", "{offset}", "[1-9][0-9]{0,2}|1000", 10),
)


class SourceFields(QWidget):
    reading_changed = Signal()  # by the user: what is asked, or how its reply is read

    def __init__(self) -> None:
        super().__init__()
        self._declared: Declaration | None = None
        self.general = {key: field(label, example) for key, label, example in GENERAL}
        self.paths = {key: field(label) for key, label, *_ in PATHS}
        self.numbers = {key: field(label, str(usual)) for key, label, _, _, usual in NUMBERS}
        for key, _, _, pattern, _ in NUMBERS:
            self.numbers[key].setValidator(
                QRegularExpressionValidator(QRegularExpression(pattern), self)
            )
        self.headers = field("Headers", "Authorization: Bearer {secret}")
        self.key = field("Key", "Stands for {secret}, and goes into the keyring")
        self.key.setEchoMode(QLineEdit.EchoMode.Password)
        self.format = Picker("Format", "")
        self.format.offer(FORMATS, "json")
        self._left, self._right = QFormLayout(), QFormLayout()
        _add(self._left, *self.general.values(), self.headers, self.key, self.format)
        _add(self._left, *self.numbers.values())
        _add(self._right, *self.paths.values())
        self.setLayout(row(self._left, self._right, spacing=20, stretch=[1, 1]))
        self.format.currentIndexChanged.connect(self._show_what_applies)
        self.general["url"].textChanged.connect(self._show_what_applies)
        for each in (self.general["url"], self.headers, *self.paths.values()):
            each.textEdited.connect(self.reading_changed)
        self.format.activated.connect(self.reading_changed)
        self._show_what_applies()

    def fill(self, declared: Declaration) -> None:
        self._declared = declared
        self.format.choose(declared.format)
        for key, editor in self.general.items():
            _put(editor, getattr(declared, key))
        for key, editor in self.paths.items():
            _put(editor, getattr(declared.rows, key, ""))
        for key, editor in self.numbers.items():
            _put(editor, str(getattr(declared, key.replace("-", "_"))))
        _put(self.headers, " | ".join(map(": ".join, declared.headers.items())))

    def fill_proposed(self, declared: Declaration) -> None:
        """Keeps a bang or a name that the user typed."""
        typed = {key: self.general[key].text() for key in ("name", "bang")}
        if self._declared and typed["name"] == self._declared.name:
            typed["name"] = ""  # it was proposed for another address
        self.fill(declared)
        for key, text in typed.items():
            if text.strip():
                _put(self.general[key], text)

    def fill_empty(self, declared: Declaration) -> None:
        """Fills in "Nothing matched" alone, unless the user has."""
        if declared.rows and not self.paths["empty"].text():
            _put(self.paths["empty"], declared.rows.empty)

    def read(self) -> Declaration:
        fields: dict[str, Any] = {key: each.text().strip() for key, each in self.general.items()}
        fields |= {key: int(self.numbers[key].text() or usual) for key, *_, usual in NUMBERS}
        fields |= {"headers": self.read_headers(), "format": self.format.value}
        paths = {key: self._path(key) for key in self.paths}
        rows = None if self.format.value == "feed" else paths
        return edited(self._declared, fields | {"rows": rows})

    def read_headers(self) -> dict[str, str]:
        pairs = (each.partition(":") for each in self.headers.text().split(" | ") if each.strip())
        return {name.strip(): value.strip() for name, _, value in pairs}

    def point_at(self, error: FieldError) -> str:
        """Gives the keyboard to the field that is wrong. Returns the error under its label."""
        editor = self.general.get(error.key) or self.paths[error.key.removeprefix("rows.")]
        editor.setFocus()
        return f"“{editor.accessibleName()}”{error.rest}"

    def idle_paths(self, reading: Reading) -> list[str]:
        """The labels of the paths that were filled in, and gave nothing for any result."""
        found = {
            "title": any(each.title for each in reading.rows),
            "snippet": any(each.snippet for each in reading.results),
            "published": any(each.published for each in reading.results),
        }
        idle = (key for key, is_found in found.items() if not is_found and self._path(key))
        return [f"“{self.paths[key].accessibleName()}”" for key in idle] if reading.results else []

    def _path(self, key: str) -> str:
        return self.paths[key].text().strip() if self.paths[key].isEnabled() else ""

    def _show_what_applies(self) -> None:
        is_css = self.format.value == "html"
        for key, _, in_json, in_css in PATHS:
            self.paths[key].setPlaceholderText(in_css if is_css else in_json)
            self.paths[key].setEnabled(is_css if key == "empty" else self.format.value != "feed")
        self._right.setRowVisible(self.paths["empty"], is_css)
        for key, _, placeholder, *_ in NUMBERS:
            self._left.setRowVisible(self.numbers[key], placeholder in self.general["url"].text())


def _add(form: QFormLayout, *editors: QWidget) -> None:
    form.setSpacing(6)
    for editor in editors:
        label = Label(editor.accessibleName())
        label.setWordWrap(False)
        form.addRow(label, editor)


def _put(editor: QLineEdit, text: str) -> None:
    editor.setText(text)
    editor.setCursorPosition(0)  # a long text shows its start
