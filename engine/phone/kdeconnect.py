"""Phones that are paired with KDE Connect, through its command line. It confirms nothing."""

import errno
import re
import subprocess
from collections.abc import Mapping
from pathlib import Path

from engine.base.programs import NO_CONSOLE, find_program, program_at, search_path
from engine.base.text import clean, shorten
from engine.base.threads import in_thread
from engine.phone.delivery import Delivery, DeliveryOutcome, delivery_to
from engine.phone.phones import Phone, Way, described
from engine.phone.targets import Target

DEADLINE = 6
_USUAL_PLACES = (
    "/usr/bin",
    "C:/Program Files/KDE Connect/bin",
    "/Applications/KDE Connect.app/Contents/MacOS",
)


async def paired(env: Mapping[str, str]) -> list[Phone]:
    """Those that can be reached now. None where KDE Connect is not installed or not running."""
    try:
        done = await in_thread(_run, env, "--list-available", "--id-name-only")
    except (OSError, subprocess.SubprocessError):
        return []
    lines = re.findall(r"(?m)^(\w[\w-]*) (.*)", done.stdout if done.returncode == 0 else "")
    return [described(phone, clean(name), way=Way.KDE_CONNECT) for phone, name in lines]


async def share(env: Mapping[str, str], phone: Phone, target: Target) -> Delivery:
    """Sends text, or an http or https link. KDE Connect takes any other link for a file."""
    address, mark, rest = target.url.partition("?")
    # It turns %20 into a bare space, which breaks the link. In a query, + means the same.
    fields, hash_mark, fragment = rest.partition("#")
    link = address + mark + fields.replace("%20", "+") + hash_mark + fragment
    what = ("--share-text", target.text) if target.text else ("--share", link)
    try:
        done = await in_thread(_run, env, "--device", phone.id, *what)
    except subprocess.TimeoutExpired:
        return delivery_to(
            phone,
            target,
            DeliveryOutcome.UNKNOWN,
            f"KDE Connect did not answer. Look at {phone.name}.",
        )
    except OSError as error:
        return delivery_to(
            phone,
            target,
            DeliveryOutcome.UNREACHABLE,
            f"KDE Connect cannot be run: {error.strerror}.",
        )
    if done.returncode:
        why = shorten(clean(done.stderr or done.stdout), 120)
        return delivery_to(
            phone,
            target,
            DeliveryOutcome.UNREACHABLE,
            f"KDE Connect cannot reach {phone.name} ({why}). Open its app on the phone.",
        )
    return delivery_to(
        phone,
        target,
        DeliveryOutcome.SENT,
        f"Sent by KDE Connect, which does not say whether it arrived → {target.label}",
    )


def _run(env: Mapping[str, str], *arguments: str) -> subprocess.CompletedProcess[str]:
    named = env.get("SEEKPANE_KDECONNECT")
    program = (
        program_at(Path(named))
        if named
        else find_program("kdeconnect-cli", (*search_path(env), *_USUAL_PLACES))
    )
    if not program:
        raise FileNotFoundError(errno.ENOENT, "kdeconnect-cli is not installed")
    return subprocess.run(
        [program, *arguments],
        env={**env, "LC_ALL": "C.UTF-8"},  # Qt 5 reads its arguments in the locale's charset
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=DEADLINE,
        creationflags=NO_CONSOLE,
        check=False,
    )
