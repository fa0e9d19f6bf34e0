"""A search, the worker, the credential store and the real window, for `scripts/windows check`."""

import contextlib
import re
import subprocess

import pytest
import win32con
import win32gui
from keyring.backends.Windows import WinVaultKeyring

from engine.net.system_proxy import ProxyScript, system_proxy
from tests.support.desktop import until
from tests.support.pages import html
from tests.support.services import Services
from tests.support.win32 import WINDOWED, Console, press, window

SHORTCUT = (win32con.VK_CONTROL, win32con.VK_MENU, win32con.VK_SPACE)


@pytest.fixture(autouse=True)
def real_screen(monkeypatch):
    monkeypatch.delenv("QT_QPA_PLATFORM")


@pytest.fixture
def launch():
    started = []

    def start(query):
        started.append(subprocess.Popen([*WINDOWED, "window", query]))
        until(lambda: window(f"{query} – Seekpane"))
        return started[-1]

    yield start
    for each in started:
        each.kill()
        each.wait()


def test_a_search_over_https_trusts_only_what_it_is_told_to(cli, certificate, setenv, monkeypatch):
    for variable in ("SSL_CERT_FILE", "SSL_CERT_DIR"):  # so that Windows' own store decides
        monkeypatch.delenv(variable, raising=False)
    with Services(certificate) as secure:
        setenv(**secure.env)
        setenv(SEARXNG_URL=f"{secure.url}/searxng")
        refused = cli("search", "é", "--backend", "wikipedia")
        assert (refused.returncode, secure.seen) == (3, [])
        assert re.search(r"failed \((a )?certificate chain", refused.stderr, re.IGNORECASE)
        cli("config", "set", "ca-file", certificate)
        assert cli("search", "é", "--backend", "searxng").returncode == 0
        assert secure.seen[0].query == "é"


def test_a_page_is_read_in_the_worker(cli, tmp_path):
    (tmp_path / "página.html").write_text(html())
    assert cli("read", tmp_path / "página.html").stdout.startswith("# Harbour reopens")


def test_a_key_is_kept_replaced_and_removed_in_the_credential_store(
    real_keyring, cli, services, engine
):
    store, service = WinVaultKeyring(), engine.vault.service
    for key in ("tvly-first-0001", "tvly-second-0002"):
        assert cli("config", "set", "tavily-api-key", stdin=key).returncode == 0
    assert cli("search", "a").returncode == 0
    assert services.asked("tavily")[0].headers["Authorization"] == "Bearer tvly-second-0002"
    assert store.get_password(service, "tavily-api-key") == "tvly-second-0002"
    assert cli("config", "unset", "tavily-api-key").returncode == 0
    assert store.get_password(service, "tavily-api-key") is None


def test_the_window_searches_toggles_and_closes(launch, cli, services, home):
    cli("config", "set", "shortcut", "Ctrl+Alt+Space")
    app, title = launch("first"), "zwölf – Seekpane"
    until(lambda: "first" in cli("history").stdout)
    assert cli("window", "zwölf").returncode == 0
    until(lambda: "zwölf" in cli("history").stdout)
    for toggle in (lambda: cli("toggle"), lambda: press(*SHORTCUT)):
        until(lambda: win32gui.GetForegroundWindow() == window(title) != 0)
        toggle()
        until(lambda: not window(title))
        toggle()
    win32gui.PostMessage(until(lambda: window(title)), win32con.WM_CLOSE, 0, 0)
    assert app.wait(30) == 0
    assert not (home / "seekpane.log").exists()


def test_ctrl_c_in_its_console_closes_the_window_quietly(home):
    app = Console("window", "interrupted")
    try:
        until(lambda: (home / "seekpane.db").exists())
        app.press_ctrl_c()
        assert app.wait(30) == 0
    finally:
        app.kill()
    assert not (home / "seekpane.log").exists()


def test_a_pac_script_is_named_and_not_gone_around(monkeypatch):
    import winreg

    # A key of our own stands in for the user's real Internet Settings.
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, r"Software\Seekpane test") as key:
        monkeypatch.setattr("urllib.request.getproxies", dict)
        monkeypatch.setattr("urllib.request.proxy_bypass", lambda host: False)
        monkeypatch.setattr(winreg, "OpenKey", lambda *_: contextlib.nullcontext(key))
        try:
            assert system_proxy("https://a.test/", {}) == ""
            winreg.SetValueEx(key, "AutoConfigURL", 0, winreg.REG_SZ, "http://wpad.test/a.pac")
            with pytest.raises(ProxyScript):
                system_proxy("https://a.test/", {})
        finally:
            winreg.DeleteKey(key, "")
