"""Keeps the place when the reader switches between a PDF's text and its drawn pages."""

from engine.model.page import Page
from engine.model.quote import CONTEXT, Quote
from ui.reader.article import Article
from ui.reader.pdf.view import PagesView
from ui.tabs.places import TextPlace


def to_pages(article: Article, pages: PagesView, page: Page, quote: Quote | None) -> None:
    """The selected or found words are highlighted, or else the quote if it is near."""
    block, offset, _ = article.place
    top: Quote | float = 1
    if 0 <= block < len(page.blocks):
        top = Quote.at(page.blocks, block, offset, offset + 2 * CONTEXT)
        top = top._replace(end=offset + len(top.text))
    quote = quote and quote.find_in(page.blocks)
    is_near = quote and quote.block - block >= 0 and _length(page, block + 1, quote.block) < 2000
    pages.show_at(top, _selection(article, page, block) or (quote if is_near else None))


def to_text(article: Article, pages: PagesView) -> None:
    if pages.match:
        article.show_quote(pages.match)
    pages.tell_place(lambda place: article.show_place(TextPlace(place.block, place.start)))


def place_of_page(page: Page, number: int) -> TextPlace:
    """The first block that reaches a drawn page."""
    reach = (each.page + len(each.page_turns) for each in page.blocks)
    return TextPlace(next((at for at, last in enumerate(reach) if last >= number), -1))


def _length(page: Page, start: int, end: int) -> int:
    return sum(len(each.text) for each in page.blocks[start:end])


def _selection(article: Article, page: Page, near: int) -> Quote | None:
    cursor = article.textCursor()
    words = cursor.selectedText().partition("\u2029")[0][:1000]
    paragraph = article.document().findBlock(cursor.selectionStart())
    text, start = paragraph.text(), cursor.selectionStart() - paragraph.position()
    before, after = text[:start][-CONTEXT:], text[start + len(words) :][:CONTEXT]
    return Quote(words, max(near, 0), start, 0, before, after).find_in(page.blocks)
