"""A new copy of a saved page replaces the old one only if it is the same page, and whole."""

import pytest

from engine.model.page import ReadOptions
from tests.support.articles import article, prose, served
from tests.support.pages import page_reply

OLD = prose(1)
OFFER = "Subscribe today to keep reading this story and all of our journalism."
WORSE = {
    "half": article(OLD[:10]),
    "cut in its last word": article([*OLD[:-1], OLD[-1][:-60]]),
    "its second half": article(OLD[10:]),
    "a stub": article([*OLD[:2], OFFER]),
    "a long stub": article([*OLD[:16], OFFER]),
    "a notice": article(["We are down for maintenance. Come back soon."]),
    "another page as long": article(prose(2, 30)),
    "known to be partial": article([*OLD, "More."], partial=True, message="It was cut off."),
}
UPDATED = {
    "a new title": article(OLD, title="A better title"),
    "longer": article([*OLD, *prose(2, 40)]),
    "a paragraph less": article([*OLD[:5], *OLD[7:]]),
    "a new ending": article([*OLD[:-3], *prose(2, 3)]),
    "newer entries on top": article([*prose(2, 5), *OLD[:-5]]),
    "rewritten": article([" ".join(each.split()[::-1]) for each in OLD]),
}


@pytest.mark.parametrize("new", WORSE.values(), ids=WORSE)
async def test_a_worse_copy_leaves_the_saved_text(engine, new):
    await engine.library.save(article(OLD, title="A title"))
    saved, said, has_new_text = await engine.library.save(new)
    assert not has_new_text and said.startswith("The text that was saved before is kept.")
    assert (await engine.library.page(saved.id)).text == article(OLD).text
    assert await engine.library.find(OLD[-1][-8:-1]) == [saved]


@pytest.mark.parametrize("new", UPDATED.values(), ids=UPDATED)
async def test_an_updated_page_replaces_it_and_keeps_the_tags_and_the_note(engine, new):
    first, *_ = await engine.library.save(article(OLD))
    await engine.library.label(first.id, ["later"], "my note")
    assert (await engine.library.save(new)).message == "Saved to read offline."
    assert await engine.library.find() == [
        first._replace(title=new.title, tags=("later",), note="my note")
    ]
    assert (await engine.library.page(first.id)).text == new.text


async def test_a_partial_page_says_so_until_the_whole_replaces_it(engine, cli):
    cut = article(OLD[:5], partial=True, message="It was cut off.")
    saved, said, _ = await engine.library.save(cut)
    opened = await engine.library.page(saved.id)
    assert cut.message in said and (opened.partial, opened.message) == (True, cut.message)
    assert cut.message in cli("saved", "--open", saved.id).stderr
    await engine.library.save(article(OLD))
    assert not (await engine.library.page(saved.id)).partial


def test_the_command_line_fetches_anew_says_what_it_kept_and_can_be_overruled(cli, services):
    link = f"{services.url}/page/0"
    services.serve("page", served(OLD))
    assert cli("saved", "--add", link).returncode == 0
    services.serve("page", served(OLD[:10]))
    done = cli("saved", "--add", link)
    assert (done.returncode, "only 50% as much text" in done.stderr) == (3, True)
    assert OLD[-1] in cli("saved", "--open", 1).stdout
    assert cli("saved", "--add", link, "--replace").returncode == 0
    assert OLD[-1] not in cli("saved", "--open", 1).stdout


@pytest.mark.parametrize("record", ["x'789c00'", "x''", "CAST(x'ff00fe' AS TEXT)", "7"])
async def test_a_page_with_a_damaged_record_is_listed_and_can_be_saved_again(engine, record):
    saved, *_ = await engine.library.save(article(OLD))
    await engine.database.write(lambda db: db.execute(f"UPDATE pages SET page = {record}"))
    assert await engine.library.find() == [saved]
    assert (await engine.library.save(article(OLD[:3]))).has_new_text
    assert (await engine.library.page(saved.id)).text == article(OLD[:3]).text


@pytest.mark.parametrize("everything", [False, True])
async def test_menus_that_have_stayed_do_not_pass_a_stub_for_the_page(engine, services, everything):
    async def read(paragraphs, everything):
        text, footer = ("".join(f"<p>{e}</p>" for e in part) for part in (paragraphs, prose(2, 30)))
        services.serve("page", page_reply(f"<article>{text}</article><footer>{footer}</footer>"))
        page = await engine.reader.read(f"{services.url}/page", typed=True, fresh=True)
        return await engine.reader.read_again(page, ReadOptions(everything))

    await engine.library.save(await read(OLD[:10], everything=True))
    stub = await read(OLD[:3], everything)
    saved, said, has_new_text = await engine.library.save(stub)
    assert stub.is_article and not has_new_text and "30% as much" in said
    assert OLD[9] in (await engine.library.page(saved.id)).text
    assert (await engine.library.save(await read(OLD[:12], everything))).has_new_text


async def test_a_whole_page_with_no_bytes_is_compared_as_it_is(engine):
    await engine.library.save(article(OLD[:10], everything=True))
    assert not (await engine.library.save(article(OLD[:3], everything=True))).has_new_text
    saved, _, has_new_text = await engine.library.save(article(OLD, everything=True))
    assert has_new_text and OLD[-1] in (await engine.library.page(saved.id)).text
