"""The database's versions. A released step never changes: add another."""

import sqlite3

from engine.base.folding import TOKENIZER, fold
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
    UPDATE saved_words SET labels = fold(labels), text = fold(text)
        WHERE labels GLOB {_NEWLY_SPLIT} OR text GLOB {_NEWLY_SPLIT};
    INSERT INTO saved_words (saved_words) VALUES ('optimize')
    """,
)
VERSION = len(STEPS)


def version(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def migrate(db: sqlite3.Connection) -> None:
    """Applies the missing steps in one transaction."""
    db.create_function("fold", 1, fold, deterministic=True)
    add_functions(db)
    with db:
        db.execute("BEGIN IMMEDIATE")
        for number in range(version(db), VERSION):  # read again: another process may have won
            for statement in STEPS[number].split(";\n"):
                db.execute(statement)
            db.execute(f"PRAGMA user_version = {number + 1}")
