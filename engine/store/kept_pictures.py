"""Which of a page's loaded pictures are saved with it."""

from collections.abc import Mapping

from engine.model.page import Page

SAVED_PICTURES_MB = 20  # for each page


def pictures_to_keep(page: Page, before: Mapping[str, bytes]) -> tuple[dict[str, bytes], int]:
    """The pictures that fit, and how many do not. Those that were saved `before` come first."""
    urls = dict.fromkeys(each.picture.url for each in page.blocks if each.picture)
    kept: dict[str, bytes] = {}
    room, left_out = SAVED_PICTURES_MB * 1_000_000, 0
    for url in sorted(urls, key=lambda each: each not in before):
        data = page.pictures.get(url) or before.get(url)
        if not data or url.lower().startswith("data:"):  # such a link holds its picture
            continue
        if len(data) <= room:
            kept[url] = data
            room -= len(data)
        else:
            left_out += 1
    return kept, left_out
