"""What to paste into an MCP client so that it starts this copy of Seekpane."""

import json
import shlex
import subprocess
import sys
from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from engine.base.installed import own_command
from engine.config.folders import Folders


class ClientSetup(NamedTuple):
    client: str
    where: str
    text: str


def client_setups(env: Mapping[str, str]) -> list[ClientSetup]:
    program, *arguments = command = [*own_command(console=True), "mcp"]
    variables = _variables(env)
    server = {"command": program, "args": arguments, **({"env": variables} if variables else {})}
    options = [word for pair in variables.items() for word in ("--env", "=".join(pair))]
    usual = _as_json({"mcpServers": {"seekpane": server}})
    return [
        ClientSetup("Claude Desktop", "Add this to claude_desktop_config.json.", usual),
        ClientSetup(
            "Claude Code",
            "Run this in a terminal.",
            _as_line(["claude", "mcp", "add", "seekpane", *options, "--", *command]),
        ),
        ClientSetup("Cursor", "Add this to .cursor/mcp.json in your home folder.", usual),
        ClientSetup(
            "VS Code",
            "Add this to .vscode/mcp.json in your project.",
            _as_json({"servers": {"seekpane": {"type": "stdio", **server}}}),
        ),
    ]


def obstacle() -> str:
    """Why a client could not start this copy, or ""."""
    if "/AppTranslocation/" in sys.executable:
        return (
            "macOS is running Seekpane from a temporary place, so this path will not last. "
            "Move Seekpane to Applications, and open it again."
        )
    if find_spec("mcp"):
        return ""
    by_pipx = Path(sys.prefix, "pipx_metadata.json").exists()
    install = (
        "pipx install --force" if by_pipx else f"{_as_line([sys.executable])} -m pip install -e"
    )
    return f'This copy lacks the MCP server. In a clone of its source, run: {install} ".[mcp]"'


def _variables(env: Mapping[str, str]) -> dict[str, str]:
    """The variables that lead to the same settings and keyring. Clients pass on few."""
    if env.get("SEEKPANE_HOME"):
        found = {"SEEKPANE_HOME": str(Folders(env).config)}
    else:
        found = {name: env[name] for name in ("XDG_CONFIG_HOME", "XDG_DATA_HOME") if env.get(name)}
    # Any other address changes at the next login.
    if (bus := env.get("DBUS_SESSION_BUS_ADDRESS", "")).startswith("unix:path=/run/user/"):
        found["DBUS_SESSION_BUS_ADDRESS"] = bus.partition(",")[0]
    return found


def _as_json(value: object) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False)


def _as_line(words: list[str]) -> str:
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)
