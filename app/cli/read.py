"""seekpane read"""

import argparse
import asyncio
import getpass
import os
import sys
import time
from pathlib import Path

from app.cli.terminal import UNAVAILABLE, progress, progress_line, warn
from engine.base.errors import UsageError
from engine.base.links import is_web_link
from engine.base.typed_links import typed_link
from engine.core import Engine
from engine.formats import page as formats
from engine.formats import structured
from engine.formats.bibtex import bibliography
from engine.formats.page_file import reply_in
from engine.model.page import Page, ReadOptions
from engine.net.exchange import Exchange

AT_ONCE = 5


def declare(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "pages",
        nargs="+",
        metavar="URL|FILE",
        help="a link, a PDF, a saved page or `curl -i` output",
    )
    add("--format", choices=("markdown", "text", "json", "bibtex"), default="markdown")
    add("--all", action="store_true", help="all of the page's text in order, menus too")
    add("--ask-password", action="store_true", help="for a PDF; typed, or from standard input")
    add("--fresh", action="store_true", help="fetch again, although the page is cached")
    add("--private", action="store_true", help="store nothing")


async def run(arguments: argparse.Namespace, engine: Engine) -> int:
    # Wrong usage is found before anything is sent.
    sources = list(map(source_named, arguments.pages))
    options = ReadOptions(arguments.all, _password() if arguments.ask_password else "")
    turns = asyncio.Semaphore(AT_ONCE)

    async def read(name: str, source: str | Exchange) -> Page:
        async with turns:
            if isinstance(source, Exchange):
                return await engine.reader.read_saved(name, source, options)
            began = time.time()
            page = await engine.reader.read(
                source,
                typed=True,
                private=lambda: arguments.private,
                fresh=arguments.fresh,
                options=options,
                progress=progress,
            )
            await engine.library.remember(
                page, options, private=lambda: arguments.private, began=began
            )
            return page

    with progress_line("Reading…"):
        pages = await asyncio.gather(*map(read, arguments.pages, sources))
    if arguments.format == "json":
        sys.stdout.write(structured.document(pages=list(map(formats.page_data, pages))))
    elif arguments.format == "bibtex":
        sys.stdout.write(bibliography(pages))
    else:
        write = formats.markdown if arguments.format == "markdown" else formats.text
        sys.stdout.write(
            "\n---\n\n".join(write(each) for each in pages if each.blocks or each.is_article)
        )
    sys.stdout.flush()
    for page in pages:
        if page.partial or not page.is_article:
            warn(f"{page.url}: {'partial' if page.is_article else page.verdict}. {page.message}")
    return 0 if all(each.is_article for each in pages) else UNAVAILABLE


def source_named(name: str) -> str | Exchange:
    """A link to fetch, or the reply that a file holds."""
    if is_web_link(name):
        return name
    if not os.path.lexists(name):
        if link := typed_link(name):
            return link
        if "://" in name:
            raise UsageError(f"Cannot read {name}. Give an http or https link, or a file's path.")
    return reply_in(Path(name))


def _password() -> str:
    """It is never an argument, which other users and the shell's history would see."""
    if sys.stdin.isatty():
        return getpass.getpass("The PDF's password: ")
    return sys.stdin.readline().rstrip("\r\n")
