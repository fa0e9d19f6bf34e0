"""Through the real adb server, to phones that run a real mksh."""

import asyncio
import os
import shutil
import subprocess

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from engine.base.errors import SeekpaneError, UsageError
from engine.phone.adb import wireless
from engine.phone.adb.android import PLAY_STORE, StartResult, read_start
from engine.phone.adb.client import Output
from engine.phone.adb.devices import Device
from engine.phone.adb.session import Deadlines
from engine.phone.courier import PushOptions
from engine.phone.delivery import summary
from engine.phone.phones import PhoneList, group
from engine.phone.targets import link_target, search_target, text_target
from tests.support import samples
from tests.support.phone import CHROME, FIREFOX, PLAY, PRIVATE_ADB
from tests.support.services import free_port

CATS = search_target("cats", "google")


@pytest.fixture
def fleet(adb, engine):
    return engine.fleet


@pytest.fixture
def push(fleet, engine):
    async def send(target=CATS, to=()):
        [delivery] = await engine.courier.push_named(to, target)
        return delivery

    return send


def packages(phone):
    return [package for _, package in phone.opened]


async def until(condition):
    async with asyncio.timeout(15):
        while not condition():
            await asyncio.sleep(0.02)


@pytest.mark.parametrize("old", [False, True])
async def test_a_search_opens_in_the_first_enabled_browser(adb, push, old):
    phone = adb.attach(packages=(FIREFOX, f"{CHROME}.beta"), disabled=(CHROME,), old=old)
    assert (await push()).message == "Opened Firefox → google search for: cats"
    assert phone.starts == [
        ["start", "-a", "android.intent.action.VIEW", "-d", CATS.url, "-p", FIREFOX]
    ]


@pytest.mark.parametrize("traits", [{}, {"old": True}, {"start_exit": 1}])
async def test_an_error_with_any_exit_code_moves_down_the_chain(adb, push, traits):
    phone = adb.attach(packages=(CHROME, FIREFOX), handlers=("default",), **traits)
    assert (await push()).message == "Opened default browser → google search for: cats"
    assert packages(phone) == [CHROME, FIREFOX, None]


@pytest.mark.parametrize("old", [False, True])
async def test_any_link_survives_the_phones_shell(adb, push, old):
    phone = adb.attach(old=old)
    loop = asyncio.get_running_loop()

    @settings(max_examples=40)
    @example('?a=1&b=2;echo `x` $(echo MARK) $top {a,b} it\'s "(q)" \\ 日本語 می\u200cخواهم')
    @given(
        st.text(
            st.sampled_from("&;|$`'\"\\(){}<>*?#!~% ") | st.characters(categories="LNPS"),
            max_size=30,
        )
    )
    def check(tail):
        url = f"https://a.example/{tail}/"
        asyncio.run_coroutine_threadsafe(push(link_target(url)), loop).result()
        assert phone.opened[-1] == (url, CHROME)

    await asyncio.to_thread(check)


async def test_the_play_store_is_claimed_only_if_it_opened(adb, push, engine):
    phone = adb.attach(handlers=(PLAY,))
    delivery = await push()
    assert (delivery.outcome, delivery.message) == (
        "no_browser",
        "No browser handled the VIEW intent. Opened Play Store to install one. "
        "(Tried: Chrome, default browser)",
    )
    assert phone.opened[-1] == (PLAY_STORE, None)
    phone.handlers = ()
    assert "Play Store did not open" in (await push()).message
    engine.settings_file.change({"play-store": False})
    assert "Play Store" not in (await push()).message
    assert phone.opened[-1] == (CATS.url, None)


@pytest.mark.parametrize(
    ("stdout", "stderr", "code", "start"),
    [
        (
            "",
            "Warning: Activity not started, its current task has been brought to the front",
            0,
            StartResult.OPENED,
        ),
        ("", "Error type 3\nError: Activity class {a/b} does not exist.", 0, StartResult.REFUSED),
        ("Error: Activity not started, unknown error code 101", "", 0, StartResult.REFUSED),
        ("", "\nException occurred while executing 'start':", 255, StartResult.REFUSED),
        ("", "Security exception: no", 255, StartResult.REFUSED),
        ("", "Killed", 137, StartResult.UNCLEAR),
    ],
)
def test_what_am_prints(stdout, stderr, code, start):
    echo = "Starting: Intent { dat=https://a.example/?q=Error: one\nError: two }\n"
    assert read_start(Output(echo + stdout, stderr, code))[0] is start


def test_silence_is_not_success():
    assert read_start(Output("", "", 0))[0] is StartResult.UNCLEAR


@pytest.mark.parametrize(
    "traits",
    [{"hangs_on": "am start"}, {"drops_on": "am start"}, {"drops_on": "am start", "old": True}],
)
async def test_after_a_timeout_or_a_drop_nothing_is_sent_again(adb, engine, traits):
    phone = adb.attach(packages=(CHROME, FIREFOX), **traits)
    engine.fleet.deadlines = Deadlines(start=0.5)
    [delivery] = await engine.courier.push_named([], CATS)
    assert delivery.outcome == "unknown"
    assert sum("am start" in command for command in phone.commands) == 1


async def test_the_list_is_kept_and_refreshed_after_a_refusal(adb, push):
    phone = adb.attach(listing="secure-folder", current_user="10")
    await push()
    await push()
    assert [each for each in phone.commands if "pm" in each] == ["pm list packages -e --user 10"]
    phone.packages = (FIREFOX,)
    assert (await push()).browser == "Firefox"


async def test_a_failed_listing_does_not_skip_the_chain(adb, push):
    adb.attach(listing="broken", packages=(FIREFOX,))
    assert (await push()).browser == "Firefox"


@pytest.mark.parametrize(("preferred", "package"), [(FIREFOX, FIREFOX), ("default", None)])
async def test_a_preferred_browser_comes_first(adb, push, engine, preferred, package):
    phone = adb.attach(packages=(CHROME, FIREFOX))
    await engine.editor.change_entry("phone-browsers", "SIM1", preferred)
    await push()
    assert packages(phone) == [package]


async def test_a_sleeping_locked_phone_with_no_default_is_woken_and_noted(adb, push):
    chooser = "android/com.android.internal.app.ResolverActivity"
    phone = adb.attach(packages=(), wakefulness="Asleep", locked="true", resolves=chooser)
    message = (await push()).message
    assert "locked" in message and "ask which to use" in message
    assert phone.commands[-1] == "input keyevent 224"
    phone.keys = "refused"
    delivery = await push()
    assert (delivery.outcome, "does not allow waking" in delivery.message) == ("opened", True)


async def test_a_link_too_long_for_an_old_phone_is_refused_and_the_server_lives(adb, push):
    phone = adb.attach(old=True)
    assert (await push(search_target("字" * 600, "google"))).outcome == "refused"
    assert not phone.starts
    assert (await push(link_target("https://a.example/" + "x" * 3880))).outcome == "opened"


async def test_an_unauthorized_phone_is_unreachable_with_its_remedy(adb, push):
    adb.attach(authorised=False)
    delivery = await push()
    assert (delivery.outcome, "tap Allow" in delivery.message) == ("unreachable", True)


async def test_a_hung_phone_delays_no_other_and_each_takes_one_push_at_a_time(adb, push):
    hung, _ = adb.attach(hangs_on="am start"), adb.attach()
    stuck = [asyncio.create_task(push(to=["SIM1"])) for _ in range(2)]
    await until(lambda: any("am start" in command for command in hung.commands))
    assert (await push(to=["SIM2"])).outcome == "opened"
    assert [task.result() for task in stuck if task.done()] == []
    assert sum("am start" in command for command in hung.commands) == 1


async def test_one_phone_on_two_connections_gets_one_push(adb, fleet, engine):
    both = [adb.attach(serial="SAME") for _ in range(2)]
    assert len(await engine.courier.push_named([], CATS, everyone=True)) == 1
    assert sum(len(each.starts) for each in both) == 1


async def test_the_list_is_live_and_finds_a_restarted_server(adb, fleet, monkeypatch):
    def states():
        return [phone.device.state for phone in fleet.phone_list.phones]

    monkeypatch.setattr("engine.phone.fleet.POLL", 0.1)
    watching = asyncio.create_task(fleet.watch())
    phone = adb.attach(authorised=False)
    await until(lambda: states() == ["unauthorized"])
    phone.tap_allow()
    await until(lambda: states() == ["device"])
    adb.stop()
    await until(lambda: fleet.phone_list.problem)
    adb.start()
    adb.attach(phone)
    await until(lambda: states() == ["device"])
    adb.detach(phone)
    await until(lambda: not states())
    assert not watching.done()


async def test_a_server_is_started_when_none_answers(adb, engine, setenv, tmp_path):
    private = {"HOME": str(tmp_path), "TMPDIR": str(tmp_path), **PRIVATE_ADB}
    setenv(ADB=shutil.which("adb"), ADB_SERVER_SOCKET=f"tcp:{free_port()}", **private)
    try:
        assert (await engine.fleet.refresh()).problem == ""
    finally:
        subprocess.run([os.environ["ADB"], "kill-server"], capture_output=True)


async def test_connecting_by_address(adb, fleet):
    assert (await wireless.connect(fleet.adb, f" {adb.phone().address} ")).startswith("Connected")
    with pytest.raises(SeekpaneError, match="failed to connect"):
        await wireless.connect(fleet.adb, f"127.0.0.1:{free_port()}")


@pytest.mark.parametrize(
    ("address", "code"),
    [("", "123456"), (":1", "123456"), ("127.0.0.1", "123456"), ("127.0.0.1:1", "12:456")],
)
async def test_a_bad_pairing_request_never_reaches_the_server(fleet, address, code):
    with pytest.raises(UsageError):
        await wireless.pair(fleet.adb, address, code)


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        (b"OKAY0018Successfully paired to a", "Paired"),
        (b"OKAYFAIL0016Failed: Wrong password", "Wrong password"),
        (b"FAIL0014unknown host service", "too old to pair"),
    ],
)
async def test_pairing_outcomes(engine, setenv, answer, said):
    async def serve(reader, writer):  # a simulated phone cannot pair, so the server is a mock here
        asked.append(await reader.read(100))
        writer.write(answer)
        writer.close()

    asked = []
    async with await asyncio.start_server(serve, "127.0.0.1", 0) as server:
        setenv(ADB_SERVER_SOCKET=f"tcp:{server.sockets[0].getsockname()[1]}")
        try:
            message = await wireless.pair(engine.fleet.adb, "127.0.0.1:1", "123 456")
        except SeekpaneError as error:
            message = str(error)
    assert said in message
    assert asked == [b"001chost:pair:123456:127.0.0.1:1"]


async def test_after_unclear_output_no_other_browser_is_tried(adb, push):
    phone = adb.attach(packages=(CHROME, FIREFOX), start_says="Killed", start_exit=137)
    assert ((await push()).outcome, len(phone.starts)) == ("unknown", 1)


def test_a_phantom_emulator_does_not_make_two_phones():
    devices = [Device("emulator-5554", "offline", ""), Device("R58M", "device", "Galaxy")]
    assert [each.id for each in PhoneList(group(devices, {}, {})).by_default] == ["R58M"]


@pytest.mark.parametrize(
    ("check", "said"),
    [
        ("mdns daemon version [adb discovery 0.0.0]", "Paired. Connected to 10.0.0.7:41000."),
        ("", "cannot discover phones"),
    ],
)
async def test_pairing_by_qr_code_answers_only_the_phone_that_scanned_it(
    engine, setenv, check, said
):
    async def serve(reader, writer):  # a simulated phone cannot pair, so the server is a mock here
        asked.append(request := (await reader.read(200))[4:].decode())
        answer = next(each for start, each in answers.items() if request.startswith(start))
        writer.write(b"OKAY%04x%b" % (len(answer), answer.encode()))
        writer.close()

    asked = []
    answers = {
        "host:mdns:check": check,
        "host:pair:": "Successfully paired to 10.0.0.7:37000",
        "host:connect:": "connected to 10.0.0.7:41000",
    }
    async with await asyncio.start_server(serve, "127.0.0.1", 0) as server:
        setenv(ADB_SERVER_SOCKET=f"tcp:{server.sockets[0].getsockname()[1]}")
        try:
            offer = await wireless.offer_pairing(engine.fleet.adb)
            answers["host:mdns:services"] = (
                "studio-other\t_adb-tls-pairing._tcp\t10.0.0.9:37000\n"
                f"{offer.name}\t_adb-tls-pairing._tcp\t10.0.0.7:37000\n"
                "adb-OTHER\t_adb-tls-connect._tcp\t10.0.0.9:41000\n"
                "adb-R58M\t_adb-tls-connect._tcp\t10.0.0.7:41000\n"
            )
            message = await wireless.pair_by_qr(engine.fleet.adb, offer)
            assert f"host:pair:{offer.password}:10.0.0.7:37000" in asked
        except SeekpaneError as error:
            message = str(error)
    assert said in message and "10.0.0.9" not in "".join(asked)


async def test_text_for_a_locked_phone_is_told_to_be_behind_the_lock(adb, engine):
    adb.attach(locked="true")
    sent = await engine.courier.push_named([], text_target("A text."), PushOptions(check=True))
    assert "behind the lock screen" in summary(sent)


async def test_a_links_login_goes_to_the_phone_alone(adb, engine):
    phone, link = adb.attach(), "https://bob:PLANTED@shop.example/"
    options = PushOptions(remember=lambda: True)
    [delivery] = await engine.courier.push_named([], link_target(link), options)
    assert phone.opened[0][0] == link and "PLANTED" not in delivery.message
    assert await engine.courier.sends.latest() == []


async def test_a_phone_that_has_come_back_gives_its_screenshot(adb, engine):
    phone = adb.attach(screen=samples.png(1, 20, 20))
    [before] = await engine.courier.choose([])
    adb.detach(phone)
    adb.attach(phone)
    assert await engine.courier.screenshot(before) == phone.screen
