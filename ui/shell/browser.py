"""Takes what is in the query box to the browser."""

from engine.base.typed_links import typed_link
from engine.config.link_bangs import filled, is_link
from engine.phone.targets import search_target
from engine.search.bangs import split_bang
from ui.context import Context


async def open_in_browser(context: Context, text: str) -> None:
    config = await context.engine.config.load()
    _, target, words = split_bang(text, context.engine.catalog, config, links=True)
    link = filled(target, words) if is_link(target) else typed_link(words)
    context.browse(link or search_target(words, "ddg").url)
