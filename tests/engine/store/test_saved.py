"""Saved pages and bookmarks."""

import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.base.text import clean
from engine.formats import bookmarks
from engine.model.page import Block, BlockKind, Page, PageVerdict, Span
from engine.model.saved import SavedPage
from tests.support import released, samples
from tests.support.services import Reply

FIREFOX = """<!DOCTYPE NETSCAPE-Bookmark-file-1>
<META HTTP-EQUIV="Content-Type" CONTENT="text/html; charset=UTF-8">
<DL><p>
  <DT><H3 PERSONAL_TOOLBAR_FOLDER="true">Bookmarks bar</H3>
  <DL><p>
    <DT><H3>Food, drink</H3>
    <DD>A folder's own description
    <DL><p>
      <DT><A HREF="https://a.example/?x=1&amp;y=2"
        ADD_DATE="1700000000" TAGS="paris">Café &lt;b&gt;</A>
      <DD>Try the soup
    </DL><p>
    <DT><A HREF="https://b.example/">B</A>
    <DT><A HREF="javascript:alert(1)">Bookmarklet</A>
  </DL><p>
</DL>
"""


@pytest.fixture
def pages(services):
    services.serve("page", samples.page)
    return f"{services.url}/page"


def test_a_page_is_found_by_any_word_and_read_offline_after_history_is_gone(
    cli, pages, services, home
):
    released.install(home)  # so it is also a database that has been migrated
    [saved] = cli("saved", "--add", f"{pages}/0", "--format", "json").json["saved"]
    assert (saved["title"], saved["offline"], saved["tags"]) == (
        "Cancelling tasks in asyncio",
        True,
        [],
    )
    cli("history", "--clear")
    cli("config", "set", "history-days", "0")
    cli("history")
    services.seen.clear()
    assert cli("saved", "half-writt", "SOCKET", "--format", "json").json["saved"] == [saved]
    assert "        await   flush()" in cli("saved", "--open", saved["id"]).stdout
    assert not services.seen
    cli("saved", "--delete", saved["id"])
    assert cli("saved", "socket", "--format", "json").json["saved"] == []


def test_a_wall_is_never_saved_as_the_text_and_never_replaces_it(cli, pages, services):
    done = cli("saved", "--add", f"{pages}/1", "--format", "json")
    assert (done.returncode, done.json["saved"][0]["offline"]) == (3, False)
    cli("saved", "--add", f"{pages}/0")
    cli("history", "--clear")
    services.serve("page", Reply(status=500))
    assert "saved before is kept" in cli("saved", "--add", f"{pages}/0").stderr
    assert len(cli("saved", "socket", "--format", "json").json["saved"]) == 1


def test_asking_whether_a_page_is_saved_loads_no_parser():
    command = [sys.executable, "-X", "importtime", "-c", "import engine.library"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert [each for each in ("html.parser", "w3lib") if each in imported] == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
async def test_bookmarks_are_imported_with_folders_as_tags_and_nothing_is_fetched(
    engine, services, tmp_path, encoding
):
    file = tmp_path / "bookmarks.html"
    file.write_bytes(
        FIREFOX.replace("UTF-8", "windows-1252" if encoding == "cp1252" else "UTF-8").encode(
            encoding
        )
    )
    for is_again in (False, True):
        said = await engine.library.import_file(file)
        assert "2 bookmarks" in said and "Skipped 1" in said
        assert ("2 of them had been saved already" in said) == is_again
    plain, cafe = await engine.library.find()
    assert cafe[:6] == (
        "https://a.example/?x=1&y=2",
        "Café <b>",
        ("Food, drink", "paris"),
        "Try the soup",
        1700000000,
        False,
    )
    assert (plain.tags, services.seen) == ((), [])


WORDS = st.text("ab<>&\"', é", min_size=1, max_size=6).map(clean).filter(bool)


@given(st.lists(st.tuples(WORDS, st.lists(WORDS, max_size=3).map(tuple), WORDS), max_size=5))
def test_an_export_imports_as_it_was(tmp_path, labels):
    entries = [
        SavedPage(f"https://a.example/{n}?a&amp;b", *each, 1700000000)
        for n, each in enumerate(labels)
    ]
    (tmp_path / "out.html").write_bytes(bookmarks.write_bookmarks(entries))
    assert sorted(bookmarks.read_bookmarks(tmp_path / "out.html").entries) == entries


def test_what_is_not_a_bookmarks_file_is_refused(cli, tmp_path):
    (tmp_path / "a.json").write_text('{"roots": {}}')
    done = cli("saved", "--import", tmp_path / "a.json")
    assert (done.returncode, "export the bookmarks as HTML" in done.stderr) == (2, True)


async def test_saved_pages_survive_a_damaged_index(engine, home):
    page = Page(
        "https://a.example/",
        PageVerdict.ARTICLE,
        "",
        "",
        blocks=(Block(BlockKind.PARAGRAPH, (Span("zebra"),)),),
    )
    await engine.library.save(page)
    sql = "SELECT rootpage FROM sqlite_master WHERE name GLOB 'page_words_*_data'"
    roots = await engine.database.read(lambda db: db.execute(sql).fetchall())
    assert roots
    engine.close()
    with (home / "seekpane.db").open("r+b") as file:
        for (root,) in roots:
            file.seek((root - 1) * 4096)
            file.write(b"\xa5" * 4096)
    [found] = await engine.library.find("zebra")
    assert (await engine.library.page(found.id)).text == "zebra"
