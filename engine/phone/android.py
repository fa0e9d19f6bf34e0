"""The commands that a push runs on a phone, and what their output means."""

import re
import shlex
from enum import Enum

from engine.phone.adb import Output
from engine.text import clean

DEFAULT = "default"
BROWSERS = {
    "com.android.chrome": "Chrome",
    "org.mozilla.firefox": "Firefox",
    "com.sec.android.app.sbrowser": "Samsung Internet",
    "com.microsoft.emmx": "Edge",
    "com.brave.browser": "Brave",
    "com.opera.browser": "Opera",
    "com.opera.gx": "Opera GX",
    "com.vivaldi.browser": "Vivaldi",
    "com.duckduckgo.mobile.android": "DuckDuckGo Browser",
    DEFAULT: "default browser",
}
PLAY_STORE = "market://search?q=browser&c=apps"

SERIAL_NUMBER = "getprop ro.serialno"
CURRENT_USER = "am get-current-user"
POWER = "dumpsys power"
LOCK = "dumpsys window policy"
WAKE = "input keyevent 224"  # WAKEUP. POWER would toggle.
_WEB_INTENT = (
    "-a android.intent.action.VIEW -c android.intent.category.BROWSABLE -d http://example.com"
)
DEFAULT_BROWSER = f"cmd package resolve-activity --components {_WEB_INTENT}"

# Printed before the attempt, so it proves nothing. Android 5 echoes the decoded query in it.
_ECHO = re.compile(r"^Starting: Intent \{.*?\}\s*$", re.DOTALL | re.MULTILINE)
_COMPLAINT = re.compile(
    r"^(Error(?! type)|Exception occurred|Security exception|java\.lang\.).*|^Error type.*\Z",
    re.MULTILINE,
)


class Start(Enum):
    OPENED = "opened"
    REFUSED = "refused"
    UNCLEAR = "unclear"


def start_command(url: str, package: str = DEFAULT) -> str:
    """adb escapes nothing, and the phone's shell reads every character."""
    scope = [] if package == DEFAULT else ["-p", package]
    return shlex.join(["am", "start", "-a", "android.intent.action.VIEW", "-d", url, *scope])


def read_start(output: Output) -> tuple[Start, str]:
    """Up to Android 14, `am start` prints its errors on stderr and exits 0. Warnings are fine."""
    text, echoes = _ECHO.subn("", f"{output.stdout}\n{output.stderr}".strip(), count=1)
    if complaint := _COMPLAINT.search(text):
        return Start.REFUSED, clean(complaint[0])
    if output.exit_code == 0 and echoes:
        return Start.OPENED, ""
    said = clean(text) or f"exit code {output.exit_code}"
    killed = 128 < output.exit_code < 255  # perhaps after the link had opened
    return Start.UNCLEAR if killed or output.exit_code == 0 else Start.REFUSED, said


def read_serial_number(output: Output) -> str:
    found = re.fullmatch(r"[\w.-]{1,64}", output.stdout.strip())
    return found[0] if found and output.exit_code == 0 else ""


def list_command(current_user: Output) -> str:
    """Without --user, one unreadable profile such as Samsung's Secure Folder fails the list."""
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
