"""What a mobile tester does from the command line, through the real adb server."""

import time

import pytest

from tests.support import samples
from tests.support.phone import CHROME

LINK = "https://a.example/cart"


def push(cli, *arguments):
    done = cli("push", *arguments, "--format", "json")
    return done.returncode, done.json["deliveries"]


def test_android_serial_chooses_the_phone_and_no_other_stands_in_for_it(adb, cli, setenv):
    first, second = adb.attach(), adb.attach()
    setenv(ANDROID_SERIAL="SIM2")
    assert cli("push", "--url", LINK).returncode == 0
    adb.detach(second)
    code, [delivery] = push(cli, "--url", LINK)
    assert (code, delivery["id"], delivery["outcome"]) == (3, "SIM2", "unreachable")
    assert (first.opened, second.opened) == ([], [(LINK, CHROME)])
    assert cli("push", "--url", LINK, "--device", "SIM1").returncode == 0


def test_the_summary_leads_with_the_failure_and_twins_are_told_apart(adb, cli):
    adb.attach(android="14")
    adb.attach(android="12")
    adb.attach(model="Locked", authorised=False)
    done = cli("push", "--url", LINK, "--all")
    assert done.returncode == 3
    assert "2 of 3 opened; " in done.stderr and done.stderr.rstrip().endswith(": tap Allow")
    listed = cli("phones").stdout
    assert "SIM1 · Pixel 8 · Android 14 · Wi-Fi" in listed and "Android 12" in listed


@pytest.mark.parametrize(
    ("traits", "screen"),
    [
        ({}, "in_front"),
        ({"old": True}, "in_front"),
        ({"in_front": f"{CHROME}/org.chromium.firstrun.FirstRunActivity"}, "welcome"),
        ({"locked": "true"}, "locked"),
        ({"wakefulness": "Asleep"}, "asleep"),
        ({"in_front": "android/com.android.internal.app.ResolverActivity"}, "chooser"),
        ({"in_front": "com.kiosk/.Home"}, "other_app"),
        ({"in_front": ""}, "unknown"),
        ({"drops_on": "dumpsys"}, "unknown"),
    ],
)
def test_the_screen_is_told_and_changes_nothing(adb, cli, traits, screen):
    phone = adb.attach(**traits)
    code, [delivery] = push(cli, "--url", LINK, "--check")
    assert (code, delivery["outcome"], delivery["screen"]) == (0, "opened", screen)
    assert len(phone.starts) == 1


def test_the_screen_is_not_looked_at_or_captured_unasked(adb, cli):
    phone = adb.attach()
    assert push(cli, "--url", LINK)[1][0]["screen"] is None
    assert not [each for each in phone.commands if "activity" in each.replace(CHROME, "").split()]
    assert not [each for each in phone.commands if "screencap" in each]


@pytest.mark.parametrize("old", [False, True])
def test_each_screenshot_is_a_whole_png_or_is_missing(adb, cli, tmp_path, old):
    png = samples.png(1, 120, 240)
    adb.attach(screen=png, old=old, screencap_says="[Warning] Multiple displays were found\n")
    adb.attach(model="Cut", screen=png[:-20], old=old)
    adb.attach(model="Secure", old=old)
    done = cli("screenshot", "--all", "--out", tmp_path / "new shots")
    [path] = (tmp_path / "new shots").iterdir()
    assert (done.returncode, done.stdout, path.read_bytes()) == (3, f"{path}\n", png)
    assert "Cut" in done.stderr and "Secure" in done.stderr
    assert cli("screenshot", "--device", "SIM1", "--out", path.parent).returncode == 0
    assert len(list(path.parent.iterdir())) == 2


def test_an_app_link_goes_byte_for_byte_and_nothing_stands_in_for_the_app(adb, cli):
    phone, link = adb.attach(), "Shop://cart/1?a=%7e&b='$(x)' é#z"
    assert push(cli, "--app-link", link)[1][0]["outcome"] == "opened"
    phone.handlers = (CHROME,)
    code, [delivery] = push(cli, "--app-link", link)
    assert (code, delivery["outcome"], phone.opened) == (3, "no_app", [(link, None)] * 2)


@pytest.mark.parametrize(
    "arguments",
    [
        *(("--app-link", f"{each}:x") for each in "file CONTENT javascript data intent".split()),
        ("--app-link", " Intent://x#Intent;end"),
        ("--app-link", "cart/1"),
        ("--url", "shop://cart/1"),
        ("--url", LINK, "--reverse"),
    ],
)
def test_what_may_not_be_sent_is_wrong_usage(adb, cli, arguments):
    phone = adb.attach()
    assert (cli("push", *arguments).returncode, phone.opened) == (2, [])


def test_localhost_is_warned_of_or_forwarded_and_only_our_mappings_are_removed(adb, cli):
    phone = adb.attach(mappings={"tcp:8081": "tcp:8081"})
    assert "cannot reach" in cli("push", "--url", "localhost:8000").stdout
    assert "cannot reach" not in cli("push", "--url", "localhost:8000", "--reverse").stdout
    assert phone.opened == [("http://localhost:8000", CHROME)] * 2
    assert cli("phones", "--format", "json").json["phones"][0]["reversed"] == [8000]
    cli("phones", "--remove-reverse")
    assert phone.mappings == {"tcp:8081": "tcp:8081"}
    code, [delivery] = push(cli, "--url", "localhost:80", "--reverse")
    assert (code, delivery["outcome"], len(phone.opened)) == (3, "refused", 2)


async def test_the_log_follows_private_mode_retention_and_clearing(adb, cli, engine):
    async def logged():
        await engine.history.find(limit=1)
        return [each.url[-1] for each in await engine.courier.sends.latest()]

    adb.attach()
    for number in "123":
        cli("push", "--url", f"{LINK}/{number}", *(["--private"] if number == "3" else []))
    assert await logged() == ["2", "1"]
    await engine.courier.sends.pin(1, True)
    long_ago = time.time() - 400 * 86400
    await engine.database.write(lambda db: db.execute("UPDATE sends SET time = ?", [long_ago]))
    cli("config", "set", "history-days", "30")
    cli("history")
    assert await logged() == ["1"]
    cli("history", "--clear")
    cli("config", "set", "history-days", "0")
    cli("push", "--url", LINK)
    assert await engine.courier.sends.latest() == []
