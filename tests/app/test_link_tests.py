"""`push --urls`, its report, `push --text` and `tabs`."""

import json
import signal
import subprocess
from xml.etree import ElementTree

import pytest
from selectolax.lexbor import LexborHTMLParser

from tests.support import samples
from tests.support.desktop import until
from tests.support.phone import DEVTOOLS, FIREFOX
from tests.support.services import SEEKPANE

SHOP = "http://a.example/shop"
JSON = ("--format", "json")
TEXTS = ['-n it\'s "$HOME" `id` \\n & é😀\n\n\tend; x', "--help", "a%20b https://a.example/"]
TOPIC = "seekpane-0123456789abcdef"


def test_a_failed_page_changes_the_exit_code_only_when_asked(adb, chromium, cli):
    adb.attach(browsers={DEVTOOLS: chromium()})
    assert cli("push", "--url", f"{SHOP}/cart", *JSON).json["deliveries"][0]["page"] is None
    done = cli("push", "--url", f"{SHOP}/missing", "--check", *JSON)
    [delivery] = done.json["deliveries"]
    assert (done.returncode, delivery["outcome"]) == (0, "opened")
    assert delivery["page"] == {
        "state": "failed",
        "url": f"{SHOP}/missing",
        "title": "Not found",
        "http_status": 404,
        "error": "HTTP 404",
    }
    for name, code, said in (("cart", 0, "Loaded: Cart"), ("missing", 3, "Failed: HTTP 404")):
        done = cli("push", "--url", f"{SHOP}/{name}", "--require-loaded")
        assert done.returncode == code and done.stdout.startswith(said)
    assert cli("push", "--url", f"{SHOP}/silent", "--require-loaded", "--wait", 1).returncode == 3


@pytest.mark.parametrize(
    "options",
    ["--urls -", "--urls - --url a.example", "a --wait 0", "a --wait nan", "--text a --report r"],
)
def test_wrong_usage_sends_nothing(adb, cli, options):
    phone = adb.attach()
    done = cli("push", *options.split(), stdin=f"{SHOP}/cart\noops")
    assert done.returncode == 2 and not phone.starts


def test_a_list_on_three_phones_of_which_one_is_lost_gives_a_whole_report(
    adb, chromium, cli, tmp_path
):
    title = "<img src=http://c.example/i>&amp;"
    names = ["cart", "missing", "x?title=" + title.replace("&", "%26").replace(" ", "+"), "help"]
    links = [f"{SHOP}/{each}" for each in names]
    links[0] = links[0].replace("//", "//ann:PLANTED@")
    links[1] += "?token=PLANTED"
    links[3] += "?next=http://ann:PLANTED\\1@b.example/"
    browser, screen = chromium(), samples.png(1, 120, 200)
    good = adb.attach(browsers={DEVTOOLS: chromium()}, screen=screen)
    lost = adb.attach(browsers={DEVTOOLS: browser}, screen=screen, model="Moto", android="12")
    lost.on_link = lambda link: adb.detach(lost) if "missing" in link else browser.open(link)
    adb.attach(packages=(FIREFOX,), screen=screen, model="Fox")
    folder = tmp_path / "new/report"
    options = ("--urls", "-", "--all", "--report", folder, "--wait", 30, *JSON)
    done = cli("push", *options, stdin="\n".join(links))
    assert done.returncode == 3 and len(done.json["deliveries"]) == 12
    assert "4 loaded, 5 not confirmed, 1 failed, 2 not sent." in done.stderr
    assert [link for link, _ in good.opened] == links and len(lost.starts) == 2

    text = (folder / "index.html").read_text("utf-8")
    page = LexborHTMLParser(text)
    pictures = [each.attrs["src"] for each in page.css("[src]")]
    assert sorted(pictures) == sorted(each.name for each in folder.glob("*.png"))
    assert len(pictures) == 9 and (folder / pictures[0]).read_bytes() == screen
    assert len(page.css("article")) == len(page.css("td")) == 12
    assert not page.css("script, link, [href*='//']") and title in page.body.text()
    assert "Moto did not get 2 of 4 links" in page.body.text()
    assert "Fox did not confirm 4 of 4 links: Firefox cannot be asked." in page.body.text()
    assert "ModelMotoAndroid12BrowserChromeOutcomeopened" in page.css("article")[1].text()

    suites = ElementTree.parse(folder / "junit.xml").getroot()
    counts = [suites.get(each) for each in ("tests", "failures", "errors", "skipped")]
    assert counts == ["12", "1", "3", "4"]
    assert "PLANTED" not in text + (folder / "junit.xml").read_text("utf-8")


def test_a_report_replaces_an_earlier_one_and_nothing_else(adb, cli, tmp_path):
    phone = adb.attach(packages=(FIREFOX,), screen=samples.png(1, 120, 200))
    folder = tmp_path / "report"
    options = ("push", "--urls", "-", "--report", folder, "--wait", 0.1)
    cli(*options, stdin=f"{SHOP}/a\n{SHOP}/b")
    (folder / "mine.png").write_text("mine")
    assert cli(*options, stdin=f"{SHOP}/a").returncode == 0
    assert sorted(each.name for each in folder.glob("*.png"))[1:] == ["mine.png"]
    assert "is from an earlier run" in cli(*options, stdin="no link").stderr
    (folder / "index.html").write_text("my site")
    done = cli(*options, stdin=f"{SHOP}/a")
    assert (done.returncode, len(phone.starts)) == (2, 3) and "not from a report" in done.stderr
    assert (folder / "index.html").read_text() == "my site"


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_a_list_and_still_reports(adb, chromium, services, tmp_path, stop):
    phone = adb.attach(browsers={DEVTOOLS: chromium()}, screen=samples.png(1, 120, 200))
    (tmp_path / "links.txt").write_text(f"{SHOP}/cart\n{SHOP}/silent\n{SHOP}/help", "utf-16")
    command = [SEEKPANE, "push", "--urls", "links.txt", "--report", "r", "--wait", "60", *JSON]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE) as process:
        until(lambda: any("silent" in each.path for each in services.seen))
        process.send_signal(stop)
        first, _, last = json.load(process.stdout)["deliveries"]
    assert (process.returncode, len(phone.starts)) == (128 + stop, 2)
    assert (first["page"]["state"], last["reason"]) == ("loaded", "the run was stopped")
    assert ElementTree.parse(tmp_path / "r/junit.xml").getroot().get("tests") == "3"


@pytest.mark.parametrize("old", [False, True])
def test_text_arrives_byte_for_byte_and_is_not_stored(adb, cli, home, old):
    phone = adb.attach(old=old)
    for text in (*TEXTS, " PLANTED\n"):
        assert cli("push", f"--text={text}").returncode == 0
    assert phone.texts == [*TEXTS, " PLANTED\n"]
    assert not any(b"PLANTED" in each.read_bytes() for each in home.rglob("*") if each.is_file())
    assert cli("push", "--text", "é" * 9000).returncode == (3 if old else 0)
    assert (
        cli("push", "--text", " ").returncode == cli("push", "--text", "a" * 10_001).returncode == 2
    )


def test_text_by_ntfy(ntfy, cli, setenv):
    setenv(NTFY_URL=f"{ntfy.url}/{TOPIC}")
    texts = [*TEXTS, "é" * 2047]
    for text in texts:
        assert cli("push", f"--text={text}", "--device", "ntfy").returncode == 0
    assert cli("push", "--text", "é" * 2048, "--device", "ntfy").returncode == 3
    assert [each["message"] for each in ntfy.messages(TOPIC)] == texts
    assert "drops the spaces" in cli("push", "--text", " a", "--device", "ntfy").stdout


def test_text_by_kde_connect_in_any_locale(kde, cli, setenv):
    setenv(LC_ALL="C")
    for text in TEXTS:
        assert cli("push", f"--text={text}", "--device", kde.peer_id).returncode == 0
        until(lambda text=text: kde.has_text(text))


def test_tabs_are_listed_and_a_browser_that_cannot_be_asked_is_a_problem(adb, chromium, cli, home):
    browser = chromium()
    browser.load(f"{SHOP}/x?title=PLANTED+<b>'%26")
    phone = adb.attach(browsers={DEVTOOLS: browser})
    done = cli("tabs", *JSON)
    assert (done.returncode, done.json["schema"], done.json["problem"]) == (0, 1, None)
    assert done.json["tabs"][0] == {
        "id": "SIM1",
        "serial": phone.address,
        "url": browser.tabs[0]["url"].replace("&amp;", "&"),
        "title": "PLANTED <b>'&",
    }
    adb.attach(model="Moto")
    done = cli("tabs", "--all", *JSON)
    assert (done.returncode, len(done.json["tabs"])) == (3, 2)
    assert "No Chromium browser, such as Chrome, is running on Moto" in done.json["problem"]
    browser.close()
    assert "did not list its tabs" in cli("tabs", "--device", "SIM1").stderr
    assert cli("tabs", "--device", "absent").returncode == 3
    assert not any(b"PLANTED" in each.read_bytes() for each in home.rglob("*") if each.is_file())


def test_a_report_tells_of_a_lock_and_no_output_holds_a_secret(adb, chromium, cli, tmp_path):
    adb.attach(browsers={DEVTOOLS: chromium()}, screen=samples.png(1, 120, 200), locked="true")
    keys = "jwt=PLANTED.1&otp=PLANT&password=PLANT&code=PLANTED-0123456789"
    cli("push", "--url", f"{SHOP}/cart?{keys}", "--report", tmp_path / "r")
    junit = (tmp_path / "r/junit.xml").read_text("utf-8")
    assert "lock screen" in junit and "PLANT" not in junit
    assert "PLANT" not in cli("push", "--url", "http://bob:PLANTED@a.example/", *JSON).stdout
