"""What a page embeds is not fetched, so a video, a chart, a PDF or a gist leaves a link.

A frame that carries its own HTML needs no fetching, and is read in its place.
"""

import re

from lxml.html import HtmlElement

from engine.base.text import clean, shorten
from engine.reader.html.tree import is_inside, look_of, number_in, parse
from engine.reader.limits import OverLimit

EMBED_TAG = "embedded-page"  # what `mark_embeds` puts before each
_LONGEST_TITLE = 1000  # characters
_LOWEST = 100  # pixels. A lower frame is a button or a counter of visits

_PLAYER = re.compile(
    r"(https?:)?//[\w.]*(youtube(-nocookie)?|vimeo|dailymotion|bilibili)\.com/(embed|video|player)"
)
_GIST = re.compile(r"(https?:)?//gist\.github\.com/[\w/-]+\.js")
_PDF = re.compile(r"(?i)\.pdf($|[?#])")
_NO_PART_OF_THE_TEXT = re.compile(
    r"(?i)(?<![a-z])(ads?|adverts?|advertisement|banner|sponsored|comments?)(?![a-z])"
    r"|doubleclick|syndication|adserver|adsystem|tagmanager|captcha|consent|disqus"
    r"|newsletter|subscri|sign-?(up|in)|login|/plugins/(like|share|page|follow)"
    r"|display:\s*none|visibility:\s*hidden"
)


def unfold_frames(root: HtmlElement) -> None:
    for frame in root.xpath("//iframe[@srcdoc]"):
        # With an address too, its HTML is only a placeholder, and it leaves a link.
        has_address = _is_on_web(frame.get("data-src") or frame.get("src", ""))
        if has_address or not _is_shown_in_text(frame, "", frame.get("title", "")):
            continue
        try:
            body = parse(frame.get("srcdoc")).find("body")
        except OverLimit:
            body = parse("<p>[A frame here is past the reader's limits.]").find("body")
        if body is not None:
            body.tag, body.tail = "div", frame.tail
            body.set("class", clean(frame.get("class")))  # which may hide it
            frame.getparent().replace(frame, body)


def mark_embeds(root: HtmlElement) -> None:
    for each in list(root.iter("iframe", "object", "embed", "script")):
        source = (each.get("data-src") or each.get("src") or each.get("data", "")).strip()
        title = shorten(clean(each.get("title")), _LONGEST_TITLE)
        if each.tag == "script":
            kind = "Code in a GitHub gist" if _GIST.match(source) else ""
            source = source.partition(".js")[0]
        elif each.tag != "iframe":
            kind = "PDF" if _PDF.search(source) or each.get("type") == "application/pdf" else ""
        elif _PLAYER.match(source):
            kind = "Video"
        else:
            kind = "Embedded page" if _belongs_to_text(each, source, title) else ""
        if kind and source:
            label, link = f"{kind}: {title}" if title else kind, re.sub("^//", "https://", source)
            # Beside it, because the parser may have put the text that follows inside an <embed>.
            each.addprevious(each.makeelement(EMBED_TAG, src=link, title=label))


def _belongs_to_text(frame: HtmlElement, source: str, title: str) -> bool:
    return _is_on_web(source) and _is_shown_in_text(frame, source, title)


def _is_on_web(source: str) -> bool:
    return bool(source) and not re.match(r"(?i)(?!https?:)[a-z]+:", source)


def _is_shown_in_text(frame: HtmlElement, source: str, title: str) -> bool:
    if "hidden" in frame.attrib or frame.get("aria-hidden") == "true":
        return False
    height = number_in(frame.get("height", "").removesuffix("px"), _LOWEST)
    names = f"{source} {title} {frame.get('id', '')} {look_of(frame)}"
    return height >= _LOWEST and not (
        _NO_PART_OF_THE_TEXT.search(names) or is_inside(frame, "noscript")
    )
