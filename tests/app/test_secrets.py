import contextlib
import sqlite3
import zlib

import pytest

from engine.formats import FORMATS
from tests.support.proxy import Proxy
from tests.support.secrets import LEAK, echo, plant
from tests.support.services import links


@pytest.mark.parametrize("status", [200, 400])
def test_planted_secrets_reach_no_output_or_file(cli, services, setenv, home, tmp_path, status):
    cli("config", "set", "backends-off", "ddg-html, ddg-lite")
    for backend in ("tavily", "brave", "searxng"):
        services.serve(backend, echo(status))
    har = tmp_path / "all.har"
    with Proxy(services.server_port) as proxy:
        plant(services, proxy, setenv)
        runs = [
            cli("search", "a", "--backend", "all", "--format", f, "--har", har) for f in FORMATS
        ]
        runs += [cli("doctor"), cli("config", "list"), cli("config", "get", "searxng-url")]
    runs += [cli("classify", har, "--format", "json"), cli("history", "--open", 1)]
    with contextlib.closing(sqlite3.connect(home / "seekpane.db")) as db:
        blobs = db.execute(
            "SELECT outcome FROM searches UNION ALL SELECT exchanges FROM replies "
            "UNION ALL SELECT exchanges FROM cache"
        ).fetchall()
    texts = [har.read_text("utf-8"), *(run.stdout + run.stderr for run in runs)]
    texts += [zlib.decompress(blob).decode() for [blob] in blobs]
    texts += [path.read_text("latin-1") for path in home.iterdir()]
    assert LEAK.search(str(services.asked("tavily")[0].headers))
    assert "[hidden] [hidden]" in texts[0]
    assert [
        text[max(0, m.start() - 40) : m.end() + 40] for text in texts if (m := LEAK.search(text))
    ] == []


@pytest.mark.parametrize("password", ["search", "searxng", "results"])
def test_a_password_that_is_a_common_word_never_alters_a_link(cli, services, setenv, password):
    setenv(SEARXNG_URL=services.url.replace("//", f"//me:{password}@") + "/searxng")
    urls = (f"https://re{password}.example/", f"https://a.example/{password}", "https://b.example/")
    services.serve("searxng", links(*urls))
    for _ in ("live", "cached"):
        done = cli("search", "a", "--format", "json")
        assert [(r["url"], r["sources"]) for r in done.json["results"]] == [(urls[2], ["searxng"])]
        assert "Left out 2 links" in done.stderr


def test_a_cookie_that_is_a_plain_word_costs_no_link(tavily, cli, services):
    reply = links("https://www.postgresql.org/")
    services.serve("tavily", reply.but(headers={"Set-Cookie": "last=postgresql"}))
    assert "https://www.postgresql.org/" in cli("search", "a").stdout


def test_a_reset_of_damaged_settings_keeps_what_is_in_the_keyring(
    real_keyring, cli, services, home
):
    cli("config", "set", "searxng-url", stdin=f"{services.url}/searxng")
    settings = home / "settings.toml"
    settings.write_text(f"proxy = oops\n{settings.read_text('utf-8')}")
    assert cli("config", "reset").returncode == cli("search", "a").returncode == 0
    assert services.backends_asked() == {"searxng"}


def test_a_reset_keeps_an_address_that_is_in_the_file(cli, services, home):
    cli("config", "set", "searxng-url", stdin=f"{services.url}/searxng")
    cli("config", "reset")
    cli("search", "a")
    assert services.backends_asked() == {"searxng"}
