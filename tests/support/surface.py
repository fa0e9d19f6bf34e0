"""What Seekpane offers to other programs, as lines that a later version must still have."""

import contextlib
import enum
import inspect
import json
import os
import re
import subprocess
import tempfile

from mcp import Client, StdioServerParameters

import engine
from tests.support.phone import AdbServer
from tests.support.services import FIXTURES, SEEKPANE

JSON = ("--format", "json")
RUNS = {
    "search": ("search", "a", "--backend", "ddg-instant", *JSON),
    "search with results": ("search", "a", "--backend", "tavily-keyless", *JSON),
    "citations": ("search", "a", "--backend", "wikipedia", "--format", "citations"),
    "failed citations": ("search", "a", "--backend", "brave", "--format", "citations"),
    "classify": ("classify", str(FIXTURES / "ddg-html/results.200.html"), *JSON),
    "history": ("history", *JSON),
    "phones": ("phones", *JSON),
    "push": ("push", "a", *JSON),
}


async def describe():
    """Needs the environment that `sealed_env` gives."""
    return {
        "commands": list(_commands()),
        "output": sorted(set(_output())),
        "mcp": await _tools(),
        "python": list(_python()),
    }


def _run(*arguments, **variables):
    env = {**os.environ, "COLUMNS": "500", **variables}
    return subprocess.run([SEEKPANE, *arguments], capture_output=True, encoding="utf-8", env=env)


def _commands():
    listing = _run("--help").stdout.partition("commands:")[2]
    for command in re.findall(r"^  (\w+)", listing, re.MULTILINE):
        yield command
        usage = _run(command, "--help").stdout.partition("\n\n")[0]
        for flag, choices in re.findall(r"\[(-[\w-]+)(?: \{(.*?)\})?", usage):
            yield f"{command} {flag}"
            yield from (f"{command} {flag} {each}" for each in choices.split(",") if each)
    for line in _run("config", "list").stdout.splitlines():
        yield f"setting {line.split()[0]}"


def _output():
    with tempfile.TemporaryDirectory() as folder, contextlib.closing(AdbServer(folder)) as adb:
        adb.attach()
        for name, arguments in RUNS.items():
            done = _run(*arguments, SEEKPANE_HOME=folder, **adb.env)
            yield f"{name} exits {done.returncode}"
            yield from _fields(name, json.loads(done.stdout))
        table = _run(
            "search", "a", "--backend", "wikipedia", "--format", "csv", SEEKPANE_HOME=folder
        )
        columns = table.stdout.lstrip("\ufeff").splitlines()[0].split(",")
        yield from (f"csv column {number} is {name}" for number, name in enumerate(columns))


def _fields(path, value):
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _fields(f"{path}.{name}", inner)
    elif isinstance(value, list) and value:
        yield from _fields(f"{path}[]", value[0])
    else:
        yield f"{path}: {type(value).__name__}"


async def _tools():
    server = StdioServerParameters(command=SEEKPANE, args=["mcp"], env=dict(os.environ))
    async with Client(server) as client:
        tools = (await client.list_tools()).tools
    lines = []
    for tool in tools:
        lines.append(f"{tool.name} requires {tool.input_schema.get('required', [])}")
        for name, schema in tool.input_schema["properties"].items():
            lines.append(f"{tool.name}({name}={schema.get('default')!r})")
    return lines


def _python():
    for name in engine.__all__:
        offered = getattr(engine, name)
        if issubclass(offered, enum.Enum):
            yield from (f"{name}.{each.name} = {each.value}" for each in offered)
        elif issubclass(offered, Exception):
            yield f"{name} is an exception"
        else:
            yield from _parameters(name, offered)
    yield from _parameters("Engine.search", engine.Engine.search)
    yield from _parameters("Engine.close", engine.Engine.close)


def _parameters(name, function):
    """Engine's keyword-only parameters are for tests, and were never public."""
    listed = [
        p for p in inspect.signature(function).parameters.values() if p.kind != p.KEYWORD_ONLY
    ]
    yield f"{name} requires {[each.name for each in listed if each.default is each.empty]}"
    for position, each in enumerate(listed):
        plain = isinstance(each.default, str | int | tuple | None)
        yield f"{name} takes {each.name} at {position}" + (f", {each.default!r}" if plain else "")
