"""A made-up site that answers searches with web pages."""

from tests.support.services import Reply

NOTHING = '<p class="none">Sorry, no results were found.</p>'
SIGN_IN = '<form action="/login"><input name="user"><input type="password"></form>'
WALL = '<div class="g-recaptcha"></div>'
SOURCE = """
name = "Club"
url = "URL/club/find?q={query}"
format = "html"
[rows]
list = ".hit"
title = "h3::text"
url = "a::attr(href)"
snippet = ".text"
published = "time::attr(datetime)"
empty = ".none"
"""


def hits(word="harbour", numbers=range(4)):
    rows = (
        f'<li class="hit"><h3><a href="pages/{n}">Note {n} on the <b>{word}</b></a></h3>'
        f'<p class="text">What the members wrote in week {n}, with &lt;b&gt; in it.</p>'
        f'<time datetime="2024-05-0{n % 9 + 1}">May</time></li>'
        for n in numbers
    )
    return f"<ol>{''.join(rows)}</ol>"


def page(body, head="", **options):
    menu = '<nav><a href="/">Home</a> <a href="/about">About</a></nav>'
    text = f"<!doctype html><html><head>{head}</head><body>{menu}<main>{body}</main></body></html>"
    return Reply(text.encode(), **options)


def site(otherwise=None, more=""):
    """It has rows for "harbour" alone."""
    return lambda seen: (
        page(hits() + more) if seen.query == "harbour" else otherwise or page(NOTHING)
    )
