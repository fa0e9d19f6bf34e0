"""Threads for blocking calls are started as needed, and only a few are kept."""

import threading

from engine.base import threads
from tests.support.desktop import until


def test_no_job_waits_for_another_and_a_rush_leaves_few_threads():
    for _ in range(2):
        meeting = threading.Barrier(40)

        def job(meeting=meeting):
            meeting.wait(timeout=60)
            return threading.current_thread()

        used = [each.result() for each in [threads.start(job) for _ in range(40)]]
        assert until(lambda used=used: sum(e.is_alive() for e in used) <= threads.MOST_IDLE)
