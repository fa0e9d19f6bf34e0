import asyncio
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

import engine as package
from engine.asking.log import MOST_BYTES, MOST_ENTRIES, AdbCommand, Log
from engine.base.errors import SettingsError, UsageError
from engine.config.bangs import bangs_in_force
from tests.support import manual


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
    assert "# mine é" in file.path.read_text("utf-8")


@pytest.mark.parametrize(
    "line",
    [
        "proxy = ",
        "proxy = 5",
        "prxy = 'a'",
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
    assert file.reset().read_text("utf-8") == text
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
        ("backends-off", "ddg"),
    ],
)
async def test_a_wrong_value_is_refused_and_nothing_is_written(engine, file, key, value):
    with pytest.raises(UsageError, match=key):
        await engine.editor.change({key: value})
    assert not file.path.exists()


@given(name=st.text().map(lambda text: f"id{text}".strip()), nickname=st.text().map(str.strip))
def test_any_text_survives_the_file(file, name, nickname):
    file.change({"phone-nicknames": {name: nickname}})
    assert file.load().phone_nicknames == {name: nickname}


async def test_changes_made_at_once_are_all_kept(make_engine, file):
    editors = [make_engine().editor for _ in range(8)]
    await asyncio.gather(
        *(each.change_entry("phone-nicknames", str(n), "x") for n, each in enumerate(editors))
    )
    assert len(file.load().phone_nicknames) == 8


def test_the_manuals_tables_are_those_that_scripts_docs_writes():
    for path in manual.PAGES:
        assert path.read_text(encoding="utf-8") == manual.refreshed(path), "run scripts/docs"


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


async def test_a_preferred_browser_is_a_name_or_a_package(engine):
    settings = await engine.editor.change_entry("phone-browsers", "SIM1", "Firefox")
    assert settings.phone_browsers == {"SIM1": "org.mozilla.firefox"}
    with pytest.raises(UsageError, match="not a browser"):
        await engine.editor.change_entry("phone-browsers", "SIM1", "firefx")


async def test_only_changed_bangs_are_stored_so_that_later_defaults_arrive(engine, file):
    await engine.editor.change_entry("bangs", "mine", "wikipedia")
    await engine.editor.change_entry("bangs", "hn", None)
    stored = tomllib.loads(file.path.read_text("utf-8"))
    assert stored == {"version": 1, "bangs": {"mine": "wikipedia"}, "removed-bangs": ["hn"]}
    later = bangs_in_force({**engine.catalog.bangs, "new": "brave"}, file.load())
    assert (later["new"], later["mine"], "hn" in later) == ("brave", "wikipedia", False)


def test_a_bang_missing_from_a_whole_table_of_0_1_0_stays_removed(engine, file):
    file.path.write_text('[bangs]\nw = "wikipedia"\n')
    in_force = bangs_in_force({**engine.catalog.bangs, "new": "brave"}, file.load())
    assert ("so" in in_force, in_force["w"], in_force["new"]) == (False, "wikipedia", "brave")


def test_an_id_that_is_no_longer_known_is_a_warning(cli, file):
    file.path.write_text('backends-off = ["gone"]\n')
    done = cli("search", "a")
    assert (done.returncode, "“gone”, which is not a backend" in done.stderr) == (0, True)
    assert cli("config", "unset", "backends-off").returncode == 0
    assert file.load().backends_off == ()
