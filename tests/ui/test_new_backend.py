"""A backend that is added as one file reaches every front door, with its key masked."""

import os
import re

import pytest
from mcp import Client, StdioServerParameters

from engine.formats.curl import as_curl
from engine.sources import builtin
from tests.support.services import ROOT, SEEKPANE, as_json, links

FOLDER = str(ROOT / "tests/support/new_backend")
KEY = "PLANTED-acme-key"


@pytest.fixture(autouse=True)
def acme(monkeypatch, tmp_path, services, setenv):
    """As if acme.py stood among the built-in files, here and in child processes."""
    monkeypatch.setattr(builtin, "__path__", [*builtin.__path__, FOLDER])
    hook = f"from engine.sources import builtin\nbuiltin.__path__.append({FOLDER!r})\n"
    (tmp_path / "sitecustomize.py").write_text(hook)
    setenv(
        PYTHONPATH=str(tmp_path), ACME_API_KEY=KEY, SEEKPANE_ENDPOINT_ACME=f"{services.url}/acme"
    )
    services.serve("acme", lambda seen: links("https://a.example/", echo=str(seen.headers)))


def test_it_is_in_the_picker_and_in_settings_and_no_view_shows_its_key(user, services):
    user.pickers.backend.choose("acme")
    user.pickers.backend.activated.emit(0)  # as a click does
    outcome = user.search()
    assert (user.urls, services.seen[0].headers["X-Acme-Pass"]) == (["https://a.example/"], KEY)
    [exchange] = outcome.attempts[0].exchanges
    line = as_curl(exchange, user.engine.catalog["acme"])
    assert line.count("$ACME_API_KEY") == 2
    assert KEY not in f"{line}{exchange.request.url}{exchange.request.headers}{exchange.text}"
    user.space.open_settings("keys")
    assert "Acme key" in user.reads(user.dialog("Settings"))


def test_doctor_checks_it_and_no_output_or_file_holds_its_key(cli, services, home, tmp_path):
    assert re.search(r"ok +Acme +results", cli("doctor").stdout)
    assert "acme-api-key = (set by ACME_API_KEY)" in cli("config", "list").stdout
    cli("search", "--backend", "acme", "a", "--har", tmp_path / "a.har")
    services.serve("acme", as_json({"error": f"{KEY} is wrong"}, status=401))
    refused = cli("search", "--backend", "acme", "b")
    assert "[hidden] is wrong" in refused.stderr
    stored = cli("history", "--open", "1", "--format", "json").stdout
    assert KEY not in (tmp_path / "a.har").read_text("utf-8") + stored + refused.stderr


async def test_mcp_offers_it():
    server = StdioServerParameters(command=SEEKPANE, args=["mcp"], env=dict(os.environ))
    async with Client(server) as client:
        [tool, *_] = (await client.list_tools()).tools
        found = await client.call_tool("search", {"query": "a", "backend": "acme"})
    assert "acme" in tool.input_schema["properties"]["backend"]["description"]
    assert "https://a.example/" in found.content[0].text
