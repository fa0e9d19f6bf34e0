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


def test_suggest_adds_selectors_that_select_takes_for_any_site(cli):
    rows = (f"<li class=hit><h3><a href=/{n}>Page {n}</a></h3><p>{'word ' * 9}</p>" for n in "abc")
    page = f"<nav><a href=/>Home</a><a href=/x>X</a></nav><ol>{''.join(rows)}</ol>"
    [reading] = cli("classify", "-", "--suggest", "--format", "json", stdin=page).json["readings"]
    found = reading["selectors"]
    assert found == {"list": ".hit", "title": "h3", "url": "a::attr(href)", "snippet": "p"}
    done = cli("classify", "-", "--select", f"{found['list']} {found['url']}", stdin=page)
    assert "3. /c" in done.stdout and "unreadable" in done.stdout
    assert "(3 rows)" in cli("classify", "-", "--suggest", stdin=page).stdout
    done = cli("classify", "-", "--suggest", "--format", "json", stdin="<p>Hello")
    assert done.json["readings"][0]["selectors"] is None and "No selectors" in done.stderr


@pytest.mark.parametrize(
    ("options", "code", "said"),
    [
        ("--expect results --select h2 --at-least 6", 0, ""),
        ("--expect empty", 1, "is results, not empty"),
        ("--select h2 --at-least 7", 1, "6 matches, fewer than 7"),
        (f"{FIXTURES / 'ddg-html/challenge.202.html'} --expect results", 1, "is challenge"),
        ("missing.html --expect empty", 2, "missing.html"),
        ("--at-least 1", 2, "needs --select"),
        ("--expect result", 2, "invalid choice"),
    ],
)
def test_expectations_set_the_exit_code(cli, options, code, said):
    done = cli("classify", PAGE, *options.split())
    assert done.returncode == code and said in done.stderr


def test_diff_shows_a_changed_header_before_a_long_redesign(cli, tmp_path):
    for name, text in (("a", TEXT), ("b", TEXT.replace("result", "hit"))):
        headers = "".join(f"X-{n}: {name}\n" for n in range(6))
        (tmp_path / name).write_text(f"HTTP/1.1 200 OK\n{headers}\n{text}", "utf-8")
    printed = cli("diff", tmp_path / "a", tmp_path / "b").stdout
    assert printed.index("x-5: a → b") < printed.index("Structure")
