"""The full-text index of saved pages."""

import contextlib
import sqlite3

from engine.base.errors import StoreError, UsageError
from engine.base.folding import fold
from engine.base.messages import Message
from engine.base.remedies import list_them
from engine.store.page_packing import unpack_page


def index_saved(db: sqlite3.Connection, saved: int, text: str | None = None) -> None:
    """With no `text`, that which is indexed stays."""
    labels = db.execute(
        "SELECT title, url, tags, note FROM saved WHERE id = ?", (saved,)
    ).fetchone()
    if labels is None:
        raise no_such_page(saved)
    if text is None:
        indexed = db.execute("SELECT text FROM saved_words WHERE rowid = ?", (saved,)).fetchone()
        text = indexed[0] if indexed else ""
    db.execute(
        "REPLACE INTO saved_words (rowid, labels, text) VALUES (?, ?, ?)",
        (saved, fold(" ".join(labels)), text),
    )


def reindex_saved(db: sqlite3.Connection) -> None:
    """Indexes the pages that the index lacks, as it does after damage."""
    lacking = "SELECT id, url, page FROM saved WHERE id NOT IN (SELECT rowid FROM saved_words)"
    for saved, url, blob in db.execute(lacking).fetchall():
        index_saved(db, saved, "")
        with contextlib.suppress(StoreError):
            index_saved(db, saved, fold(unpack_page(url, blob).text) if blob else "")


def no_such_page(saved: int) -> UsageError:
    return UsageError(Message(f"There is no saved page {saved}.", list_them("saved")))
