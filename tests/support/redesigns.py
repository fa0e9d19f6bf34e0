"""Seeded redesigns of a page, which keep its words and links."""

import random
import string

import lxml.html

BLOCKS = ("div", "section", "article", "li")
SWAPS = {
    "div": BLOCKS,
    "h2": ("h3", "div", "header", "p"),
    "b": ("strong", "em", "mark"),
    "span": ("span", "small", "cite"),
}
TABLE = {"table": "div", "tbody": "div", "tr": "div", "td": "span"}


def redesigned(html, seed, *changes):
    """With no `changes`, the names go, and the seed picks which others are made."""
    pick, page = random.Random(seed), lxml.html.document_fromstring(html)
    if not changes:
        others = [each for each in (reorder, unlink, swap_tags, wrap) if pick.random() < 0.5]
        changes = (*others, pick.choice([rename, rename, remove_names]))
    for change in changes:
        change(page, pick)
    return lxml.html.tostring(page, encoding="unicode")


def _elements(page):
    return [each for each in page.body.iterdescendants() if isinstance(each.tag, str)]


def rename(page, pick):
    names = {}

    def new(name):
        return names.setdefault(name, "".join(pick.choices(string.ascii_lowercase, k=6)))

    for each in (page.body, *_elements(page)):
        for attribute in ("class", "id", "data-testid"):
            if value := each.get(attribute):
                each.set(attribute, " ".join(map(new, value.split())))


def remove_names(page, pick):
    for each in (page.body, *_elements(page)):
        for attribute in ("class", "id", "data-testid"):
            each.attrib.pop(attribute, None)


def swap_tags(page, pick):
    new = {tag: pick.choice(others) for tag, others in SWAPS.items()}
    if new["div"] == "li":  # one inside another would close it
        new["div"] = "section"
    if new["h2"] == "p":
        new["h2"] = "h4"
    new |= TABLE if pick.random() < 0.5 else {}
    for each in _elements(page):
        each.tag = new.get(each.tag, each.tag)


def wrap(page, pick):
    """Wraps every element of some kinds, or else some elements of every kind."""
    tags, is_even = {"a", "div", "h2", "h3", "section", "span"}, pick.random() < 0.5
    chosen = set(pick.sample(sorted(tags), 3))
    for each in _elements(page):
        if each.tag in chosen if is_even else each.tag in tags and pick.random() < 0.3:
            wrapper = lxml.html.Element("span" if each.tag in ("a", "span") else "div")
            wrapper.tail, each.tail = each.tail, None
            each.addprevious(wrapper)
            wrapper.append(each)


def unlink(page, pick):
    """The snippet and the shown address stop being links."""
    for each in (*page.find_class("result__snippet"), *page.find_class("result__url")):
        each.tag = "div"
        each.attrib.pop("href", None)


def reorder(page, pick):
    """Puts the title, the address and the snippet of every row into one new order."""
    order = pick.sample(range(3), 3)
    rows = [
        [e for e in body if isinstance(e.tag, str)][:3] for body in page.find_class("result__body")
    ]
    for link in page.find_class("result-link"):
        line = next(link.iterancestors("tr"))
        lines = [line, *line.itersiblings("tr")][:3]
        if link.text_content() != "more info" and lines[-1].find_class("link-text"):
            rows.append(lines)
    for parts in (each for each in rows if len(each) == 3):
        parent = parts[0].getparent()
        at = parent.index(parts[0])
        for each in parts:
            parent.remove(each)
        parent[at:at] = [parts[each] for each in order]
