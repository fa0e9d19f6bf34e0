"""The proxy in Windows' or macOS's own settings, which export no variable."""

import contextlib
import functools
import re
import subprocess
import sys
import time
from collections.abc import Mapping

from engine.base.errors import UsageError
from engine.base.hosts import is_local_host
from engine.base.links import host_of
from engine.base.programs import find_program, search_path

_REREAD_SECONDS = 5


class ProxyScript(UsageError):
    """The system leaves the choice of proxy to a PAC script, which Seekpane cannot run."""


def system_proxy(url: str, env: Mapping[str, str]) -> str:
    """The address of the system's proxy for `url`, or "". Blocks, except on Linux."""
    if sys.platform == "linux":
        return ""
    import urllib.request

    if urllib.request.getproxies_environment():  # those belong to this process, not to `env`
        return ""
    proxies, host = urllib.request.getproxies(), host_of(url)
    proxy, has_script = proxies.get(url.partition(":")[0].lower(), ""), False
    if not proxy and sys.platform == "darwin":
        # Python spells a SOCKS proxy http://. Older versions leave it out, and none reads PAC.
        program = find_program("scutil", [*search_path(env), "/usr/sbin"])
        settings = _mac_settings(program, time.monotonic() // _REREAD_SECONDS) if program else {}
        socks = proxies.get("socks", "").rpartition("://")[2]
        if not socks and settings.get("SOCKSEnable") == "1":
            socks = f"{settings.get('SOCKSProxy', '')}:{settings.get('SOCKSPort', '1080')}"
        proxy = f"socks5://{socks}" if socks else ""
        has_script = settings.get("ProxyAutoConfigEnable") == "1"
    elif not proxy:
        has_script = _windows_has_script()
    has_script = has_script and not is_local_host(host)
    if not (proxy or has_script) or urllib.request.proxy_bypass(host):
        return ""
    if not proxy:
        raise ProxyScript(
            "the system chooses it by a PAC script, which Seekpane cannot run. Give the proxy's "
            "address, or set NO_PROXY=* to connect directly"
        )
    return proxy


def _windows_has_script() -> bool:
    if sys.platform == "win32":
        import winreg

        path = r"Software\Microsoft\Windows\CurrentVersion\Internet Settings"
        with contextlib.suppress(OSError), winreg.OpenKey(winreg.HKEY_CURRENT_USER, path) as key:
            return bool(winreg.QueryValueEx(key, "AutoConfigURL")[0])
    return False


@functools.lru_cache(maxsize=1)
def _mac_settings(scutil: str, _period: float) -> dict[str, str]:
    """The top-level lines of `scutil --proxy`, such as `  SOCKSEnable : 1`."""
    try:
        done = subprocess.run([scutil, "--proxy"], capture_output=True, timeout=2, check=False)
    except (OSError, subprocess.TimeoutExpired):
        return {}
    return dict(re.findall(r"(?m)^ {0,2}(\w+) : (.*)$", done.stdout.decode(errors="replace")))
