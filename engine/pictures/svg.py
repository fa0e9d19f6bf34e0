"""Rewrites an SVG so that drawing it can load no file and no address.

QtSvg opens the files that <image>, <feImage> and <?xml-stylesheet?> name, also in an SVG that is
nested in a data: link.
"""

import base64
import re

from lxml import etree

from engine.pictures.formats import BadPicture, data_of, is_data_link, raster_format

LARGEST_SVG = 3_000_000  # bytes
_NOT_DRAWN = {"script", "foreignobject", "handler", "audio", "video", "animation", "font-face-uri"}
_PICTURES = {"image", "feimage"}
_OUTSIDE_CSS = re.compile(r"""(?i)@import[^;]*;?|url\((?![\s"']*#)[^)]*\)?""")


def safe_svg(data: bytes) -> bytes:
    """Raises BadPicture if it is no SVG."""
    parser = etree.XMLParser(
        resolve_entities="internal", no_network=True, remove_comments=True, remove_pis=True
    )
    try:
        root = etree.fromstring(data.lstrip(), parser)
    except etree.XMLSyntaxError:
        root = None
    if root is None or _name(root.tag) != "svg":
        raise BadPicture("That is not a whole PNG, JPEG, GIF, WebP or SVG picture.")
    etree.strip_elements(root, etree.Entity, with_tail=False)
    for element in list(root.iter("*")):
        _disarm(element)
    safe: bytes = etree.tostring(root, encoding="utf-8")  # without its DOCTYPE
    if len(safe) > LARGEST_SVG:
        raise BadPicture(f"The drawing is over {LARGEST_SVG // 1_000_000} MB, which is the limit.")
    return safe


def _disarm(element: etree._Element) -> None:
    tag = _name(element.tag)
    if tag in _NOT_DRAWN or _name(element.get("attributeName", "")) == "href":
        if (parent := element.getparent()) is not None:
            parent.remove(element)
        return
    if tag == "style":
        element.text = _inside_css("".join(element.itertext()))
        del element[:]
    for attribute, value in element.items():
        name = _name(attribute)
        if name == "href":
            # To QtSvg, an <image> with the link "#a" names a file.
            is_inside = value.startswith("#") and tag not in _PICTURES
            kept = value if is_inside else _embedded_raster(value) if tag in _PICTURES else ""
        else:
            kept = "" if name in ("base", "src") or name.startswith("on") else _inside_css(value)
        if kept:
            element.set(attribute, kept)
        else:
            del element.attrib[attribute]


def _embedded_raster(link: str) -> str:
    """The link is written anew, so that Qt cannot read other bytes from it than were checked."""
    data = data_of(link) if is_data_link(link := link.strip()) else b""
    kind = raster_format(data)
    return f"data:image/{kind};base64,{base64.b64encode(data).decode()}" if kind else ""


def _inside_css(css: str) -> str:
    """CSS without its links to outside. A backslash could spell one in disguise."""
    return _OUTSIDE_CSS.sub("none", css.replace("\\", ""))


def _name(qualified: str) -> str:
    return re.split("[}:]", qualified)[-1].lower()
