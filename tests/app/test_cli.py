"""The installed command, as a script would call it."""

import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.conftest import need
from tests.support import keyring
from tests.support.services import FIXTURES, SEEKPANE, as_json, links

JSON = ("--format", "json")


def test_search_json_keeps_its_contract(cli):
    data = cli("search", "asyncio", *JSON, "cancel", "-n", "2").json
    assert set(data) >= {
        "schema",
        "query",
        "status",
        "web_searched",
        "message",
        "answer",
        "results",
        "attempts",
    }
    assert (data["query"], data["message"]) == ("asyncio cancel", "2 results and an answer.")
    assert set(data["answer"]) == {"text", "url", "source"}
    assert set(data["results"][1]) >= {"title", "url", "snippet", "published", "sources"}
    assert set(data["attempts"][0]) >= {
        "backend",
        "verdict",
        "rule",
        "message",
        "http_status",
        "elapsed_ms",
        "cached",
    }


@pytest.mark.parametrize(
    ("reply", "code", "said"),
    [("results", 0, ""), ("empty", 1, "Nothing matched"), ("challenge", 3, "Search unavailable")],
)
def test_exit_codes_and_streams(cli, services, reply, code, said):
    services.serve("ddg-html", reply)
    done = cli("search", "--backend", "ddg-html", "--", "-a")
    assert (done.returncode, bool(done.stdout)) == (code, code == 0)
    assert done.stderr.startswith(said)


@pytest.mark.parametrize(
    "arguments",
    [
        ("search", " "),
        ("search", "a", "--backend", "bing"),
        ("search", "a", "-n", "101"),
        ("search", "a", "--region", "mars"),
        ("search", "a", "--har", "/no/such/folder/a.har"),
        ("push", ""),
        ("push", "--url", "ftp://a.example"),
        ("config", "set", "tavily-api-key", "tvly-argument"),
        ("config", "get", "colour"),
        ("history", "--open", "7"),
        ("dance",),
    ],
    ids=" ".join,
)
def test_wrong_usage_exits_2_and_sends_nothing(cli, services, arguments):
    done = cli(*arguments)
    assert (done.returncode, done.stdout, services.seen) == (2, "", [])
    assert done.stderr and "tvly-argument" not in done.stderr


def test_a_search_imports_neither_qt_nor_keyring():
    command = [sys.executable, "-X", "importtime", "-m", "app.main", "search", "a"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "selectolax" in imports
    assert "PySide6" not in imports and "keyring" not in imports


def test_n_above_ten_pages_until_it_has_enough_or_nothing_is_new(cli, services, searxng):
    def page(seen):
        number = min(int(seen.fields.get("pageno", 1)), 4)
        return links(*(f"https://a.example/{number}/{row}" for row in range(7)))

    services.serve("searxng", page)
    assert [len(cli("search", "a", "-n", n, *JSON).json["results"]) for n in (10, 15, 100)] == [
        7,
        15,
        28,
    ]
    assert len(services.seen) == 5


def test_separate_processes_keep_duckduckgos_pace(services):
    commands = ([SEEKPANE, "search", "--backend", name, "a"] for name in ("ddg-html", "ddg-lite"))
    began = time.monotonic()
    processes = [subprocess.Popen(each, stdout=subprocess.DEVNULL) for each in commands]
    assert [each.wait() for each in processes] == [0, 0]
    assert services.seen[1].at - began >= 2.3


def test_a_closed_pipe_is_quiet():
    with subprocess.Popen(
        [SEEKPANE, "search", "a"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 141


def test_classify_reads_a_har_from_search_and_goes_on_past_a_bad_file(cli, services, tmp_path):
    services.serve("ddg-html", "challenge")
    assert "holds the queries" in cli("search", "a", "--har", tmp_path / "a.har").stderr
    done = cli("classify", tmp_path / "a.har", FIXTURES / "ddg-lite/results.200.html", *JSON)
    readings = done.json["readings"]
    assert (done.returncode, [each["verdict"] for each in readings]) == (
        0,
        ["challenge", "empty", "results", "results"],
    )
    assert set(readings[0]) >= {
        "file",
        "backend",
        "verdict",
        "rule",
        "message",
        "evidence",
        "answer",
        "results",
        "dropped",
    }
    assert readings[-1]["dropped"][0]["reason"] == "ad"
    done = cli("classify", tmp_path / "missing", tmp_path / "a.har")
    assert (done.returncode, "challenge-form" in done.stdout) == (2, True)


def test_config_round_trip(cli):
    cli("config", "set", "bangs.gh", "hackernews")
    cli("config", "unset", "bangs.w")
    bangs = cli("config", "get", "bangs").stdout.replace(",", "").split()
    assert {"so=stackexchange", "gh=hackernews"} <= set(bangs) and "w=wikipedia" not in bangs
    assert cli("config", "get", "bangs.gh").stdout == "hackernews\n"
    cli("config", "unset", "bangs")
    assert "w=wikipedia" in cli("config", "list").stdout


def test_a_key_goes_to_the_real_keyring_and_nowhere_else(cli, real_keyring, services, home, setenv):
    assert cli("config", "set", "tavily-api-key", stdin="tvly-from-stdin\r\n").returncode == 0
    assert cli("search", "a").returncode == 0
    assert services.seen[0].headers["Authorization"] == "Bearer tvly-from-stdin"
    assert not any(b"tvly-from-stdin" in path.read_bytes() for path in home.iterdir())
    assert (
        "tvly" not in cli("config", "list").stdout + cli("config", "get", "tavily-api-key").stdout
    )

    other = home.with_name("other")  # the same record of what is stored, in another home
    other.mkdir()
    (other / "settings.toml").write_bytes((home / "settings.toml").read_bytes())
    setenv(SEEKPANE_HOME=str(other))
    assert cli("search", "b", *JSON).json["attempts"][0]["verdict"] == "locked"
    setenv(SEEKPANE_HOME=str(home))
    cli("config", "unset", "tavily-api-key")
    assert cli("config", "get", "tavily-api-key").stdout == "(not set)\n"


def test_a_locked_keyring_keeps_a_searxng_user_private(cli, real_keyring, services):
    need("gnome-keyring-daemon")  # Windows' store cannot be locked
    cli("config", "set", "searxng-url", stdin=f"{services.url}/searxng")
    keyring.lock(os.environ)
    done = cli("search", "a", *JSON)
    assert (done.returncode, done.json["attempts"][0]["verdict"], services.seen) == (
        3,
        "locked",
        [],
    )


def test_with_no_keyring_only_an_address_without_a_password_is_stored(cli, home):
    done = cli("config", "set", "tavily-api-key", stdin="tvly-key")
    assert (done.returncode, "TAVILY_API_KEY" in done.stderr) == (3, True)
    assert cli("config", "set", "searxng-url", stdin="a:hunter2@localhost:1").returncode == 3
    assert cli("config", "set", "searxng-url", stdin="localhost:1/search").returncode == 0
    assert cli("config", "get", "searxng-url").stdout == "http://localhost:1\n"


def test_history_lists_reopens_and_clears(cli, services):
    shown = cli("search", "kept").stdout
    cli("search", "secret", "--private")
    [past] = cli("history", "shield", *JSON).json["searches"]
    assert (set(past), past["query"], past["count"]) == (
        {"id", "query", "time", "status", "count"},
        "kept",
        5,
    )
    assert cli("history", "--open", past["id"]).stdout == shown
    cli("history", "--clear")
    assert cli("history", *JSON).json["searches"] == []


def test_phones_and_push(cli, adb):
    first = adb.attach()
    assert cli("search", "!phone", "cats").stdout == "Opened Chrome → google search for: cats\n"
    adb.attach(authorised=False)
    cli("config", "set", "phone-nicknames.SIM1", "Desk")
    phones = cli("phones", *JSON).json["phones"]
    assert set(phones[0]) >= {"id", "serial", "nickname", "model", "state", "hint"}
    assert [(each["nickname"], each["state"]) for each in phones] == [
        (None, "unauthorized"),
        ("Desk", "device"),
    ]
    assert cli("push", "cats").returncode == 2
    assert cli("push", "--url", "a.example/?b&c", "--device", "desk").returncode == 0
    assert first.opened[-1][0] == "https://a.example/?b&c"
    done = cli("push", "cats", "--all", "--engine", "bing", *JSON)
    assert (done.returncode, [each["outcome"] for each in done.json["deliveries"]]) == (
        3,
        ["unreachable", "opened"],
    )
    fields = {"id", "serial", "name", "outcome", "reason", "browser", "url", "message", "screen"}
    assert set(done.json["deliveries"][0]) == {*fields, "page"}


def test_doctor_fails_only_when_no_web_backend_works(cli, services, newcomers_down):
    cli("config", "set", "backends-off", "ddg-lite")
    services.serve("ddg-html", "challenge")
    done = cli("doctor")
    assert (done.returncode, "challenge: DuckDuckGo answered" in done.stdout) == (0, True)
    assert not services.asked("ddg-lite")
    services.serve("tavily-keyless", "rate_limited")
    assert cli("doctor").returncode == 3


def test_words_after_two_dashes_are_query_even_behind_an_option(cli):
    assert cli("search", "a", *JSON, "--", "-b", "--fresh").json["query"] == "a -b --fresh"


def test_csv_with_no_row_says_why_on_standard_error(newcomers_down, cli, services):
    for backend, reply in (("ddg-html", "challenge"), ("tavily-keyless", "rate_limited")):
        services.serve(backend, reply)
    services.serve("wikipedia", "empty")
    services.serve("ddg-instant", as_json({"RelatedTopics": [], "Answer": "42"}))
    said = cli("search", "a", "--format", "csv").stderr
    assert said.startswith("Web search unavailable") and "): 42" in said


def test_output_that_cannot_be_written_is_not_taken_for_nothing_matched():
    with Path(os.devnull).open() as read_only:
        done = subprocess.run([SEEKPANE, "search", "a"], stdout=read_only, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr.count(b"\n")) == (3, 1)
    assert b"Cannot use the output" in done.stderr


def test_doctor_marks_a_faulty_source_as_failed(cli, home):
    (home / "sources").mkdir(parents=True)
    (home / "sources/shop.toml").write_text("name = ")
    [line] = (each for each in cli("doctor").stdout.splitlines() if "shop.toml" in each)
    assert line.startswith("FAIL")


def test_doctor_fails_when_only_what_auto_does_not_ask_works(searxng, cli, services):
    services.serve("searxng", "outage")
    done = cli("doctor")
    assert done.returncode == 3 and "public-fallback" in done.stdout.splitlines()[-1]


def test_doctor_ends_the_rest_of_the_users_own_key(tavily, cli, services):
    services.serve("tavily", "quota")
    cli("search", "a", "--backend", "tavily")
    services.serve("tavily", "results")
    assert "Works through Tavily" in cli("doctor").stdout


def test_a_ca_file_must_exist_and_is_stored_whole(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert cli("config", "set", "ca-file", "my.pem").returncode == 2
    (tmp_path / "my.pem").touch()
    cli("config", "set", "ca-file", "my.pem")
    assert cli("config", "get", "ca-file").stdout.strip() == str(tmp_path / "my.pem")
