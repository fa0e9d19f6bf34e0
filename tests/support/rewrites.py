"""Redesigns that start afresh: the same rows, written in the markup of another designer."""

from html import escape
from urllib.parse import quote, urlsplit

# Each is a row. {ad} is where an ad has its label.
ROWS = {
    "card is one link": '<a href="{link}"><h3>{title}</h3>{ad}<cite>{shown}</cite>'
    "<p>{text}</p></a>",
    "card of spans": '<a href="{link}"><span>{title}</span>{ad}<span>{shown}</span>'
    "<span>{text}</span></a>",
    "site and title in the link": '<div><a href="{link}"><div><span>{site}</span><cite>{crumbs}'
    "</cite></div><h3>{title}</h3></a>{ad}<div>{text}</div></div>",
    "site above": '<article><div><span>{site}</span>{ad}<a href="{link}">{crumbs}</a></div>'
    '<h2><a href="{link}">{title}</a></h2><p>{text}</p></article>',
    "definitions": '<dt><a href="{link}">{title}</a>{ad}</dt><dd>{text}</dd><dd>{shown}</dd>',
    "bare lines": '<p><a href="{link}">{title}</a>{ad}<br>{text}<br><i>{shown}</i></p>',
    "bare text": '<li><h3><a href="{link}">{title}</a></h3>{ad}{text}<div>{shown}</div></li>',
    "no wrapper": '<h3><a href="{link}">{title}</a></h3>{ad}<p>{text}</p><cite>{shown}</cite><hr>',
    "cells": '<tr><td>{n}.</td><td><a href="{link}">{title}</a>{ad}</td><td>{text}</td>'
    "<td>{shown}</td></tr>",
    "heading beside its link": "<div><h3>{title}</h3>{ad}<p>{text}</p>"
    '<a href="{link}">Visit this page</a></div>',
    "link over the card": '<div><a href="{link}" aria-label="Open"></a><h3>{title}</h3>{ad}'
    "<p>{text}</p><cite>{shown}</cite></div>",
    "buttons": '<div><h3><a href="{link}">{title}</a></h3>{ad}<p>{text}</p><cite>{shown}</cite>'
    "<button>Block this site from all of my results</button>"
    '<a href="/html/?q=site:{host}">More from {host}</a></div>',
    "a note in each row": '<div><h3><a href="{link}">{title}</a></h3>{ad}<p>{text}</p>'
    "<small>{shown}</small><div>Share your feedback about this site with us</div></div>",
    "hidden words": '<div><h3><a href="{link}">{title}<span class="sr-only"> (opens in a new tab)'
    "</span></a></h3>{ad}<p>{text}</p><div hidden>{long}</div><cite>{shown}</cite></div>",
    "icon": '<div><h3><a href="{link}"><svg><title>Link</title></svg>{title}</a></h3>{ad}'
    "<p>{text}</p><cite>{shown}</cite></div>",
    "sitelinks": '<div><h3><a href="{link}">{title}</a></h3>{ad}<p>{text}</p><cite>{shown}</cite>'
    "{more}</div>",
    "cached": '<div><h3><a href="{link}">{title}</a></h3>{ad}<p>{text}</p>'
    '<a href="https://web.archive.org/web/{url}">Cached</a></div>',
    "cached first": '<div><a href="https://web.archive.org/web/{url}">Cached</a>'
    '<h3><a href="{link}">{title}</a></h3>{ad}<p>{text}</p></div>',
    "details": '<details open><summary><a href="{link}">{title}</a>{ad}</summary><p>{text}</p>'
    "</details>",
    "own elements": '<x-hit><x-name><a href="{link}">{title}</a></x-name>{ad}<x-text>{text}'
    "</x-text><x-url>{shown}</x-url></x-hit>",
    "footer in the row": '<article><header><a href="{link}">{title}</a>{ad}</header><p>{text}</p>'
    "<footer>{shown} · 3 days ago</footer></article>",
}
AROUND = {"definitions": "<dl>{}</dl>", "cells": "<table>{}</table>"}
# Each is what marks an ad: a label in its row, and what stands around the ads.
ADS = {
    "label": ("<span>Ad</span>", "{}"),
    "label with a mark": ("<span>Sponsored · Why this ad?</span>", "{}"),
    "for screen readers": ('<span class="sr-only">Sponsored</span>', "{}"),
    "heading beside": ("", "<h2>Ads</h2><div>{}</div>"),
    "picture": ('<img alt="Ad" src="a.png">', "{}"),
    "heading": ("", "<section><h2>Sponsored links</h2>{}</section>"),
    "named region": ("", '<section aria-label="Ads">{}</section>'),
    "data": ("", '<div data-layout="ad">{}</div>'),
}
LONG = "A preview of the page, which is shown only while the pointer rests on the row. " * 9
PROMOTIONS = "".join(
    f'<div><a href="https://{name}.example/">Get our {name}</a>'
    f"<p>Protect what is yours on every device with our {name}.</p></div>"
    for name in ("browser", "newsletter", "podcast")
)


def rewritten(rows, query, design, ads="label", *, is_wrapped=True, group=0):
    """A page with two ads, and then `rows` of a link, a title and a snippet."""
    label, around = ADS[ads]
    bought = [
        (f"https://ad{n}.example/buy", f"Buy {query}", f"The best {query}, on sale this week.")
        for n in (1, 2)
    ]
    made = [_row(design, n, each, "", is_wrapped) for n, each in enumerate(rows, 1)]
    paid = "".join(_row(design, 0, each, label, is_wrapped) for each in bought)
    whole = AROUND.get(design, "{}")
    if group:
        made = [
            f"<div>{whole.format(''.join(made[at : at + group]))}</div>"
            for at in range(0, len(made), group)
        ]
        body = around.format(whole.format(paid)) + "".join(made)
    elif label:
        body = whole.format(paid + "".join(made))
    else:
        body = around.format(whole.format(paid)) + whole.format("".join(made))
    return (
        f"<!doctype html><html><title>{escape(query)} at DuckDuckGo</title><body><form>"
        f'<input name="q" value="{escape(query)}"></form><main>{body}</main>'
        f"<div>{PROMOTIONS}</div></body></html>"
    )


def _row(design, number, row, label, is_wrapped):
    url, title, text = row
    parts = urlsplit(url)
    link = f"//duckduckgo.com/l/?uddg={quote(url, safe='')}&rut=1" if is_wrapped else url
    values = {
        "link": link,
        "url": url,
        "title": title,
        "text": text,
        "host": parts.netloc,
        "shown": parts.netloc + parts.path.rstrip("/"),
        "crumbs": " › ".join([f"https://{parts.netloc}", *filter(None, parts.path.split("/"))]),
        "site": parts.netloc.split(".")[-2].capitalize(),
    }
    more = "".join(
        f'<li><a href="https://{parts.netloc}/{name}">{name}</a></li>' for name in ("Help", "Blog")
    )
    return ROWS[design].format(
        **{name: escape(value) for name, value in values.items()},
        n=number,
        ad=label,
        long=LONG,
        more=f"<ul>{more}</ul>" if number == 1 else "",
    )
