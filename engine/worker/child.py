"""What runs in the worker process: it reads each job from a pipe, and writes its result back."""

import faulthandler
import os
import pickle
import threading
from queue import SimpleQueue
from typing import Any, BinaryIO

GRACE_SECONDS = 2


def serve() -> None:
    """Runs jobs until the parent closes the pipe or dies."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1):  # a library that prints must not write into the pipe
        os.dup2(nowhere, stream)
    jobs: SimpleQueue[tuple[float, list[bytes]]] = SimpleQueue()
    threading.Thread(target=_listen, args=(requests, jobs), daemon=True).start()
    while True:
        seconds, job = jobs.get()
        # The parent kills a job at its limit. If it has died, this does so without Python's lock.
        faulthandler.dump_traceback_later(seconds + GRACE_SECONDS, file=nowhere, exit=True)
        pickle.dump(_outcome(job), replies)
        replies.flush()
        faulthandler.cancel_dump_traceback_later()


def _listen(requests: BinaryIO, jobs: SimpleQueue[tuple[float, list[bytes]]]) -> None:
    try:
        while True:
            jobs.put(pickle.load(requests))
    finally:
        os._exit(0)


def _outcome(job: list[bytes]) -> tuple[Any, Exception | None]:
    try:
        return pickle.loads(b"".join(job))(), None
    except Exception as error:
        return None, error


if __name__ == "__main__":
    serve()
