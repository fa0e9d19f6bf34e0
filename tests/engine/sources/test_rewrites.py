"""DuckDuckGo's rows in markup that owes nothing to the old one."""

import re

import pytest

from engine.base.errors import UsageError
from engine.workbench.scraping import scrape, suggest_selectors
from tests.engine.sources.test_redesigns import CAPTURED, PAGE, read, rows
from tests.support.rewrites import ADS, ROWS, rewritten

OURS = rows(read(PAGE))
OFFERS = [
    (f"https://{name}.example/find", f"Try {name}", f"Look for asyncio on {name}, another site.")
    for name in ("one", "two", "three", "four")
]


@pytest.mark.parametrize("design", ROWS)
def test_each_design_gives_exactly_the_rows_of_captured_pages(corpus, design):
    for number, entry in enumerate(each for each in CAPTURED if each["verdict"] == "results"):
        wanted = rows(read((corpus / entry["file"]).read_text("utf-8")))
        page = rewritten(wanted, entry["query"] or "", design, is_wrapped=bool(number % 2))
        assert rows(read(page)) == wanted, entry["file"]


@pytest.mark.parametrize("ads", ADS)
def test_no_way_to_mark_an_ad_lets_it_through(ads):
    for design in ROWS:
        assert rows(read(rewritten(OURS, "asyncio", design, ads))) == OURS, design


@pytest.mark.parametrize("group", [1, 2, 3, 4])
def test_a_list_in_groups_is_whole_and_in_order(group):
    for design in ("details", "site above", "card is one link"):
        assert rows(read(rewritten(OURS, "asyncio", design, group=group))) == OURS, design


@pytest.mark.parametrize("design", ["site above", "buttons", "cached"])
def test_suggested_selectors_leave_out_a_labelled_ad(design):
    page = rewritten(OURS, "asyncio", design).replace("<span>Ad<", '<span class="paid">Ad<')
    assert [e.url for e in scrape(page, suggest_selectors(page)).rows] == [e[0] for e in OURS]


def test_an_ad_of_the_known_layout_with_a_new_class_and_link_is_still_an_ad(corpus):
    for entry in (each for each in CAPTURED if each["ads"] and each["urls"]):
        text = (corpus / entry["file"]).read_text("utf-8")
        changed = re.sub(r'href="[^"]*y\.js[^"]*"', 'href="https://paid.example/"', text)
        changed = re.sub("result--ad|result-sponsored", "other", changed)
        assert "paid.example" in changed and rows(read(changed)) == rows(read(text))


def test_a_title_with_an_element_for_each_word_is_whole():
    title = "ACME review on shop.example"
    wanted = [(url, f"{title} {n}", text) for n, (url, _, text) in enumerate(OFFERS)]
    page = rewritten(wanted, "asyncio", "details")
    for _, whole, _ in wanted:
        page = page.replace(whole, " ".join(f"<span>{each}</span>" for each in whole.split()))
    assert rows(read(page)) == wanted


def test_a_page_with_only_a_menu_gets_no_selectors(corpus):
    for name in ("empty", "index-after-redirect"):
        with pytest.raises(UsageError, match="nothing like a list"):
            suggest_selectors((corpus / f"searxng-html/{name}.html").read_text("utf-8"))


def test_results_about_ads_are_no_ads():
    wanted = [
        (f"https://s{n}.example/", f"Ad blockers, part {n}", f"Sponsored by nobody: review {n}.")
        for n in range(5)
    ]
    page = rewritten(wanted, "ad blockers", "details").replace(">Ad b", "><span>ad</span> b")
    assert [each.url for each in read(page).results] == [each[0] for each in wanted]


@pytest.mark.parametrize(
    "notice",
    [
        "No results found for asyncio.",
        "We couldn’t find any pages.",
        "Confirm that you are human.",
        "Unfortunately, bots use this site too.",
        "Sign in to continue.",
    ],
)
@pytest.mark.parametrize("is_wrapped", [False, True])
def test_offers_under_a_notice_are_no_results_though_they_name_the_query(notice, is_wrapped):
    page = rewritten(OFFERS, "asyncio", "site above", is_wrapped=is_wrapped)
    assert read(page).results
    assert read(page.replace("<main>", f"<h1>{notice}</h1><main>")).verdict == "unreadable"


def test_the_words_of_a_notice_in_a_row_are_no_notice():
    wanted = [(url, title, f"{text} No results? Ask a human.") for url, title, text in OFFERS]
    for design in ("site above", "no wrapper"):
        assert rows(read(rewritten(wanted, "asyncio", design))) == wanted
