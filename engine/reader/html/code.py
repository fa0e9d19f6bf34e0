"""Blocks of code: which elements are one, their exact text, and their language."""

import re

from lxml.html import HtmlElement

from engine.base.text import UNSAFE
from engine.model.page import Block, BlockKind, Span
from engine.reader.html.inline import is_struck
from engine.reader.html.tree import holds, look_of, text_before

_LANGUAGE = re.compile(
    r"(?:^|\s)(?:language-|lang-|highlight-(?:source-)?|brush: ?|sourceCode )([\w+#-]{1,30})"
)
_AS_BLOCK = re.compile(r"display\s*:\s*block|white-space\s*:\s*pre(?!-line)|\b(code-?)?block\b")
_LINE_CLASS = re.compile(r"\b(code-?line|token-line|ec-line|cm-line|line)\b")


def is_code_block(element: HtmlElement) -> bool:
    """A <pre>, or a <code> that a style sheet shows as one."""
    if element.tag != "code":
        return element.tag in ("pre", "xmp", "listing")
    if _AS_BLOCK.search(look_of(element)):
        return True
    parent = element.getparent()
    if (text_before(element) + (element.tail or "")).strip():
        return False
    stands_alone = len(parent) == 1 or parent.tag in ("div", "article", "section", "main", "body")
    return stands_alone and ("\n" in element.text_content().strip() or holds(element, "br"))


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
        has_text = len(parts) > before
        if has_text and child.tag != "span":
            parts[before:] = [_with_meaning(child, "".join(parts[before:]))]
        is_open = not parts[-1].endswith("\n") if has_text else bool(child.get("class"))
        if child.tag == "br" or (is_open and _is_line(child)):
            parts.append("\n")
        if child.tail:
            parts.append(child.tail)


def _with_meaning(element: HtmlElement, text: str) -> str:
    if sign := {"sup": "^", "sub": "_"}.get(element.tag):
        return f"{sign}{text}" if text.isalnum() else f"{sign}({text})"
    return f"~~{text}~~" if is_struck(element) else text


def _is_line(element: HtmlElement) -> bool:
    """Whether a browser ends the line after it, although no line break follows."""
    if element.tag in ("div", "p", "li", "tr"):
        return not (element.tail or "").startswith("\n")
    following = element.getnext()
    if element.tail is not None or following is None or following.tag == "br":
        return False
    return bool(_LINE_CLASS.search(element.get("class", "").replace("line-", "")))


def _language(pre: HtmlElement) -> str:
    for element in (*pre.findall("code")[:1], pre, *list(pre.iterancestors())[:2]):
        found = _LANGUAGE.search(element.get("class", ""))
        name = found[1] if found else element.get("data-language") or element.get("data-lang", "")
        if re.fullmatch(r"[\w+#-]{1,30}", name) and name not in ("default", "none"):
            return name
    return ""
