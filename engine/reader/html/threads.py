"""Forum threads: every post, each under its author's name.

On a forum the comments are the text, and no one post is much longer than the rest.
"""

import re
from collections import Counter
from itertools import islice
from typing import NamedTuple

from lxml.html import HtmlElement

from engine.model.page import Block, BlockKind, Span
from engine.reader.html.blocks import to_blocks
from engine.reader.html.clutter import Hint, hint_of, name_words
from engine.reader.html.credits import shown_date
from engine.reader.html.sizes import SENTENCE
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
# vBulletin, SMF and Reddit mark it by an id, and Invision and NodeBB by an attribute.
_BODY_ID = re.compile(r"post_message_\d+|msg_\d+|.*-(post|comment)-rtjson-content")
_BODY_ATTRIBUTES = (("data-role", "commentContent"), ("component", "post/content"))
_AUTHOR = re.compile(
    r"(?i)user-?name|hnuser|author|creator|poster|member_?name|nickname|u-author|^name "
)
_PROFILE = re.compile(
    r"(?i)/(members?|users?|u|profiles?)[/.?]|memberlist|action=profile|/~|/User-"
)
_NOT_THE_POST = re.compile(r"(?i)signature|^reply$|expandLink|lastEdit")
_POST = re.compile(r"\b(post|message|msg|reply|comment|answer|email|topic|beitrag)\b")
_HAS_HEADLINE = "boolean((.//h1 | .//h2 | .//h3 | .//h4)[.//a][string-length() > 30])"
_POST_LEVELS = 6  # from a post down to its body or its author's name
_FEWEST_POSTS = 3  # for a page of no known program to be a thread
_LONGEST_NAME = 40  # characters
_LEAST_SHARE = 0.4  # of the page's long paragraphs, that the posts must match in length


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
        post = (own[: _POST_LEVELS - 1] if len(bodies) == 1 else own)[-1:] or [body]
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
    if not bodies:
        return []
    paragraphs = [each for each in root.iter("p") if len(each.text or "") > SENTENCE]
    stories = [each for each in root.xpath("//article[.//h1]") if each not in held]
    if any(len(set(each.iter("p")).intersection(paragraphs)) > 2 for each in stories[:1]):
        return []  # these are the comments on a story
    posted, written = (sum(len(text_of(e)) for e in each) for each in (bodies, paragraphs))
    return bodies if posted > _LEAST_SHARE * written else []


def head_unmarked_posts(root: HtmlElement, *, may_be_comments: bool) -> bool:
    """Whether it is a thread of no known program. If so, each name becomes its post's heading.

    Such a thread is a row of like elements, each with a person's name and no headline.
    """
    rows: dict[tuple[HtmlElement, str], dict[HtmlElement, HtmlElement]] = {}
    for name in filter(_is_name, root.iter("a", "span", "strong", "b")):
        for post in islice(name.iterancestors(), _POST_LEVELS):
            if kind := _POST.search(name_words(post.get("class", ""))):
                rows.setdefault((post.getparent(), kind[0]), {}).setdefault(post, name)
    names = max(rows.values(), key=len, default={})
    if len(names) < _FEWEST_POSTS or any(each.xpath(_HAS_HEADLINE) for each in names):
        return False
    post = next(iter(names))
    hint = max(map(hint_of, (post, *post.iterancestors())))
    if hint is Hint.COMMENTS and not may_be_comments:
        return False
    for post, name in names.items():
        heading = post.makeelement("h3")
        heading.text, heading.tail, post.text = text_of(name), post.text, None
        drop(name)
        post.insert(0, heading)
    return True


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
        return " ".join(stated.split())[:_LONGEST_NAME]
    quoted = set(body.iter())
    names = (each for each in post.iter("a", "span", "strong", "b") if each not in quoted)
    return text_of(next(filter(_is_name, names), None))


def _is_name(element: HtmlElement) -> bool:
    marks = f"{element.get('class', '')} {element.get('itemprop', '')}"
    is_marked = _AUTHOR.search(marks) or _PROFILE.search(element.get("href", ""))
    return bool(is_marked) and 1 < len(text_of(element)) < _LONGEST_NAME
