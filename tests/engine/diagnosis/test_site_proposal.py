"""A source proposed from one search: on made-up sites, a real DokuWiki and a real searx."""

from base64 import b64encode

import msgspec
import pytest

from engine.base.errors import SeekpaneError
from engine.diagnosis.site_proposal import NONSENSE, SiteProposer
from tests.conftest import need
from tests.support import dokuwiki
from tests.support.searching import next_page
from tests.support.services import Reply, as_json
from tests.support.sites import NOTHING, SIGN_IN, WALL, hits, page, site


@pytest.fixture
def propose(engine, services):
    async def run(reply=None, address="", word="harbour"):
        services.serve("club", reply)
        proposer = SiteProposer(engine.asker, engine.worker, {})
        steps = proposer.propose(address or f"{services.url}/club?q=harbour", word)
        return [each async for each in steps][-1]

    return run


@pytest.fixture
def save(engine):
    return lambda made: engine.own_sources.write(engine.own_sources.folder / "site.toml", made)


@pytest.fixture
def wiki(tmp_path):
    need("php", dokuwiki.MARK)
    with dokuwiki.running_dokuwiki(tmp_path / "wiki") as url:
        yield url


async def test_it_asks_twice_and_a_general_class_gets_its_words(propose, services):
    made = await propose(site(page(f'<p class="alert">No results for “{NONSENSE}”.</p>')))
    assert [each.query for each in services.seen] == ["harbour", NONSENSE]
    assert (made.declared.rows.empty, made.doubts) == ('.alert:contains("No results for")', ())
    assert len(made.reading.results) == 4


NO_NOTICE = {
    "silent": site(page("<p>Try our shop.</p>")),
    "not 200": site(page(NOTHING, status=203)),
    "not found": site(page(NOTHING, status=404)),
    "wall": site(page(NOTHING + WALL)),
    "sign-in": site(page(NOTHING + SIGN_IN)),
    "rows too": site(page(NOTHING + hits("shop"))),
    "on both pages": site(more=NOTHING),
    "failure": site(page('<p class="no-results">No results: the index is unavailable.</p>')),
    "part of 10 results": site(page("<p>0 results</p>")),
}


@pytest.mark.parametrize("name", NO_NOTICE)
async def test_no_empty_element_is_proposed_without_proof(propose, name):
    made = await propose(NO_NOTICE[name])
    assert made.declared.rows.empty == "" and "counts as unreadable" in made.doubts[-1]


@pytest.mark.parametrize(
    ("link", "ending", "numbers"),
    [
        ('<a rel="next" href="?q=harbour&page=2">2</a>', "&page={page}", (1, 10)),
        ('<a href="?q=harbour&page=1">Next »</a>', "&page={page}", (0, 10)),
        ('<a href="?limit=20&offset=20&q=harbour">next 20</a>', "&offset={offset}", (1, 20)),
        ('<a href="?q=harbour&after=81">Next</a>', "", (1, 10)),
        ('<a href="/blog?page=2">Next</a>', "", (1, 10)),
    ],
)
async def test_paging_is_proposed_if_the_next_link_shows_it(propose, link, ending, numbers):
    made = (await propose(site(more=link))).declared
    assert (made.url.partition("{query}")[2], made.first_page, made.page_size) == (ending, *numbers)


@pytest.mark.parametrize(
    ("reply", "said"),
    [(page(hits() + WALL), "bot check"), (page(SIGN_IN), "sign-in"), (Reply(status=500), "500")],
)
async def test_a_failed_search_proposes_nothing(propose, services, reply, said):
    with pytest.raises(SeekpaneError, match=said):
        await propose(reply.but(body=reply.body.replace(b"harbour", b"shop")))
    assert len(services.seen) == 1


async def test_a_later_page_is_refused(propose, services):
    with pytest.raises(SeekpaneError, match="page=3"):
        await propose(address=f"{services.url}/club?q=harbour&page=3")


async def test_links_that_are_the_same_for_any_word_are_not_proposed(propose):
    made = await propose(page(hits("shop")))
    assert (made.declared.rows, made.reading) == (None, None)


async def test_results_beside_a_captcha_for_another_form_are_proposed(propose):
    assert len((await propose(site(more=WALL))).reading.results) == 4


async def test_json_and_feeds_get_their_format(propose):
    assert (await propose(as_json({"hits": []}))).declared.format == "json"
    feed = b"<rss><channel><item><title>A</title><link>/a</link></item></channel></rss>"
    assert (await propose(Reply(feed))).declared.format == "feed"


@pytest.mark.parametrize("word", ["harbour", "check"])  # five results, and two
async def test_a_real_dokuwiki(propose, save, search, wiki, word):
    made = await propose(address=f"{wiki}/doku.php?do=search&id=start&q={word}", word=word)
    assert (made.declared.name, made.declared.rows.empty) == ("Boat club", ".nothing")
    save(made.declared)
    [result] = (await search("soup", "site")).results
    assert result.url.startswith(f"{wiki}/doku.php?id=cafe") and result.published
    assert "soup & <b>bread</b>" in result.snippet
    assert (await search("submarine", "site")).attempts[0].verdict == "empty"


async def test_a_real_dokuwikis_sign_in_page_is_no_answer(propose, wiki, tmp_path):
    with (tmp_path / "wiki/conf/local.php").open("a") as settings:
        settings.write("$conf['useacl'] = 1;")
    with pytest.raises(SeekpaneError, match="sign-in"):
        await propose(address=f"{wiki}/doku.php?do=login&q=harbour")


async def test_a_real_private_dokuwiki_with_a_stale_login_is_not_empty(
    propose, save, search, wiki, tmp_path, monkeypatch
):
    async def attempt(words, password):
        monkeypatch.setenv("SITE_API_KEY", b64encode(f"ann:{password}".encode()).decode())
        return (await search(words, "site")).attempts[0]

    made = await propose(address=f"{wiki}/doku.php?do=search&id=start&q=harbour")
    save(msgspec.structs.replace(made.declared, headers={"Authorization": "Basic {secret}"}))
    dokuwiki.make_private(tmp_path / "wiki", "ann", "knots")
    signed_in = await attempt("soup", "knots")
    assert signed_in.verdict == "results" and not signed_in.reading.warning
    assert (await attempt("submarine", "knots")).verdict == "empty"
    stale = await attempt("flares", "old")
    assert (stale.verdict, stale.reading.rule) == ("unreadable", "sign-in")
    public_part = await attempt("club", "old")
    assert public_part.verdict == "results" and "some may be missing" in public_part.reading.warning


async def test_a_real_searx(propose, save, search, engine, searx):
    made = await propose(address=f"{searx}/search?q=harbour")
    assert made.declared.url == f"{searx}/search?q={{query}}&pageno={{page}}"
    assert [(each.title, each.snippet) for each in made.reading.results] == [
        ("About harbour", "Café 日本語")
    ] * 3
    save(made.declared)
    more = await next_page(engine, await search("cats", "site"))
    assert "https://example.org/north/2" in [each.url for each in more.results]


async def test_a_real_searxs_failure_is_not_taken_for_its_empty(
    propose, save, search, searx, monkeypatch
):
    monkeypatch.setattr("engine.diagnosis.site_proposal.NONSENSE", "allfail")
    assert (await propose(address=f"{searx}/search?q=harbour")).declared.rows.empty == ""
    monkeypatch.setattr("engine.diagnosis.site_proposal.NONSENSE", "nothing")  # its engines' word
    save((await propose(address=f"{searx}/search?q=harbour")).declared)
    assert (await search("nothing here", "site")).attempts[0].verdict == "empty"
    assert (await search("allfail", "site")).attempts[0].verdict == "unreadable"
