"""A run as one web page. It has no script, and loads only the pictures beside it."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from html import escape
from pathlib import Path

from engine.base.text import counted, dotted, shorten
from engine.base.version import VERSION
from engine.phone.link_run import Cell, LinkRun, Standing, tally
from engine.phone.report.facts import facts_of, shown

GENERATOR = '<meta name="generator" content="Seekpane'
_POLICY = "default-src 'none'; img-src 'self' file:; style-src 'unsafe-inline'"
# Each has a sign as well as a colour, and a meaning for a reader who knows nothing of adb.
_LOOKS = {
    Standing.LOADED: ("good", "✓", "The phone's browser says that the page loaded."),
    Standing.FAILED: ("bad", "✕", "The page gave an error, or the phone could not open it."),
    Standing.SLOW: ("warn", "…", "The page had not finished after {wait:g} seconds."),
    Standing.UNCONFIRMED: ("warn", "?", "Nothing shows whether it loaded. See any screenshot."),
    Standing.SENT: ("warn", "?", "It was handed to a service that confirms nothing."),
    Standing.NOT_SENT: ("none", "–", "The link never reached the phone, so it was not tested."),
}


def as_html(run: LinkRun, wait: float) -> str:
    title = f"{counted(len(run.targets), 'link')} on {counted(len(run.phones), 'phone')}"
    counts = Counter(each.standing for each in run.cells)
    totals = (
        f'<li class="{tone}"><b>{counts[standing]:,} {standing.value}</b>'
        f"<span>{meaning.format(wait=wait)}</span></li>"
        for standing, (tone, _, meaning) in _LOOKS.items()
        if counts[standing]
    )
    problems = "".join(f"<li>{each}</li>" for each in _problems(run))
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
{GENERATOR} {VERSION}">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Link test: {title}</title>
<style>
{Path(__file__).with_name("report.css").read_text("utf-8")}</style>
<h1>Link test: {title}</h1>
<p class="muted">The test opens each link on each phone, and asks the browser whether the page
loaded. Begun on {run.began:%Y-%m-%d at %H:%M %Z}, with Seekpane {VERSION}.</p>
<ul class="totals">{"".join(totals)}</ul>
{problems and f"<h2>What went wrong</h2><ul>{problems}</ul>"}
<h2>All results</h2>
<div class="wide"><table>{"".join(_table(run))}</table></div>
<h2>Screenshots and details</h2>
{"".join(_section(number, row) for number, row in enumerate(run.rows, 1))}
</html>
"""


def _text(text: str) -> str:
    return f"<bdi>{escape(shown(text))}</bdi>"


def _problems(run: LinkRun) -> Iterator[str]:
    for number, row in enumerate(run.rows, 1):
        phones = defaultdict[str, list[str]](list)
        for cell in (each for each in row if each.standing in (Standing.FAILED, Standing.SLOW)):
            phones[cell.words].append(cell.phone.name)
        for words, names in phones.items():
            link = f'<a href="#link-{number}">Link {number}</a>, {_text(row[0].target.url)}'
            yield f"{link}: <b>{_text(words)}</b>, on {_text(', '.join(names))}."
    for at, phone in enumerate(run.phones):
        if missed := [row[at] for row in run.rows if row[at].standing is Standing.NOT_SENT]:
            why = missed[0].delivery.reason if missed[0].delivery else ""
            count = f"{len(missed)} of {counted(len(run.rows), 'link')}"
            yield f"{_text(phone.name)} <b>did not get {count}</b>: {_text(why)}."
        unsure = (row[at] for row in run.rows if row[at].standing is Standing.UNCONFIRMED)
        for words, times in Counter(each.words for each in unsure).items():
            count = f"{times} of {counted(len(run.rows), 'link')}"
            why = words.partition(": ")[2]
            yield f"{_text(phone.name)} <b>did not confirm {count}</b>: {_text(why)}."


def _table(run: LinkRun) -> Iterator[str]:
    yield '<thead><tr><th scope="col">Link</th>'
    for at, phone in enumerate(run.phones):
        about = dotted(phone.model, phone.android and f"Android {phone.android}", phone.id)
        totals = tally(row[at] for row in run.rows)
        yield f'<th scope="col">{_text(phone.name)}<small>{_text(about)}<br>{totals}</small></th>'
    yield "</tr></thead>"
    for number, row in enumerate(run.rows, 1):
        link = _text(shorten(shown(row[0].target.url), 120))
        yield f'\n<tr><th scope="row"><a href="#link-{number}">{number}. {link}</a></th>'
        yield from (f"<td>{_badge(each)}</td>" for each in row)
        yield "</tr>"


def _badge(cell: Cell) -> str:
    tone, sign, _ = _LOOKS.get(cell.standing, _LOOKS[Standing.UNCONFIRMED])
    return f'<span class="badge {tone}">{sign} {_text(cell.words)}</span>'


def _section(number: int, row: list[Cell]) -> str:
    heading = f'<h3 id="link-{number}">{number}. {_text(row[0].target.url)}</h3>'
    return f'<section>{heading}<div class="cards">{"".join(map(_card, row))}</div></section>\n'


def _card(cell: Cell) -> str:
    picture = f'<p class="blank">No screenshot. {_text(cell.no_picture)}</p>'
    if cell.picture:
        alt = escape(f"The screen of {shown(cell.phone.name)}")
        picture = f'<a href="{cell.picture}"><img src="{cell.picture}" alt="{alt}"></a>'
    facts = "".join(f"<dt>{name}<dd>{_text(value)}" for name, value in facts_of(cell).items())
    delivery, note = cell.delivery, ""
    if delivery and not delivery.succeeded:
        note = delivery.message
    elif delivery and delivery.caveat and cell.standing not in (Standing.FAILED, Standing.SLOW):
        note = f"But {delivery.caveat}."
    return (
        f"<article><h4>{_text(cell.phone.name)}</h4>{_badge(cell)}{picture}"
        f"{note and f'<p>{_text(note)}</p>'}<dl>{facts}</dl></article>"
    )
