"""What inline markup means, and how to keep that meaning in plain text.

A mark is a span that only plain text needs, such as the ^ of 2^n. The window draws the real thing.
"""

import re
from collections.abc import Iterable
from itertools import groupby

from lxml.html import HtmlElement

from engine.model.page import Span, SpanKind, Spans
from engine.reader.html.tree import look_of

_BOLD = frozenset(("b", "strong", "dt", "summary", "caption"))
_ITALIC = frozenset(("i", "em", "cite", "var", "dfn"))
_CODE = frozenset(("code", "kbd", "samp", "tt"))
_STRUCK = re.compile(
    r"(?i)line-through|\bstrike(d|through|out)?\b|\b(old|was|crossed)[-_]+(price|out)"
    r"|price[-_]+(old|was|compare)\b|compare[-_]*at[-_]*price"
)
_RAISED = re.compile(
    r"vertical-align\s*:\s*super|\bsuperscript\b|relative;\s*top\s*:\s*-[\d.]+e[mx]"
    r"|(^|\s)(sup|align-super|footnote-ref|(price[-_]*)?cents)(\s|$)"
)
_LOWERED = re.compile(r"vertical-align\s*:\s*sub|\b(subscript|align-sub)\b")
_LONGEST_SCRIPT = 8  # characters, of a <span> that is taken as raised or lowered
_LONGEST_NOTE_SIGN = 11  # characters
_NEEDS_NO_MARK = re.compile(r"st|nd|rd|th|e|er|ère|re|ème|o|º|ª")
_LOW_DIGITS = str.maketrans("0123456789+-−=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎")


def styled(element: HtmlElement, style: Span) -> Span:
    """The style inside the element. A style is handed down as a Span with no text."""
    tag = element.tag
    if is_struck(element):
        style = style._replace(struck=True)
    if tag in _BOLD:
        return style._replace(bold=True)
    if tag in _ITALIC:
        return style._replace(italic=True)
    return style._replace(code=True) if tag in _CODE else style


def is_struck(element: HtmlElement) -> bool:
    if element.tag in ("del", "s", "strike") or element.get("role") == "deletion":
        return True
    look = look_of(element)
    is_marked = ("stri" in look or "through" in look or "price" in look) and _STRUCK.search(look)
    # `hover:line-through` strikes it only under the pointer, and a bowling page has strikes too.
    is_plain = element.get("class") != "strike" or element.tag == "span"
    return element.get("data-a-strike") == "true" or bool(
        is_marked and is_plain and not re.search(r"(?<!decoration)(?<!line):line-through", look)
    )


def script_kind(element: HtmlElement) -> SpanKind | None:
    """Whether the element is raised or lowered."""
    if element.tag != "span":
        return {"sup": SpanKind.RAISED, "sub": SpanKind.LOWERED}.get(element.tag)
    look = look_of(element)
    if _RAISED.search(look):
        is_box = "top" in look and len(element.text_content()) > _LONGEST_SCRIPT
        return None if is_box else SpanKind.RAISED
    return SpanKind.LOWERED if _LOWERED.search(look) else None


def as_script(kind: SpanKind, inner: list[Span], before: str, after: str) -> list[Span]:
    """The spans of a raised or lowered element, between the text `before` and `after` it."""
    text = "".join(each.text for each in inner).strip()
    is_raised = kind is SpanKind.RAISED
    spans = [each._replace(kind=each.kind or kind) for each in inner]
    if not re.search(r"[^\W_]|[+−-]", text) or re.fullmatch(r"\[.*\]|TM|SM", text):
        return spans
    if is_raised and any(each.link for each in inner) and len(text) <= _LONGEST_NOTE_SIGN:
        return [mark("["), *spans, mark("]")]
    if is_raised and before[-1:].isdigit() and _NEEDS_NO_MARK.fullmatch(text):
        return spans
    if is_raised and re.fullmatch(r"[.,]?\d\d", text) and re.search(r"[$€£] ?[\d,]+[.,]?$", before):
        return spans if text[0] in ".," or before[-1] in ".," else [mark("."), *spans]  # cents
    if is_raised and text.isdigit() and (after == "/" or after.startswith("⁄")):  # as in 1½
        return [mark(" "), *spans] if before[-1:].isdigit() else spans
    if not is_raised and before[-1:] in ("/", "⁄"):
        return spans
    if not is_raised and re.fullmatch(r"[\d+−=()-]+", text):
        return [each._replace(text=each.text.translate(_LOW_DIGITS)) for each in inner]
    sign = "^" if is_raised else "_"
    if re.fullmatch(r"[+−-]?(\d+|\w)", text) and not after[:1].isalnum():
        return [mark(sign), *spans]
    return [mark(f"{sign}("), *spans, mark(")")]


def mark(text: str) -> Span:
    return Span(text, kind=SpanKind.MARK)


def tidy(spans: Iterable[Span]) -> Spans:
    """Collapses white space as a browser does, and joins neighbours of one style."""
    kept: list[Span] = []
    for span in spans:
        text = span.text
        if text == "\n":
            _strip_end(kept, " ")
        if not kept:
            text = text.lstrip()
        elif kept[-1].text[-1] in " \n":
            text = text.lstrip(" ")
        if text and not (text == "\n" and [each.text for each in kept[-2:]] == ["\n", "\n"]):
            kept.append(span if text is span.text else span._replace(text=text))
    _strip_end(kept, None)
    runs = groupby(kept, key=lambda span: span[1:])
    joined = [Span("".join(each.text for each in run), *style) for style, run in runs]
    return tuple(_with_strikes_marked(joined) if any(s.struck for s in joined) else joined)


def _with_strikes_marked(spans: list[Span]) -> list[Span]:
    """Puts ~~ around each struck run, and a space between it and a word that takes its place."""
    marked: list[Span] = []
    runs = [list(run) for _, run in groupby(spans, key=lambda span: span.struck)]
    for run, following in zip(runs, [*runs[1:], [Span("")]], strict=True):
        text = "".join(each.text for each in run)
        if not (run[0].struck and text.strip()):
            marked += run
            continue
        run[0] = run[0]._replace(text=run[0].text.lstrip())
        _strip_end(run, None)
        is_joined = bool(re.match(r"[\w$€£]", following[0].text))
        marked += [Span(" " if text[0].isspace() else ""), mark("~~"), *run, mark("~~")]
        marked.append(Span(" " if text[-1].isspace() or is_joined else ""))
    return [each for each in marked if each.text]


def _strip_end(spans: list[Span], characters: str | None) -> None:
    while spans:
        last = spans.pop()
        if text := last.text.rstrip(characters):
            spans.append(last._replace(text=text))
            return
