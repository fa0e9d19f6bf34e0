import json
import shlex
import sys
from pathlib import Path

import pytest

from engine.formats.mcp_clients import client_setups, obstacle


def texts(**env):
    return {each.client: each.text for each in client_setups(env)}


def server(**env):
    return json.loads(texts(**env)["Claude Desktop"])["mcpServers"]["seekpane"]


@pytest.mark.parametrize(
    ("platform", "running", "wanted"),
    [
        ("linux", "/usr/lib/seekpane/seekpane", "seekpane"),
        ("win32", "C:/Users/Zoë Li/Seekpane/seekpane.exe", "seekpane-cli.exe"),
        ("darwin", "/Applications/Seekpane.app/Contents/MacOS/seekpane", "seekpane"),
    ],
)
def test_a_bundle_names_its_console_program(monkeypatch, platform, running, wanted):
    with monkeypatch.context() as patch:
        for name, value in {"platform": platform, "executable": running, "frozen": True}.items():
            patch.setattr(sys, name, value, raising=False)
        entry, line = server(), texts()["Claude Code"]
    program = str(Path(running).with_name(wanted))
    assert entry == {"command": program, "args": ["mcp"]}
    assert line.replace("'", "").endswith(
        f'"{program}" mcp' if " " in program else f"{program} mcp"
    )


def test_a_script_is_named_as_it_was_started_so_that_pipxs_link_is_kept(monkeypatch, tmp_path):
    script = tmp_path / ("seekpane.exe" if sys.platform == "win32" else "seekpane")
    script.touch(0o755)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", ["seekpane"])
    assert server()["command"] == str(script)


def test_only_what_leads_to_the_settings_and_the_keyring_is_passed_on(tmp_path):
    bus = "unix:path=/run/user/1000/bus"
    env = {"SEEKPANE_HOME": str(tmp_path / "my home"), "DBUS_SESSION_BUS_ADDRESS": bus}
    assert server(**env, TAVILY_API_KEY="tvly-secret")["env"] == env
    assert "env" not in server(DBUS_SESSION_BUS_ADDRESS="unix:path=/tmp/dbus-for-this-login")
    assert server(XDG_DATA_HOME="/data")["env"] == {"XDG_DATA_HOME": "/data"}
    assert f"SEEKPANE_HOME={tmp_path / 'my home'}" in shlex.split(texts(**env)["Claude Code"])
    in_vs_code = json.loads(texts(**env)["VS Code"])["servers"]["seekpane"]
    assert in_vs_code == {"type": "stdio", **server(**env)}


def test_a_copy_without_the_server_says_how_its_kind_gets_it(monkeypatch, tmp_path):
    assert not obstacle()
    monkeypatch.setitem(sys.modules, "mcp", None)
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    assert sys.executable in obstacle() and obstacle().endswith('pip install -e ".[mcp]"')
    (tmp_path / "pipx_metadata.json").touch()
    assert obstacle().endswith('pipx install --force ".[mcp]"')


def test_an_app_that_macos_runs_from_a_temporary_place_says_so(monkeypatch):
    moved = "/private/var/folders/x/T/AppTranslocation/1/d/Seekpane.app/Contents/MacOS/seekpane"
    monkeypatch.setattr(sys, "executable", moved)
    assert "Move Seekpane to Applications" in obstacle()
