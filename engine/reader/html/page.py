"""Reads a web page."""

from dataclasses import replace

from engine.base import remedies
from engine.base.messages import Message
from engine.base.text import clean
from engine.model.page import Block, Page, ReadOptions
from engine.net.exchange import Exchange, header
from engine.reader import endings, replies
from engine.reader.html import tree
from engine.reader.html.article import find_text
from engine.reader.html.blocks import to_blocks
from engine.reader.html.metadata import read_metadata
from engine.reader.html.paging import next_page
from engine.reader.html.pruning import prune
from engine.reader.html.style_rules import apply_strikes
from engine.reader.html.wall_signs import find_signs
from engine.reader.html.walls import CONSENT_BANNER, Walls
from engine.reader.ruling import article

MOST_LEFT_OUT = 0.5  # of the page's own text, before the page is called partial


def read(url: str, reply: Exchange, options: ReadOptions) -> Page:
    root, final = tree.parse(reply.text), reply.request.url
    base = final or header(reply.headers, "content-location")  # MHTML records its address
    about, found = read_metadata(root, base), find_signs(root)
    goes_on, next_url = next_page(root, about.address)
    apply_strikes(root)
    if banner := prune(root):
        found[CONSENT_BANNER] = banner
    all_text = clean(root.text_content()[:100_000])
    text = find_text(root, about)
    walls = Walls(text.blocks, found, about, all_text)
    everything = _everything(reply, about.base) if options.everything else []
    ruling = (
        walls.bot_wall(reply.status or 0)
        or replies.by_status(reply)
        or (walls.by_address(url, final) if final else None)
        or walls.soft_wall()
    )
    if ruling:
        return replace(
            ruling.page(url), blocks=tuple(everything), title=about.title if everything else ""
        )
    rule, blocks = ("everything", everything) if everything else text[:2]
    page = article(url, rule, blocks, about.title)
    byline, published = text.byline or about.byline, about.published or text.published
    page = replace(page, byline=byline, published=published, next_url=next_url)
    page = replace(page, citation=about.citation)
    withheld, evidence = walls.why_partial() or ("", page.evidence)
    reasons = [withheld]
    if goes_on and not text.is_listing:
        reasons.append(f"The text goes on at {next_url or 'a further page'}.")
    if text.left_out > MOST_LEFT_OUT and not everything:
        reasons += ["Much of the page's text was left out.", remedies.SHOW_EVERYTHING]
    if any(reasons):
        page = replace(page, partial=True, message=Message(*reasons), evidence=evidence)
    return endings.cut_short(page) if endings.html_ends_early(reply) else page


def _everything(reply: Exchange, base: str) -> list[Block]:
    root = tree.parse(reply.text)
    apply_strikes(root)
    prune(root, keep_hidden=True)
    return to_blocks(root, base)
