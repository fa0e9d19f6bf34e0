"""Pages of no known program, whose markup gives the reader little help."""

import pytest

from engine.reader.judge import judge
from tests.support.pages import PROSE, exchange_of, html

URL = "https://example.org/news/harbour"
TITLE = "<h1>Harbour reopens</h1>"
LONG = PROSE * 5
SENTENCE = "<p>KEPT is a sentence that the author wrote with care, and it runs on as most do.</p>"
NOTE = "<p>High<sup><a href=#n1>1</a></sup></p>"


def read(body, *parts, url=URL):
    return judge(url, exchange_of(html(body, *parts), url=url))


def story(inner, after="", head=""):
    return read(f"<article>{TITLE}{inner}{PROSE * 2}</article>{after}", "Harbour reopens", head)


def posts(name):
    by = "<div class=author><a href=/u/1>KEPT</a></div>"
    return f"<div class={name}>{by}<div>{SENTENCE}</div></div>" * 4


KEPT = {
    "posts": f"{TITLE}<div>{LONG}</div>{posts('post')}",
    "a thread of comments": f"{TITLE}{PROSE}<div class=comments>{posts('comment')}</div>",
    "a story before main": f"<div>{TITLE}{SENTENCE * 12}</div>"
    f"<main><div class=comments>{LONG * 6}</div></main>",
    "reviews": f"<main>{TITLE}{PROSE}<div class=reviews>{SENTENCE * 20}</div></main>",
    "dishes": f"{TITLE}<div>{LONG}</div><div id=menu>"
    + "<div class=menu-item><span class=menu-name>KEPT</span> <span>£4.50</span></div>" * 6
    + "</div>",
    "entries": f"<div>{TITLE}<div>{LONG}</div>"
    + "<div><h3>KEPT</h3><div>KEPT(a, b)</div><div>the count</div></div>" * 4
    + "</div>",
    "a recipe": f"<article>{TITLE}<div>{LONG}</div><div><ul>{'<li>2 cups of KEPT' * 7}</ul></div>",
    "verse": f"<main>{TITLE}<div>{LONG}</div><div>{'<div>a line of KEPT</div>' * 9}</div></main>",
    "updates": f"<main>{TITLE}<div>{LONG}</div>{f'<article>{SENTENCE * 2}</article>' * 3}</main>",
    "a price": f"<div><div>{TITLE}<p class=price>£4.50 for KEPT</p></div><div>{LONG}</div></div>",
    "notes in a footer": f"<article>{TITLE}{LONG}{NOTE}<footer><p id=n1>KEPT</footer></article>",
    "notes outside": f"<article>{TITLE}{LONG}{NOTE}</article><div><p id=n1>KEPT</div>",
    "a correction": f"<article>{TITLE}{LONG}<div class=disclaimer>{SENTENCE}</div></article>",
    "a section's id": f"{TITLE}{LONG}<section id=cookies><h2>Using cookies</h2>KEPT</section>",
    "the rest": f"{TITLE}{LONG}<div id=more style='display:none'>{SENTENCE}</div>",
    "an answer": f"{TITLE}{LONG}<div>Why?</div><div style='visibility:hidden'>{SENTENCE}</div>",
    "a marked notice": f"<div class=markdown-body>Hello</div><main>{TITLE}{SENTENCE * 9}</main>",
    "two marked parts": f"<div class=vp-doc>{SENTENCE}</div>" * 2,
    "common questions": SENTENCE + "<div class=question><div itemprop=text>KEPT?</div></div>" * 2,
}


@pytest.mark.parametrize("name", KEPT)
def test_nothing_of_the_authors_is_lost(name):
    assert read(KEPT[name]).text.count("KEPT") == KEPT[name].count("KEPT")


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("5<span class=sup>2</span>", "5^2"),
        ("<span class=price--compare>$50</span><span>$5</span>", "~~$50~~ $5"),
        ("$<span class=whole>19</span><span class=cents>99</span>", "$19.99"),
        ("<span class=a-price-whole>19</span><span class=a-price-fraction>99</span>", "19.99"),
        ("2<span><span class=num>1</span><span class=den>2</span></span> cups", "2 1/2 cups"),
        ("0.<span style='text-decoration:overline'>3</span>", "0.3\u0305"),
        ("by 14<a href=#fn2 role=doc-noteref>4</a>", "by 14[4]"),
        ("12<span class=sidenote>3 disagree</span>", "12 (3 disagree)"),
        ("<div class=flex><span>12</span><span>34</span></div>", "12 34"),
        ("<span class=sr-only>Not included:</span> backups", "Not included: backups"),
        ("<span role=img aria-label='3 of 5'>★★★★★</span>", "3 of 5"),
        ("<table><tr><th>A<td><i class=fa-check></i><td><i class=fa-times></i></table>", "A\t✓\t✗"),
        ("<pre><span class=line-number>1</span>2<sup>n+1</sup></pre>", "2^(n+1)"),
        ("<a data-cfemail=5a3b1a387439>[email protected]</a>", "a@b.c"),
        ("<m:math><m:mfrac><m:mn>1</m:mn><m:mn>2</m:mn></m:mfrac></m:math>", r"\frac{1}{2}"),
        ("<mjx-container><svg><g data-latex=x^2><g data-latex=x></svg></mjx-container>", "x^2"),
        (
            "<div role=table><div role=row><span role=rowheader>1</span><span role=cell>2</span>"
            "</div></div>",
            "1\t2",
        ),
    ],
)
def test_a_number_or_a_claim_does_not_change(markup, text):
    assert story(f"<div>{markup}</div>").blocks[0].text == text


FINNISH = "<p>Vahvista ennen kuin jatkat, kiitos kun jaksat odottaa meitä tässä asiassa tänään.</p>"


@pytest.mark.parametrize(
    ("verdict", "body"),
    [
        ("challenge", f"{FINNISH}<div class=cf-turnstile></div>"),
        ("challenge", f"{FINNISH}<form><img src=/captcha.png><input name=code></form>"),
        ("challenge", "<p>कृपया पुष्टि करें कि आप इंसान हैं</p>"),
        (
            "login",
            f"<h1>Kirjaudu</h1>{FINNISH}<form><input type=password><button>Kirjaudu</button>",
        ),
        ("consent", "<p>Wij verwerken persoonsgegevens.</p><button>Akkoord</button>"),
        ("blocked", "<p>Ihre Anfrage wurde blockiert.</p>"),
        ("paywall", "<p>Dieser Artikel ist nur mit einem Abo lesbar.</p>"),
        ("article", "<p>Call us.</p><form><textarea></textarea><div class=g-recaptcha></div>"),
        ("article", "<p>An old pond.</p><aside><form><input type=password></form></aside>"),
        ("article", "<p>Bake the cookies.</p><a href=/x>Allow me to explain</a>"),
        ("article", "<p>Open daily.</p><form><input type=checkbox> Dark</form>"),
        ("article", "<img src=/c.png alt='A cat argues with a robot'><script>a()</script>"),
    ],
)
def test_a_wall_is_told_from_a_short_page(verdict, body):
    assert read(body).verdict == verdict


@pytest.mark.parametrize(
    ("markup", "head", "byline", "published"),
    [
        ("<p>By Ann Lee and Bo Chen</p>", "", "Ann Lee and Bo Chen", None),
        (
            "<p class=byline>By Al Ng and Bo Wu",
            "<meta name=author content='Al Ng'>",
            "Al Ng and Bo Wu",
            None,
        ),
        ("<p class=byline>von Ann Lee, 3. März 2024</p>", "", "Ann Lee", "2024-03-03"),
        ("<p itemprop=author><b itemprop=name>Ann Lee</b><i>Writer</i></p>", "", "Ann Lee", None),
        ("<p class=byline>Photo by Ann Lee</p>", "", "", None),
        ("<p>Join us on <time datetime=2027-01-02>Friday</time></p>", "", "", None),
        ("", "<meta name=date content=0001-01-01>", "", None),
        ("<time>5 марта 2024</time>", "", "", "2024-03-05"),
    ],
)
def test_only_the_pages_own_authors_and_date_are_given(markup, head, byline, published):
    reply = "<span class=author>Troll</span><time datetime=2025-05-05>Then</time><p>Nice.</p>"
    page = story(markup, f"<div class=responses>{reply}</div>", head)
    assert (page.byline, page.published) == (byline, published)


@pytest.mark.parametrize(
    "pager",
    [
        "<a href='/news/harbour?p=2'>Next page</a>",
        "<a href='/news/harbour-2.html'>Seite 2</a>",
        "<a href='/news/harbour?pageNum=2'>Następna</a>",
        "<a href='/news/harbour?page=1'>Next</a>",
        "Page 1 of 3 <a href='/x/abc'>Next</a>",
    ],
)
def test_a_further_page_is_offered(pager):
    page = story("", f"<div>{pager}</div>")
    assert (page.partial, page.next_url) == (True, "https://example.org" + pager.split("'")[1])
