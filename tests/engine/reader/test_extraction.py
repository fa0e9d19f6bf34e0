import pytest

from engine.reader.judge import judge
from tests.support.pages import PROSE, corpus_pages, exchange_of, f1, html

CODE = "def f(x):\n\n    if x <  1:\n\treturn  [x]  "
PRE = f"<pre><span class=linenos>1</span>{CODE.replace('<', '&lt;')}\n</pre>"
TABLE = "<table><tr><th>Flag<th>Use<tr><td><a href=/v>-v</a><td>Loud</table>"


def read(text, url="https://example.org/docs/page", **more):
    return judge(url, exchange_of(text, url=url, **more))


def texts(page, kind):
    return [each.text for each in page.blocks if each.kind == kind]


def test_every_page_of_the_corpus_is_an_article_and_is_read_well(corpus):
    pages = [(true, judge(each.request.url, each)) for each, true in corpus_pages()]
    assert [page.url for _, page in pages if not page.is_article] == []
    assert f1((true, page.text) for true, page in pages) >= 0.96


@pytest.mark.parametrize(
    "frame",
    ["<div role=main>{}</div>", "<article class=markdown-body>{}</article>", "<div>{}</div>"],
)
def test_a_manual_keeps_each_heading_table_and_space_of_code(frame):
    sections = "".join(
        f"<section id=s{n}><h2>Step {n}<a class=headerlink href=#s{n}>¶</a></h2>{prose}"
        f"<div class=highlight-python><div class=scroll>{PRE}</div></div>"
        f"<div>{TABLE}</div></section>"
        for n, prose in enumerate([PROSE * 4, "<p>Then:</p>", ""])
    )
    page = read(html(f"<nav><a href=/>Home page</a></nav>{frame.format(sections)}"))
    assert texts(page, "heading") == ["Step 0", "Step 1", "Step 2"]
    assert texts(page, "code") == [CODE] * 3
    assert texts(page, "table") == ["Flag\tUse\n-v\tLoud"] * 3
    assert {each.language for each in page.blocks} == {"", "python"}
    assert page.blocks[0].anchor == "s0"
    assert "Home page" not in page.text


def test_a_thread_keeps_every_answer_and_says_if_there_are_more():
    answers = "".join(
        f"<div class='answer {mark}' data-score={score}><div class='s-prose js-post-body'>{body}"
        "</div><span class=comment-copy>Thanks</span></div>"
        for mark, score, body in (("accepted-answer", 12, PROSE), ("", -1, "<p>Reboot.</p>"))
    )
    question = "<div id=question><div class=js-post-body><p>Why?</p></div></div>"
    page = read(html(f"{question}<h2 data-answercount=3>3 Answers</h2>{answers}"))
    assert texts(page, "heading") == ["Accepted answer · 12 votes", "Answer · -1 votes"]
    assert {"Why?", "Reboot.", "Thanks"} <= set(texts(page, "paragraph"))
    assert (page.partial, page.message) == (True, "The thread has 1 more answer on other pages.")


def test_wikipedia_loses_its_edit_links_and_keeps_its_formulas():
    body = (
        f"<div class=mw-parser-output>{PROSE}<div class=mw-heading><h2 id=Area>Area</h2>"
        "<span class=mw-editsection>[edit]</span></div><p>It is <span style='display: none'>"
        "<math alttext='r^2'><mi>r</mi></math></span>, or 10<sup>3</sup>.</p>"
        "<div class=navbox>Other ports</div></div>"
    )
    assert read(html(body)).text.endswith("stronger.\n\nArea\n\nIt is r^2, or 10^3.")


def test_a_story_loses_the_captions_of_its_pictures():
    figure = "<figure><img src=a.png><figcaption>Boats at dawn. Photo: Ada</figcaption></figure>"
    assert "Boats at dawn" not in read(html(f"<article>{PROSE}{figure}{PROSE}</article>")).text


def test_title_byline_and_date():
    head = "<meta name=author content='Ada Quay'><meta name=date content=2026-03-02T08:00Z>"
    page = read(html(f"<article><h1>Harbour</h1>{PROSE}</article>", "Harbour | The Gazette", head))
    assert (page.title, page.byline, page.published) == ("Harbour", "Ada Quay", "2026-03-02")
    assert page.text.startswith("The harbour reopened")


@pytest.mark.parametrize(
    ("before", "title", "head"),
    [
        ("<h1>The Harbour Book</h1><h1>Tides</h1>", "Tides - The Harbour Book", ""),
        ("<h1>The Harbour Book</h1><h2>Tides</h2>", "Tides - The Harbour Book", ""),
        ("<h1>The Harbour Book</h1><h1>Tides</h1>", "The Harbour Book - Tides", ""),
        (
            "",
            "Tides",
            "<meta property=og:title content=Gazette><meta property=og:site_name content=Gazette>",
        ),
        (
            "",
            "Tides",
            "<meta name=dc.title content=Gazette><meta property=og:site_name content=Gazette>",
        ),
    ],
)
def test_the_name_of_its_book_or_site_is_not_a_pages_title(before, title, head):
    page = read(html(f"{before}<main>{PROSE}</main>", title, head))
    assert page.title == page.citation.title == "Tides"


def test_only_web_links_survive_and_nothing_can_steer_a_terminal():
    links = (
        "<a href=file:///etc/hosts>a</a> <a href=javascript:x>b</a> <a href=../c>c</a>\x1b\u202e"
    )
    page = read(html(f"<main>{PROSE}<p>See the notes, which are {links}.</p></main>"))
    assert {s.link for each in page.blocks for s in each.spans} == {"", "https://example.org/c"}
    assert page.text.endswith("a b c.")


def test_lists_and_quotations_know_their_depth():
    body = "<ol start=3><li>a<ul><li>b</ul><li><blockquote>c</blockquote></ol></body><p>d"
    shapes = [(b.text, b.marker, b.list_depth, b.quote_depth) for b in read(html(body)).blocks]
    assert shapes == [("a", "3.", 1, 0), ("b", "•", 2, 0), ("c", "4.", 1, 1), ("d", "", 0, 0)]


def test_a_long_table_says_what_was_left_out():
    page = read(html(f"<main>{PROSE}<table>{'<tr><td>a<td>b' * 1200}</table>{PROSE}</main>"))
    assert max(len(each.rows) for each in page.blocks) == 1000
    assert texts(page, "note") == ["Seekpane left out the last 200 rows of this table."]
    assert page.partial


def test_text_just_within_the_limit_on_depth_is_kept():
    assert "granite" in read(html("<blockquote>" * 245 + PROSE)).text


def test_markdown_and_plain_text_files():
    plain = {"Content-Type": "text/plain"}
    readme = read(f"# Tool\n\nUse it.\n\n```py\n{CODE}\n```\n", "https://a.org/R.md", headers=plain)
    assert (readme.title, texts(readme, "code")) == ("Tool", [CODE])
    assert read(CODE, headers=plain).text == CODE
    assert read("<p>One.\n\nTwo.", headers=plain).text == "<p>One.\n\nTwo."
