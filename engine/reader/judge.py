"""From the exchanges of one read to a Page. It does no I/O, and blocks."""

from collections.abc import Sequence
from dataclasses import replace

from engine.base.text import clean
from engine.model.page import Block, BlockKind, Page, PageVerdict
from engine.net.exchange import Exchange, header
from engine.reader import endings, replies, text_files, tree
from engine.reader.article import article_blocks
from engine.reader.blocks import note, to_blocks
from engine.reader.limits import OverLimit
from engine.reader.metadata import Metadata, read_metadata
from engine.reader.ruling import Ruling
from engine.reader.wall_signs import find_signs
from engine.reader.walls import CONSENT_BANNER, Walls

_CUT_OFF = "The page was cut off here, so the rest is missing."


def judge(url: str, exchanges: Sequence[Exchange]) -> Page:
    """Raises nothing: a page that breaks the extractor gets a verdict too."""
    last = exchanges[-1]
    try:
        page = _judge(url, last, len(exchanges))
    except OverLimit as limit:
        ruling = Ruling(PageVerdict.UNREADABLE, limit.rule, str(limit))
        page = (replies.by_status(last) or ruling).page(url)
    except Exception as error:
        cause = f"Seekpane's reader failed on this page ({type(error).__name__})."
        page = Ruling(PageVerdict.UNREADABLE, "reader-failed", cause).page(url)
    return replace(page, final_url=last.request.url or url, exchanges=tuple(exchanges))


def _judge(url: str, last: Exchange, hops: int) -> Page:
    broken = replies.by_fault(last, last.fault) if last.fault else None
    if broken and not (broken.rule == "cut-off" and last.body):
        return broken.page(url)
    if ruling := replies.by_headers(last, hops):
        return ruling.page(url)
    if ruling := replies.by_content(last):
        return (replies.by_status(last) or ruling).page(url)
    kind = text_files.kind_of(last, text_files.file_name(last, url))
    text = last.text if kind == "html" else text_files.text_of_file(last)
    page = _judge_html(url, last, text) if kind == "html" else _judge_text(url, last, text, kind)
    if page.is_article and (broken or _ends_early(last, text, kind)):
        page = replace(page, blocks=(*page.blocks, note(_CUT_OFF)))
    elif broken:
        return (replies.by_status(last) or broken).page(url)
    notes = [each.text for each in page.blocks if each.kind is BlockKind.NOTE]
    if notes:
        said = [page.message] * page.partial + list(dict.fromkeys(notes))[:3]
        page = replace(page, partial=True, message=" ".join(said).replace(" here,", ","))
    return page


def _ends_early(last: Exchange, text: str, kind: str) -> bool:
    """Where no length was announced, a dropped connection looks like the end of the page."""
    is_file = not last.request.url
    # A file holds a body as curl decoded it, so only a plain length says that it is whole.
    is_measured = not header(last.headers, "content-encoding") and bool(
        header(last.headers, "content-length")
    )
    if is_measured if is_file else last.is_framed:
        return False
    if kind == "html":
        return endings.html_ends_early(text, is_file=is_file)
    is_in_code = kind == "markdown" and endings.markdown_ends_early(text)
    return is_in_code or endings.ends_inside_character(last.body)


def _judge_html(url: str, last: Exchange, text: str) -> Page:
    root, final = tree.parse(text), last.request.url
    base = final or header(last.headers, "content-location")  # MHTML records its address
    about, found = read_metadata(root, base), find_signs(root)
    if banner := tree.prune(root):
        found[CONSENT_BANNER] = banner
    page_text = clean(root.text_content()[:100_000])
    rule, blocks = article_blocks(root, about.base)
    walls = Walls(blocks, found, about)
    ruling = (
        walls.bot_wall(last.status or 0)
        or replies.by_status(last)
        or (walls.by_address(url, final) if final else None)
        or walls.soft_wall()
    )
    if ruling:
        return ruling.page(url)
    page = _article(url, rule, blocks, about)
    if partial := walls.why_partial(page_text):
        return replace(page, partial=True, message=partial[0], evidence=partial[1])
    return page


def _judge_text(url: str, last: Exchange, text: str, kind: str) -> Page:
    if ruling := replies.by_status(last):
        return ruling.page(url)
    title = text_files.file_name(last, url)
    if kind == "markdown":
        from engine.reader.markdown_files import markdown_as_html  # its parser is slow to load

        root = tree.parse(markdown_as_html(text))
        tree.prune(root)
        blocks = to_blocks(root, last.request.url)
        title = next((clean(each.text) for each in blocks[:3] if each.level == 1), title)
    else:
        blocks = text_files.text_blocks(text, is_code=kind == "code")
    if not any(each.text for each in blocks):
        return Ruling(PageVerdict.EMPTY, "no-text", "The page has no text to read.").page(url)
    if len(text) < 200:  # such as a bare "Access denied"
        ruling = Walls(blocks, {}, Metadata(title=clean(text))).soft_wall()
        if ruling:
            return ruling.page(url)
    return _article(url, f"{kind}-text", blocks, Metadata(title=title))


def _article(url: str, rule: str, blocks: list[Block], about: Metadata) -> Page:
    title = about.title or next((clean(each.text) for each in blocks[:3] if each.level), "")
    # The title is shown above the text, so a heading that repeats it is not needed.
    repeated = [n for n, each in enumerate(blocks[:3]) if each.level and clean(each.text) == title]
    return Page(
        url,
        PageVerdict.ARTICLE,
        rule,
        "The page has its text.",
        evidence=next((clean(b.text[:160]) for b in blocks if b.text and not b.level), ""),
        title=title,
        byline=about.byline,
        published=about.published,
        blocks=tuple(each for n, each in enumerate(blocks) if n not in repeated[:1]),
    )
