"""The commands that a push runs on a phone, and what their output means."""

import re
import shlex
from collections.abc import Collection
from enum import Enum

from engine.base.text import clean
from engine.config.browsers import DEFAULT
from engine.model.screen import Screen
from engine.phone.adb.client import Output

PLAY_STORE = "market://search?q=browser&c=apps"

SERIAL_NUMBER = "getprop ro.serialno"
VERSION = "getprop ro.build.version.release"
CURRENT_USER = "am get-current-user"
POWER = "dumpsys power"
LOCK = "dumpsys window policy"
WAKE = "input keyevent 224"  # the WAKEUP key; POWER would switch a lit screen off
# Filtered on the phone, because the whole dumps are long and hold other apps' links.
_FOCUS = "ResumedActivity|mCurrentFocus|mFocusedApp"
IN_FRONT = f"dumpsys activity activities | grep -E '{_FOCUS}'; dumpsys window | grep -E '{_FOCUS}'"
# The last match of the first of these that has one. Android 13 puts a stray brace after the class.
_FRONT_LINES = (r"^\s*ResumedActivity:", r"ResumedActivity[:=]", "mCurrentFocus=", "mFocusedApp=")
_WELCOME = re.compile(r"firstrun|welcome|onboarding", re.IGNORECASE)

# `am` prints this line before it tries, so it proves nothing. It is taken out before looking for
# errors, because Android 5 repeats the decoded query in it.
_ECHO = re.compile(r"^Starting: Intent \{.*?\}\s*$", re.DOTALL | re.MULTILINE)
_COMPLAINT = re.compile(
    r"^(Error(?! type)|Exception occurred|Security exception|java\.lang\.).*|^Error type.*\Z",
    re.MULTILINE,
)


class StartResult(Enum):
    OPENED = "opened"
    REFUSED = "refused"
    UNCLEAR = "unclear"


def start_command(url: str, package: str = DEFAULT) -> str:
    """Builds the command with every word quoted, because the phone's shell runs the line."""
    scope = [] if package == DEFAULT else ["-p", package]
    return shlex.join(["am", "start", "-a", "android.intent.action.VIEW", "-d", url, *scope])


def share_command(text: str) -> str:
    """Opens the share sheet, which offers Copy."""
    intent = ["-a", "android.intent.action.SEND", "-t", "text/plain"]
    return shlex.join(["am", "start", *intent, "--es", "android.intent.extra.TEXT", text])


def read_start(output: Output) -> tuple[StartResult, str]:
    """Up to Android 14, `am start` prints its errors on stderr and exits 0. Warnings are fine."""
    text, echoes = _ECHO.subn("", f"{output.stdout}\n{output.stderr}".strip(), count=1)
    if complaint := _COMPLAINT.search(text):
        return StartResult.REFUSED, clean(complaint[0])
    if output.exit_code == 0 and echoes:
        return StartResult.OPENED, ""
    said = clean(text) or f"exit code {output.exit_code}"
    killed = 128 < output.exit_code < 255  # perhaps after the link had opened
    return StartResult.UNCLEAR if killed or output.exit_code == 0 else StartResult.REFUSED, said


def read_serial_number(output: Output) -> str:
    found = re.fullmatch(r"[\w.-]{1,64}", output.stdout.strip())
    return found[0] if found and output.exit_code == 0 else ""


def read_version(output: Output) -> str:
    found = re.fullmatch(r"[0-9]{1,2}(\.[0-9]+){0,2}L?", output.stdout.strip())
    return found[0] if found else ""


def resolve_command(url: str) -> str:
    """Asks which activity would take the link."""
    intent = ["-a", "android.intent.action.VIEW", "-d", url]
    return shlex.join(["cmd", "package", "resolve-activity", "--components", *intent])


def read_front(dump: str, wanted: Collection[str]) -> Screen:
    """`wanted` are the packages that may have taken the link; none if that is not known."""
    for start in _FRONT_LINES:
        if found := re.findall(rf"{start}.*? u[0-9]+ ([\w.]+)/([^\s}}]+)", dump, re.MULTILINE):
            package, activity = found[-1]
            if package in wanted:
                return Screen.WELCOME if _WELCOME.search(activity) else Screen.IN_FRONT
            if shows_chooser(activity):
                return Screen.CHOOSER
            return Screen.OTHER_APP if wanted else Screen.UNKNOWN
    return Screen.UNKNOWN


def list_command(current_user: Output) -> str:
    """The command that lists packages. Without --user, Samsung's Secure Folder fails it."""
    user = current_user.stdout.strip()
    return f"pm list packages -e --user {user if re.fullmatch('[0-9]{1,5}', user) else 0}"


def read_packages(output: Output) -> frozenset[str] | None:
    """None when the listing failed, which is not the same as no browser."""
    packages = frozenset(re.findall(r"^package:(\S+)", output.stdout, re.MULTILINE))
    return packages if packages and output.exit_code == 0 else None


def is_asleep(power: str) -> bool:
    return bool(
        re.search(r"(mWakefulness|getWakefulnessLocked\(\))=(Asleep|Dozing|Dreaming)", power)
    )


def is_locked(policy: str) -> bool:
    return bool(re.search(r"\b(showing|mIsShowing|mShowingLockscreen)=true", policy))


def shows_chooser(resolved: str) -> bool:
    return bool(re.search(r"^android/|Resolver|Chooser", resolved, re.MULTILINE))
