"""The rows of a redesigned page, guessed from its structure."""

from dataclasses import replace
from urllib.parse import parse_qsl

from selectolax.lexbor import LexborHTMLParser

from engine.model.reading import BY_STRUCTURE, Reading
from engine.net.exchange import Exchange
from engine.sources.builtin.duckduckgo.extras import next_form, zero_click
from engine.sources.builtin.duckduckgo.links import add_link, target_of
from engine.sources.failures import Unreadable
from engine.sources.parsing import ends_early, quote_tag, words
from engine.sources.rows import Rows

UNKNOWN_LAYOUT = "The result list has a layout that Seekpane does not know."
_CHANGED = "The page has changed, so these results are a guess from its structure."


def by_structure(exchange: Exchange, page: LexborHTMLParser) -> Reading | None:
    """A guess at the rows of a redesigned page, or None if it has nothing like results."""
    # These load only on the day that they are needed.
    from engine.sources.structure.listing import find_rows
    from engine.sources.structure.trust import Trust, searched_words, trust_in

    box = page.css_first("input[name=q][value]")
    title, _, site = words(page.css_first("title")).rpartition(" at ")
    if not (box or "DuckDuckGo" in site or "uddg=" in exchange.text):
        return None
    asked = dict(parse_qsl(exchange.request.body.decode(errors="replace"))).get("q")
    searched = searched_words(asked or (box and box.attrs.get("value")) or title)
    found, form = find_rows(page, target_of, searched), next_form(page)
    if is_cut := ends_early(exchange, page):
        found = found[:-1]
    trust = trust_in(
        page, found, searched, is_tracked=lambda link: "uddg=" in link, has_next=bool(form)
    )
    if trust is Trust.NONE:
        return None
    evidence = quote_tag(exchange, "href", next(e.link.href for e in found if not e.is_ad))
    if trust is Trust.DOUBT:
        return Unreadable(exchange, "unknown-layout", UNKNOWN_LAYOUT, evidence).reading
    rows = Rows()
    for each in found:
        snippet, date = (part.text if part else "" for part in (each.snippet, each.date))
        add_link(rows, each.link.href, each.title.text, snippet, date, ad=each.is_ad)
    reading = rows.reading(BY_STRUCTURE, evidence, zero_click(exchange, page), form)
    reading = reading.partial(BY_STRUCTURE, _CHANGED)
    if is_cut:
        return replace(reading, warning=f"{_CHANGED} It was cut off too.", next_page=())
    return reading


def has_more(guess: Reading, known: Reading) -> bool:
    """Whether the guess has every link that the selectors found, and some row or text beyond."""

    def parts(reading: Reading) -> int:
        return sum(1 + bool(e.snippet) + (e.title != e.url) for e in reading.results)

    has_all = {each.url for each in known.results} <= {each.url for each in guess.results}
    return has_all and parts(guess) > parts(known)
