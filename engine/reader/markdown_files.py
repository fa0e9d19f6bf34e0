"""Reads Markdown, by way of HTML.

Markdown lets HTML through, so `List<String>` or "a <title> element" would vanish as a tag. Here a
tag counts as HTML only if it formats text and is used as a tag. Any other is shown as written.
"""

import html
import re
from collections import Counter
from collections.abc import Iterable

from lxml.html import HtmlElement
from markdown_it import MarkdownIt, rules_block
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from engine.model.page import Page, ReadOptions
from engine.net.exchange import Exchange
from engine.reader import endings
from engine.reader.html import tree
from engine.reader.html.blocks import to_blocks
from engine.reader.html.pruning import prune
from engine.reader.text_files import file_page, text_of_file

_FORMATTING = frozenset(
    "a abbr article aside b big blockquote br caption center cite code col colgroup dd del details "
    "dfn div dl dt em figcaption figure font footer h1 h2 h3 h4 h5 h6 header hr i img ins kbd li "
    "main mark ol p picture pre q rp rt ruby s samp section small source span strike strong sub "
    "summary sup table tbody td tfoot th thead time tr tt u ul var video wbr".split()
)
_NEED_NO_END = frozenset(("br", "hr", "wbr"))
_NEED_NO_END_WITH_ATTRIBUTES = frozenset(("a", "img", "source"))
_TAG = re.compile(r"<(/?)([a-zA-Z][\w-]*)([^<>]*)>")
_NOT_SHOWN = r"<!--.*?-->|<(script|style|svg|iframe)\b.*?</\1\s*>"
_IN_HTML_BLOCK = re.compile(rf"(?is){_NOT_SHOWN}|</?([a-z][\w-]*)[^<>]*>|<")
# These HTML blocks run on to their end tag, however far away it is.
_LONG_BLOCK = re.compile(r"(?i)<(script|style|pre)\b|<!--")
_FRONT_MATTER = re.compile(r"(?s)\A---[ \t]*\n([\w-]+:.*?)\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)")


def read(url: str, reply: Exchange, _: ReadOptions) -> Page:
    text = text_of_file(reply)
    root = tree.parse(_as_html(text))
    prune(root)
    _name_headings(root)
    page = file_page(url, reply, "markdown-text", to_blocks(root, reply.request.url))
    return endings.cut_short(page) if endings.markdown_ends_early(reply, text) else page


def _name_headings(root: HtmlElement) -> None:
    """Gives each heading the id that GitHub gives it, which is what the file's links use."""
    seen: Counter[str] = Counter()
    for heading in root.iter(*tree.HEADINGS):
        name = re.sub(r"[^\w -]", "", tree.text_of(heading).lower()).replace(" ", "-")
        if name and not heading.get("id"):
            heading.set("id", f"{name}-{seen[name]}" if seen[name] else name)
            seen[name] += 1


def _as_html(text: str) -> str:
    # Past maxNesting it drops text in silence, so the tree's limit on depth must come first.
    parser = MarkdownIt("commonmark", {"maxNesting": 260}).enable(["table", "strikethrough"])
    ends = ["paragraph", "reference", "blockquote"]
    parser.block.ruler.at("html_block", _html_block, {"alt": ends})
    parser.block.ruler.at("reference", _link_definition)
    tokens = parser.parse(_FRONT_MATTER.sub(r"~~~~yaml\n\1\n~~~~\n", re.sub(r"\r\n?", "\n", text)))
    open_in_blocks: set[str] = set()
    for token in tokens:
        if token.type == "html_block":
            token.content = _IN_HTML_BLOCK.sub(_kept_or_escaped, token.content)
            open_in_blocks.update(tag[2].lower() for tag in _TAG.finditer(token.content))
        _escape_mentions(token.children or (), open_in_blocks)
    return f"<body>{parser.renderer.render(tokens, parser.options, {})}"


def _html_block(state: StateBlock, line: int, end_line: int, silent: bool) -> bool:
    """Markdown's own rule, unless the line is a sentence that only begins with a tag's name."""
    start = state.bMarks[line] + state.tShift[line]
    if not state.src.startswith("<", start):
        return False
    tag = _TAG.match(state.src, start)
    is_sentence = tag and not tag[3] and re.match(r" +\w", state.src[tag.end() : tag.end() + 9])
    if is_sentence and tag and f"</{tag[2]}" not in state.src[start : state.eMarks[line]]:
        return False
    if opening := _LONG_BLOCK.match(state.src, start):
        closing = re.compile(f"(?i)</{opening[1]}" if opening[1] else "-->")
        is_html = bool(closing.search(state.src, start, start + 200_000))
    else:
        is_html = bool(tag and tag[2].lower() in (*_FORMATTING, "svg", "iframe"))
    return is_html and rules_block.html_block(state, line, end_line, silent)


def _link_definition(state: StateBlock, line: int, end_line: int, silent: bool) -> bool:
    """Markdown's own rule, which would take the footnote `[^1]: Ibid.` for a link's address."""
    is_footnote = state.src.startswith("[^", state.bMarks[line] + state.tShift[line])
    return not is_footnote and rules_block.reference(state, line, end_line, silent)


def _kept_or_escaped(found: re.Match[str]) -> str:
    if found[1] or found[0].startswith("<!--"):
        return ""
    return found[0] if (found[2] or "").lower() in _FORMATTING else html.escape(found[0])


def _escape_mentions(tokens: Iterable[Token], open_in_blocks: set[str]) -> None:
    """Turns each tag of a paragraph into text, unless it formats a part of that paragraph."""
    unclosed: dict[str, list[Token]] = {}
    for token in tokens:
        if token.type != "html_inline" or token.content.startswith("<!--"):
            continue
        token.type = "text"
        tag = _TAG.match(token.content)
        if not tag or (name := tag[2].lower()) not in _FORMATTING:
            continue
        if tag[1] and unclosed.get(name):
            token.type = unclosed[name].pop().type = "html_inline"
        elif tag[1]:
            token.type = "html_inline" if name in open_in_blocks else "text"
        else:
            unclosed.setdefault(name, []).append(token)
            if name in _NEED_NO_END or (name in _NEED_NO_END_WITH_ATTRIBUTES and "=" in tag[3]):
                token.type = "html_inline"
