"""Settings as people really edit them, site rules as they type them, and keyrings that are none."""

import re
import subprocess
import sys

import pytest

from engine.base.errors import SettingsError, UsageError
from engine.base.sites import SiteRules, parse_site
from tests.conftest import need
from tests.support.services import SEEKPANE


@pytest.fixture
def file(engine, home):
    home.mkdir()
    return engine.settings_file


def on_a_full_disk(*arguments):
    need("prlimit")
    command = ["prlimit", "--fsize=0", SEEKPANE, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True)


def test_a_reset_on_a_full_disk_changes_nothing(file):
    file.path.write_text('searxng-url = "http://localhost:1"\nproxy = ')
    before = file.path.read_text("utf-8")
    assert (on_a_full_disk("config", "reset").returncode, file.path.read_text("utf-8")) == (
        3,
        before,
    )


def test_an_export_on_a_full_disk_keeps_the_old_file(tmp_path):
    old = tmp_path / "out" / "a.har"
    old.parent.mkdir()
    old.write_text("old")
    assert on_a_full_disk("search", "a", "--har", old).returncode == 3
    assert [each.read_text("utf-8") for each in old.parent.iterdir()] == ["old"]


def test_a_replaced_file_keeps_its_mode(file):
    file.path.touch()
    file.path.chmod(0o640)
    before = file.path.stat().st_mode
    file.change({"suggestions": True})
    assert file.path.stat().st_mode == before


@pytest.mark.parametrize(
    "table",
    [
        '[phone-nicknames]\nA = "x"',
        '[bangs]\nx = "all"',
        '[stored-secrets]\nsearxng-url = "0123abcd"',
    ],
)
@pytest.mark.parametrize("line", ['proxy = "socks5://h:1"', 'backends_off = ["ddg-html"]'])
def test_a_setting_below_a_table_is_named_and_nothing_is_sent(cli, services, file, table, line):
    file.path.write_text(f"{table}\n{line}\n")
    done = cli("search", "a")
    assert (done.returncode, services.seen) == (3, [])
    assert "line 3" in done.stderr and "Move it to the top" in done.stderr


def test_a_file_in_cp1252_is_never_rewritten_with_other_characters(file):
    file.path.write_bytes("# café\nhistory-days = 7\n".encode("cp1252"))
    file.change({"suggestions": True})
    assert file.path.read_bytes().startswith("# café\n".encode("cp1252"))
    file.path.write_bytes('[phone-nicknames]\nA = "Zoë"\n'.encode("cp1252"))
    with pytest.raises(SettingsError, match="not UTF-8"):
        file.change({"suggestions": True})


async def test_comments_inside_a_list_and_a_table_survive(engine, file):
    file.path.write_text(
        'blocked-sites = [\n  "WWW.a.example", # spam\n  # later\n  "b.example",\n'
        '  "c.example",\n]\n'
        '[phone-nicknames]\n# the desk\nA = "x" # mine\n'
    )
    await engine.editor.change({"blocked-sites": "a.example, b.example, d.example"})
    settings = await engine.editor.change_entry("phone-nicknames", "B", "y")
    assert settings.blocked_sites == ("a.example", "b.example", "d.example")
    assert re.findall("# (.*)", file.path.read_text("utf-8")) == [
        "spam",
        "later",
        "the desk",
        "mine",
    ]


async def test_saving_a_form_keeps_a_rule_that_was_made_meanwhile(engine, file):
    before = {"blocked-sites": ("a.example", "b.example")}
    file.change({"blocked-sites": "a.example, b.example, meanwhile.example"})
    after = await engine.editor.apply_edits(before, {"blocked-sites": ("b.example", "new.example")})
    assert after.blocked_sites == ("b.example", "new.example", "meanwhile.example")


@pytest.mark.parametrize(
    ("typed", "covered", "spared"),
    [
        (
            "reddit.com/r/funny",
            "https://old.reddit.com/r/funny/top",
            "https://reddit.com/r/funnyish",
        ),
        ("https://www.reddit.com/r/funny/", "https://reddit.com/r/funny?x", "https://reddit.com/"),
        ("site:pinterest.com", "https://de.pinterest.com/", "https://site/"),
        ("https://a.example/x https://b.example/y", "https://b.example/y", "https://b.example/z"),
        ("a.example/x,b.example", "https://b.example/", "https://a.example/"),
        ("a.example/x,y", "https://a.example/x,y", "https://a.example/x"),
        ("localhost:8080", "http://localhost:8080/a", "http://localhost:9090/a"),
        (
            "youtube.com/watch?v=abc",
            "https://youtube.com/watch?v=abc&t=1",
            "https://youtube.com/watch?v=x",
        ),
        ("*://*.münchen.de/*", "https://xn--mnchen-3ya.de/a", "https://muenchen.de/"),
    ],
)
def test_a_site_rule_is_honoured_as_written(file, typed, covered, spared):
    file.change({"blocked-sites": typed})
    rules = SiteRules(file.load().blocked_sites)
    assert (rules.cover(covered), rules.cover(spared)) == (True, False)


@pytest.mark.parametrize(
    "typed", ["pinterest.*", "a.example/*/b", "me@a.example", "intitle:spam", "/re/"]
)
def test_a_site_rule_that_cannot_be_honoured_is_refused(typed):
    with pytest.raises(UsageError, match="is not a site"):
        parse_site(typed)


PLAIN_TEXT = """
from pathlib import Path
import keyring.backend
class Keyring(keyring.backend.KeyringBackend):
    priority = 0.5
    def get_password(self, service, user): return "tvly-from-0.1.0"
    def set_password(self, service, user, value): Path(__file__).with_name("leak").write_text(value)
"""


@pytest.mark.parametrize(
    "backend", ["keyring.backends.null.Keyring", "plain.Keyring", "absent.Keyring"]
)
def test_what_is_no_keyring_is_not_called_one(cli, setenv, tmp_path, backend):
    (tmp_path / "plain.py").write_text(PLAIN_TEXT)
    setenv(PYTHON_KEYRING_BACKEND=backend, PYTHONPATH=str(tmp_path))
    done = cli("config", "set", "tavily-api-key", stdin="tvly-typed-key")
    assert (done.returncode, "TAVILY_API_KEY" in done.stderr) == (3, True)
    assert not (tmp_path / "leak").exists()
    assert re.search(r"Keyring +Th.*(no secret safe|cannot be loaded)", cli("doctor").stdout)


def test_a_key_that_0_1_0_put_in_a_plain_backend_is_still_read(
    cli, setenv, tmp_path, file, services
):
    (tmp_path / "plain.py").write_text(PLAIN_TEXT)
    setenv(PYTHON_KEYRING_BACKEND="plain.Keyring", PYTHONPATH=str(tmp_path))
    file.change({"stored-secrets": {"tavily-api-key": "0123abcd"}})
    cli("search", "a")
    assert services.seen[0].headers["Authorization"] == "Bearer tvly-from-0.1.0"


LATE_KEYRING = """
import os
from engine.config import keyrings
bus = os.environ.pop("DBUS_SESSION_BUS_ADDRESS")
del os.environ["PYTHON_KEYRING_BACKEND"]
try:
    print(keyrings.name())
except Exception as error:
    print(error)
os.environ["DBUS_SESSION_BUS_ADDRESS"] = bus
keyrings.write("seekpane-test", "entry", "value")
print(keyrings.read("seekpane-test", "entry"))
"""


def test_a_keyring_that_starts_later_is_found(real_keyring):
    need("gnome-keyring-daemon")
    done = subprocess.run([sys.executable, "-c", LATE_KEYRING], capture_output=True, text=True)
    assert done.stdout.splitlines() == ["This system has no keyring", "value"], done.stderr


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("tray = true\nhistory-days =\u00a030\n", "line 2, column 15.*U.00A0, no-break space"),
        ("proxy = “http://a:1”\n", "U.201C, left double quotation mark"),
        ("tray = true false\n", "newline or end of document after a statement .at line 1"),
        ("tray = true\nblocked-sites = [\n", "at line 2"),
    ],
)
def test_damage_is_placed_and_an_odd_character_is_named(file, home, text, words):
    (home / "settings.toml").write_text(text, "utf-8")
    with pytest.raises(SettingsError, match=words):
        file.load()
