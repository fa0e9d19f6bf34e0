"""The calculator's answer in a search, in each format and over MCP."""

import os
import subprocess

import pytest
from mcp import Client, StdioServerParameters

from app.cli.search import FORMATS, show
from engine.model.outcome import Status
from engine.model.result import Answer
from engine.search import run
from tests.support.services import SEEKPANE

SUM, TEXT = "17% of 2340", "17% of 2340 = 397.8"


@pytest.mark.parametrize("reply", ["results", "empty", "challenge"])
async def test_the_answer_changes_no_status_and_is_kept_in_history(engine, services, search, reply):
    services.serve("ddg-html", reply)
    outcome = await search(SUM, "ddg-html")
    status = {"results": Status.OK, "empty": Status.EMPTY, "challenge": Status.UNAVAILABLE}[reply]
    for each in (outcome, await engine.history.reopen(outcome.history_id)):
        assert (each.answer, each.status) == (Answer(TEXT, None, "calculator"), status)
        assert not each.reference_only


async def test_a_fault_in_the_calculator_leaves_the_search_whole(search, monkeypatch):
    async def broken(text):
        raise ImportError

    monkeypatch.setattr(run, "calculated", broken)
    outcome = await search(SUM, "ddg-html")
    assert outcome.results and "The calculator failed" in outcome.warnings[0]


@pytest.mark.parametrize(("reply", "code"), [("results", 0), ("empty", 1), ("challenge", 3)])
@pytest.mark.parametrize("form", FORMATS)
async def test_every_format_has_the_answer(services, search, capsys, form, reply, code):
    services.serve("ddg-html", reply)
    assert show(await search(SUM, "ddg-html"), form) == code
    assert TEXT in capsys.readouterr().out


def test_the_command_prints_the_answer_and_the_failure(services):
    services.serve("ddg-html", "challenge")
    command = [SEEKPANE, "search", "--backend", "ddg-html", SUM]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (3, f"Answer (calculator): {TEXT}\n")
    assert "Search unavailable" in done.stderr


async def test_mcp_gives_the_answer_of_a_search_that_failed(services):
    services.serve("ddg-html", "challenge")
    server = StdioServerParameters(command=SEEKPANE, args=["mcp"], env=dict(os.environ))
    async with Client(server) as client:
        found = await client.call_tool("search", {"query": SUM, "backend": "ddg-html"})
    assert found.is_error and TEXT in found.content[0].text
    assert found.structured_content["answer"]["source"] == "calculator"
