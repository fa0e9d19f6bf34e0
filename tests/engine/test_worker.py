"""The worker process: when it starts and ends, and what a crash or a hang there costs."""

import asyncio
import contextlib
import os
import re
import subprocess
import sys
import time

import pytest

from engine.reader import limits
from engine.worker import parent
from tests.support.desktop import until
from tests.support.pages import html, page_reply
from tests.support.services import ROOT, WINDOWS

ENDLESS = (re.match, "(a|aa)+$", "a" * 99 + "b")  # it never lets go of Python's lock


def is_running(pid):
    with contextlib.suppress(OSError), open(f"/proc/{pid}/stat") as facts:  # noqa: PTH123
        return facts.read().rpartition(")")[2].split()[0] != "Z"
    return False


async def test_it_starts_when_first_needed_and_ends_when_idle(engine, monkeypatch):
    assert engine.worker.pid is None
    first = await engine.worker.run(os.getpid)
    assert await engine.worker.run(os.getpid) == first != os.getpid()
    monkeypatch.setattr(parent, "IDLE_SECONDS", 0.01)
    await engine.worker.run(print, "A job may print.")
    until(lambda: engine.worker.pid is None)
    assert await engine.worker.run(os.getpid) != first


async def test_its_idle_time_may_run_out_just_as_it_is_closed(monkeypatch):
    timers, later = [], parent._later
    monkeypatch.setattr(parent, "_later", lambda *a: timers.append(later(*a)) or timers[-1])
    worker = parent.Worker()
    pid = await worker.run(os.getpid)
    worker.close()
    timers[-1].function()
    assert not is_running(pid)


async def test_an_exception_comes_back_and_the_worker_stays(engine):
    before = await engine.worker.run(os.getpid)
    with pytest.raises(ValueError, match="seven"):
        await engine.worker.run(int, "seven")
    assert await engine.worker.run(os.getpid) == before


async def test_a_crash_or_a_hang_costs_one_job(engine):
    jobs = (
        engine.worker.run(os._exit, 9),
        engine.worker.run(*ENDLESS, limit=0.5),
        engine.worker.run(len, "next"),
    )
    crash, hang, length = await asyncio.gather(*jobs, return_exceptions=True)
    assert (type(crash), type(hang), length) == (parent.WorkerFailed, parent.WorkerTimedOut, 4)


async def test_a_cancelled_job_does_not_hold_up_the_next(engine):
    await engine.worker.run(os.getpid)
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(engine.worker.run(time.sleep, 3000, limit=3000), 0.3)
    assert await engine.worker.run(len, "next") == 4


async def test_a_page_past_its_limit_is_unreadable_and_the_next_is_read(
    engine, services, monkeypatch
):
    services.serve("page", page_reply("<p>A paragraph of the page.</p>" * 40_000))
    services.serve("next", page_reply())
    with monkeypatch.context() as changed:
        changed.setattr(limits, "EXTRACT_SECONDS", 0.01)
        page = await engine.reader.read(f"{services.url}/page", typed=True)
    assert (page.verdict, page.rule, page.http_status) == ("unreadable", "too-slow", 200)
    assert (await engine.reader.read(f"{services.url}/next", typed=True)).is_article


def test_a_script_needs_no_main_guard_and_loads_no_parser(tmp_path):
    (tmp_path / "script.py").write_text(
        "import asyncio, sys, engine\n"
        "from engine.formats.saved_reply import saved_exchange\n"
        "print('once')\n"
        f"reply = saved_exchange({html().encode()!r}, 200)\n"
        "page = asyncio.run(engine.Engine().reader.read_saved('a.html', reply))\n"
        "print(page.title, 'lxml' in sys.modules)\n"
    )
    command = [sys.executable, tmp_path / "script.py"]
    done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path, timeout=120)
    assert (done.stdout, done.stderr) == ("once\nHarbour reopens False\n", "")


@pytest.mark.skipif(WINDOWS, reason="it looks in /proc")
@pytest.mark.parametrize("job", ["time.sleep, 3000, limit=3000", "re.match, *ENDLESS, limit=1"])
def test_it_ends_when_its_parent_is_killed(job):
    script = (
        f"import os, re, time; from engine.worker.parent import Worker; ENDLESS = {ENDLESS[1:]}\n"
        "worker = Worker(); print(worker.submit(os.getpid).result(), flush=True)\n"
        f"worker.submit({job}); time.sleep(0.3); os.kill(os.getpid(), 9)"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, cwd=ROOT)
    assert done.returncode == -9
    until(lambda: not is_running(int(done.stdout)))


async def test_an_urgent_job_goes_ahead_of_those_that_wait(engine, tmp_path):
    def logged(line, **options):
        return engine.worker.run(os.system, f"echo {line}>> {tmp_path / 'log'}", **options)

    jobs = (logged("first"), logged("second"), logged("third"), logged("urgent", urgent=True))
    await asyncio.gather(*jobs)
    done = (tmp_path / "log").read_text().split()
    assert done.index("urgent") < done.index("second") < done.index("third")


async def test_a_module_is_loaded_again_in_the_worker_that_follows_a_crash(engine):
    for _ in range(2):
        engine.worker.preload("wave")
        assert await engine.worker.run(eval, "'wave' in __import__('sys').modules")
        with pytest.raises(parent.WorkerFailed):
            await engine.worker.run(os._exit, 9)


async def test_closing_ends_the_jobs_that_wait(engine):
    engine.worker.submit(time.sleep, 3000)
    waiting = engine.worker.submit(len, "never")
    until(lambda: engine.worker.pid)
    engine.worker.close()
    assert waiting.cancelled()
