"""Blocks of code: which elements are one, their exact text, and their language."""

import re

from lxml.html import HtmlElement

from engine.base.text import UNSAFE
from engine.model.page import Block, BlockKind, Span
from engine.reader.html.inline import is_struck

_LANGUAGE = re.compile(
    r"(?:^|\s)(?:language-|lang-|highlight-(?:source-)?|brush: ?|sourceCode )([\w+#-]{1,30})"
)
_AS_BLOCK = re.compile(r"display\s*:\s*block|white-space\s*:\s*pre(?!-line)|\b(code-?)?block\b")
_LINE_CLASS = re.compile(r"\b(code-?line|token-line|ec-line|cm-line|line)\b")


def is_code_block(element: HtmlElement) -> bool:
    """A <pre>, or a <code> that a style sheet shows as one."""
    if element.tag != "code":
        return element.tag in ("pre", "xmp", "listing")
    if _AS_BLOCK.search(f"{element.get('style', '')} {element.get('class', '')}"):
        return True
    parent = element.getparent()
    before = parent.text if element.getprevious() is None else element.getprevious().tail
    stands_alone = not f"{before or ''}{element.tail or ''}".strip() and (
        len(parent) == 1 or parent.tag in ("div", "article", "section", "main", "body")
    )
    return stands_alone and (
        "\n" in element.text_content().strip() or element.find(".//br") is not None
    )


def code_block(element: HtmlElement) -> Block:
    parts: list[str] = []
    _gather(element, parts)
    code = re.sub(r"\r\n?", "\n", UNSAFE.sub("", "".join(parts)))
    code = code.removeprefix("\n").removesuffix("\n")
    spans = (Span(code, code=True),) if code.strip() else ()
    return Block(BlockKind.CODE, spans, language=_language(element))


def _gather(element: HtmlElement, parts: list[str]) -> None:
    """Some highlighters end a line with <br>, or put each line in an element of its own."""
    if element.text:
        parts.append(element.text)
    for child in element:
        before = len(parts)
        _gather(child, parts)
        if len(parts) > before and (
            child.tag == "sup" or (child.tag != "span" and is_struck(child))
        ):
            parts.insert(before, "^" if child.tag == "sup" else "~~")
            parts += [] if child.tag == "sup" else ["~~"]
        is_open = len(parts) == before or not parts[-1].endswith("\n")
        is_line = child.tag in ("div", "p", "li", "tr") or (
            child.tail is None
            and child.getnext() is not None
            and child.getnext().tag != "br"
            and _LINE_CLASS.search(child.get("class", "").replace("line-", ""))
        )
        if child.tag == "br" or (
            is_line
            and is_open
            and (len(parts) > before or child.get("class"))
            and not (child.tail or "").startswith("\n")
        ):
            parts.append("\n")
        if child.tail:
            parts.append(child.tail)


def _language(pre: HtmlElement) -> str:
    for element in (*pre.findall("code")[:1], pre, *list(pre.iterancestors())[:2]):
        found = _LANGUAGE.search(element.get("class", ""))
        name = found[1] if found else element.get("data-language") or element.get("data-lang", "")
        if re.fullmatch(r"[\w+#-]{1,30}", name) and name not in ("default", "none"):
            return name
    return ""
