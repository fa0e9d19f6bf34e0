import pytest

from tests.support.services import FIXTURES, fixture, free_port

PAGE = FIXTURES / "ddg-html/results.200.html"
TEXT = PAGE.read_text("utf-8")


def test_select_adds_matches_to_each_reading_and_standard_input_is_a_file(cli):
    [reading] = cli("classify", "-", "--select", "h2 a", "--format", "json", stdin=TEXT).json[
        "readings"
    ]
    assert len(reading["matches"]) == 6 and reading["verdict"] == "results"
    assert set(reading["matches"][0]) == {"text", "markup"}
    assert reading["matches"][0]["text"] == "Buy tasks"
    assert reading["matches"][0]["markup"].startswith('<a class="result__a"')
    done = cli("classify", FIXTURES / "tavily/results.200.json", "--select", "results[0].title")
    assert "The selector has 1 match." in done.stdout
    assert "matches" not in cli("classify", PAGE, "--format", "json").json["readings"][0]


def test_a_bad_expression_exits_2(cli):
    done = cli("classify", PAGE, "--select", "a[")
    assert (done.returncode, done.stdout) == (2, "") and "not a CSS selector" in done.stderr


def test_diff_names_both_classes(cli):
    done = cli("diff", PAGE, "-", stdin=TEXT.replace("result__snippet", "r-text"))
    assert done.returncode == 0 and "result__snippet → r-text" in done.stdout
    assert cli("diff", PAGE, PAGE, "--format", "json").json["same"] is True
    past_knowing = cli("diff", PAGE, "-", stdin="<p class=new>Hello</p>").stdout
    assert "verdict results → unreadable" in past_knowing


def test_replay_sends_once_and_prints_what_classify_would(cli, services):
    line = f"curl '{services.url}/ddg-html' -b 'id=PLANTED' --data-raw 'q=asyncio'"
    [sent] = cli("replay", "-", "--format", "json", stdin=line).json["readings"]
    [saved] = cli("classify", PAGE, "--format", "json").json["readings"]
    assert sent.keys() == saved.keys() and sent["results"] == saved["results"]
    [seen] = services.seen
    assert (seen.query, seen.headers["Cookie"]) == ("asyncio", "id=PLANTED")
    services.serve("ddg-html", fixture("ddg-html", "challenge"))
    assert "challenge" in cli("replay", "-", stdin=line).stdout


@pytest.mark.parametrize("rest", ["-o out", "-d @file", "-K file", "--odd", "&& touch out"])
def test_a_refused_line_exits_2_with_nothing_sent(cli, services, rest):
    assert cli("replay", "-", stdin=f"curl {services.url}/ddg-html {rest}").returncode == 2
    assert not services.seen


def test_no_reply_exits_3(cli):
    done = cli("replay", "-", stdin=f"curl http://127.0.0.1:{free_port()}/")
    assert done.returncode == 3 and "network" in done.stdout


def test_duckduckgos_javascript_site_saved_by_a_browser_and_by_a_script(cli):
    files = (FIXTURES / f"ddg-html/{n}.200.html" for n in ("results-rendered", "unreadable-shell"))
    saved, shell = cli("classify", *files, "--format", "json").json["readings"]
    assert [(each["title"], each["snippet"]) for each in saved["results"]] == [
        ("Cancelling tasks in asyncio", "To cancel a task, call its cancel method."),
        ("Task groups", ""),
    ]
    assert shell["verdict"] == "unreadable"
    assert "JavaScript site" in shell["message"] and "html.duckduckgo.com" in shell["message"]


@pytest.mark.parametrize("name", ["results", "results-rendered"])
def test_the_evidence_for_results_is_never_a_dropped_ad(cli, name):
    file = FIXTURES / f"ddg-html/{name}.200.html"
    [reading] = cli("classify", file, "--format", "json").json["readings"]
    assert "docs.example.org" in reading["evidence"] and "shop" not in reading["evidence"]
