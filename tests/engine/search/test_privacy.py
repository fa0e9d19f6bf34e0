"""Who gets to see a query, and what is kept of it."""

import pytest

from engine.model.query import Query
from tests.support.samples import WIKI
from tests.support.searching import next_page
from tests.support.services import as_json


@pytest.mark.parametrize("timed_out", [False, True])
async def test_a_query_that_the_users_wiki_answered_goes_to_no_public_service(
    search, services, engine, home, timed_out
):
    (home / "sources").mkdir(parents=True)
    (home / "sources/wiki.toml").write_text(WIKI.replace("URL", services.url), "utf-8")
    hit = {"title": "Salaries", "path": "/1"}
    services.serve("wiki", as_json({"hits": [hit], "timed_out": timed_out}))
    await engine.editor.change({"auto-order": "wiki, ddg-html"})
    assert (await search("salary of jane")).status == ("degraded" if timed_out else "ok")
    assert services.backends_asked() == {"wiki"}


async def test_words_that_were_only_typed_for_suggestions_are_not_stored(services, engine, home):
    engine.settings_file.change({"suggestions": True})
    services.serve("wikipedia", as_json(["q", ["A title"], [""], ["https://a.example/"]]))
    assert await engine.suggester.suggest(Query("halftypedwords")) == ["A title"]
    assert not any(b"halftypedwords" in each.read_bytes() for each in home.iterdir())


async def test_a_next_page_does_not_bring_a_deleted_search_back(search, services, engine, home):
    outcome = await search("forgottenwords", "ddg-html")
    await engine.history.forget(outcome.history_id)
    services.serve("ddg-html", "results-page-2")
    assert len((await next_page(engine, outcome)).results) > len(outcome.results)
    assert await engine.history.find() == []
    assert not any(b"forgottenwords" in each.read_bytes() for each in home.iterdir())
