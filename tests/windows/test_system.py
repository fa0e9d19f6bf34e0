"""Where Windows differs: finding programs, consoles, open files, pipes and old dates."""

import os
import subprocess

import pytest
import win32pipe

from app.desktop import instance
from engine.base.files import replace_file
from engine.config.folders import Folders
from tests.support.desktop import until
from tests.support.services import HANG, Reply
from tests.support.win32 import WINDOWED, Console, make_program


@pytest.mark.parametrize("on_path", ["", ".", ";"])
def test_an_adb_in_the_current_folder_is_never_run(cli, tmp_path, monkeypatch, on_path):
    ran = make_program(tmp_path / "downloads/adb.exe")
    monkeypatch.chdir(ran.parent)
    monkeypatch.setenv("PATH", f"{on_path};{os.environ['PATH']}")
    for name in ("adb", "adb.exe"):
        monkeypatch.setenv("ADB", name)
        cli("phones")
    monkeypatch.delenv("ADB")
    assert "Phones need adb" in cli("phones").stderr
    assert not ran.exists()


@pytest.mark.parametrize("named", ["", "adb", "adb.exe"])
def test_adb_path_may_name_the_folder_or_leave_exe_out(cli, tmp_path, named):
    ran = make_program(tmp_path / "platform tools/adb.exe")
    assert cli("config", "set", "adb-path", ran.parent / named).returncode == 0
    cli("phones")
    assert ran.exists()


@pytest.mark.parametrize("variable", ["ADB", "SEEKPANE_KDECONNECT"])
def test_a_program_started_by_the_windowed_one_gets_no_console_window(tmp_path, setenv, variable):
    program = tmp_path / "tools/program.exe"
    ran = make_program(program)
    setenv(**{variable: str(program)})
    subprocess.run([*WINDOWED, "phones"], input=b"", capture_output=True, timeout=60)
    assert ran.read_text("utf-8") == "0"


def test_a_console_is_told_what_is_awaited_with_no_escape_code_and_ctrl_c_is_quiet(services):
    services.serve("ddg-html", HANG)
    search = Console("search", "a")
    try:
        until(lambda: "DuckDuckGo: asking" in search.shown)
        assert "[K" not in search.shown
        search.press_ctrl_c()
        assert search.wait(30) == 130
    finally:
        search.kill()


def test_a_file_is_replaced_once_its_reader_lets_go(tmp_path, monkeypatch):
    path = tmp_path / "settings.toml"
    path.write_bytes(b"old")
    with path.open("rb") as reader:
        monkeypatch.setattr("engine.base.files.time.sleep", lambda _: reader.close())
        replace_file(path, b"new")
    assert path.read_bytes() == b"new"


def test_a_window_that_hangs_does_not_hang_a_later_launch(home, monkeypatch):
    monkeypatch.setattr(instance, "ANSWER_WITHIN", 1)
    first = instance.Instance(home)
    assert first.claim(instance.Wish())
    duplex = win32pipe.PIPE_ACCESS_DUPLEX
    deaf = win32pipe.CreateNamedPipe(first.new_address(), duplex, 0, 1, 999, 999, 0, None)
    with pytest.raises(instance.NotAnswering):
        instance.Instance(home).claim(instance.Wish())
    deaf.close()
    first.release()


def test_dates_from_1970_and_before_are_no_error(cli, services, tmp_path):
    bookmarks = tmp_path / "bookmarks.html"
    bookmarks.write_text(
        '<!DOCTYPE NETSCAPE-Bookmark-file-1><DT><A HREF="https://a.example/" ADD_DATE="1">A</A>'
    )
    assert cli("saved", "--import", bookmarks).returncode == 0
    assert cli("saved", "--format", "json").json["saved"][0]["url"] == "https://a.example/"
    old = {"Retry-After": "Thu, 01 Jan 1920 00:00:00 -0000"}
    services.serve("wikipedia", Reply(status=429, headers=old))
    done = cli("search", "a", "--backend", "wikipedia", "--format", "json")
    assert done.json["attempts"][0]["verdict"] == "rate_limited"


def test_the_files_are_kept_where_only_the_user_can_read():
    folders = Folders({})
    for folder in (folders.config, folders.data):
        assert folder.is_relative_to(os.environ["LOCALAPPDATA"])
