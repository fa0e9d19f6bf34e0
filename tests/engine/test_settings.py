import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

import engine as package
from engine.errors import SettingsError, UsageError
from engine.log import MOST_BYTES, MOST_ENTRIES, AdbCommand, Log
from engine.settings import SETTINGS
from engine.setup import SECRETS
from tests.support.services import ROOT


@pytest.fixture
def file(engine, home):
    home.mkdir()
    return engine.settings_file


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it_is_read_and_its_comments_survive(file, encoding):
    file.path.write_bytes(
        "# mine é\r\nhistory_days = 7\r\n[bangs]\r\nx = 'all'\r\n".encode(encoding)
    )
    file.change({"suggestions": "Yes"})
    settings = file.load()
    assert (settings.history_days, settings.suggestions, settings.bangs) == (7, True, {"x": "all"})
    assert "# mine é" in file.path.read_text()


@pytest.mark.parametrize(
    "line",
    [
        "proxy = ",
        "proxy = 5",
        "prxy = 'a'",
        "backends-off = ['ddg']",
        "history-days = -1",
        "proxy = 'a",
        "proxy = 'u:hunter2@h'",
    ],
)
def test_a_wrong_file_is_named_with_its_line_and_kept(file, line):
    text = f"suggestions = true\n{line}"
    file.path.write_text(text)
    with pytest.raises(SettingsError, match=r"settings\.toml.*line 2") as error:
        file.change({"history-days": 1})
    assert "hunter2" not in str(error.value)
    assert file.reset().read_text() == text
    assert not file.load().suggestions


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("user-agent", "a\nb"),
        ("user-agent", "é"),
        ("proxy", "ftp://a"),
        ("blocked-sites", "a b"),
        ("bangs", "w=nowhere"),
        ("play-store", "maybe"),
    ],
)
def test_a_wrong_value_is_refused_and_nothing_is_written(file, key, value):
    with pytest.raises(UsageError, match=key):
        file.change({key: value})
    assert not file.path.exists()


@given(name=st.text(min_size=1).map(str.strip).filter(bool), nickname=st.text().map(str.strip))
def test_any_text_survives_the_file(file, name, nickname):
    file.change({"phone-nicknames": {name: nickname}})
    assert file.load().phone_nicknames == {name: nickname}


def test_changes_made_at_once_are_all_kept(make_engine, file):
    files = [make_engine().settings_file for _ in range(8)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda n: files[n].set_entry("phone-nicknames", str(n), "x"), range(8)))
    assert len(file.load().phone_nicknames) == 8


def test_the_manual_lists_every_setting():
    listed = set(re.findall(r"^\| `([a-z-]+)`", (ROOT / "docs/settings.md").read_text(), re.M))
    assert listed >= {*SECRETS, *(key for key, each in SETTINGS.items() if each.label)}


async def test_the_public_python_surface(make_engine):
    assert all(getattr(package, name) for name in package.__all__)
    outcome = await make_engine().search(package.Query("a"), backend="wikipedia")
    assert outcome.status is package.Status.OK


@pytest.mark.parametrize("size", [1, 1_000_000])
def test_the_log_is_bounded(size):
    log = Log()
    for _ in range(1000):
        latest = log.add(AdbCommand("phone", "command", "x" * size), "push")
    assert len(log.entries) == min(MOST_ENTRIES, MOST_BYTES // size)
    assert log.entries[-1] is latest


def test_a_preferred_browser_is_a_name_or_a_package(engine):
    settings = engine.settings_file.set_entry("phone-browsers", "SIM1", "Firefox")
    assert settings.phone_browsers == {"SIM1": "org.mozilla.firefox"}
    with pytest.raises(UsageError, match="not a browser"):
        engine.settings_file.set_entry("phone-browsers", "SIM1", "firefx")
