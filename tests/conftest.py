import contextlib
import gc
import json
import os
import shutil
import signal
import subprocess
import sys
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, settings

from engine import __version__
from engine.core import Engine
from engine.search.plans import Timeouts
from engine.search.searcher import last
from engine.sources.catalog import built_in_backends
from tests.support import kdeconnect, shop
from tests.support.chromium import Chromium
from tests.support.desktop import Desktop
from tests.support.keyring import credential_store, running_keyring
from tests.support.model import MODEL
from tests.support.ntfy import find_ntfy, running_ntfy
from tests.support.phone import AdbServer
from tests.support.searching import stream
from tests.support.searx import running_searx
from tests.support.services import (
    CORPUS,
    ROOT,
    SEEKPANE,
    WINDOWS,
    Reply,
    Services,
    is_users_own,
    make_certificate,
    sealed_env,
)

# Qt's own off-screen display is 800 px wide, which is too small for the wide layout.
SCREEN = os.path.relpath(ROOT / "tests/support/screen.json")
os.environ.setdefault("QT_QPA_PLATFORM", f"offscreen:configfile={SCREEN}")
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=150,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
# A shell ignores Ctrl+C for what it runs in the background, and our children would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
pytest_plugins = ["tests.support.promises"]
collect_ignore = ["installer", "posix"] if WINDOWS else ["windows"]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    # The corpus cannot be installed: it belongs to other people.
    if report.skipped and os.environ.get("CI") and "corpus" not in report.longrepr[2]:
        report.outcome, report.longrepr = "failed", f"No test may skip in CI: {report.longrepr}"
    return report


def pytest_collection_finish():
    """Spares the collection before each test half a second among the modules and test cases."""
    gc.collect()
    gc.freeze()


@pytest.fixture(autouse=True)
def garbage_stays_on_this_thread():
    """Collects on the main thread alone once Qt runs, as the app does (app/desktop/garbage.py).

    This holds for every later test too, since a window's remains outlive the test that made it.
    """
    widgets = sys.modules.get("PySide6.QtWidgets")
    if widgets and widgets.QApplication.instance():
        gc.disable()
        gc.collect()


def need(*programs):
    if missing := [each for each in programs if not shutil.which(each)]:
        pytest.skip(f"{' and '.join(missing)} is not installed")


@pytest.fixture
def services():
    with Services() as server:
        yield server


@pytest.fixture(autouse=True)
def home(tmp_path, services, monkeypatch):
    """Seals each test off from real services, keys and phones."""
    for variable in filter(is_users_own, list(os.environ)):
        monkeypatch.delenv(variable)
    for variable, value in sealed_env(tmp_path / "home", services).items():
        monkeypatch.setenv(variable, value)
    return tmp_path / "home"


@pytest.fixture
def setenv(monkeypatch):
    def set_all(**variables):
        for variable, value in variables.items():
            monkeypatch.setenv(variable, value)

    return set_all


@pytest.fixture
def make_engine():
    """Engines on the same home, as separate processes would be. Pace is off unless asked for."""
    made = []

    def make(pace=0, deadline=10, changes=None, **timeouts):
        changes = changes or {}
        backends = [
            replace(each, pace=each.pace and pace, deadline=deadline, **changes.get(each.id, {}))
            for each in built_in_backends()
        ]
        made.append(Engine(backends=backends, timeouts=Timeouts(**timeouts)))
        return made[-1]

    yield make
    for each in made:
        each.close()


@pytest.fixture
def engine(make_engine):
    return make_engine()


@pytest.fixture
def search(engine):
    async def run(text="asyncio", plan="auto", *, on=None, filters=None, **options):
        return await last(stream(on or engine, text, plan, filters, **options))

    return run


@pytest.fixture
def searxng(services, setenv):
    setenv(SEARXNG_URL=f"{services.url}/searxng")


@pytest.fixture
def tavily(setenv):
    setenv(TAVILY_API_KEY="tvly-test-key-0001")


@pytest.fixture
def corpus():
    if not CORPUS.exists():
        pytest.skip("the corpus of real replies is not beside the project")
    return CORPUS


@pytest.fixture
def model():
    if not MODEL.exists():
        pytest.skip("the model is not downloaded: run `fetch_model` of scripts/setup")
    return MODEL


@pytest.fixture(scope="session")
def searx(tmp_path_factory):
    need("searx-run")
    with running_searx(tmp_path_factory.mktemp("searx")) as url:
        yield url


@pytest.fixture(scope="session")
def certificate(tmp_path_factory):
    need("openssl")
    return make_certificate(tmp_path_factory.mktemp("tls"))


@pytest.fixture
def real_keyring(tmp_path, setenv):
    """For child processes: this one keeps the keyring backend that it first found."""
    if not WINDOWS:
        need("dbus-daemon", "gnome-keyring-daemon")
    with (credential_store if WINDOWS else running_keyring)(tmp_path) as env:
        setenv(**env)
        yield


@pytest.fixture
def adb(tmp_path, setenv):
    need("adb", "mksh")
    server = AdbServer(tmp_path)
    setenv(**server.env)
    yield server
    server.close()


@pytest.fixture
def chromium(tmp_path, services):
    """Starts a browser at each call. http://a.example/shop/NAME is a page of the shop."""
    need("chromium")
    services.serve("shop", shop.reply)
    with contextlib.ExitStack() as stack:
        yield lambda: stack.enter_context(
            contextlib.closing(Chromium(tmp_path, services.server_port))
        )


@pytest.fixture
def desktop(tmp_path):
    need("Xvfb", "openbox", "xdotool", "xclip")
    with contextlib.closing(Desktop(tmp_path)) as screen:
        yield screen


@pytest.fixture(scope="session")
def deb():
    [package] = (ROOT / "dist").glob(f"seekpane_{__version__}_*.deb")
    return package


@pytest.fixture(scope="session")
def usr(deb, tmp_path_factory):
    folder = tmp_path_factory.mktemp("unpacked")
    subprocess.run(["dpkg-deb", "--extract", deb, folder], check=True)
    return folder / "usr"


@pytest.fixture(params=["source", pytest.param("bundle", marks=pytest.mark.packaged)])
def program(request):
    from_source = request.param == "source"
    return SEEKPANE if from_source else str(request.getfixturevalue("usr") / "bin/seekpane")


@pytest.fixture
def cli():
    def run(*arguments, stdin=""):
        done = subprocess.run(
            [SEEKPANE, *map(str, arguments)],
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            timeout=60,
        )
        assert "Traceback" not in done.stderr
        done.json = json.loads(done.stdout) if done.stdout.startswith("{") else None
        return done

    return run


@pytest.fixture
def newcomers_down(services):
    """For a test in which no web service may answer."""
    for backend in ("keenable", "exa-keyless", "parallel-keyless", "mwmbl", "marginalia"):
        services.serve(backend, Reply(status=500))


@pytest.fixture
def ntfy(tmp_path):
    if not find_ntfy():
        pytest.skip("ntfy is not installed")
    with running_ntfy(tmp_path) as server:
        yield server


@pytest.fixture
def kde(tmp_path, setenv):
    if not kdeconnect.is_available():
        pytest.skip("KDE Connect is not installed, or network namespaces cannot be made")
    with kdeconnect.paired_kdeconnect(tmp_path) as pair:
        setenv(**pair.env, SEEKPANE_KDECONNECT=shutil.which("kdeconnect-cli"))
        yield pair
