"""The lines of text on one page, in PDFium's order, each with its place and its font."""

import ctypes
import math
import re
import unicodedata
from dataclasses import dataclass

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from engine.base.text import clean
from engine.reader.pdf.right_to_left import RIGHT_TO_LEFT, in_reading_order

SPLIT = "\ufffe"  # how PDFium gives a hyphen at the end of a line
_LINE = re.compile(rf"[^\s{SPLIT}][^\r\n{SPLIT}]*{SPLIT}?")
_COMPOUND = re.compile("[\ufb00-\ufdff\ufe70-\ufefc\u2f00-\u2fdf\U0001d400-\U0001d7ff]+")
_LOOSE_ACCENT = re.compile(r"([¨´ˆ˜ˇ˚])([^\W\d_])")  # TeX draws an accent, and then its letter
_ACCENTS = dict(zip("¨´ˆ˜ˇ˚", "\u0308\u0301\u0302\u0303\u030c\u030a", strict=True))
_MAY_BE_RAISED = re.compile(r"(?<!\s)(?:\d|[−–-](?=\d))")
_BOLD = re.compile(r"(?i:bold|black|heavy|demi|-medi$|cmbx|sfbx)|[.-]BI?(\+\w+)?$")
_FIXED = re.compile(r"(?i)mono(?!type)|courier|consol|menlo|nimbusmon|(cm|sf|tx|cmsl)tt|typewriter")
_WIDE = re.compile("[\u2e80-\uffef]")
_VALUE = re.compile(r"[−–+±-]?\d+([.,]\d+)*%?")
_LEADER = re.compile(r"\. ?\. ?\. ?\. ?\w+$")


@dataclass(slots=True)
class Line:
    """Lengths are in points, along and across the line's own direction. `y` grows upwards."""

    text: str
    page: int
    left: float
    right: float
    y: float
    size: float
    font: str = ""
    bold: bool = False
    fixed: bool = False
    turned: bool = False  # it does not run across the page as that is shown
    unmapped: bool = False  # its font does not say which letters these are
    level: int = 0  # if it is a heading

    @property
    def is_row(self) -> bool:
        """Whether it has many numbers, gaps or leading dots, as a row of a table has."""
        is_sparse = self.right - self.left > 0.66 * self.size * len(self.text)
        words = self.text.split()
        is_numbers = 3 * sum(bool(_VALUE.fullmatch(each)) for each in words) > max(len(words), 3)
        return (
            is_numbers
            or (is_sparse and not _WIDE.search(self.text))
            or bool(_LEADER.search(self.text))
        )


def text_of(layer: pdfium.PdfTextPage) -> str:
    """The page's text, with one character for each of PDFium's, so that the indexes agree."""
    count = layer.count_chars()
    units = (ctypes.c_ushort * (2 * count + 2))()
    if raw.FPDFText_GetText(layer, 0, count, units) == count + 1:
        return "".join(map(chr, units[:count])).replace("\x02", SPLIT)
    codes = (raw.FPDFText_GetUnicode(layer.raw, n) for n in range(count))
    return "".join(chr(min(each, 0x10FFFF)) for each in codes).replace("\x02", SPLIT)


def lines_of(layer: pdfium.PdfTextPage, number: int, rotation: int) -> list[Line]:
    letters, lines = _Letters(layer), list[Line]()
    for found in _LINE.finditer(letters.text):
        for start, end in letters.rows(found.start(), found.start() + len(found[0].rstrip())):
            line = letters.line(start, end, number, rotation)
            if line.text.strip(SPLIT) and not (lines and _extend(lines[-1], line)):
                lines.append(line)
    return lines


def _extend(line: Line, rest: Line) -> bool:
    """Adds `rest` if it is the same line. PDFium often breaks one at a raised or lowered sign."""
    size, gap = max(line.size, rest.size), rest.left - line.right
    if abs(rest.y - line.y) > 0.6 * size or not -size < gap < 1.5 * size or SPLIT in line.text:
        return False
    is_raised = rest.y - line.y > 0.2 * size and re.match(r"[−–-]?\d", rest.text)
    if rest.size > line.size and len(line.text) < 4 * len(rest.text):
        line.y, line.size, line.font, line.bold = rest.y, rest.size, rest.font, rest.bold
    if len(rest.text) > len(line.text):
        line.unmapped = rest.unmapped
    line.text += (" " if gap > 0.17 * size else "^" if is_raised else "") + rest.text
    line.right, line.fixed = rest.right, line.fixed and rest.fixed
    return True


class _Letters:
    """Asks PDFium about a few letters of each line. Asking about all would be ten times slower."""

    def __init__(self, layer: pdfium.PdfTextPage) -> None:
        self.text, self._layer = text_of(layer), layer.raw
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self._matrix, self._box = raw.FS_MATRIX(), raw.FS_RECTF()
        self._name = ctypes.create_string_buffer(200)

    def rows(self, start: int, end: int) -> list[tuple[int, int]]:
        """The start and end of each row. PDFium may give text on its side as one endless line."""
        matrix, rows, last = self._matrix, list[tuple[int, int]](), math.inf
        raw.FPDFText_GetMatrix(self._layer, end - 1, matrix)
        if abs(matrix.b) <= abs(matrix.a):
            return [(start, end)]
        for word in re.compile(r"\S+").finditer(self.text, start, end):
            size = self._size(word.start())
            raw.FPDFText_GetCharOrigin(self._layer, word.start(), self._x, self._y)
            height = self._x.value if abs(matrix.b) > abs(matrix.a) else self._y.value
            begins = rows.pop()[0] if abs(height - last) < 0.7 * size else word.start()
            rows.append((begins, word.end()))
            last = height
        return rows

    def line(self, start: int, end: int, page: int, rotation: int) -> Line:
        places = (start + (end - 1 - start) * n // 4 for n in range(5))
        samples = [n if self.text[n] != " " else n + 1 for n in places]
        size, middle = sorted((self._size(n), n) for n in samples)[2]
        raw.FPDFText_GetMatrix(self._layer, middle, self._matrix)
        angle = math.atan2(self._matrix.b, self._matrix.a)
        cos, sin = math.cos(angle), math.sin(angle)

        def height(index: int) -> float:
            raw.FPDFText_GetCharOrigin(self._layer, index, self._x, self._y)
            return self._y.value * cos - self._x.value * sin

        def edges(index: int) -> tuple[float, float]:
            box = self._box
            raw.FPDFText_GetLooseCharBox(self._layer, index, box)
            return box.left * cos + box.bottom * sin, box.right * cos + box.top * sin

        def with_caret(sign: re.Match[str]) -> str:
            at = start + sign.start()
            is_raised = height(at) - y > 0.2 * size > (abs(height(at - 1) - y) if at > start else 0)
            return f"^{sign[0]}" if is_raised else sign[0]

        y, text = height(middle), self.text[start:end]
        fonts = [self._font(n) for n in samples[::2]]
        ends = [*edges(start), *edges(end - 1)]
        if RIGHT_TO_LEFT.search(text):
            boxes = [edges(n) for n in range(start, end)]
            text, ends = in_reading_order(text, boxes, size), [x for box in boxes for x in box]
        else:
            text = _MAY_BE_RAISED.sub(with_caret, text)  # or 10³ would read as 103
        return Line(
            _tidied(text),
            page,
            min(ends),
            max(ends),
            y,
            round(size, 1) or 1,
            fonts[1],
            bold=all(map(_BOLD.search, fonts)),
            fixed=all(map(_FIXED.search, fonts)),
            turned=math.cos(angle - math.radians(rotation)) < 0.98,
            unmapped=all(raw.FPDFText_HasUnicodeMapError(self._layer, n) == 1 for n in samples),
        )

    def _size(self, index: int) -> float:
        matrix = self._matrix
        raw.FPDFText_GetMatrix(self._layer, index, matrix)
        scale = abs(matrix.a * matrix.d - matrix.b * matrix.c) / (
            math.hypot(matrix.a, matrix.b) or 1
        )
        return float(abs(raw.FPDFText_GetFontSize(self._layer, index)) * scale)

    def _font(self, index: int) -> str:
        length = raw.FPDFText_GetFontInfo(self._layer, index, self._name, len(self._name), None)
        return self._name.value.decode("latin-1") if 0 < length <= len(self._name) else ""


def _tidied(text: str) -> str:
    if not text.isascii():
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        text = _COMPOUND.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
        text = _LOOSE_ACCENT.sub(_accented, text)
        text = re.sub("\xad$", SPLIT, text).replace("\xad", "")
        text = re.sub("^[\uf0a7\uf0b7\uf0d8]", "•", text)  # the bullets of Word's symbol fonts
    return clean(re.sub("[\x00-\x08\x0e-\x1f]", "\ufffd", text))


def _accented(found: re.Match[str]) -> str:
    letter = unicodedata.normalize("NFC", found[2].replace("ı", "i") + _ACCENTS[found[1]])
    return letter if len(letter) == 1 else found[0]
