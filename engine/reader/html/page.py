"""Reads a web page."""

from dataclasses import replace

from engine.base.text import clean
from engine.model.page import Page
from engine.net.exchange import Exchange, header
from engine.reader import endings, replies
from engine.reader.html import tree
from engine.reader.html.article import article_blocks
from engine.reader.html.metadata import read_metadata
from engine.reader.html.wall_signs import find_signs
from engine.reader.html.walls import CONSENT_BANNER, Walls
from engine.reader.ruling import article


def read(url: str, reply: Exchange) -> Page:
    root, final = tree.parse(reply.text), reply.request.url
    base = final or header(reply.headers, "content-location")  # MHTML records its address
    about, found = read_metadata(root, base), find_signs(root)
    if banner := tree.prune(root):
        found[CONSENT_BANNER] = banner
    page_text = clean(root.text_content()[:100_000])
    rule, blocks = article_blocks(root, about.base)
    walls = Walls(blocks, found, about)
    ruling = (
        walls.bot_wall(reply.status or 0)
        or replies.by_status(reply)
        or (walls.by_address(url, final) if final else None)
        or walls.soft_wall()
    )
    if ruling:
        return ruling.page(url)
    page = article(url, rule, blocks, about.title)
    page = replace(page, byline=about.byline, published=about.published)
    if partial := walls.why_partial(page_text):
        page = replace(page, partial=True, message=partial[0], evidence=partial[1])
    return endings.cut_short(page) if endings.html_ends_early(reply) else page
