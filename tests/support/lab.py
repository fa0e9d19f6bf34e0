"""The real window against loopback services and simulated phones. `scripts/lab` runs this."""

import contextlib
import os
import shutil
import tempfile
import threading
from pathlib import Path

from app.desktop import launch
from app.desktop.instance import Wish
from tests.support import documentation, encyclopedia, kdeconnect, samples, shop
from tests.support.chromium import Chromium
from tests.support.ntfy import find_ntfy, running_ntfy
from tests.support.phone import CHROME, DEVTOOLS, FIREFOX, AdbServer
from tests.support.redesigns import redesigned
from tests.support.services import (
    BACKENDS,
    FIXTURES,
    HANG,
    Reply,
    Services,
    fixture,
    is_users_own,
    links,
    sealed_env,
)

LABEL = (
    "LAB: made-up replies and phones. Search for challenge, empty, blocked, timeout, slow, "
    "redesign (then undo), oscillator, pdf, read, !wiki or !manuals."
)
SETTINGS = 'accepted-terms = ["bing-news"]\nread-private-addresses = true\n'
PHONES = (
    {"model": "Pixel_8", "serial": "3A281FDJH00C7K"},
    {"model": "Pixel_8", "serial": "3B121FDJH0041M", "android": "15", "locked": "true"},
    {
        "model": "Moto_G5",
        "serial": "ZY224BXK7P",
        "android": "8.1.0",
        "packages": (FIREFOX,),
        "in_front": f"{FIREFOX}/.App",
    },
    {"model": "Galaxy_S23", "serial": "R5CW31TQ9XA", "authorised": False},
)
MORE_PHONES = (
    {"model": "Galaxy_A54", "serial": "RZCW40K2M1E", "android": "13"},
    {"model": "Redmi_Note_12", "serial": "7c1d90ae", "android": "12"},
)
TROUBLES = {"timeout": HANG, "network": Reply(breaks="reset")}


class Redesign:
    """DuckDuckGo on the day of a new design. "redesign 2" brings another one."""

    def __init__(self):
        self.seed = 0

    def reply(self, seen):
        words = seen.query.lower().split()
        if seen.backend == "ddg-html" and {"redesign", "undo"} & set(words):
            number = next((int(each) for each in words if each.isdecimal()), 1)
            self.seed = 0 if "undo" in words else number
        usual = reply(seen)
        usual = fixture(seen.backend, usual) if isinstance(usual, str) else usual
        if not (self.seed and usual.body):
            return usual.but(headers={**usual.headers, "X-Layout": "2024"})
        page = redesigned(usual.body.decode(), self.seed)
        return usual.but(body=page.encode(), headers={**usual.headers, "X-Layout": "2027"})


def reply(seen):
    """A verdict among the query's words picks that fixture, where the backend has one."""
    words = seen.query.lower().split()
    if "docs" in words and (found := documentation.search(seen)):
        return found
    if "oscillator" in words and seen.backend.startswith("ddg-html"):
        link = f"http://{seen.headers['Host']}/encyclopedia/oscillator"
        return samples.ddg_page(
            [link], [(encyclopedia.TITLE, "Formulas, figures, notes and code.")]
        )
    if made := samples.reply(seen):
        return made.but(delay=0.2)
    names = {path.name.split(".")[0] for path in (FIXTURES / seen.backend).iterdir()}
    if "anomaly" in words and "results-anomaly" in names:
        return "results-anomaly"
    if seen.fields.get("s") and "results-page-2" in names:
        return "results-page-2"
    for word in words:
        if word in TROUBLES or word in names:
            return TROUBLES.get(word, word)
    return fixture(seen.backend, "results").but(delay=5 if "slow" in words else 0.2)


@contextlib.contextmanager
def laboratory(*, wall=True, browsers=False):
    """Yields the variables that lead Seekpane to it, and away from all that is the user's."""
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="seekpane-lab-")))
        services = stack.enter_context(Services())
        for backend in BACKENDS:
            services.serve(backend, reply)
        redesign = Redesign()
        for backend in ("ddg-html", "ddg-lite"):
            services.serve(backend, redesign.reply)
        services.serve("wiki", samples.wiki)
        services.serve("picture", samples.picture)
        services.serve("page", samples.page)
        services.serve("manual-search", lambda seen: documentation.search(seen) or links())
        services.serve("manuals", documentation.page)
        services.serve("encyclopedia", encyclopedia.reply)
        env = sealed_env(folder / "home", services)
        (folder / "home/sources").mkdir(parents=True)
        (folder / "home/sources/wiki.toml").write_text(samples.WIKI.replace("URL", services.url))
        manuals = documentation.SOURCE.replace("URL", services.url)
        (folder / "home/sources/manuals.toml").write_text(manuals)
        (folder / "home/settings.toml").write_text(SETTINGS)
        # Whatever address is typed into Settings, SearXNG is the one on loopback.
        env["SEEKPANE_ENDPOINT_SEARXNG"] = f"{services.url}/searxng"
        services.serve("shop", shop.reply)
        yield env | phones(stack, folder, wall, services.server_port if browsers else 0)


def phones(stack, folder, wall, shop_port):
    """Two phones, or with `wall` one in each state and of each kind that can be run here."""
    if not (shutil.which("adb") and shutil.which("mksh")):
        print("Install adb and mksh to have simulated phones.")
        return {}
    adb = stack.enter_context(contextlib.closing(AdbServer(folder)))
    env = dict(adb.env)
    for number, traits in enumerate(PHONES if wall else PHONES[:3:2]):
        adb.attach(screen=samples.png(number, 216, 480), **traits)
    if shop_port and shutil.which("chromium"):
        for traits in MORE_PHONES:
            adb.attach(**traits)
        for phone in (each for each in adb.phones if CHROME in each.packages):
            LabChrome(stack, adb, phone, shop_port)
        print(f"Links to paste on the Phones page:\n{shop.LIST}")
    if wall and find_ntfy():
        env["NTFY_URL"] = f"{stack.enter_context(running_ntfy(folder)).url}/seekpane-lab"
    if wall and kdeconnect.is_available():
        env |= stack.enter_context(kdeconnect.paired_kdeconnect(folder)).env
        env["SEEKPANE_KDECONNECT"] = shutil.which("kdeconnect-cli")
    return env


class LabChrome:
    """It starts at the first link, and keeps one tab. A link with "unplug" unplugs one phone."""

    def __init__(self, stack, adb, phone, shop_port):
        self._stack, self._adb, self._phone, self._shop_port = stack, adb, phone, shop_port
        self._tab = None
        phone.on_link = self._open

    def _open(self, link):
        phone = self._phone
        if "unplug" in link and phone.serial == MORE_PHONES[-1]["serial"]:
            self._adb.detach(phone)
            replug = threading.Timer(30, self._adb.attach, [phone])
            replug.start()
            self._stack.callback(replug.cancel)
            return
        if not phone.browsers:
            phone.browsers[DEVTOOLS] = Chromium(phone.folder, self._shop_port)
            self._stack.callback(phone.browsers[DEVTOOLS].close)
        browser, old = phone.browsers[DEVTOOLS], self._tab
        self._tab = browser.open(link)
        if phone.locked == "false":
            phone.camera = lambda: browser.screenshot(self._tab) or phone.screen
        if old:
            browser.close_tab(old)


def enter(variables):
    for variable in filter(is_users_own, list(os.environ)):
        del os.environ[variable]
    os.environ.update(variables)


if __name__ == "__main__":
    documentation.prepare()
    with laboratory(browsers=True) as variables:
        enter(variables)
        launch.open_window(Wish(), LABEL)
