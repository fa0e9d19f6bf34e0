"""Finds footnotes by the links to them, since their own names and places vary."""

import re
from urllib.parse import unquote

from lxml.html import HtmlElement

from engine.reader.html.tree import BLOCKS, text_before, text_of

NOTE_ROLE = "doc-footnote"
_NOTES = f"(.//@role[. = '{NOTE_ROLE}'] | .//@class[. = 'footnotes' or . = 'endnotes'])/.."
_SIGN = re.compile(r"[\[(]?(\d{1,3}|[a-z]|[*†‡]{1,3})[\])]?")
_REFERENCE = re.compile(r"(?i)note|\bfn|\bref|#_?(fn|ftn|edn)")


def mark_footnotes(root: HtmlElement) -> None:
    """Gives each note `NOTE_ROLE`, and raises its number, which may follow another number."""
    wanted = set()
    for link in root.xpath("//a[starts-with(@href, '#')]"):
        if not _SIGN.fullmatch(sign := text_of(link)):
            continue
        is_raised = link.getparent().tag == "sup" or link.find(".//sup") is not None
        names = " ".join(link.get(each, "") for each in ("class", "role", "href"))
        if is_raised or (text_before(link).strip() and _REFERENCE.search(names)):
            wanted.add(unquote(link.get("href")[1:]))
            if not is_raised and sign.isalnum():
                raised = link.makeelement("sup")
                raised.text, link.text, link[:] = sign, None, [raised]
    for target in root.xpath("//*[@id] | //a[@name]") if wanted else ():
        if target.get("id") in wanted or target.get("name") in wanted:
            holders = (each for each in (target, *target.iterancestors()) if each.tag in BLOCKS)
            next(holders).set("role", NOTE_ROLE)


def gather_footnotes(story: HtmlElement, scope: HtmlElement) -> None:
    """Moves to the end of the story those notes that stand outside it."""
    around = {story, *story.iterancestors()}
    for notes in scope.xpath(_NOTES):
        if notes not in around and story not in notes.iterancestors():
            notes.tail = None
            story.append(notes)


def holds_footnote(element: HtmlElement) -> bool:
    return bool(element.xpath(f"boolean(descendant-or-self::*/@role[. = '{NOTE_ROLE}'])"))
