"""Reads a PDF: its verdict, its title and its blocks."""

import re
import time
from bisect import bisect_right
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import replace
from itertools import groupby

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from engine.base.messages import Message
from engine.base.remedies import GIVE_PASSWORD, SEE_PAGES
from engine.base.text import clean
from engine.model.citation import Citation, doi_in, names_apart
from engine.model.page import OPENING, Block, BlockKind, Page, PageVerdict, ReadOptions, Span, note
from engine.net.exchange import Exchange
from engine.reader import limits, replies
from engine.reader.media_types import file_name, is_pdf
from engine.reader.pdf import damage, headings
from engine.reader.pdf.blocks import Speller, block_of
from engine.reader.pdf.lines import Line
from engine.reader.pdf.paragraphs import CAPTION, body_size_of, paragraphs_of
from engine.reader.pdf.running_heads import without_running_heads
from engine.reader.pdf.sheets import Sheet, outline_of, sheet_of
from engine.reader.ruling import Ruling, article

_AGAIN = "Download it again, or look for another copy."
_GIBBERISH = "text that is left out, because its font does not say which letters it draws."
_LONG, _OPENING_PAGES = 30, 5  # pages
_LONGEST_STAMP = 120  # characters of real text that a scanner or a library puts on a picture


def read(url: str, reply: Exchange, options: ReadOptions) -> Page:
    if ruling := replies.by_status(reply):
        return ruling.page(url)
    try:
        document = pdfium.PdfDocument(reply.body, password=options.password or None)
    except pdfium.PdfiumError as error:
        return _refusal(error.err_code, reply, options).page(url)
    with closing(document):
        count = len(document)
        if options.opening and count > _LONG:
            page = _read(url, reply, document, options, _OPENING_PAGES)
            said = f"These are the first of its {count:,} pages. Reading the rest…"
            return replace(page, rule=OPENING, partial=True, message=said)
        return replace(_read(url, reply, document, options, count), page_count=count)


def _refusal(code: int | None, reply: Exchange, options: ReadOptions) -> Ruling:
    if not is_pdf(reply.body):
        cause, evidence = "This is labelled as a PDF, but is not one.", repr(reply.body[:16])
        return Ruling(PageVerdict.UNREADABLE, "not-a-pdf", cause, evidence)
    if damage.is_cut(reply.body):
        return Ruling(PageVerdict.UNREADABLE, "pdf-cut", "The PDF is cut short.", remedy=_AGAIN)
    if code == raw.FPDF_ERR_PASSWORD:
        cause = "That password is wrong." if options.password else "This PDF needs a password."
        return Ruling(PageVerdict.LOGIN, "pdf-password", cause, remedy=GIVE_PASSWORD)
    if code == raw.FPDF_ERR_SECURITY:
        cause, remedy = "This PDF is locked to a program.", "Open it in the one that it came with."
        return Ruling(PageVerdict.UNREADABLE, "pdf-locked", cause, remedy=remedy)
    return Ruling(PageVerdict.UNREADABLE, "pdf-damaged", "The PDF is damaged.", remedy=_AGAIN)


def _read(
    url: str, reply: Exchange, document: pdfium.PdfDocument, options: ReadOptions, count: int
) -> Page:
    sheets, ends = list[Sheet](), time.monotonic() + limits.PDF_SECONDS * 0.7
    while len(sheets) < min(count, limits.MOST_PDF_PAGES) and time.monotonic() < ends:
        sheets.append(sheet_of(document, len(sheets) + 1))
    whole = [each.lines for each in sheets]
    body_size, stated = body_size_of(whole), ""
    with suppress(UnicodeError):
        stated = headings.real_title(document.get_metadata_value("Title"))
    pages = without_running_heads(whole, body_size)
    pictured = [n for n, each in enumerate(sheets, 1) if _lacks_text(each, pages[n - 1])]
    garbled = [n for n, each in enumerate(sheets, 1) if each.has_gibberish]
    flaws = _flaws(reply, document, sheets) if count == len(document) else []
    if not any(
        each.entries or (each.lines and n not in pictured) for n, each in enumerate(sheets, 1)
    ):
        page = _without_text(bool(pictured), bool(garbled), flaws).page(url)
        page = replace(page, citation=_citation(document, stated))
        return replace(
            page,
            title=stated or file_name(url, reply),
            partial=bool((pictured or garbled) and flaws),
        )

    if options.everything or not any(pages):
        pages = whole
    speller = Speller(line for lines in pages for line in lines)
    named = [] if 1 in pictured else headings.title_lines(whole[0], stated, body_size)
    title = re.sub(r"\^\d$|[*∗†]$", "", "".join(speller.joined(named))) if named else stated
    if named and sum(map(len, pages)) > len(named):
        pages[0] = [each for each in pages[0] if each not in named]
    blocks = _blocks(pages, document, speller, body_size)
    for number, sheet in enumerate(sheets, 1):
        filled = (Block(BlockKind.PARAGRAPH, (Span(each),), page=number) for each in sheet.entries)
        _insert(blocks, list(filled), number)
    for numbers, what in ((pictured, "no text layer."), (garbled, _GIBBERISH)):
        if numbers:
            said = f"{_page_list(numbers)} {'has' if len(numbers) == 1 else 'have'} {what}"
            _insert(blocks, [note(said)._replace(page=numbers[0])], numbers[0])
    page = article(url, "pdf-text", [*blocks, *map(note, flaws)], title or file_name(url, reply))
    return replace(page, citation=_citation(document, stated or title))


def _citation(document: pdfium.PdfDocument, title: str) -> Citation:
    """The PDF's dates say when the file was made, not when the work came out, and are left out."""
    stated = {"Author": "", "doi": "", "DOI": ""}
    for key in stated:
        with suppress(UnicodeError):
            stated[key] = clean(document.get_metadata_value(key))
    doi = doi_in(stated["doi"] or stated["DOI"])
    return Citation(title=title, authors=names_apart(stated["Author"]), doi=doi)


def _blocks(
    pages: list[list[Line]], document: pdfium.PdfDocument, speller: Speller, body_size: float
) -> list[Block]:
    has_outline = headings.mark_outline(pages, outline_of(document)) > 1
    lines = [line for each in pages for line in each]
    paragraphs = paragraphs_of(lines, body_size)
    if not has_outline:
        headings.guess_headings(paragraphs, body_size)
    is_typewritten = sum(each.fixed for each in lines) > 0.9 * len(lines)
    if is_typewritten:
        for line in lines:
            line.fixed = False
        paragraphs = paragraphs_of(lines, body_size)
    return [block_of(each, speller) for each in paragraphs]


def _insert(blocks: list[Block], added: list[Block], page: int) -> None:
    at = bisect_right(blocks, page, key=lambda each: each.page)
    blocks[at:at] = added


def _lacks_text(sheet: Sheet, own_lines: list[Line]) -> bool:
    """Whether what the page says is in a picture. A blank page lacks nothing."""
    if sheet.is_picture and not any(CAPTION.match(each.text) for each in own_lines):
        return sum(len(each.text) for each in own_lines) < _LONGEST_STAMP
    return sheet.is_drawn_on and not own_lines


def _flaws(reply: Exchange, document: pdfium.PdfDocument, sheets: list[Sheet]) -> list[str]:
    flaws = []
    if broken := [n for n, each in enumerate(sheets, 1) if each.is_damaged]:
        flaws.append(f"{_page_list(broken)} could not be read, because the PDF is damaged.")
    elif damage.is_cut(reply.body):
        flaws.append("The PDF is cut short, so some of it may be missing.")
    elif damage.has_broken_parts(reply.body) or not raw.FPDF_DocumentHasValidCrossReferenceTable(
        document
    ):
        flaws.append("The PDF is damaged, so some of it may be missing.")
    if len(sheets) < len(document):
        limit = "limit" if len(sheets) == limits.MOST_PDF_PAGES else "time limit"
        flaws.append(
            f"Only the first {len(sheets):,} of its {len(document):,} pages were read, "
            f"which is the reader's {limit}."
        )
    if document.get_formtype() == raw.FORMTYPE_XFA_FULL:
        flaws.append("This is an XFA form, whose own text only Adobe's programs show.")
    return flaws


def _without_text(has_pictures: bool, has_gibberish: bool, flaws: list[str]) -> Ruling:
    if has_gibberish:
        cause = Message("This PDF's fonts do not say which letters they draw.", *flaws)
        return Ruling(PageVerdict.SCANNED, "pdf-no-letters", cause, remedy=SEE_PAGES)
    if has_pictures:
        cause = Message("This PDF has no text layer: its pages are pictures.", *flaws)
        return Ruling(PageVerdict.SCANNED, "pdf-no-text", cause, remedy=SEE_PAGES)
    if flaws:
        return Ruling(PageVerdict.UNREADABLE, "pdf-damaged", " ".join(flaws), remedy=_AGAIN)
    return Ruling(PageVerdict.EMPTY, "pdf-blank", "This PDF's pages are blank.")


def _page_list(numbers: Sequence[int]) -> str:
    """Names pages, with a range for each run of them."""
    runs = ([n for _, n in run] for _, run in groupby(enumerate(numbers), lambda p: p[1] - p[0]))
    named = ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return f"Page {named}" if len(numbers) == 1 else f"Pages {named}"
