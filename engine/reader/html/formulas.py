"""Finds a page's formulas, and leaves each in the tree once, as TeX in a <tex> element."""

import re

from lxml.html import HtmlElement

from engine.base.text import clean
from engine.reader.html.tree import drop, is_inside

# What KaTeX, MathJax and Wikipedia wrap around a formula and the pictures of it.
_WRAPPER = re.compile(
    r"\b(katex|katex-display|mwe-math-element|MathJax(_\w+)?|MJX_Assistive_MathML)(?![\w-])"
)
_DISPLAY = re.compile(r"katex-display|MathJax\w*_Display|mwe-math-\S*(display|block)")
_DELIMITED = re.compile(
    r"(?s)\\\((.+?)\\\)|\\\[(.+?)\\\]|\$\$(.+?)\$\$|(\\begin\{(\w+\*?)\}.+?\\end\{\5\})"
)
_WITH_DOLLARS = re.compile(rf"{_DELIMITED.pattern}|(?<![\w\\$])\$(?=\S)([^$\n]+?)(?<=\S)\$(?!\d)")
_IMAGE_CLASS = re.compile(r"\b(latex|tex|math|equation|mwe-math-fallback-image-\w+)\b")
_SHAPES = {
    "mfrac": r"\frac{{{}}}{{{}}}",
    "mroot": r"\sqrt[{1}]{{{0}}}",
    "msup": "{}^{{{}}}",
    "msub": "{}_{{{}}}",
    "msubsup": "{}_{{{}}}^{{{}}}",
    "munder": r"\underset{{{1}}}{{{0}}}",
    "mover": r"\overset{{{1}}}{{{0}}}",
    "munderover": "{}_{{{}}}^{{{}}}",
}
_ESCAPES = str.maketrans(
    {each: f"\\{each}" for each in "{}%#&$_"}
    | {"\\": r"\backslash "}
    | dict.fromkeys("\u2061\u2062\u2063", "")
    | {"\u2064": "+"}
)


def mark_formulas(root: HtmlElement) -> None:
    """Call it before scripts and hidden elements are removed, since formulas are kept in both."""
    scripts = " ".join(f"{e.get('src', '')} {(e.text or '')[:2000]}" for e in root.iter("script"))
    for script in root.xpath("//script[starts-with(@type, 'math/tex')]"):
        while (drawn := script.getprevious()) is not None and "MathJax" in drawn.get("class", ""):
            drop(drawn)
        _replace(script, script.text or "", "display" in script.get("type"))
    for each in root.xpath("//*[name() = 'm:math' or name() = 'mml:math']/descendant-or-self::*"):
        each.tag = each.tag.rpartition(":")[2]
    for math in list(root.iter("math")):
        outer = math
        for above in list(math.iterancestors())[:4]:
            if _WRAPPER.search(above.get("class", "")) or above.tag.startswith("mjx-"):
                outer = above
        if outer is math and "none" in (hider := math.getparent()).get("style", ""):
            outer = hider if len(hider) == 1 and hider.tag == "span" else math
        is_display = math.get("display") == "block" or _DISPLAY.search(outer.get("class", ""))
        _replace(outer, _source(math), bool(is_display))
    for each in root.xpath("(//@data-latex | //@data-math | //@data-tex)/.."):
        tex = each.get("data-latex") or each.get("data-math") or each.get("data-tex")
        # Each part of a formula may have its own TeX, and is out of the tree by now.
        if tex and is_inside(each, "body"):
            outer = next(each.iterancestors("mjx-container"), each)
            _replace(outer, tex, outer.tag == "div" or outer.get("display") == "true")
    for image in list(root.iter("img")):
        names = f"{image.get('class', '')} {image.getparent().get('class', '')}"
        if image.get("alt") and _IMAGE_CLASS.search(names):
            _replace(image, image.get("alt"), False)
    # Elsewhere \( and $ are ordinary characters, so only a page that loads a typesetter has these.
    is_typeset = re.search("(?i)mathjax|katex", scripts)
    pattern = _WITH_DOLLARS if re.search(r"""["']\$["']""", scripts) and is_typeset else _DELIMITED
    marked = (
        "//*[contains(@class, 'math') or contains(@class, 'arithmatex')][self::span or self::div]"
    )
    for scope in [root] if is_typeset else root.xpath(marked):
        _mark_delimited(scope, pattern)


def _replace(element: HtmlElement, tex: str, is_display: bool) -> None:
    tex = clean(tex)
    if styled := re.fullmatch(r"\{\\(?:display|text)style (.*)\}", tex):  # as Wikipedia writes it
        tex = styled[1].strip()
    element.clear(keep_tail=True)
    element.tag, element.text = "tex", tex
    if is_display:
        element.set("display", "block")


def _source(math: HtmlElement) -> str:
    for each in math.iter("annotation"):
        if "tex" in each.get("encoding", "").lower():
            return str(each.text_content())
    # Some sites strip the <annotation> tag, and leave its TeX as loose text.
    loose = "".join(math.xpath("semantics/text() | text()")).strip()
    return str(math.get("alttext") or loose or _tex(math))


def _tex(element: HtmlElement) -> str:
    """MathML as TeX."""
    tag = element.tag
    if tag in ("annotation", "annotation-xml", "mphantom", "none"):
        return ""
    if tag == "mspace":
        return r"\;"
    if tag in ("mi", "mn", "mo", "mtext", "ms"):
        return _token(element)
    parts = [_tex(each) for each in element]
    if tag == "mfrac" and re.fullmatch(r"0\D*", element.get("linethickness", "")) and parts[1:]:
        return rf"\begin{{matrix}}{parts[0]}\\{parts[1]}\end{{matrix}}"
    if tag in _SHAPES and len(parts) == (3 if tag in ("msubsup", "munderover") else 2):
        if tag.startswith(("msu", "munderover")) and len(element[0]):
            parts[0] = f"{{{parts[0]}}}"
        return _SHAPES[tag].format(*parts)
    if tag == "mmultiscripts" and parts:
        split = next((n for n, e in enumerate(element) if e.tag == "mprescripts"), len(parts))
        after, before = (
            "".join(
                f"{{}}_{{{low}}}^{{{high}}}" for low, high in zip(s[::2], s[1::2], strict=False)
            )
            for s in (parts[1:split], parts[split + 1 :])
        )
        return before + parts[0] + after
    if tag == "mfenced":
        ends = (
            element.get(name, usual).translate(_ESCAPES)
            for name, usual in (("open", "("), ("close", ")"))
        )
        return str(element.get("separators", ","))[:1].join(parts).join(ends)
    if tag == "mtable":
        return r"\begin{matrix}" + r"\\".join(parts) + r"\end{matrix}"
    inner = ("&" if tag == "mtr" else "").join(parts)
    if tag == "menclose" and "strike" in element.get("notation", ""):
        return rf"\cancel{{{inner}}}"
    return rf"\sqrt{{{inner}}}" if tag == "msqrt" else inner


def _token(element: HtmlElement) -> str:
    text: str = clean(element.text_content()).translate(_ESCAPES)
    fonts = {
        "double-struck": "mathbb",
        "bold": "mathbf",
        "script": "mathcal",
        "fraktur": "mathfrak",
    }
    if font := fonts.get(element.get("mathvariant", "")):
        return rf"\{font}{{{text}}}"
    if element.tag in ("mtext", "ms") and text:
        return rf"\text{{ {text} }}"
    if element.tag == "mn" and (before := element.getprevious()) is not None and before.tag == "mn":
        return rf"\,{text}" if element.getparent().tag == "mrow" else text
    return rf"\operatorname{{{text}}}" if len(text) > 1 and text.isalpha() else text


def _mark_delimited(scope: HtmlElement, pattern: re.Pattern[str]) -> None:
    literal = " or ".join(f"ancestor::{tag}" for tag in ("pre", "code", "script", "style", "tex"))
    for text in scope.xpath(rf".//text()[contains(., '\') or contains(., '$')][not({literal})]"):
        holder, matches = text.getparent(), list(pattern.finditer(text))
        ends = [each.start() for each in matches[1:]] + [len(text)]
        for found, end in reversed(list(zip(matches, ends, strict=False))):
            formula = holder.makeelement("tex")
            tex = next(each for each in found.groups() if each)
            _replace(formula, tex, found[0].startswith(("\\[", "$$", "\\begin")))
            if text.is_tail:
                holder.tail = None
                holder.addnext(formula)
            else:
                holder.insert(0, formula)
            formula.tail = text[found.end() : end]
        if matches:
            setattr(holder, "tail" if text.is_tail else "text", text[: matches[0].start()])
