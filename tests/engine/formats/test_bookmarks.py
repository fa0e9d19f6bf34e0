"""Bookmarks as browsers and reading lists really export them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.formats.bookmarks import read_bookmarks

BROWSER = "<!DOCTYPE NETSCAPE-Bookmark-file-1>\n<H1>Bookmarks</H1>\n<DL><p>\n{}\n</DL><p>\n"
LINK = "https://a.example/?x=1&region=eu&copy=2"
EXPORTS = {
    "Pocket": f"""<!DOCTYPE html><html><!--So long and thanks--><head><title>Pocket Export</title>
        </head><body><h1>Unread</h1><ul>
        <li><a href="{LINK}" time_added="1700000000" tags="food,paris">The <title> tag</a></li>
        </ul><h1>Read Archive</h1><ul>
        <li><a href="https://b.example/" time_added="1700000001" tags="">B</a></li></ul>""",
    "Instapaper": f"""<!DOCTYPE html><html><head><title>Instapaper: Export</title></head><body>
        <h1>food</h1><ol><li><a href="{LINK}" tags="paris">The &lt;title&gt; tag</a></ol>
        <h1>Archive</h1><ol><li><a href="https://b.example/">B</a></ol></body></html>""",
    "Pocket's CSV": f"title,url,time_added,tags,status\nThe <title> tag,{LINK},1700000000,"
    "food|paris,unread\nB,https://b.example/,1700000001,,archive\n",
    "Instapaper's CSV": f"URL,Title,Selection,Folder,Timestamp,Tags\r\n{LINK},The <title> tag,,"
    'food,1700000000,"[""paris""]"\r\nhttps://b.example/,B,,Unread,1700000001,[]\r\n',
    "Raindrop's CSV": f"id,title,note,url,folder,tags,created\n1,The <title> tag,,{LINK},Unsorted,"
    '"food, paris",2023-11-14T22:13:20.000Z\n2,B,,https://b.example/,Unsorted,,\n',
}


@pytest.mark.parametrize("name", EXPORTS)
def test_a_reading_lists_export_is_read(tmp_path, name):
    (tmp_path / "export").write_bytes(EXPORTS[name].encode())
    entries, skipped, is_cut = read_bookmarks(tmp_path / "export")
    assert [each[:3] for each in entries] == [
        (LINK, "The <title> tag", ("food", "paris")),
        ("https://b.example/", "B", ()),
    ]
    assert (skipped, is_cut) == (0, False)
    assert name == "Instapaper" or entries[0].time == 1700000000


@given(st.lists(st.sampled_from(["&region=", "&copy", "&not=", "&amp=", "&times2;", "&#x", "a"])))
def test_an_ampersand_that_begins_no_whole_entity_stays(tmp_path, parts):
    link = "https://a.example/?" + "".join(parts)
    (tmp_path / "a.html").write_text(BROWSER.format(f'<DT><A HREF="{link}">{link}</A><DD>{link}'))
    [entry] = read_bookmarks(tmp_path / "a.html").entries
    assert (entry.url, entry.title, entry.note) == (link, link, link)


async def test_a_link_that_is_there_twice_keeps_both_notes_and_all_tags(engine, tmp_path):
    twice = "".join(
        f'<DT><H3>{tag}</H3><DL><DT><A HREF="https://a.example/">A</A><DD>{note}</DL>'
        for tag, note in (("work", "Read it all"), ("home", "Read it"))
    )
    (tmp_path / "a.html").write_text(BROWSER.format(twice))
    for _ in range(2):
        await engine.library.import_file(tmp_path / "a.html")
        [saved] = await engine.library.find()
        assert (saved.tags, saved.note) == (("work", "home"), "Read it all\nRead it")


async def test_a_file_that_is_cut_short_says_so(engine, tmp_path):
    whole = BROWSER.format(
        '<DT><A HREF="https://a.example/">A</A><DT><A HREF="https://b.example/">'
    )
    (tmp_path / "a.html").write_text(whole[:-20])
    said = await engine.library.import_file(tmp_path / "a.html")
    assert "1 bookmark," in said and "cut short" in said
