"""The report's folder. It replaces an earlier report, and nothing else."""

import re
from pathlib import Path

from engine.base.errors import UsageError
from engine.base.files import write_file
from engine.base.threads import in_thread
from engine.phone.courier import Courier, PushOptions
from engine.phone.link_run import LinkRun
from engine.phone.phones import Phone
from engine.phone.report.junit import SUITES, as_junit
from engine.phone.report.page import GENERATOR, as_html

PAGE, JUNIT = "index.html", "junit.xml"
_PICTURE = re.compile(r'<img src="([\w-]+\.png)"', re.ASCII)


async def run_with_report(
    run: LinkRun, courier: Courier, options: PushOptions, folder: Path
) -> None:
    """The report is written even if the run is stopped. A bad folder is refused first."""

    async def keep_picture(phone: Phone, number: int, png: bytes) -> str:
        place, label = run.phones.index(phone) + 1, re.sub(r"[^A-Za-z0-9]+", "-", phone.id)[:40]
        name = f"link-{number:02}-phone-{place}-{label}.png"
        await in_thread(write_file, folder / name, png)
        return name

    def write() -> None:
        write_file(folder / PAGE, as_html(run, options.wait).encode())
        write_file(folder / JUNIT, as_junit(run))

    await in_thread(_prepare, folder)
    try:
        await run.run(courier, options, keep_picture)
    finally:
        await in_thread(write)


def holds_report(folder: Path) -> bool:
    try:
        return SUITES in (folder / JUNIT).read_text("utf-8", "replace")[:500]
    except OSError:
        return False


def _prepare(folder: Path) -> None:
    """Removes an earlier report, whose pictures would otherwise pass for this run's."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        marks = {folder / PAGE: GENERATOR, folder / JUNIT: SUITES}
        old = {path: path.read_text("utf-8", "replace") for path in marks if path.exists()}
        if foreign := [path.name for path, text in old.items() if marks[path] not in text[:500]]:
            raise UsageError(
                f"{folder} has a file {foreign[0]} that is not from a report, so nothing was "
                "sent. Choose another folder."
            )
        for path in (*(folder / e for e in _PICTURE.findall(old.get(folder / PAGE, ""))), *old):
            path.unlink(missing_ok=True)
        (folder / PAGE).touch()  # shows that the folder can be written
        (folder / PAGE).unlink()
    except OSError as error:
        raise UsageError(
            f"Cannot use the folder {folder}: {error.strerror}. Nothing was sent."
        ) from None
