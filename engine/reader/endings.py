"""Tells from a text itself that it was cut off, where HTTP did not say how long it is."""

import re

_NOT_MARKUP = re.compile(r"(?is)<!--.*?(?:-->|\Z)|<(script|textarea)\b.*?(?:</\1|\Z)")
_PAGE_END = re.compile(r"(?i)</(?:body|html)")
_ALWAYS_CLOSED = ("div", "main", "article", "section", "table", "pre", "script", "style")
_FENCE = re.compile(r"(?m)^ {0,3}(`{3,}|~{3,})([^`\n]*)$")


def html_ends_early(html: str, *, is_file: bool) -> bool:
    """HTML may leave out its last end tags, so a file must show more than their absence."""
    if _PAGE_END.search(_NOT_MARKUP.sub("", html)):
        return False
    html = html.lower()
    writes_every_end_tag = any(each in html for each in ("</head>", "</p>", "</li>"))
    if "<body" in html and (writes_every_end_tag or not is_file):
        return True
    is_in_tag = bool(re.search(r"<[/!]?[a-z-][^<>]*\Z", html[-5000:]))
    is_in_paragraph = "</p>" in html and bool(re.search(r"<p[\s>]", html.rpartition("</p>")[2]))
    is_open = any(html.count(f"<{tag}") > html.count(f"</{tag}") for tag in _ALWAYS_CLOSED)
    return is_in_tag or is_in_paragraph or is_open


def markdown_ends_early(markdown: str) -> bool:
    """Whether it ends inside a block of code."""
    fence = ""
    for marks, language in _FENCE.findall(markdown):
        if not fence:
            fence = marks
        elif marks.startswith(fence) and not language.strip():
            fence = ""
    return bool(fence)


def ends_inside_character(data: bytes) -> bool:
    """Whether it is UTF-8 up to a last character that lacks some of its bytes."""
    try:
        data.decode()
    except UnicodeDecodeError as error:
        # By itself, a last byte such as 0xE9 is more likely the "é" of an older encoding.
        return error.reason == "unexpected end of data" and not data[: error.start].isascii()
    return False
