"""The database's versions. A released step never changes: add another."""

import sqlite3

from engine.base.folding import TOKENIZER, fold
from engine.store import page_index
from engine.store.search_migration import COMPLETE_SEARCHES, add_functions

# Lao, Burmese, Khmer, Korean and rare Chinese characters, which step 4 indexes one by one.
_NEWLY_SPLIT = "'*[\u0e80-\u0eff\u1000-\u109f\u1780-\u17ff\uac00-\ud7a3\U00020000-\U000323af]*'"

STEPS = (
    """
    CREATE TABLE turns (provider TEXT PRIMARY KEY, taken REAL NOT NULL);
    CREATE TABLE health (
        account TEXT PRIMARY KEY,
        verdict TEXT NOT NULL, began REAL NOT NULL, until REAL NOT NULL,
        strikes INTEGER NOT NULL, timeouts INTEGER NOT NULL
    );
    CREATE TABLE quirks (account TEXT PRIMARY KEY, quirk TEXT NOT NULL, seen REAL NOT NULL)
    """,
    """
    CREATE TABLE cache (
        key TEXT PRIMARY KEY, query TEXT NOT NULL, stored REAL NOT NULL, exchanges BLOB NOT NULL
    );
    CREATE INDEX cache_by_age ON cache (stored);
    CREATE TABLE searches (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        query TEXT NOT NULL, time REAL NOT NULL, status TEXT NOT NULL, count INTEGER NOT NULL,
        outcome BLOB NOT NULL
    );
    CREATE INDEX searches_by_age ON searches (time);
    CREATE INDEX searches_by_query ON searches (query);
    CREATE TABLE replies (
        search INTEGER PRIMARY KEY REFERENCES searches ON DELETE CASCADE, exchanges BLOB NOT NULL
    );
    CREATE VIRTUAL TABLE words USING fts5 (
        query, titles, tokenize = 'unicode61 remove_diacritics 2', prefix = '1 2 3 4'
    );
    CREATE TRIGGER unindex AFTER DELETE ON searches
        BEGIN DELETE FROM words WHERE rowid = old.id; END
    """,
    f"""
    CREATE TABLE facts (name TEXT PRIMARY KEY, value REAL NOT NULL);
    ALTER TABLE searches ADD COLUMN backends TEXT;
    CREATE TABLE visits (link BLOB PRIMARY KEY, time REAL NOT NULL);
    CREATE INDEX visits_by_age ON visits (time);
    CREATE TABLE old_words AS SELECT rowid AS id, query, titles FROM words;
    DROP TABLE words;
    CREATE VIRTUAL TABLE words USING fts5 (
        query, titles, tokenize = "{TOKENIZER}", prefix = '1 2 3 4'
    );
    INSERT INTO words (rowid, query, titles) SELECT id, fold(query), fold(titles) FROM old_words;
    DROP TABLE old_words;
    CREATE TABLE sends (
        id INTEGER PRIMARY KEY AUTOINCREMENT, time REAL NOT NULL, phone TEXT NOT NULL,
        name TEXT NOT NULL, url TEXT NOT NULL, label TEXT NOT NULL, for_app INTEGER NOT NULL,
        outcome TEXT NOT NULL, pinned INTEGER NOT NULL
    );
    CREATE INDEX sends_by_age ON sends (time);
    CREATE TABLE mappings (phone TEXT, port INTEGER, PRIMARY KEY (phone, port));
    CREATE TABLE saved (
        id INTEGER PRIMARY KEY AUTOINCREMENT, link TEXT NOT NULL UNIQUE, url TEXT NOT NULL,
        title TEXT NOT NULL, tags TEXT NOT NULL, note TEXT NOT NULL, time REAL NOT NULL, page BLOB
    );
    CREATE VIRTUAL TABLE saved_words USING fts5 (
        labels, text, tokenize = "{TOKENIZER}", prefix = '1 2 3'
    );
    CREATE TRIGGER unindex_saved AFTER DELETE ON saved
        BEGIN DELETE FROM saved_words WHERE rowid = old.id; END
    """,
    f"""
    {COMPLETE_SEARCHES};
    UPDATE words SET query = fold(query), titles = fold(coalesce(titles, ''))
        WHERE query GLOB {_NEWLY_SPLIT} OR titles GLOB {_NEWLY_SPLIT};
    CREATE TABLE pages (
        id INTEGER PRIMARY KEY AUTOINCREMENT, link TEXT NOT NULL, url TEXT NOT NULL,
        title TEXT NOT NULL, tags TEXT NOT NULL, note TEXT NOT NULL,
        saved REAL, place INTEGER, offline INTEGER NOT NULL,
        read REAL, position_block INTEGER NOT NULL, position_offset INTEGER NOT NULL,
        kept REAL NOT NULL, size INTEGER NOT NULL, page BLOB
    );
    CREATE UNIQUE INDEX pages_by_link ON pages (link);
    CREATE INDEX pages_saved ON pages (place, saved) WHERE saved IS NOT NULL;
    CREATE INDEX pages_read ON pages (read, size, offline) WHERE read IS NOT NULL;
    INSERT INTO sqlite_sequence SELECT 'pages', seq FROM sqlite_sequence WHERE name = 'saved';
    INSERT INTO pages SELECT id, link, url, title, tags, note, time, id, page IS NOT NULL,
        NULL, 0, 0, time, coalesce(length(page), 0), page FROM saved;
    DROP TABLE saved;
    DROP TABLE saved_words;
    CREATE TABLE notes (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        page INTEGER NOT NULL REFERENCES pages ON DELETE CASCADE,
        quote TEXT NOT NULL, rival INTEGER NOT NULL, twins INTEGER NOT NULL, twin INTEGER NOT NULL,
        text_before TEXT NOT NULL, text_after TEXT NOT NULL, pdf_page INTEGER NOT NULL,
        note TEXT NOT NULL, time REAL NOT NULL
    );
    CREATE INDEX notes_by_page ON notes (page)
    """,
)
VERSION = len(STEPS)
_INDEXED_SINCE = 4  # the pages of an earlier version are indexed anew


def version(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def migrate(db: sqlite3.Connection) -> None:
    """Applies the missing steps in one transaction."""
    db.create_function("fold", 1, fold, deterministic=True)
    add_functions(db)
    with db:
        db.execute("BEGIN IMMEDIATE")
        found = version(db)  # read again: another process may have won
        for number in range(found, VERSION):
            for statement in STEPS[number].split(";\n"):
                db.execute(statement)
            db.execute(f"PRAGMA user_version = {number + 1}")
        if found < _INDEXED_SINCE:
            page_index.rebuild(db)
