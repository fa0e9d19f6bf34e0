"""A citation has what the page gives and no more, and its text stays text."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.base.text import clean
from engine.formats.bibtex import bibtex
from engine.formats.page_file import reply_in
from engine.formats.quotation import paragraphs, quotation
from engine.model.citation import Citation, names_apart
from tests.support import pdfs
from tests.support.articles import article, prose

HIGHWIRE = """<meta name=citation_title content="Sleep &amp; 50% of REM">
<meta name=citation_author content="Lee, Ann"><meta name=citation_author content="Bo Chén">
<meta name=citation_publication_date content="2021/3/4"><meta name=citation_volume content=7>
<meta name=citation_journal_title content="J. Rest">
<meta name=citation_doi content="doi:10.1000/a_b">
<meta name=citation_firstpage content=10><meta name=citation_lastpage content=19>"""


def linked(*things):
    return f"<script type='application/ld+json'>{json.dumps({'@graph': things})}</script>"


def fields(entry):
    return dict(re.findall(r"(?m)^  (\w+) = \{?(.*?)\}?,$", entry))


@pytest.fixture
def read(engine, tmp_path):
    async def read(content):
        if isinstance(content, str):
            body = f"<article><p>By Guess Work, 3 May 2020</p><p>{'<p>'.join(prose(1, 4))}"
            content = (
                f"<!doctype html><meta charset=utf-8><title>Tea</title>{content}{body}".encode()
            )
        (file := tmp_path / "page").write_bytes(content)
        return await engine.reader.read_saved("https://site.example/a", reply_in(file))

    return read


async def test_a_journals_tags_give_an_article_which_survives_saving(engine, read):
    saved, *_ = await engine.library.save(await read(HIGHWIRE))
    entry = bibtex(await engine.library.page(saved.id))
    assert entry.startswith("@article{lee2021sleep-")
    assert fields(entry) == {
        "author": "Lee, Ann and Bo Chén",
        "title": r"{Sleep \& 50\% of REM}",
        "journal": "J. Rest",
        "volume": "7",
        "pages": "10--19",
        "year": "2021",
        "month": "mar",
        "doi": "10.1000/a_b",
        "url": "https://site.example/a",
    }


@pytest.mark.parametrize(
    ("head", "wanted"),
    [
        ("", {}),
        (linked({"@type": "DiscussionForumPosting", "pageStart": 1}), {}),
        (
            '<meta name=DC.Creator content="Ng, Li"><meta name=DCTERMS.issued content=1999>'
            '<meta name=dc.identifier content="https://doi.org/10.1000/x">',
            {"author": "Ng, Li", "year": "1999", "doi": "10.1000/x"},
        ),
        ("<meta name=dc.date content=n.d.><meta name=dc.identifier content=42>", {}),
        (
            linked(
                {"@type": "Comment", "author": "A Reader", "datePublished": "2024-01-02"},
                {"@type": "NewsArticle", "author": [{"@id": "#who"}], "datePublished": "2018-11"},
                {"@type": "Organization", "@id": "#who", "name": "World Tea Council"},
            ),
            {"author": "{World Tea Council}", "year": "2018", "month": "nov"},
        ),
        (linked({"@type": "Article", "author": [[], None, {"name": {}}], "isPartOf": 1.5}), {}),
    ],
)
async def test_only_what_the_page_states_is_cited(read, head, wanted):
    always = {"title": "{Tea}", "url": "https://site.example/a"}
    assert fields(bibtex(await read(head))) == always | wanted


async def test_a_pdf_gives_its_own_title_and_never_its_files_name(read):
    content = [pdfs.column(54, 700, 1)]
    titled = await read(pdfs.pdf(content, title="Cracks in the harbour wall"))
    assert fields(bibtex(titled))["title"] == "{Cracks in the harbour wall}"
    assert list(fields(bibtex(await read(pdfs.pdf(content))))) == ["url"]


@pytest.mark.parametrize(
    ("written", "names"),
    [
        ("Lee, Ann", ("Lee, Ann",)),
        ("Lee, Ann; Chen, Bo", ("Lee, Ann", "Chen, Bo")),
        ("Ann Lee, Bo Chen and Li Ng", ("Ann Lee", "Bo Chen", "Li Ng")),
        ("Food and Drug Administration", ("Food and Drug Administration",)),
        ("", ()),
    ],
)
def test_names_in_one_field_are_parted_only_where_that_is_clear(written, names):
    assert names_apart(written) == names


@settings(derandomize=True, max_examples=100)
@given(st.text('ab {}\\%$&#_^~@,="\n<|é\x1b', min_size=1))
def test_any_text_stays_inside_its_field_and_reads_back(text):
    cited = Citation(title=f"x{text}", authors=(text,), doi=text)
    entry = bibtex(article([], url=f"https://site.example/{clean(text)}", citation=cited))
    assert all(line.count("{") == line.count("}") for line in entry.splitlines()[1:-1])
    commands = {"backslash": "\\", "braceleft": "{", "braceright": "}", "asciitilde": "~"}
    commands |= {"asciicircum": "^", "less": "<", "bar": "|"}
    escape, title = r"\\text(\w+)\{\}|\\([#$%&_])", fields(entry)["title"][1:-1]
    assert not re.search(r"[\\{}#$%&_^~]", re.sub(escape, "", title))
    assert re.sub(escape, lambda m: m[2] or commands[m[1]], title) == clean(f"x{text}")


def test_the_command_cites_a_page_and_not_a_wall(cli, tmp_path):
    (good := tmp_path / "good.html").write_text(HIGHWIRE + "<p>".join(prose(1)), encoding="utf-8")
    (wall := tmp_path / "wall.html").write_text("<html><body></body></html>")
    done = cli("read", good, wall, "--format", "bibtex")
    assert (done.returncode, done.stdout.count("@")) == (3, 1)


def test_a_quotation_has_the_words_as_text_and_a_link_to_their_place():
    quoted = paragraphs("# One *b*\n\nTwo", quote_depth=1)
    assert quotation(quoted, "A [title]", "https://a.example/x.pdf#page=2", 2) == (
        "> \\# One \\*b\\*\n>\n> Two\n\n— [A \\[title\\] · page 2](https://a.example/x.pdf#page=2)\n"
    )


@pytest.mark.parametrize(
    "things",
    [
        [{"@type": "Article", "name": "Tea", "headline": "a drink made of leaves"}],
        [{"@type": "Dataset", "name": "pageTaxonomy"}, {"@type": "Article", "headline": "Tea"}],
    ],
)
async def test_a_description_or_a_sites_counter_is_not_the_title(read, things):
    assert (await read(linked(*things))).citation.title == "Tea"
