"""Terminals and file modes. tests/windows has the same for consoles and the user's folder."""

import os
import pty
import signal
import subprocess

from tests.support.services import HANG, SEEKPANE


def test_a_terminal_is_told_what_is_awaited_and_ctrl_c_is_quiet(services):
    services.serve("ddg-html", HANG)
    ours, theirs = pty.openpty()
    with subprocess.Popen([SEEKPANE, "search", "a"], stderr=theirs) as process:
        shown = b""
        while b"DuckDuckGo: asking" not in shown:
            shown += os.read(ours, 1000)
        process.send_signal(signal.SIGINT)
    assert process.returncode == 130
    assert b"Traceback" not in os.read(ours, 10_000)
    os.close(ours)
    os.close(theirs)


async def test_only_the_user_can_read_the_files(search, home):
    await search()
    assert {path.stat().st_mode & 0o077 for path in (home, *home.glob("seekpane.db*"))} == {0}
