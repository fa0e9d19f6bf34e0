"""A phone is chosen by any name that is shown for it."""

import pytest

from engine.base.errors import UsageError
from engine.phone.adb.devices import Device
from engine.phone.phones import PhoneList, group, told_apart
from tests.app.test_mcp import connect
from tests.support import samples

MODELS = {"A0001": "Pixel 8", "A0002": "Pixel 8", "B1": "Pixel 8 Pro", "C1": "SM S911B"}
PHONES = PhoneList(
    told_apart(
        group([Device(id, "device", model) for id, model in MODELS.items()], {}, {"C1": "Work"})
    )
)


@pytest.mark.parametrize(
    ("name", "phone"),
    [
        (" pixel 8 PRO", "B1"),
        ("Pixel_8_Pro", "B1"),
        ("Pixel 8 (…0002)", "A0002"),
        ("Pixel 8 (...0001)", "A0001"),
        ("Work", "C1"),
        ("SM S911B", "C1"),
        ("Work / SM S911B", "C1"),
    ],
)
def test_each_shown_name_finds_its_phone(name, phone):
    assert PHONES.named(name).id == phone


def test_part_of_a_name_or_a_shared_one_chooses_no_phone():
    assert PHONES.named("Pixel") is PHONES.named("") is None
    with pytest.raises(UsageError, match=r"fits 2 phones.*A0001, A0002"):
        PHONES.named("Pixel 8")


def test_commands_take_the_model_until_two_phones_share_it(adb, cli, tmp_path):
    pixel, other = adb.attach(screen=samples.png(1, 120, 240)), adb.attach(model="Other")
    commands = (("push", "a"), ("screenshot", "--out", tmp_path))
    assert [cli(*each, "--device", "Pixel 8").returncode for each in commands] == [0, 0]
    twin = adb.attach()
    for each in commands:
        done = cli(*each, "--device", "Pixel 8")
        assert done.returncode == 2 and "Use one of their ids: SIM1, SIM3" in done.stderr
    assert (len(pixel.opened), other.opened, twin.opened) == (1, [], [])


def test_android_serial_is_never_taken_for_a_model(adb, cli, setenv):
    phone = adb.attach(model="R5C")
    setenv(ANDROID_SERIAL="R5C")
    assert (cli("push", "a").returncode, phone.opened) == (3, [])


async def test_an_agent_may_name_the_model_too(adb):
    pixel, call = adb.attach(), ("phone_search", {"device": "Pixel 8", "query": "a"})
    async with connect() as client:
        alone = await client.call_tool(*call)
        twin = adb.attach()
        shared = await client.call_tool(*call)
    assert (alone.is_error, shared.is_error) == (False, True)
    assert "fits 2 phones" in shared.content[0].text
    assert (len(pixel.opened), twin.opened) == (1, [])
