"""Highlights are kept with their page, outlive its changes, and are exported as Markdown."""

import json
import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from engine.base.errors import UsageError
from engine.base.file_names import safe_stem
from engine.base.text import clean
from engine.formats.page_file import reply_in
from engine.model.note import Note, PlacedNote
from engine.model.page import Block, BlockKind, Span
from engine.notes import markdown
from engine.notes.notebook import quotation_of
from tests.support import pdfs
from tests.support.articles import article, prose, served

TEXT = prose(1)
PAGE = article(TEXT)


async def add(engine, block, note="", page=PAGE):
    return (await engine.notes.add(page, (block, 0), (block, 31), note)).placed.note


def files(folder):
    return {each.name: each.read_text(encoding="utf-8") for each in folder.iterdir()}


async def test_highlighting_saves_the_page_and_the_same_place_is_one_highlight(engine):
    first = await add(engine, 2, "one\r\ntwo\x1b")
    again = await add(engine, 2, "three", article(TEXT, url=f"{PAGE.url}#part"))
    assert (again.id, again.quote, again.note) == (first.id, TEXT[2][:31], "one\ntwo\nthree")
    [saved] = await engine.library.find()
    assert (await engine.library.page(saved.id)).text == PAGE.text


async def test_a_highlight_in_a_pdf_links_to_its_page(engine, tmp_path):
    (file := tmp_path / "a.pdf").write_bytes(pdfs.paper())
    page = await engine.reader.read_saved("https://site.example/a.pdf", reply_in(file))
    placed = (await engine.notes.add_words(page, "It was mended in June")).placed
    assert placed.note.link == "https://site.example/a.pdf#page=2"
    [part] = placed.parts
    copied = quotation_of(page, (part.block, part.start), (part.block, part.end))
    assert copied.startswith("> It was mended in June\n") and "a.pdf#page=2)" in copied


async def test_saving_a_changed_page_keeps_each_note_and_tells_which_lost_its_place(engine):
    gone, moved = await add(engine, 2, "mine"), await add(engine, 5)
    changed = article([*TEXT[:2], *TEXT[3:]])
    added = await engine.notes.add(changed, (9, 0), (9, 31))
    assert "no longer has 1 highlight" in added.message
    found = [(e.note.id, [q.block for q in e.parts]) for e in await engine.notes.find()]
    assert found == [(moved.id, [4]), (added.placed.note.id, [9]), (gone.id, [])]


async def test_notes_are_found_by_words_and_tag_and_outlive_history(engine):
    tea = await add(engine, 1, "Thé vert")
    await add(engine, 1, "coffee", article(TEXT, url="https://other.example/"))
    await engine.library.label((await engine.library.by_link(PAGE.url)).id, ["drinks"], None)
    await engine.history.forget()
    assert [e.note.id for e in await engine.notes.find("VERT the")] == [tea.id]
    assert [e.note.id for e in await engine.notes.find(tag="drinks")] == [tea.id]


async def test_deleting_leaves_no_trace_and_can_be_undone(engine, home):
    note = await engine.notes.change((await add(engine, 1)).id, "xylophonist")
    deleted = await engine.notes.delete(note.id)
    assert not any(b"xylophonist" in each.read_bytes() for each in home.glob("seekpane.db*"))
    with pytest.raises(UsageError, match="no note"):
        await engine.notes.change(note.id, "x")
    assert await engine.notes.undo(deleted) == note
    await engine.library.undo(await engine.library.delete((await engine.library.find())[0].id))
    assert [each.note for each in await engine.notes.find()] == [note]


async def test_exporting_again_spares_an_edited_file_and_delivers_new_notes(engine, tmp_path):
    folder = tmp_path / "vault"
    await add(engine, 1, "first")
    await engine.notes.export(folder)
    await add(engine, 2, "second")
    await engine.notes.export(folder)
    [(name, text)] = files(folder).items()
    assert name == "A title.md" and "first" in text and "second" in text

    (folder / name).write_text(edited := f"{text}\nMy thoughts.\n", encoding="utf-8")
    await engine.notes.export(folder)
    assert files(folder) == {name: edited}
    for block, note in ((3, "third"), (4, "fourth")):
        await add(engine, block, note)
        assert "beside the edited one" in await engine.notes.export(folder)
    now = files(folder)
    assert now.pop(name) == edited and list(now) == ["A title-2.md"]
    assert re.findall("first|second|third|fourth", now["A title-2.md"]) == ["third", "fourth"]


async def test_names_that_differ_only_in_case_get_files_of_their_own(engine, tmp_path):
    (folder := tmp_path / "vault").mkdir()
    (folder / "TEA.md").write_text("mine")
    for title in ("Tea", "tea."):
        await add(engine, 1, page=article(TEXT, url=f"https://a.example/{title}", title=title))
    await engine.notes.export(folder)
    assert sorted(map(str.lower, files(folder))) == ["tea-2.md", "tea-3.md", "tea.md"]
    assert files(folder)["TEA.md"] == "mine"


@pytest.mark.parametrize(
    ("title", "stem"),
    [
        ("con", "_con"),
        ("LPT1 .txt", "_LPT1 .txt"),
        ("../a\\b: c?. .", "a b c"),
        ("...", "Page"),
        ("茶" * 200, "茶" * 33),
    ],
)
def test_a_files_name_is_safe_on_windows(title, stem):
    assert safe_stem(title, "Page") == stem


@settings(derandomize=True, max_examples=100)
@given(st.text('ab1. \n\\#=%^$*_[]()<>!`|-:"&~', min_size=1).filter(str.strip))
def test_any_text_stays_text_in_the_export(text):
    notes = [PlacedNote(Note("https://a.example/", text, text, text), ())]
    title = markdown.front_matter(notes, None).splitlines()[0]
    assert json.loads(title.removeprefix("title: ")) == clean(text)
    heading, *inlines = (t for t in MarkdownIt().parse(markdown.body(notes, None)) if t.children)
    words = [c for t in inlines if t.children[0].type != "link_open" for c in t.children]
    assert {each.type for each in words} <= {"text", "hardbreak"}
    assert "".join("".join(c.content for c in words).split()) == "".join(text.split()) * 2
    assert heading.children[0].content == clean(text)
    assert not re.search(
        r"%%|==|#\w|[$^]",
        re.sub(
            r"\\.",
            " ",
            markdown.body(notes, None).replace("#:~:text=", " ").partition("[Source]")[0],
        ),
    )


async def test_code_keeps_its_indentation_when_quoted_and_exported(engine, tmp_path):
    code = Block(BlockKind.CODE, (Span("if a == b:\n    go()  #now"),), language="python")
    page = replace(PAGE, blocks=(*PAGE.blocks, code))
    fenced = "> ```python\n> if a == b:\n>     go()  #now\n> ```\n"
    assert quotation_of(page, (20, 0), (20, 99)).startswith(fenced)
    await engine.notes.add(page, (20, 0), (20, 99))
    await engine.notes.export(tmp_path / "vault")
    assert fenced in files(tmp_path / "vault")["A title.md"]


def test_the_command_adds_lists_and_deletes(cli, services):
    url = f"{services.url}/page/0"
    services.serve("page", served(TEXT))
    missing = cli("notes", "--add", url, "--quote", "not there")
    assert missing.returncode == 2 and not cli("saved").stdout
    added = cli("notes", "--add", url, "--quote", TEXT[3][:15], "--note", "hm", "--format", "json")
    [note] = added.json["notes"]
    assert list(note) == ["id", "url", "title", "quote", "note", "link", "time"]
    assert note["link"] == f"{url}#:~:text={TEXT[3][:15].replace(' ', '%20')}"
    assert cli("notes", "hm", "--format", "json").json == added.json
    assert cli("notes", "--delete", note["id"]).returncode == 0
    assert cli("notes", "--delete", note["id"]).returncode == 2


async def test_deleting_a_saved_page_shows_the_notes_that_go_with_it(engine, cli):
    await add(engine, 1, "my thought")
    done = cli("saved", "--delete", (await engine.library.find())[0].id)
    assert done.returncode == 0 and "my thought" in done.stderr


async def test_a_restored_library_spares_an_export_that_has_later_notes(
    engine, make_engine, setenv, tmp_path
):
    folder, backup = tmp_path / "vault", tmp_path / "early"
    await add(engine, 1, "first")
    await engine.backup.write(backup)
    await add(engine, 2, "later")
    await engine.notes.export(folder)
    before = files(folder)
    setenv(SEEKPANE_HOME=str(tmp_path / "new"))
    restored = make_engine()
    await restored.backup.restore(backup)
    assert "with notes that this library lacks" in await restored.notes.export(folder)
    assert files(folder) == before
    await add(restored, 3, "third")
    await restored.notes.export(folder)
    assert files(folder).items() > before.items() and "third" in files(folder)["A title-2.md"]
