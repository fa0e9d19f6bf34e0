"""Forum threads: every post, each under its author's name.

On a forum the comments are the text, and no one post is much longer than the rest.
"""

import re
from collections import Counter
from typing import NamedTuple

from lxml.html import HtmlElement

from engine.model.page import Block, BlockKind, Span
from engine.reader.html.blocks import to_blocks
from engine.reader.html.clutter import name_words
from engine.reader.html.credits import shown_date
from engine.reader.html.tree import drop, text_of

# How forum programs mark the body of a post.
_BODY_CLASSES = frozenset(
    (
        *("bbWrapper", "messageText"),  # XenForo
        *("post_body", "postmsg", "t_f"),  # MyBB, FluxBB, Discuz
        *("postcontent", "js-post__content-text"),  # vBulletin
        *("cooked", "Post-body", "userContent"),  # Discourse, Flarum, Vanilla
        *("commtext", "toptext", "comment_text", "story_text"),  # Hacker News, Lobsters
        *("lia-message-body-content", "usertext-body"),  # Khoros, old Reddit
        *("bbp-reply-content", "bbp-topic-content", "wpforo-post-content"),  # WordPress's forums
    )
)
_BODY_ID = re.compile(
    r"post_message_\d+|msg_\d+|.*-(post|comment)-rtjson-content"
)  # vBulletin, SMF, Reddit
_BODY_ATTRIBUTES = (
    ("data-role", "commentContent"),
    ("component", "post/content"),
)  # Invision, NodeBB
_AUTHOR = re.compile(r"(?i)user-?name|hnuser|author|creator|poster|member_?name|nickname|u-author")
_PROFILE = re.compile(
    r"(?i)/(members?|users?|u|profiles?)[/.?]|memberlist|action=profile|/~|/User-"
)
_NOT_THE_POST = re.compile(r"(?i)signature|^reply$|expandLink|lastEdit")


class Thread(NamedTuple):
    blocks: list[Block]
    author: str  # of its first post
    published: str | None


def read_thread(root: HtmlElement, base: str) -> Thread | None:
    """None unless the page is a thread."""
    bodies = _bodies(root)
    # A post reaches up to where it meets the next one.
    holders = Counter(above for body in bodies for above in body.iterancestors())
    blocks: list[Block] = []
    credits = []
    for body in bodies:
        own = [each for each in body.iterancestors() if holders[each] == 1]
        post = (own[:5] if len(bodies) == 1 else own)[-1:] or [body]
        for each in list(body.iterdescendants("div", "aside")):
            if any(map(_NOT_THE_POST.search, each.get("class", "").split())):
                drop(each)
        if text := to_blocks(body, base):
            author = _author(post[0], body)
            credits.append((author, shown_date(post[0], is_post=True)))
            heading = Block(
                BlockKind.HEADING, (Span(author),), level=3, anchor=post[0].get("id", "")
            )
            blocks += [heading if author else Block(BlockKind.RULE), *text]
    return Thread(blocks, *credits[0]) if blocks else None


def _bodies(root: HtmlElement) -> list[HtmlElement]:
    found = dict.fromkeys(filter(_is_body, root.iter("div", "blockquote", "td", "span", "section")))
    held = Counter(above for each in found for above in each.iterancestors())
    # A wrapper of all the posts may be named after the sidebar beside them.
    apart = {each for each in held if 2 * held[each] <= len(found) and _is_beside_posts(each)}
    apart.update(found)
    bodies = [each for each in found if apart.isdisjoint(each.iterancestors())]
    share = sum(len(text_of(each)) for each in bodies)
    rest = sum(len(text_of(each)) for each in root.iter("p") if len(each.text or "") > 80)
    return bodies if share > 0.4 * rest else []


def _is_beside_posts(element: HtmlElement) -> bool:
    """A signature, a notice or a sidebar is written in the same markup as a post."""
    names = name_words(element.get("class", "")) if element.tag != "body" else ""
    return element.tag == "aside" or bool(re.search(r"signature|sidebar|notices?\b", names))


def _is_body(element: HtmlElement) -> bool:
    classes = element.get("class", "").split()
    if not _BODY_CLASSES.isdisjoint(classes) or _BODY_ID.fullmatch(element.get("id", "")):
        return True
    if classes == ["content"]:  # phpBB
        return any(
            "postbody" in each.get("class", "") for each in list(element.iterancestors())[:2]
        )
    if classes == ["post"] and element.get("itemprop") in ("text", "articleBody"):  # Discourse
        return True
    return any(element.get(name) == value for name, value in _BODY_ATTRIBUTES)


def _author(post: HtmlElement, body: HtmlElement) -> str:
    if stated := post.get("data-author") or post.get("author"):
        return " ".join(stated.split())[:60]
    quoted = set(body.iter())
    for each in post.iter("a", "span", "strong", "b", "div"):
        marks = f"{each.get('class', '')} {each.get('itemprop', '')}"
        is_name = (each.tag != "div" and _AUTHOR.search(marks)) or _PROFILE.search(
            each.get("href", "")
        )
        if is_name and each not in quoted and 1 < len(name := text_of(each)) < 40:
            return name
    return ""
