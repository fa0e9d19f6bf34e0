"""PDFs, from their bytes on the wire or in a file to their verdict and their text."""

import gzip
import json
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.formats import plain
from engine.model.page import ReadOptions
from engine.model.quote import Quote
from engine.model.result import Result
from engine.reader import limits
from engine.reader.judge import judge
from engine.reader.pdf.drawn import Tile
from engine.reader.pdf.right_to_left import in_reading_order
from tests.support import pdfs
from tests.support.pages import exchange_of, html
from tests.support.pdfs import PICTURE, lines, pdf, text
from tests.support.services import SEEKPANE, Reply

PAPER = pdfs.paper()
WORDS = text("The quay was rebuilt in the spring.")


def read(data, kind="application/pdf", **options):
    reply = exchange_of(data, headers={"Content-Type": kind}, url="https://example.org/a.pdf")
    return judge(reply.request.url, reply, ReadOptions(**options))


def large(megabytes):
    """A whole PDF, with comments after its header."""
    return pdf([WORDS], on_page=" " * megabytes * 10**6)


@pytest.fixture
def fetch(engine, services):
    def fetched(body, headers=(), **options):
        services.serve("page", Reply(body, headers=dict(headers)))
        return engine.reader.read(f"{services.url}/page", typed=True, fresh=True, **options)

    return fetched


def test_a_paper_reads_as_paragraphs_under_its_own_title_and_headings():
    page = read(PAPER)
    assert (page.verdict, page.rule, page.partial) == ("article", "pdf-text", False)
    assert (page.title, page.page_count) == (pdfs.TITLE, 4)
    assert [(b.text, b.page) for b in page.blocks if b.level] == [
        ("Introduction", 1),
        ("Results", 3),
    ]
    for kept in (
        pdfs.CROSSING,
        "a measurement at",
        "same well-known firm",
        "Funded by",
        "Figure 1",
    ):
        assert kept in page.text
    assert pdfs.HEAD not in page.text and "42" not in page.text
    assert pdfs.HEAD in read(PAPER, everything=True).text


def test_a_quote_has_the_page_that_it_is_on_even_if_its_paragraph_began_earlier():
    blocks = read(PAPER).blocks
    first, second = (Quote(each).find_in(blocks) for each in ("longest crack", "lifeboat"))
    assert (first.block, first.page, second.page) == (second.block, 1, 2)
    assert second.link("https://example.org/a.pdf#page=9") == "https://example.org/a.pdf#page=2"


def test_values_at_the_foot_of_a_data_sheet_are_not_taken_for_page_numbers():
    page = read(pdf([WORDS + text(f"Limit {n * n * 7} mA", y=60) for n in range(1, 7)]))
    assert all(f"Limit {n * n * 7} mA" in page.text for n in range(1, 7))


def test_a_power_a_list_and_code_keep_their_meaning():
    power = "BT /Plain 10 Tf 54 700 Td (It holds 10) Tj /Plain 7 Tf 4 Ts (3) Tj 0 Ts "
    power += "/Plain 10 Tf ( litres of water.) Tj ET\n"
    code = text("if wet:", y=600, font="Code") + text("dry()", 78, 588, font="Code")
    blocks = read(pdf([power + lines(["• One", "• Two"], y=660) + code])).blocks
    assert [(each.marker, each.text) for each in blocks] == [
        ("", "It holds 10^3 litres of water."),
        ("•", "One"),
        ("•", "Two"),
        ("", "if wet:\n    dry()"),
    ]


def test_what_was_filled_into_a_form_is_read():
    field = "/Annots[<</Subtype/Widget/FT/Tx/Rect[0 0 9 9]/T(Vessel)/V(Marigold)>>]"
    assert "Vessel: Marigold" in read(pdf([WORDS], on_page=field)).text


def test_right_to_left_words_come_in_reading_order():
    drawn = "םלוע 12 םולש"
    boxes = [(n * 5, n * 5 + 5) for n in range(len(drawn))]
    assert in_reading_order(drawn, boxes, 10) == "שלום 12 עולם"


@pytest.mark.parametrize(("stated", "title"), [("Quay works", "Quay works"), ("q_2.doc", "a.pdf")])
def test_the_metadata_gives_the_title_only_if_it_is_a_real_one(stated, title):
    assert read(pdf([WORDS], title=stated)).title == title


def test_pages_with_no_text_layer_are_named_and_blank_ones_are_not():
    stamped = PICTURE + "\n" + text("Scanned by the county library", y=20)
    scan = read(pdf([stamped, PICTURE]))
    assert (scan.verdict, scan.page_count, scan.blocks) == ("scanned", 2, ())
    mixed = read(pdf([WORDS, PICTURE, stamped, "", text("The end."), PICTURE]))
    assert mixed.partial and mixed.message == "Pages 2–3, 6 have no text layer."
    assert read(pdf([""])).verdict == "empty"


@pytest.mark.parametrize("shift", [-29, -31, -27, 100, 1000, 0xE000])
def test_a_font_that_names_no_letters_gives_no_gibberish(shift):
    garbled = pdfs.unnamed(pdfs.CROSSING, 600, shift)
    whole = read(pdf([garbled + pdfs.unnamed("End.", 588, shift)]))
    assert (whole.verdict, whole.rule, whole.blocks) == ("scanned", "pdf-no-letters", ())
    mixed = read(pdf([WORDS + garbled, garbled, text("The end.")]))
    assert mixed.partial and mixed.message.startswith("Pages 1–2 have text that is left out")
    kept = [each.text for each in mixed.blocks if each.text not in mixed.message]
    assert " ".join(kept) == "The quay was rebuilt in the spring. The end."


def test_shapes_that_are_numbered_as_in_ascii_are_read_and_a_few_signs_spoil_no_page():
    page = read(pdf([pdfs.unnamed(pdfs.CROSSING, shift=0), WORDS + pdfs.unnamed("XY", 600)]))
    assert not page.partial and pdfs.CROSSING in [each.text for each in page.blocks]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.integers(20, len(PAPER) - 3), st.booleans())
def test_a_cut_or_damaged_file_never_loses_text_in_silence(at, is_cut):
    page = read(PAPER[:at] if is_cut else PAPER[:at] + bytes(40) + PAPER[at + 40 :])
    assert page.rule != "reader-failed"
    if page.verdict != "unreadable" and not page.partial:
        assert not is_cut and page.text == read(PAPER).text


def test_pages_past_the_limit_are_said_to_be_missing(monkeypatch):
    monkeypatch.setattr(limits, "MOST_PDF_PAGES", 3)
    page = read(PAPER)
    assert page.partial and "first 3 of its 4 pages" in page.message
    assert "cormorant" not in page.text


def test_a_page_that_is_labelled_as_a_pdf_or_quotes_one_is_not_one():
    assert read(html()).title == "Harbour reopens"
    assert read("Such a file begins with %PDF-1.7 and a line.", "text/plain").page_count is None
    assert read(b"Warning: no such index\n" + PAPER, "text/html").title == pdfs.TITLE


@pytest.mark.parametrize("kind", ["text/html", "application/x-download", "image/png", ""])
async def test_a_pdf_is_downloaded_whatever_its_content_type(fetch, kind):
    assert (await fetch(PAPER, {"Content-Type": kind})).title == pdfs.TITLE


async def test_a_large_pdf_reports_progress_and_leaves_the_log_and_the_cache_small(
    fetch, engine, services
):
    said, data = [], large(13)
    await fetch(PAPER, private=lambda: True)
    page = await fetch(data, progress=said.append)
    assert page.is_article and page.exchanges[-1].body == data
    assert said[-2:] == ["Downloading the PDF: 13.0 of 13.0 MB", "Reading the PDF…"]
    assert len(engine.log.entries) == 2
    assert not (await engine.reader.read(f"{services.url}/page", typed=True)).cached
    assert (await fetch(gzip.compress(data), {"Content-Encoding": "gzip"})).is_article


@pytest.mark.parametrize("packed", [False, True])
async def test_a_pdf_over_the_limit_is_refused(fetch, monkeypatch, packed):
    monkeypatch.setattr(limits, "LARGEST_PDF", 10**6)
    body, headers = (
        (gzip.compress(large(2)), {"Content-Encoding": "gzip"}) if packed else (large(2), {})
    )
    page = await fetch(body, headers)
    assert (page.verdict, page.rule) == ("unreadable", "too-large") and "PDF" in page.message


def test_a_password_opens_a_locked_file_and_is_kept_nowhere(cli, services, home):
    services.serve("page", Reply(pdfs.paper(password=pdfs.PASSWORD)))
    command = [SEEKPANE, "read", f"{services.url}/page", "--format", "json", "--ask-password"]
    done = [
        subprocess.run(command, input=f"{each}\n", text=True, capture_output=True, check=False)
        for each in ("", "wrong", pdfs.PASSWORD)
    ]
    pages = [json.loads(each.stdout)["pages"][0] for each in done]
    assert [each["verdict"] for each in pages] == ["login", "login", "article"]
    assert "wrong" in pages[1]["message"] and pages[2]["page_count"] == 4
    kept = b"".join(each.read_bytes() for each in home.rglob("*") if each.is_file())
    shown = done[2].stdout + done[2].stderr + repr(ReadOptions(password=pdfs.PASSWORD))
    assert pdfs.PASSWORD.encode() not in kept + shown.encode()
    assert cli("read", f"{services.url}/page").returncode == 3


async def test_a_passage_names_its_page(engine, services):
    services.serve("page", Reply(PAPER))
    engine.settings_file.change({"read-private-addresses": True})
    [result] = await engine.answerer.with_passages(
        "cormorant", [Result("", f"{services.url}/page")]
    )
    assert plain.passage_line(result).startswith("Passage (page 4): A cormorant")


async def test_a_saved_scan_can_be_drawn_offline_even_by_a_new_worker(fetch, engine):
    saving = await engine.library.save(await fetch(pdfs.scan()))
    page = await engine.library.page(saving.saved.id)
    assert (page.verdict, page.page_count) == ("scanned", 2)
    pixels = await engine.reader.drawn(page).draw(Tile(2, 306, 396, 0, 0, 306, 100))
    assert len(pixels) == 306 * 100 * 4 and min(pixels) < 100


async def test_a_quote_is_located_on_both_pages_that_it_reaches(fetch, engine):
    page = await fetch(PAPER)
    boxes = await engine.reader.drawn(page).locate(
        Quote(pdfs.CROSSING).find_in(page.blocks), page.blocks
    )
    assert [(each.page, round(each.left * 612, -1)) for each in boxes] == [(1, 320), (2, 50)]


def test_a_usual_section_in_another_font_is_a_heading_and_a_figure_is_not():
    body = ["The quay was rebuilt in the spring, and the boats came back soon after that."] * 4
    page = pdfs.lines(body) + pdfs.text("Discussion", y=620, font="Sans") + pdfs.lines(body, y=590)
    page += pdfs.text("60.05%", y=510, font="Bold") + pdfs.lines(body, y=480)
    assert [each.text for each in read(pdfs.pdf([page])).blocks if each.level] == ["Discussion"]
