"""What stands beside the rows: the instant answer, and the form for the next page."""

from selectolax.lexbor import LexborHTMLParser

from engine.model.result import Answer
from engine.net.exchange import Exchange, Pairs
from engine.sources.builtin.duckduckgo.links import unwrap
from engine.sources.parsing import href, words
from engine.sources.rows import answer


def zero_click(exchange: Exchange, page: LexborHTMLParser) -> Answer | None:
    box = page.css_first("#zero_click_abstract") if "zero_click" in exchange.text else None
    if box is None and "Zero-click" in exchange.text and not page.css_first("#links"):
        for cell in page.css("table tr:first-child > td:only-child"):
            if words(cell).startswith("Zero-click info:") and cell.parent and cell.parent.parent:
                box = cell.parent.parent.css_first("tr:nth-child(2) > td")
                break
    if box is None:
        return None
    text, links = words(box), box.css("a")
    more = links[-1] if links and links[-1].css_first("q") else None  # More at <q>Wikipedia</q>
    url = unwrap(href(more or page.css_first(".zci__heading a")))
    return answer(text.removesuffix(words(more)).rstrip(), url)


def next_form(page: LexborHTMLParser) -> Pairs:
    # Later pages have a Previous form too, placed first.
    forms = page.tags("form")
    marked = (each for each in forms if "next_form" in (each.attrs.get("class") or "").split())
    labelled = (each for each in reversed(forms) if each.css_first("[type=submit][value^=Next]"))
    form = next(marked, None) or next(labelled, None)
    fields = form.css("input[type=hidden][name]") if form else []
    return tuple((each.attrs.get("name") or "", each.attrs.get("value") or "") for each in fields)
