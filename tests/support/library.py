"""Filling the library, and looking into its files."""

import contextlib
import zlib

from engine.model.page import USUAL


async def read(engine, page, options=USUAL):
    return await engine.library.remember(page, options, private=lambda: False)


def titles(found):
    return [each.title for each in found]


async def add_note(engine, page, quote="a quote"):
    sql = (
        "INSERT INTO notes (page, quote, rival, twins, twin, text_before, text_after, pdf_page, "
        "note, time) VALUES (?, ?, -1, 1, 0, '', '', 0, 'mine', 1.5)"
    )
    await engine.database.write(lambda db: db.execute(sql, (page, quote)))


async def quotes(engine):
    sql = "SELECT quote FROM notes JOIN pages ON pages.id = notes.page"
    return await engine.database.read(lambda db: [each for (each,) in db.execute(sql)])


def stored(home):
    """The bytes of the database's files, and of the start of each compressed record in them."""
    data = b"".join(path.read_bytes() for path in home.glob("seekpane.db*"))
    parts, at = [data], -1
    while (at := data.find(b"\x78\x5e", at + 1)) >= 0:
        with contextlib.suppress(zlib.error):
            parts.append(zlib.decompressobj().decompress(data[at : at + 450]))
    return b"".join(parts)
