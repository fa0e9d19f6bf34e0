"""How a page asks to be cited, from its `citation_*`, Dublin Core and JSON-LD data."""

import html
import re
from collections.abc import Mapping, Sequence
from typing import Any

from engine.base.text import clean, without_tags
from engine.model.citation import Citation, doi_in, names_apart
from engine.reader.html.credits import stated_date
from engine.reader.html.titles import names_site

Tags = Mapping[str, Sequence[str]]
_WORK = re.compile(r"Article|Posting|Report|Thesis|Book$|Chapter|Dataset|CreativeWork$")
_NO_DATES = ("0", "1970-01-01")  # how the dates begin that programs write for none


def read_citation(
    tags: Tags, things: Sequence[dict[str, Any]], title: str, site_names: list[str]
) -> Citation:
    """Each field comes from the first source that gives it. `title` is the page's heading."""
    general = Citation(title=title, date=_date(_first(tags, "article:published_time")))
    stated = (_highwire(tags), _dublin_core(tags), _linked_data(things, title))
    # Some sites give their own name as the title of each page.
    titled = (e._replace(title="") if names_site(e.title, site_names) else e for e in stated)
    sources = (*titled, general)
    return Citation._make(next(filter(None, each), each[0]) for each in zip(*sources, strict=True))


def _highwire(tags: Tags) -> Citation:
    def value(*names: str) -> str:
        return _first(tags, *(f"citation_{each}" for each in names))

    return Citation(
        title=value("title"),
        authors=_names(tags.get("citation_author") or names_apart(value("authors"))),
        date=_date(value("publication_date", "date", "cover_date", "year", "online_date")),
        journal=value("journal_title"),
        conference=value("conference_title", "conference"),
        book=value("inbook_title", "book_title"),
        publisher=value("publisher"),
        school=value("dissertation_institution"),
        institution=value("technical_report_institution"),
        volume=value("volume"),
        number=value("issue", "technical_report_number"),
        pages=_pages(value("firstpage"), value("lastpage")),
        doi=doi_in(value("doi")),
        isbn=value("isbn"),
        issn=value("issn"),
        arxiv=value("arxiv_id"),
    )


def _dublin_core(tags: Tags) -> Citation:
    terms = {
        found[1]: values
        for name, values in tags.items()
        if (found := re.fullmatch(r"dc(?:terms)?[.:](.+)", name))
    }
    identifiers = (*terms.get("identifier.doi", ()), *terms.get("identifier", ()))
    creators = terms.get("creator") or terms.get("creator.personalname", ())
    return Citation(
        title=_first(terms, "title"),
        authors=_names([name for each in creators for name in each.split(";")]),
        date=_date(_first(terms, "issued", "date.issued", "date")),
        publisher=_first(terms, "publisher"),
        doi=next(filter(None, map(doi_in, identifiers)), ""),
    )


def _linked_data(things: Sequence[dict[str, Any]], heading: str) -> Citation:
    by_id = {str(each["@id"]): each for each in things if "@id" in each and len(each) > 1}
    works = [each for each in things if _is_work(each, heading)]
    pages = [each for each in things if "WebPage" in _kinds(each)]
    work = next(iter(works or pages), {})

    def objects(value: object) -> list[dict[str, Any]]:
        """A property's values, with a reference followed, and a bare string as a name."""
        listed = value if isinstance(value, list) else [value] if value else []
        named = (each if isinstance(each, dict) else {"name": each} for each in listed)
        return [by_id.get(str(each.get("@id")), {}) | each for each in named]

    # An article is part of an issue, which is part of a volume, which is part of a periodical.
    wholes = [work]
    while len(wholes) < 5 and (outer := objects(wholes[-1].get("isPartOf"))):
        wholes.append(outer[0])

    def value(key: str) -> str:
        return next(filter(None, (_text(each.get(key)) for each in wholes)), "")

    authors = {_name(each): "Organization" in _kinds(each) for each in objects(work.get("author"))}
    identifiers = objects(work.get("identifier")) + objects(work.get("sameAs"))
    dois = (doi_in(_text(each.get("value") or each.get("name"))) for each in identifiers)
    pages_in_print = _pages(_text(work.get("pageStart")), _text(work.get("pageEnd")))
    return Citation(
        title=_title(work, heading) if works else "",
        authors=_names(list(authors)),
        groups=tuple(name for name, is_group in authors.items() if name and is_group),
        date=_date(_text(work.get("datePublished"))),
        journal=next((_name(each) for each in wholes if "Periodical" in _kinds(each)), ""),
        publisher=next(map(_name, objects(work.get("publisher"))), ""),
        volume=value("volumeNumber"),
        number=value("issueNumber"),
        pages="" if "Posting" in _kinds(work) else pages_in_print,  # a forum counts its own pages
        doi=next(filter(None, dois), ""),
        isbn=value("isbn"),
        issn=value("issn"),
    )


def _is_work(thing: dict[str, Any], heading: str) -> bool:
    """Sites also give their own counters as a Dataset."""
    if "Dataset" in _kinds(thing) and heading and not thing.keys() & {"author", "creator"}:
        return _likeness(_title(thing, heading), heading) > 0
    return bool(_WORK.search(_kinds(thing)))


def _title(work: dict[str, Any], heading: str) -> str:
    """Wikipedia's `headline` is a description, so `name` is taken where only it is the heading."""
    headline, name = _text(work.get("headline")), _text(work.get("name"))
    return name if not headline or _likeness(name, heading) == 1 else headline


def _likeness(title: str, heading: str) -> float:
    """The share of their words that both have."""
    first, second = (set(re.findall(r"\w+", each.casefold())) for each in (title, heading))
    return len(first & second) / max(len(first | second), 1)


def _kinds(thing: dict[str, Any]) -> str:
    return str(thing.get("@type", ""))


def _name(thing: dict[str, Any]) -> str:
    parts = (_text(thing.get(each)) for each in ("familyName", "givenName"))
    return _text(thing.get("name")) or ", ".join(filter(None, parts))


def _text(value: object) -> str:
    """JSON-LD's text often holds HTML's entities."""
    return str(value) if type(value) is int else clean(html.unescape(clean(value)))


def _first(tags: Tags, *names: str) -> str:
    return next((tags[each][0] for each in names if tags.get(each)), "")


def _names(names: Sequence[str]) -> tuple[str, ...]:
    """A link to someone's profile is no name."""
    return tuple(each for each in map(without_tags, names) if each and "://" not in each)


def _pages(first: str, last: str) -> str:
    return f"{first}–{last}" if first and last and last != first else first


def _date(written: str) -> str:
    """As much of a date as is given: a year alone stays a year."""
    if found := re.match(r"(\d{4})(?:[-/](0?[1-9]|1[0-2]))?$", written, re.ASCII):
        date = f"{found[1]}-{found[2]:0>2}" if found[2] else found[1]
    else:
        years = re.findall(r"(?<!\d)[12]\d{3}(?!\d)", written, re.ASCII)
        date = stated_date(written) or (years[0] if len(years) == 1 else "")
    return "" if date.startswith(_NO_DATES) else date
