"""Takes from a PDF what each of its pages holds, and its outline."""

import ctypes
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from engine.base.text import clean
from engine.reader.pdf.gibberish import without_gibberish
from engine.reader.pdf.headings import OutlineEntry
from engine.reader.pdf.lines import Line, lines_of

_LITTLE_TEXT = 400  # characters
_MOST_OBJECTS = 2_000
_MOST_ENTRIES = 10_000


class Sheet(NamedTuple):
    lines: list[Line]
    entries: tuple[str, ...] = ()  # what was filled in, if it is a form
    is_drawn_on: bool = False  # it has more than text, and so is not blank
    is_picture: bool = False  # pictures cover most of it
    is_damaged: bool = False
    has_gibberish: bool = False  # which is left out of `lines`


def sheet_of(document: pdfium.PdfDocument, number: int) -> Sheet:
    try:
        with closing(document[number - 1]) as page, closing(page.get_textpage()) as layer:
            lines, entries = lines_of(layer, number, page.get_rotation()), tuple(_entries(page))
            if len(legible := without_gibberish(lines)) < len(lines):
                return Sheet(legible, entries, has_gibberish=True)
            if sum(len(each.text) for each in lines) > _LITTLE_TEXT:
                return Sheet(lines, entries)
            parts = list(islice(page.get_objects(), _MOST_OBJECTS))
            pictures = [each for each in parts if each.type == raw.FPDF_PAGEOBJ_IMAGE]
            shapes = sum(each.type == raw.FPDF_PAGEOBJ_PATH for each in parts)
            width, height = page.get_size()
            covered = sum(map(_area, pictures))
            return Sheet(
                lines, entries, bool(pictures) or shapes > 8, covered > 0.6 * width * height
            )
    except pdfium.PdfiumError:
        return Sheet([], is_damaged=True)


def outline_of(document: pdfium.PdfDocument) -> Iterator[OutlineEntry]:
    for mark in islice(document.get_toc(), _MOST_ENTRIES):
        if (target := mark.get_dest()) and (index := target.get_index()) is not None:
            try:
                yield OutlineEntry(mark.get_title(), index + 1, mark.level)
            except UnicodeError:
                continue


def _area(picture: pdfium.PdfObject) -> float:
    left, bottom, right, top = picture.get_bounds()
    return float((right - left) * (top - bottom))


def _entries(page: pdfium.PdfPage) -> Iterator[str]:
    """The values of a form's fields and typed notes, which are no part of the page's text."""
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        note = raw.FPDFPage_GetAnnot(page, index)
        kind, value = raw.FPDFAnnot_GetSubtype(note), ""
        if kind == raw.FPDF_ANNOT_FREETEXT:
            value = _string(note, b"Contents")
        elif kind == raw.FPDF_ANNOT_WIDGET:
            value = _string(note, b"AS") or _string(note, b"V")
        if (
            value not in ("", "Off")
            and not raw.FPDFAnnot_GetFlags(note) & raw.FPDF_ANNOT_FLAG_HIDDEN
        ):
            label = _string(note, b"TU") or _string(note, b"T")
            yield f"{label}: {value}" if label and kind == raw.FPDF_ANNOT_WIDGET else value
        raw.FPDFPage_CloseAnnot(note)


def _string(note: object, key: bytes) -> str:
    size = raw.FPDFAnnot_GetStringValue(note, key, None, 0)
    units = (ctypes.c_ushort * (size // 2 + 1))()
    raw.FPDFAnnot_GetStringValue(note, key, units, size)
    return clean(bytes(units).decode("utf-16-le", "replace"))
