import contextlib
import sqlite3
import zlib

import pytest

from engine.formats import FORMATS
from tests.support.proxy import Proxy
from tests.support.secrets import LEAK, echo, plant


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
    texts = [har.read_text(), *(run.stdout + run.stderr for run in runs)]
    texts += [zlib.decompress(blob).decode() for [blob] in blobs]
    texts += [path.read_text("latin-1") for path in home.iterdir()]
    assert LEAK.search(str(services.asked("tavily")[0].headers))
    assert "[hidden] [hidden]" in texts[0]
    assert [
        text[max(0, m.start() - 40) : m.end() + 40] for text in texts if (m := LEAK.search(text))
    ] == []
