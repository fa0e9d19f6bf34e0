"""The worker's jobs for the drawn pages. The last file stays open, so it is sent only once."""

import ctypes
import re
from contextlib import closing
from functools import lru_cache

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from engine.reader.limits import MOST_PDF_PAGES
from engine.reader.pdf.drawn import Box, NeedsPassword, NotDrawn, NotOpen, Tile
from engine.reader.pdf.headings import letters
from engine.reader.pdf.lines import text_of

_GRID = 100_000  # PDFium gives places on the screen in whole numbers
_SHORTEST_PART = 8  # letters
_open: dict[str, pdfium.PdfDocument] = {}


def open_file(key: str, data: bytes, password: str) -> list[tuple[float, float]]:
    """Returns each page's width and height, in points."""
    _page.cache_clear()
    while _open:
        _open.popitem()[1].close()
    try:
        _open[key] = document = pdfium.PdfDocument(data, password=password or None)
    except pdfium.PdfiumError as error:
        if error.err_code == raw.FPDF_ERR_PASSWORD:
            raise NeedsPassword("This PDF needs a password.") from None
        raise NotDrawn("The PDF is damaged, so its pages cannot be drawn.") from None
    sizes, size = [], raw.FS_SIZEF(612, 792)  # a damaged page gets the size of the one before
    for index in range(min(len(document), MOST_PDF_PAGES)):
        raw.FPDF_GetPageSizeByIndexF(document, index, size)
        sizes.append((max(size.width, 1), max(size.height, 1)))
    return sizes


def draw(key: str, tile: Tile) -> bytes:
    """The tile's pixels, with four bytes for each: red, green, blue and one unused."""
    page = _page(key, tile.page)
    kind = raw.FPDFBitmap_BGRx
    with closing(pdfium.PdfBitmap.new_native(tile.width, tile.height, kind)) as bitmap:
        raw.FPDFBitmap_FillRect(bitmap, 0, 0, tile.width, tile.height, 0xFFFFFFFF)
        place = (-tile.left, -tile.top, tile.page_width, tile.page_height)
        flags = raw.FPDF_ANNOT | raw.FPDF_REVERSE_BYTE_ORDER
        raw.FPDF_RenderPageBitmap(bitmap, page, *place, 0, flags)
        return bytes(bitmap.buffer)


def locate(key: str, number: int, text: str, before: str, after: str) -> list[Box]:
    """Where the words are drawn. `before` and `after` tell them from a repeat."""
    page = _page(key, number)
    with closing(page.get_textpage()) as layer:
        spelled = [(n, each) for n, sign in enumerate(text_of(layer)) for each in letters(sign)]
        start, end = _find(
            "".join(each for _, each in spelled), *map(letters, (text, before, after))
        )
        if start == end:
            return []
        first, last = spelled[start][0], spelled[end - 1][0]
        count = layer.count_rects(first, last - first + 1)
        return [_box(page, number, *layer.get_rect(n)) for n in range(count)]


def words_below(key: str, number: int, height: float) -> str:
    """The first words of the page, in reading order, that lie below a share of its height."""
    page = _page(key, number)
    with closing(page.get_textpage()) as layer:
        for line in re.finditer(r"[^\r\n]{30,}", text_of(layer)):
            if 0 <= _box(page, number, *layer.get_charbox(line.start())).top - height < 0.25:
                return line[0][:60]
    return ""


def _find(page: str, wanted: str, before: str, after: str) -> tuple[int, int]:
    """The whole, or else as much of its beginning as the page has."""
    for front, back in ((before, after), (before[-12:], ""), ("", after[:12]), ("", "")):
        if (at := page.find(front + wanted + back)) >= 0:
            return at + len(front), at + len(front) + len(wanted)
    for length in range(min(len(wanted), 1000), _SHORTEST_PART, -1):
        if (at := page.find(wanted[:length])) >= 0:
            return at, at + length
    return 0, 0


def _box(page: pdfium.PdfPage, number: int, *edges: float) -> Box:
    """The page may be turned or cropped, so PDFium says where each corner is shown."""
    x, y, corners = ctypes.c_int(), ctypes.c_int(), []
    for corner in (edges[:2], edges[2:]):
        raw.FPDF_PageToDevice(page, 0, 0, _GRID, _GRID, 0, *corner, x, y)
        corners.append((x.value / _GRID, y.value / _GRID))
    (left, right), (top, bottom) = map(sorted, zip(*corners, strict=True))
    return Box(number, left, top, right, bottom)


@lru_cache(maxsize=3)
def _page(key: str, number: int) -> pdfium.PdfPage:
    if key not in _open:
        raise NotOpen
    try:
        return _open[key][number - 1]
    except pdfium.PdfiumError:
        raise NotDrawn(f"Page {number} is damaged, and cannot be drawn.") from None
