import os

import pytest

from engine.base.errors import SeekpaneError, UsageError
from engine.phone.adb.client import Adb, AdbError
from engine.phone.adb.devices import Device, parse_devices
from engine.phone.adb.program import find_adb
from engine.phone.phones import PhoneList, group
from engine.phone.qr import qr_modules
from engine.phone.targets import link_target, search_target, typed_target

MDNS = "adb-R5C-ab (2)._adb-tls-connect._tcp"


@pytest.mark.parametrize(
    ("line", "device"),
    [
        (
            "127.0.0.1:16001        device product:s model:Pixel_8 device:s transport_id:1",
            ("127.0.0.1:16001", "device", "Pixel 8", "", "1"),
        ),
        (
            "127.0.0.1:16002        unauthorized transport_id:5",
            ("127.0.0.1:16002", "unauthorized", "", "", "5"),
        ),
        (
            f"{MDNS} device product:p model:m device:d transport_id:1",
            (MDNS, "device", "m", "", "1"),
        ),
        (
            "0123456789ABCDEF       device usb:3388X product:x model:x device:x transport_id:56\r",
            ("0123456789ABCDEF", "device", "x", "3388X", "56"),
        ),
        (
            "863276c1\tno permissions (missing udev rules? user is in the plugdev group); "
            "see [http://a.example/b] usb:1-2",
            ("863276c1", "no permissions", "", "1-2", ""),
        ),
        ("(no serial number)     offline", ("(no serial number)", "offline", "", "", "")),
        (
            "R5C                    device 1-1 model:A transport_id:2",
            ("R5C", "device", "A", "1-1", "2"),
        ),
        ("????????????           hibernating", ("????????????", "hibernating", "", "", "")),
    ],
)
def test_device_lines(line, device):
    assert parse_devices(f"{line}\n\n") == [device]


@pytest.mark.parametrize(
    ("state", "remedy"),
    [
        ("no permissions", "udev"),
        ("offline", "Replug"),
        ("unauthorized", "tap Allow"),
        ("recovery", "Start Android"),
    ],
)
def test_each_state_has_its_remedy(state, remedy):
    assert remedy in group([Device("A", state)], {}, {})[0].hint


def test_one_phone_on_three_connections_is_one_row():
    devices = [
        Device("10.0.0.2:5555", "device"),
        Device(MDNS, "device"),
        Device("R5C", "offline", usb="1-1"),
    ]
    [phone] = group(devices, {"10.0.0.2:5555": "R5C", MDNS: "R5C"}, {"R5C": "Mine"})
    assert (phone.id, phone.name, phone.ready, phone.connection) == ("R5C", "Mine", True, "Wi-Fi")


def test_two_cables_with_one_serial_are_two_phones_and_the_serial_is_refused():
    phone_list = PhoneList(
        group([Device("X", "device", usb=port) for port in ("1-1", "1-2")], {}, {})
    )
    assert phone_list.named("x@1-2").device.usb == "1-2"
    with pytest.raises(UsageError, match="X@1-1, X@1-2"):
        phone_list.named("X")


@pytest.mark.parametrize(
    ("env", "address"),
    [
        ({}, ("127.0.0.1", 5037)),
        ({"ANDROID_ADB_SERVER_PORT": "7"}, ("127.0.0.1", 7)),
        ({"ADB_SERVER_SOCKET": "tcp:[::1]:8", "ANDROID_ADB_SERVER_PORT": "7"}, ("::1", 8)),
    ],
)
def test_the_server_is_found_as_androids_tools_find_it(env, address):
    assert Adb(env).address == address


def test_a_wrong_server_address_names_its_variable():
    with pytest.raises(AdbError, match="ANDROID_ADB_SERVER_PORT"):
        _ = Adb({"ANDROID_ADB_SERVER_PORT": "many"}).address


def test_adb_is_found_with_no_path_or_else_the_user_is_told_how_to_get_it(tmp_path):
    program = tmp_path / "Library/Android/sdk/platform-tools/adb"
    program = program.with_suffix(".exe" if os.name == "nt" else "")
    program.parent.mkdir(parents=True)
    program.touch(0o755)
    assert (
        find_adb("", {"HOME": str(tmp_path)}) == find_adb(str(program.parent), {}) == str(program)
    )
    with pytest.raises(SeekpaneError, match=r"Phones need adb\. Install"):
        find_adb("", {}, places=())


@pytest.mark.parametrize(
    ("engine", "url", "named"),
    [
        ("DuckDuckGo", "https://duckduckgo.com/?q=", "duckduckgo"),
        ("bing", "https://www.bing.com/search?q=", "bing"),
        ("yahoo", "https://www.google.com/search?q=", "google"),
    ],
)
def test_engines(engine, url, named):
    assert search_target(" a & é ", engine)[:2] == (
        f"{url}a%20%26%20%C3%A9",
        f"{named} search for: a & é",
    )


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("www.a.example", "https://www.a.example"),
        ("HTTP://A.example/B", "http://A.example/B"),
        ("http://a.example/b why", "https://www.google.com/search?q=http%3A//a.example/b%20why"),
        ("node.js", "https://www.google.com/search?q=node.js"),
    ],
)
def test_typed_text_is_a_link_only_when_it_must_be(typed, url):
    assert typed_target(typed, "google").url == url


@pytest.mark.parametrize(
    "link",
    [
        "",
        "javascript:alert(1)",
        "intent://a#Intent;end",
        "file:///etc",
        "https://",
        "https://a.example/\nb",
    ],
)
def test_only_web_links_are_sent(link):
    with pytest.raises(UsageError):
        link_target(link)


def test_a_link_too_long_for_a_qr_code_is_refused():
    with pytest.raises(UsageError, match="2,953"):
        qr_modules("https://a.example/" + "x" * 3000)


@pytest.mark.parametrize("path", ["", ".", os.pathsep])
def test_an_adb_in_the_current_folder_is_never_found(tmp_path, monkeypatch, path):
    monkeypatch.chdir(tmp_path)
    for name in ("adb", "adb.exe"):
        (tmp_path / name).touch(0o755)
    with pytest.raises(SeekpaneError, match="Phones need adb"):
        find_adb("", {"PATH": path}, places=())
