"""Finds the element by which a site says that nothing matched."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from engine.sources import css
from engine.sources.sites.signs import is_shown
from engine.sources.structure.naming import names_of, tag_of
from engine.sources.structure.pieces import lineage

_THINGS = r"(?:results?|match(?:es)?|hits|pages|items|posts|documents|articles|entries|products)"
# A bare "0 results" will not do, since "10 results" contains it.
_SAYS_SO = re.compile(
    rf"(?i)\bno (?:\w+ )?{_THINGS}\b|\bnothing (?:was |has been )?(?:found|matche[sd])"
    rf"|(?:not|n['’]t) (?:find|match|return|yield) any|found nothing|[a-z:] 0 {_THINGS}\b"
    r"|keine (?:\w+ )?(?:ergebnisse|treffer)|nichts gefunden|aucun résultat|sin resultados"
    r"|ningún resultado|nessun risultato|nenhum resultado|geen resultaten|ничего не найдено"
)
_NAMED_SO = re.compile(
    r"(?i)(?:no|zero|empty)[-_]*(?:search[-_]*)?(?:result|match|hit)|nothing|nonefound"
)
_TROUBLE = re.compile(
    r"(?i)\b(?:error|failed|unavailable|timed out|too many|try again later|maintenance"
    r"|too short|(?:log|sign) ?in|javascript)\b"
)
_UNSEEN = ("script", "style", "noscript", "template", "option", "textarea")


def suggest_empty(page: LexborHTMLParser, with_rows: LexborHTMLParser, nonsense: str) -> str:
    """CSS for a notice that `page` has and `with_rows` lacks, or "" if there is none."""
    for node in page.css("body *"):
        text = node.text(deep=False)
        if node.tag in _UNSEEN or not text.strip() or _TROUBLE.search(node.text()):
            continue
        for selector in _ways_to(node, _phrase(text, nonsense)):
            is_found = any(map(is_shown, css.elements(page, selector)))
            if is_found and not any(map(is_shown, css.elements(with_rows, selector))):
                return selector
    return ""


def _phrase(text: str, nonsense: str) -> str:
    """The words that say so, without the query or anything that CSS would have to escape."""
    parts = re.split(rf'(?i){re.escape(nonsense)}|[.!"“”«»„\\\x00-\x1f]', text)
    return next((each.strip(" '‘’:") for each in parts if _SAYS_SO.search(each)), "")


def _ways_to(node: LexborNode, phrase: str) -> Iterator[str]:
    """A class of its own will do. A general one, such as `.alert`, needs the words too."""
    named = [
        (each, name.css)
        for each in lineage(node)[:3]
        for name in names_of(each)
        if name.css[0] in ".#["
    ]
    yield from (name for each, name in named if _is_notice(each, name))
    if phrase:
        holds = f':contains("{phrase}")'
        for each, name in named:
            is_self = each.mem_id == node.mem_id
            yield name + holds if is_self else f"{name} {tag_of(node).css}{holds}"
        yield tag_of(node).css + holds


def _is_notice(node: LexborNode, name: str) -> bool:
    return bool(_NAMED_SO.search(name)) and not _TROUBLE.search(node.text())
