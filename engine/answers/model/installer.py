"""Installs the model whole or not at all, from huggingface.co or a folder, and removes it."""

import asyncio
import contextlib
import shutil
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from engine.answers.model.files import FILES, NAME, SIZE, BadFile, ModelFile, damage_report
from engine.asking.fetcher import Fetcher, Wanted
from engine.base.errors import SeekpaneError, UsageError
from engine.base.files import make_private, replace_file
from engine.base.hosts import is_private_link
from engine.base.links import host_of, is_web_link
from engine.base.messages import Message
from engine.base.remedies import MODEL_FROM_FOLDER
from engine.base.threads import in_thread
from engine.config.loader import ConfigLoader
from engine.net.exchange import Allowance, Exchange
from engine.sources.failures import read_fault, read_status

ADDRESS = f"https://huggingface.co/{NAME}/resolve/main"
FIRST_BYTE_SECONDS, PAUSE_SECONDS, WHOLE_SECONDS = 60, 60, 12 * 3600
NOT_INSTALLED = "The model was not installed."

Progress = Callable[[int, int], object]  # hears the bytes so far, and in all


class ModelState(NamedTuple):
    is_present: bool
    damage: str = ""  # a message, if it is there and cannot be used

    @property
    def works(self) -> bool:
        return self.is_present and not self.damage


class ModelInstaller:
    def __init__(self, folder: Path, fetcher: Fetcher, loader: ConfigLoader) -> None:
        self.folder, self._fetcher, self._loader = folder, fetcher, loader
        self._draft = folder.with_name(f"{folder.name}.draft")

    async def state(self) -> ModelState:
        return await in_thread(self._check)

    async def download(self, progress: Progress) -> None:
        """Cancelling it leaves everything as it was."""
        contents: dict[str, bytes] = {}
        for file in FILES:
            contents[file.name] = await self._fetch(
                file, lambda got, _: progress(sum(map(len, contents.values())) + got, SIZE)
            )
        await self._install(contents)

    async def copy_from(self, source: Path) -> None:
        try:
            contents = {each.name: await in_thread(each.read, source) for each in FILES}
        except BadFile as error:
            names = " and ".join(each.name for each in FILES)
            raise UsageError(
                f"{NOT_INSTALLED} In {source}, {error}. Give a folder with {names} of {NAME}."
            ) from None
        await self._install(contents)

    async def remove(self) -> bool:
        """Whether there was one."""

        def remove() -> bool:
            with self._changing("The model was not removed."):
                return self._set_aside()

        return await in_thread(remove)

    def _check(self) -> ModelState:
        if not self.folder.exists():
            return ModelState(is_present=False)
        try:
            for file in FILES:
                file.read(self.folder)
        except BadFile as error:
            return ModelState(is_present=True, damage=damage_report(error))
        return ModelState(is_present=True)

    async def _fetch(self, file: ModelFile, progress: Progress) -> bytes:
        config = await self._loader.load()
        url = f"{config.endpoint('model', ADDRESS).rstrip('/')}/{file.name}"
        if not is_web_link(url):
            raise UsageError("SEEKPANE_ENDPOINT_MODEL is not a web link. Correct it, or unset it.")
        wanted = Wanted(
            accept="*/*",
            largest=file.size,
            deadline=FIRST_BYTE_SECONDS,
            may_be_private=lambda hop: host_of(hop) == host_of(url) or is_private_link(url),
            wants_body=lambda reply: reply.status == 200,
            allowance=lambda _: Allowance(file.size, WHOLE_SECONDS, PAUSE_SECONDS),
            progress=progress,
            sends_cookies=False,
        )
        reply = (await self._fetcher.fetch(url, wanted, config))[-1]
        if reply.fault or not await in_thread(file.matches, reply.body):
            raise SeekpaneError(Message(NOT_INSTALLED, _failure(file, reply), MODEL_FROM_FOLDER))
        return reply.body

    async def _install(self, contents: dict[str, bytes]) -> None:
        is_stopped = threading.Event()

        def write() -> None:
            with self._changing(NOT_INSTALLED):
                new = self._draft / "new"
                new.mkdir()
                for name, content in contents.items():
                    replace_file(new / name, content)
                if not is_stopped.is_set():
                    self._set_aside()
                    new.rename(self.folder)

        try:
            await in_thread(write)
        except asyncio.CancelledError:
            is_stopped.set()
            raise

    def _set_aside(self) -> bool:
        """Moves the model into the draft folder in one step, so that no half of it is left."""
        try:
            self.folder.rename(self._draft / "old")
        except FileNotFoundError:
            return False
        return True

    @contextlib.contextmanager
    def _changing(self, outcome: str) -> Iterator[None]:
        """Gives one process at a time an empty draft folder, and deletes that afterwards."""
        parent = self.folder.parent
        try:
            make_private(parent)
            with FileLock(self.folder.with_suffix(".lock")):
                shutil.rmtree(self._draft, ignore_errors=True)  # left by a process that was killed
                self._draft.mkdir()
                try:
                    yield
                finally:
                    shutil.rmtree(self._draft, ignore_errors=True)
        except OSError as error:
            raise SeekpaneError(
                f"{outcome} Cannot write in {parent}: {error.strerror}. "
                "Check its permissions and its free space."
            ) from None


def _failure(file: ModelFile, reply: Exchange) -> str:
    host = host_of(reply.request.url)
    if reply.fault and reply.fault.kind == "private-address":
        return f"The download was redirected to {host}, which is a private address."
    if reply.fault and reply.fault.kind != "too-large":
        reading = read_fault(reply, reply.fault)
        is_own_step = reply.fault.kind.startswith(("proxy", "ca-file"))
        return Message(reading.cause, reading.remedy if is_own_step else "")
    if refusal := read_status(reply):
        return f"{host} did not give {file.name}. {refusal.cause}"
    return f"What {host} sent as {file.name} does not have the expected checksum."
