"""A picture keeps its place and its caption, and a link's #fragment finds its block."""

from html import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from engine.formats.page import markdown, text
from engine.model.page import Picture
from engine.reader.judge import judge
from engine.store.page_packing import pack_page, unpack_page
from tests.support.pages import PROSE, exchange_of, html

URL = "https://example.org/news/harbour"
QUAY = "https://example.org/quay.jpg"
BLANK = "data:image/gif;base64,R0lGODlhAQABAAAAACw="
FIGURE = (
    "<figure><img src=/quay.jpg alt='A quay' width=640 height=480>"
    "<figcaption>At <b>dawn</b></figcaption></figure>"
)


def story(inner, url=URL):
    body = f"<article><h1>Harbour reopens</h1>{PROSE * 2}{inner}{PROSE}</article>"
    return judge(URL, exchange_of(html(body), url=url))


def pictures(page):
    return [each.picture for each in page.blocks if each.picture]


def test_a_figure_stays_in_its_place_with_its_caption():
    page = story(FIGURE)
    figure = page.blocks[4]
    assert (figure.kind, figure.text) == ("figure", "At dawn")
    assert figure.picture == Picture(QUAY, "A quay", 640, 480)
    assert f"![A quay]({QUAY})\\\nAt **dawn**\n" in markdown(page)
    assert "[Picture: A quay]\nAt dawn\n" in text(page)
    assert "At dawn" not in page.text
    assert unpack_page(URL, pack_page(page)).blocks == page.blocks


@pytest.mark.parametrize(
    "markup",
    [
        f"<img src='{BLANK}' data-src=/quay.jpg>",
        "<img src=/img/placeholder.png data-lazy-src=/quay.jpg>",
        "<img src=/s.jpg srcset='/w_3,h_2/s.jpg 300w, /quay.jpg 1000w, /huge.jpg 5000w'>",
        "<img src=/s.jpg srcset='/s.jpg, /quay.jpg 2x'>",
        "<picture><source type=image/avif srcset=/a><source srcset=/quay.jpg><img></picture>",
        f"<img class=lazy src='{BLANK}'><noscript><img src=/quay.jpg></noscript>",
        "<img data-src=/quay.jpg alt=A><noscript><img src=/quay.jpg alt=A></noscript>",
        "<object type=image/svg+xml data=/quay.jpg></object>",
        "<table><tr><th>View<tr><td><img src=/quay.jpg width=300></table>",
    ],
)
def test_a_picture_is_found_once_however_it_is_loaded(markup):
    assert [each.url for each in pictures(story(markup))] == [QUAY]


@pytest.mark.parametrize(
    "markup",
    [
        "<img src=/a.png width=16 height=16>",
        "<img src=/a.gif width=1>",
        "<img class='avatar photo' src=/a.jpg width=96>",
        "<noscript><img src='https://stats.example/p?id=1'></noscript>",
        "<p>Press <img src=/gear.png> to begin.</p>",
        "<svg viewBox='0 0 24 24'><path d='M0 0'/></svg>",
    ],
)
def test_an_icon_an_avatar_or_a_tracker_is_no_picture(markup):
    assert pictures(story(markup)) == []


@pytest.mark.parametrize(
    ("source", "is_kept"),
    [
        (f"data:image/png;base64,{'A' * 1000}", True),
        (f"data:image/png;base64,{'A' * 500_000}", False),
        ("file:///etc/a.png", False),
        ("/a.avif", False),
    ],
    ids=["data", "long data", "file", "avif"],
)
def test_a_picture_whose_address_cannot_be_used_still_has_its_place(source, is_kept):
    page = story(f"<img src='{source}' alt=Chart>")
    assert pictures(page) == [Picture(source if is_kept else "", "Chart")]
    assert "![Chart]()" in markdown(page)


def test_a_picture_does_not_cut_a_sentence_in_two():
    page = story("<p>The wall <img src=/quay.jpg width=300> is high.</p>")
    assert (page.blocks[4].text, page.blocks[5].picture.url) == ("The wall is high.", QUAY)


@given(st.text('![]()<>\\*`&#a "', max_size=12))
def test_alt_text_and_captions_stay_text_in_markdown(words):
    words = words.replace("&", "&amp;").replace("<", "&lt;")
    page = story(f"<figure><img src=/quay.jpg alt='{words}'><figcaption>{words}</figure>")
    tokens = MarkdownIt().parse(markdown(page))
    inline = [each for token in tokens for each in token.children or ()]
    marked = [each for each in inline if each.type not in ("text", "hardbreak")]
    assert [each.attrs.get("src") for each in marked] == [QUAY]


def test_a_markdown_file_has_its_pictures_and_its_links_to_headings():
    source = f"# Quay\n\nSee [below](#set-up).\n\n![A quay]({QUAY})\n\n## Set up!\n\nDone.\n"
    page = judge("a.md", exchange_of(source, headers={"Content-Type": "text/markdown"}, url=""))
    assert pictures(page) == [Picture(QUAY, "A quay")]
    assert page.blocks[0].spans[1].link == "#set-up"
    assert page.blocks[2].anchors == ("set-up",)


def test_every_id_finds_its_block_even_in_a_file_with_no_address():
    page = story(
        "<section id=part><h2 id=head>Walls</h2><p>High<sup><a id=back href=#n1>1</a></sup></p>"
        "<ol><li id=n1><p id=inner>Ibid.</p></ol></section>",
        url="",
    )
    found = {anchor: each.text for each in page.blocks for anchor in each.anchors}
    assert found == {
        "part": "Walls",
        "head": "Walls",
        "back": "High[1]",
        "n1": "Ibid.",
        "inner": "Ibid.",
    }
    assert "#n1" in [span.link for each in page.blocks for span in each.spans]


def test_an_embedded_video_leaves_a_link():
    page = story("<iframe src='https://www.youtube.com/embed/x' title='The storm'></iframe>")
    assert "[Video: The storm](https://www.youtube.com/embed/x)" in markdown(page)


def test_an_embedded_chart_or_document_leaves_a_link():
    page = story(
        "<iframe src=//charts.example/1 title='Tides'></iframe><iframe src=a.pdf></iframe>"
    )
    assert "[Embedded page: Tides](https://charts.example/1)" in markdown(page)
    assert "[Embedded page](https://example.org/news/a.pdf)" in markdown(page)


@pytest.mark.parametrize(
    ("markup", "link"),
    [
        (
            "<script src=https://gist.github.com/a/1f.js></script>",
            "[Code in a GitHub gist](https://gist.github.com/a/1f)",
        ),
        ("<embed src=/a.pdf>", "[PDF](https://example.org/a.pdf)"),
        ("<object data=/a.pdf><embed src=/a.pdf></object>", "[PDF](https://example.org/a.pdf)"),
    ],
)
def test_a_gist_or_a_pdf_leaves_one_link_and_the_text_after_it_stays(markup, link):
    page = story(markup)
    assert markdown(page).count(link) == 1 and page.text == story("").text


@pytest.mark.parametrize(
    "frame",
    [
        "src=https://count.example/ height=1",
        "src=https://count.example/ style='display: none'",
        "src=https://ads.example/slot height=250",
        "src=https://a.example/ title='Our newsletter'",
        "src=javascript:void(0)",
        "src=about:blank",
    ],
)
def test_a_frame_that_is_no_part_of_the_text_leaves_nothing(frame):
    assert story(f"<iframe {frame}></iframe>").blocks == story("").blocks


def test_a_frame_that_carries_its_html_is_read_in_its_place():
    inner = "<style>p{}</style><p>The fee is <b>12</b> crowns.</p><script>pay()</script>"
    page = story(f'<iframe srcdoc="{escape(inner)}"></iframe><p>Boats moor free of charge.</p>')
    assert "The fee is 12 crowns.\n\nBoats moor free of charge." in page.text
    assert "pay()" not in page.text and "p{}" not in page.text


@pytest.mark.parametrize(
    "attributes", ["hidden", "height=1", "class=ad", "src=https://www.youtube.com/embed/x"]
)
def test_the_html_of_a_hidden_frame_an_advert_or_a_player_is_not_text(attributes):
    page = story(f"<iframe {attributes} srcdoc='<p>Press here to begin.</p>'></iframe>")
    assert page.text == story("").text


def test_a_diagram_keeps_its_place_and_its_words():
    page = story(
        "<svg><title>Tides</title><text>Ebb</text><g><text><tspan>Slack</tspan><tspan>water</tspan>"
        "</text></g><foreignObject><div>Flood</div></foreignObject></svg>"
    )
    assert pictures(page) == [Picture("", "Tides · Ebb · Slack water · Flood")]
    assert pictures(story("<svg><text>Harbour</text><text>News</text></svg>")) == []


def test_the_source_of_a_diagram_keeps_its_lines():
    page = story("<div class=mermaid>\ngraph TD\n  Ebb --&gt; Flood\n</div>")
    assert "graph TD\n  Ebb --> Flood" in [each.text for each in page.blocks]


def test_a_table_in_a_cell_stays_in_its_row_and_column():
    fees = "<table><tr><td>day</td><td>5</td></tr><tr><td>night</td><td>9</td></tr></table>"
    page = story(
        "<table><tr><th>Quay</th><th>Fee</th><th>Depth</th></tr>"
        f"<tr><td>North</td><td>{fees}</td><td>4 m</td></tr></table>"
    )
    [table] = [each for each in page.blocks if each.rows]
    assert table.text == "Quay\tFee\tDepth\nNorth\tday | 5\nnight | 9\t4 m"


def test_a_table_that_is_in_no_cell_of_its_outer_one_keeps_its_text():
    inner = "<table><tr><td>Newlyn<td>Looe</table>"
    page = story(f"<table><tr><th>A<th>B</tr><tr>{inner}</tr><tr><td>x<td>y</table>")
    assert "Newlyn" in page.text and "Looe" in page.text


def test_a_frames_placeholder_leaves_its_link_and_a_deep_frame_spoils_no_page():
    page = story("<iframe src=https://charts.example/1 srcdoc='<p>Loading</p>'></iframe>")
    assert "(https://charts.example/1)" in markdown(page) and "Loading" not in page.text
    assert "past the reader's limits" in story(f"<iframe srcdoc='{'<div>' * 300}a'></iframe>").text
