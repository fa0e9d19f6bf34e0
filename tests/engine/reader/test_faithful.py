"""The reader keeps what the author wrote and what it means, or says that it did not."""

import json
import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from engine.formats.page import markdown
from engine.model.page import Block, BlockKind, ReadOptions, Span
from engine.reader.judge import judge
from tests.support.pages import PROSE, exchange_of, html, page_reply

URL = "https://example.org/news/harbour"
MENU = "<div class=menu><a href=/>Home</a> <a href=/b>Tide tables</a> <a href=/c>Shop</a></div>"


def read(body, *parts, url=URL, **options):
    return judge(url, exchange_of(html(body, *parts), url=url), ReadOptions(**options))


def story(inner):
    return read(f"{MENU}<article><h1>Harbour reopens</h1>{PROSE}{inner}{PROSE}</article>")


def test_each_page_of_the_corpus_of_losses_reads_as_its_manifest_says(corpus):
    for label in json.loads((corpus / "losses/manifest.json").read_bytes()):
        page = judge(URL, exchange_of((corpus / "losses" / label["file"]).read_bytes()))
        assert [each for each in label["holds"] if each not in page.text] == [], label["file"]
        assert [each for each in label["lacks"] if each in page.text] == [], label["file"]
        for name in label.keys() & {"verdict", "partial", "byline"}:
            assert getattr(page, name) == label[name], label["file"]


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("It costs <del>50</del><ins>5</ins> now", "It costs ~~50~~ 5 now"),
        ("It is <s>not <b>so</b> </s>safe", "It is ~~not so~~ safe"),
        ("<span style='text-decoration: line-through'>9</span> 7", "~~9~~ 7"),
        ("2<sup>n</sup> and 10<sup>-3</sup> and e<sup>x+1</sup>", "2^n and 10^-3 and e^(x+1)"),
        ("2<sup>2<sup>n</sup></sup> and x<sup>2</sup>y", "2^(2^n) and x^(2)y"),
        ("log<sub>2</sub>8, x<sub>i</sub> and H<sub>2</sub>O", "log₂8, x_i and H₂O"),
        ("the 2<sup>nd</sup> Acme<sup>®</sup>", "the 2nd Acme®"),
        ("in 1990<sup><a href=#n3>3</a></sup>", "in 1990[3]"),
        ("1<sup>1</sup>/<sub>2</sub> cups at $19<sup>99</sup>", "1 1/2 cups at $19.99"),
        ("<math><mfrac><mn>1</mn><mn>2</mn></mfrac></math>", r"\frac{1}{2}"),
        ("<math><msqrt><msup><mi>x</mi><mn>3</mn></msup></msqrt></math>", r"\sqrt{x^{3}}"),
        (r"<span class='math'>\(\sqrt{x}\)</span> or $5 and $6", r"\sqrt{x} or $5 and $6"),
        ("<ruby>港<rp>(</rp><rt>みなと</rt><rp>)</rp></ruby>へ", "港(みなと)へ"),
        ("He said <q>safe</q>", "He said “safe”"),
        ("Press <button>Save</button> first", "Press Save first"),
        ("Wa&shy;ter<wbr>mill", "Watermill"),
        ("It is <meter value=3 max=5></meter> full", "It is 3/5 full"),
        ("<input type=checkbox checked>Paid <input type=checkbox>Sent", "☑ Paid ☐ Sent"),
        ("Set <select><option>1<option selected>2</select> here", "Set 2 here"),
        ("Over <span class=counter data-target=1200>0</span> boats", "Over 1200 boats"),
        ("Only <span class=counter data-target=#top>0</span> boats", "Only 0 boats"),
        ("I <img class=emoji alt=❤ src=a.png> it", "I ❤ it"),
    ],
)
def test_flattening_markup_changes_no_number_or_claim(markup, text):
    assert story(f"<p>{markup}</p>").blocks[2].text == text


def test_a_command_in_a_box_to_copy_from_is_code_and_a_link_to_share_is_nothing():
    page = story("<div><input readonly value='pip install  tides'></div>")
    assert (page.blocks[2].kind, page.blocks[2].text) == (BlockKind.CODE, "pip install  tides")
    assert story(f"<div><input readonly value={URL}></div>").blocks == story("").blocks


def test_a_grid_by_its_roles_is_a_table():
    head = "<div role=row><div role=columnheader>Boat</div><div role=columnheader>Fee</div></div>"
    row = "<div role=row><div role=gridcell>Yawl</div><div role=gridcell>9</div></div>"
    assert story(f"<div role=grid>{head}{row}</div>").blocks[2].text == "Boat\tFee\nYawl\t9"


def test_markdown_has_the_same_meaning():
    page = story("<p>Now <del>50</del>5, 2<sup>n</sup>, <math alttext='a_1<b'></math> for $x$</p>")
    written = markdown(page)
    assert r"Now ~~50~~ 5, 2^n, $a_1< b$ for \$x\$" in written
    assert "<s>50</s>" in MarkdownIt().enable("strikethrough").render(written)


@pytest.mark.parametrize(
    ("markup", "kept"),
    [
        ("<table><tr class=header><th>Tide<th>Time<tr><td>High<td>6:10</table>", "Tide\tTime"),
        ("<table><tr><th>Day<th>Open<tr><td>Mon<td rowspan=2>No<tr><td>Tue</table>", "Tue\tNo"),
        ("<code style='display: block'>if a:\n    b()</code>", "if a:\n    b()"),
        (
            f"<aside><p>{'Mind the steps. ' * 6}",
            "Mind the",
        ),
        ("<details><summary>Is it free?</summary>Yes.</details>", "Is it free?\n\nYes."),
        ("<div style='white-space: pre-wrap'>One line\nAnother</div>", "One line\nAnother"),
    ],
)
def test_what_the_author_wrote_is_kept(markup, kept):
    page = story(f"<div>{markup}</div>")
    assert (kept in page.text, "Tide tables" in page.text) == (True, False)


def test_lists_keep_the_numbers_that_the_text_refers_to():
    page = story(
        "<ol reversed><li>a<li>b</ol><ol type=a><li>c<li>d</ol><ol type=I start=4><li>e</ol>"
    )
    assert [each.marker for each in page.blocks if each.marker] == ["2.", "1.", "a.", "b.", "IV."]
    assert "- b. d" in markdown(page)


def test_a_restaurants_menu_is_not_navigation():
    dishes = "".join(f"<li>Grilled fish number {n} <b>£1{n}</b></li>" for n in range(6))
    page = read(f"{MENU}<h1>The Quay</h1>{PROSE}<div id=menu><h2>Menu</h2><ul>{dishes}</ul></div>")
    assert ("Grilled fish number 5 £15" in page.text, "Tide tables" in page.text) == (True, False)


def test_every_card_of_a_listing_is_kept():
    cards = "".join(
        f"<article><h2><a href=/{n}>The {n}th report on the new sea wall</a></h2><p>Hi.</article>"
        for n in range(12)
    )
    page = read(f"{MENU}<main>{cards}</main><footer>{PROSE}</footer>")
    assert (page.text.count("report on"), "granite" in page.text) == (12, False)


def test_every_post_of_a_thread_has_its_author():
    posts = "".join(
        f"<article><a href=/members/{name}>{name}</a><time datetime=2024-05-0{n}T10:00></time>"
        f"<div class=bbWrapper>{text}</div><div class=signature>Sent by gull</div></article>"
        for n, (name, text) in enumerate((("ann", "Why?"), ("bo", PROSE), ("ann", "Thanks.")), 1)
    )
    page = read(MENU + posts)
    assert [each.text for each in page.blocks if each.level] == ["ann", "bo", "ann"]
    assert (page.byline, page.published, page.text[-7:]) == ("ann", "2024-05-01", "Thanks.")


@pytest.mark.parametrize(
    ("markup", "byline", "published"),
    [
        ("", "", None),
        (
            "<p class=byline>By <a rel=author>Ann Lee</a> and <a rel=author>Bo Kim</a>",
            "Ann Lee and Bo Kim",
            None,
        ),
        ("<p class=post-date>3. März 2024</p>", "", "2024-03-03"),
        ("<p class=post-date>03/04/2024</p>", "", None),
        ("<p class=post-date>Updated May 5, 2024</p>", "", None),
    ],
)
def test_an_author_or_a_date_is_only_what_the_page_states(markup, byline, published):
    comment = "<div class=comment><b class=author>Cy</b><time datetime=2025-01-01></time>Hi</div>"
    page = read(f"<article><h1>Harbour</h1>{markup}{PROSE}</article>{comment}")
    assert (page.byline, page.published) == (byline, published)


@pytest.mark.parametrize(
    ("url", "link", "goes_on"),
    [
        (URL, "?page=2", True),
        (URL, f"{URL}/2/", True),
        (f"{URL}/page-2", f"{URL}/page-3", True),
        (f"{URL}?page=3", "?page=2", False),
        (URL, "/news/lighthouse", False),
        ("https://example.org/news/7", "/news/8", False),
    ],
)
def test_an_article_with_a_further_page_is_partial_and_offers_it(url, link, goes_on):
    page = read(f"<article>{PROSE * 2}</article><a rel=next href={link}>Next</a>", url=url)
    assert (page.partial, page.next_url.endswith(link)) == (goes_on, goes_on)


def test_a_page_that_lost_much_says_so_and_everything_gives_it():
    tiles = "".join(f"<div class=related-tile><p>{n}{PROSE[3:200]}</p></div>" for n in range(9))
    body = (
        f"{MENU}<main><h1>Harbour</h1><p>Three words here, and then a few more.</p>{tiles}</main>"
    )
    page, everything = read(body), read(body, everything=True)
    assert (page.partial, "--all" in page.message) == (True, True)
    assert (everything.partial, everything.text.count("The harbour reopened")) == (False, 9)
    assert everything.text.startswith("Home Tide tables Shop")


def test_everything_does_not_make_a_wall_an_article():
    page = read("<p>Please verify you are human.</p>", everything=True)
    assert (page.verdict, page.text) == ("challenge", "Please verify you are human.")


BUTTON = "<form method=post action=/x><input type=hidden name=t value=1><button>OK</button></form>"


@pytest.mark.parametrize(
    ("verdict", "body"),
    [
        ("challenge", "<h1>Kurze Frage</h1><p>Bitte bestätigen Sie, dass Sie ein Mensch sind.</p>"),
        ("challenge", f"<p>Подтвердите, что вы не робот.</p>{PROSE}{BUTTON}"),
        ("challenge", "<p>请完成安全验证后继续访问。</p>"),
        (
            "challenge",
            "<p>Thibitisha kwanza.</p><form><input type=checkbox><input type=submit></form>",
        ),
        (
            "challenge",
            "<p>Kirjoita kuvan merkit.</p><form><img src=/captcha><input name=captcha></form>",
        ),
        (
            "consent",
            f"<p>Vi bruger cookies. {'Læs mere her. ' * 20}</p><form action=/consent></form>",
        ),
        ("login", "<p>Connectez-vous pour lire cette page.</p>"),
        ("paywall", "<p>Este artículo es exclusivo para suscriptores.</p>"),
        ("needs_javascript", "<p>JavaScriptを有効にしてください。</p>"),
        ("not_found", "<h1>Страница не найдена</h1>"),
        ("article", "<p>Heute geschlossen.</p>"),
        ("article", f"<p>The kettle is £20.</p>{BUTTON}"),
        ("article", "<p>Write to us.</p><form><textarea></textarea><input type=checkbox></form>"),
        ("article", f"<h1>Oat cookies</h1><p>Bake the cookies for ten minutes.</p>{BUTTON}"),
    ],
)
def test_a_wall_in_any_language_is_told_from_a_short_page(verdict, body):
    assert read(body).verdict == verdict


def test_no_captured_bot_check_is_an_article(corpus):
    files = [*corpus.glob("*/challenge*.html"), *corpus.glob("*/blocked*.html")]
    assert files
    assert [f.name for f in files if judge(URL, exchange_of(f.read_bytes())).is_article] == []


def refresh(content, body=""):
    return page_reply(body, "Moved", f"<meta http-equiv='Refresh' content=\"{content}\">")


async def test_a_meta_refresh_is_followed_as_a_redirect(engine, services):
    other = f"{services.url}/page".replace("127.0.0.1", "localhost")
    services.serve("page", page_reply())
    services.serve("old", refresh("0; URL='/page'"))
    services.serve("slow", refresh("300; url=/page", PROSE * 9))
    services.serve("away", refresh(f"0; url={other}"))
    old, slow, away = [
        await engine.reader.read(f"{services.url}/{name}", typed=True)
        for name in ("old", "slow", "away")
    ]
    assert (old.final_url, old.is_article) == (f"{services.url}/page", True)
    assert (slow.final_url, away.verdict) == (f"{services.url}/slow", "refused")


async def test_a_saved_page_is_read_again_when_the_reader_has_improved(engine):
    reply, blocks = exchange_of(html()), (Block(BlockKind.PARAGRAPH, (Span("A poor reading"),)),)
    page = replace(judge(URL, reply), exchanges=(reply,), blocks=blocks)
    current, *_ = await engine.library.save(replace(page, url=f"{URL}/current"))
    older, *_ = await engine.library.save(replace(page, reader_version=0))
    assert (await engine.library.page(current.id)).text == "A poor reading"
    assert "granite" in (await engine.library.page(older.id)).text
    assert [each.id for each in await engine.library.find("granite")] == [older.id]


TAGS = "b i s sup sub span q a code li div blockquote td ruby rt".split()


@given(st.lists(st.sampled_from([f"<{end}{tag}>" for tag in TAGS for end in ("", "/")])))
def test_no_inline_markup_loses_a_word(tags):
    marked = "".join(f"{tag} w{'x' * n}w " for n, tag in enumerate(tags))
    text = read(f"{PROSE}{marked}", everything=True).text
    assert re.findall(r"wx*w", text.partition("stronger.")[2]) == re.findall(r"wx*w", marked)


@pytest.mark.parametrize(
    ("rules", "is_struck"),
    [
        (".a{color:red} /* } */ .b, p span.x {color:grey; text-decoration: line-through}", True),
        ("@import 'a.css'; .x{text-decoration-line:line-through}", True),
        (".x:hover{text-decoration:line-through}", False),
        (".done .x{text-decoration:line-through}", False),
        ("@media print{.x{text-decoration:line-through}}", False),
    ],
)
def test_a_price_that_the_pages_own_style_strikes_out(rules, is_struck):
    page = read(
        f"{PROSE}<style>{rules}</style><p>It costs <span class='x y'>50</span> 5 euros.</p>"
    )
    assert ("~~50~~ 5" if is_struck else "costs 50 5") in page.text


def test_a_wikis_warning_is_kept_although_it_is_not_printed():
    notes = "<div class='noprint wiki-message'>This section is disputed.</div>"
    notes += "<div class=noprint>Edit</div>"
    url = "https://wiki.example/A"
    text = judge(url, exchange_of(html(f"<div class=mw-parser-output>{notes}{PROSE}</div>"))).text
    assert text.startswith("This section is disputed.\n\nThe harbour")
