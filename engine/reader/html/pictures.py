"""Which images are a page's pictures, where each really is, and which text is a caption."""

import re
from itertools import islice

from lxml import etree
from lxml.html import HtmlElement

from engine.base.links import LONGEST_LINK, is_web_link
from engine.base.text import clean, dotted, shorten
from engine.model.page import Picture
from engine.reader.html.tree import HEADINGS, drop, holds, is_inside, text_before, text_of
from engine.sources.parsing import absolute

LONGEST_DATA_URL = 400_000  # characters; a longer picture keeps its place, with no address
_LONGEST_PLACEHOLDER = 400  # characters of a data: address that only holds a picture's place
_LARGEST_ICON = 64  # pixels
_THICKEST_LINE = 10  # pixels
_WANTED_WIDTH = 1200  # pixels, for a column on a dense screen
_LONGEST_ALT, _LONGEST_CAPTION = 1000, 2000  # characters
_FEWEST_LABELS = 3  # in a diagram. A drawing with fewer is a logo or a badge
_NEAR = 5  # levels between a picture and the element that holds its caption too

# A script copies one of these into `src` or `srcset` as the picture comes into view.
_LAZY_SETS = ("data-srcset", "data-lazy-srcset", "data-original-set")
_LAZY_SOURCES = (
    *("data-src", "data-lazy-src", "data-original", "data-lazy", "data-actualsrc", "data-echo"),
    *("data-orig-src", "data-original-src", "data-delayed-url", "data-hi-res-src", "data-url"),
)
_CANDIDATE = re.compile(r"[\s,]*(\S*[^\s,])(?:\s+(\d{1,5}(?:\.\d+)?)([wx]))?[^,]*")
_DATA_URL = re.compile(r"data:image/(png|jpe?g|gif|webp|svg\+xml)[;,]")
_DRAWN_SHAPE = re.compile(r"path|circle|line|poly|text")
_UNREADABLE = re.compile(r"(?i)\.(avif|jxl|heic)(\?|$)|^image/(avif|jxl|heic)")
_PLACEHOLDER = re.compile(
    r"(?i)/(\w+[-_])?(blank|spacer|transparent|clear|placeholder|loading|lazy|1x1|pixel)\.\w+$"
)
_ORNAMENT_NAME = re.compile(
    r"(?i)avatar|emoji|emoticon|smil(ey|ie)|(?<![a-z])(icon|logo|badge|spinner)s?(?![a-z])"
    r"|(author|profile|user)[-_]*(photo|pic|image|img)"
)
_ORNAMENT_ADDRESS = re.compile(
    r"(?i)gravatar\.|favicon|shields\.io|/(avatars?|emojis?|emoticons|smil(ey|ie)s|icons?)/"
    r"|(/avatar|/icon|logo|/badge|button)([-_@][\w-]*)?\.\w+(\?|$)"
    r"|/(pixel|beacon|track|tr|collect)/?\?"
)
_CAPTION = re.compile(r"(?i)caption|(photo|image|media)[-_]*(credit|description)")


def reveal_pictures(root: HtmlElement) -> None:
    """Makes an ordinary <img> of each picture in a <noscript> or an <object>."""
    for each in list(root.iter("noscript", "object", "amp-img")):
        if each.tag == "noscript":
            _use_fallback(each)
        elif each.tag == "amp-img" or each.get("type", "").startswith("image/"):
            stated = {"src": each.get("data", ""), "alt": text_of(each), **each.attrib}
            each.clear(keep_tail=True)
            each.tag = "img"
            for name in stated.keys() & {"src", "srcset", "alt", "width", "height"}:
                each.set(name, stated[name])


def describe_drawing(svg: HtmlElement) -> None:
    """Empties an <svg>, which is not drawn. Its label keeps the words of a chart or a diagram."""
    label = svg.get("aria-label") or svg.findtext("title") or ""
    etree.strip_elements(svg, "style", "script", with_tail=False)
    tags = ("text", "foreignobject")
    outermost = (each for each in svg.iter(*tags) if not is_inside(each, *tags))
    lines = (clean(" ".join(each.itertext())[:_LONGEST_ALT]) for each in outermost)
    words = list(filter(None, lines))
    if len(words) >= _FEWEST_LABELS:
        label = dotted(label, *words)
        svg.set("role", "figure")
    svg.text, svg[:] = None, []
    svg.set("aria-label", label)


def picture_of(image: HtmlElement, base: str) -> Picture | None:
    """The picture of an <img> or an <svg>. None for an icon, an avatar or a tracking pixel."""
    width, height = _pixels(image, "width"), _pixels(image, "height")
    is_small = 0 < max(width, height) <= _LARGEST_ICON
    if is_small or 0 < width <= _THICKEST_LINE or 0 < height <= _THICKEST_LINE:
        return None
    alt = shorten(clean(image.get("alt") or image.get("aria-label")), _LONGEST_ALT)
    if image.tag == "svg":
        is_drawing = image.get("role") == "figure" or is_inside(image, "figure") or (alt and width)
        return Picture("", alt, width, height) if is_drawing and not _is_icon(image) else None
    source = _source(image)
    if not (source or alt) or _is_ornament(image, source, is_sized=bool(width or height)):
        return None
    return Picture(_address(source, base), alt, width, height)


def is_caption(element: HtmlElement, image: HtmlElement) -> bool:
    """Whether the element is a caption of that image, with nothing that needs its own block."""
    if element.tag != "figcaption" and not _CAPTION.search(element.get("class", "")):
        return False
    if holds(element, "img", "pre", "table", "li", *HEADINGS):
        return False
    around = set(islice(image.iterancestors(), _NEAR))
    holders = list(islice(element.iterancestors(), 1 if element.tag == "figcaption" else 3))
    return not around.isdisjoint(holders) and len(text_of(element)) <= _LONGEST_CAPTION


def _use_fallback(noscript: HtmlElement) -> None:
    """Shows the picture that is meant for browsers without scripts, in place of its lazy twin."""
    image = noscript.find(".//img")
    if image is None or text_of(noscript):
        return
    beside = (each for each in (noscript.getprevious(), noscript.getnext()) if each is not None)
    twins = [
        twin
        for each in beside
        if each.tag in ("img", "picture", "span")
        for twin in each.iter("img")
        if twin.get("alt", "") == image.get("alt", "") or not _source(twin)
    ]
    for twin in twins[:1]:
        drop(twin)
    if twins or image.get("alt") or is_inside(noscript, "figure"):  # any other counts visits
        noscript.tag = "span"


def _source(image: HtmlElement) -> str:
    """The best of the image's addresses, as it is written."""
    holder = next(image.iterancestors("picture"), None)
    others = [] if holder is None else list(holder.iter("source"))
    # A source with a media query is for another screen, so it comes last.
    others.sort(key=lambda each: "media" in each.attrib)
    for each in (image, *(e for e in others if not _UNREADABLE.search(e.get("type", "")))):
        for name in (*_LAZY_SETS, *_LAZY_SOURCES, "srcset", "src"):
            if written := each.get(name, "").strip():
                choices = _by_fitness(written) if name.endswith("set") else [written]
                if source := next(filter(_is_usable, choices), ""):
                    return source
    return ""


def _by_fitness(srcset: str) -> list[str]:
    """The addresses of a srcset. The one nearest to the wanted width is first."""
    widths = {
        address: float(number or 1) * (1 if unit == "w" else _WANTED_WIDTH / 2)
        for address, number, unit in _CANDIDATE.findall(srcset[:20_000])
    }
    return sorted(widths, key=lambda each: abs(widths[each] - _WANTED_WIDTH))


def _is_usable(source: str) -> bool:
    if source.startswith("data:"):
        is_svg = source.startswith("data:image/svg") and "base64" not in source[:40]
        return bool(_DRAWN_SHAPE.search(source)) if is_svg else len(source) > _LONGEST_PLACEHOLDER
    is_template = "{" in source
    return not (is_template or _UNREADABLE.search(source) or _PLACEHOLDER.search(f"/{source}"))


def _address(source: str, base: str) -> str:
    if _DATA_URL.match(source):
        return clean(source).replace(" ", "%20") if len(source) <= LONGEST_DATA_URL else ""
    url = absolute(source, base).replace(" ", "%20")
    return url if len(url) < LONGEST_LINK and is_web_link(url) else ""


def _is_ornament(image: HtmlElement, source: str, *, is_sized: bool) -> bool:
    holder = next(image.iterancestors("figure"), None)
    if holder is not None and "figcaption" in (holder[0].tag, holder[-1].tag):
        return False
    named = (image, *islice(image.iterancestors(), 2))
    names = " ".join(each.get("class", "") for each in named if each.tag != "body")
    if _ORNAMENT_NAME.search(names) or _ORNAMENT_ADDRESS.search(source[:LONGEST_LINK]):
        return True
    is_in_sentence = re.search(r"\w ?$", text_before(image)[-2:]) and (image.tail or "").strip()
    return not is_sized and (bool(is_in_sentence) or is_inside(image, *HEADINGS, "button"))


def _is_icon(svg: HtmlElement) -> bool:
    return is_inside(svg, "a", "button", "figcaption", "blockquote") or bool(
        _ORNAMENT_NAME.search(f"{svg.get('class')} {svg.get('aria-label')}")
    )


def _pixels(image: HtmlElement, side: str) -> int:
    """The stated width or height, or 0."""
    styled = re.search(rf"(?<![\w-]){side}\s*:\s*(\d{{1,5}})(\.\d+)?px", image.get("style", ""))
    found = styled or re.fullmatch(r"\s*(\d{1,5})(\.\d+)?(px)?\s*", image.get(side, ""))
    return int(found[1]) if found else 0
