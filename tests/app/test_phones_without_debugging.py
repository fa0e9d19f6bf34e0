"""KDE Connect and ntfy, against the real programs."""

import pytest

from engine.formats import har
from engine.formats.curl import as_curl
from engine.phone.targets import link_target
from tests.support.desktop import until
from tests.support.phone import CHROME
from tests.support.services import Reply

LINK = "https://a.example/cart?q=a%26b&x=1"
TOPIC = "seekpane-0123456789abcdef"


def outcomes(done):
    return {each["id"]: each["outcome"] for each in done.json["deliveries"]}


def test_one_link_goes_to_five_phones_with_a_true_outcome_for_each(adb, kde, ntfy, cli, setenv):
    setenv(NTFY_URL=f"{ntfy.url}/{TOPIC}")
    phones = [adb.attach(), adb.attach(old=True), adb.attach(handlers=())]
    named = ("SIM1", "SIM2", "SIM3", kde.peer_id, "ntfy")
    done = cli("push", "--url", LINK, "--format", "json", *(f"--device={each}" for each in named))
    assert [outcomes(done)[each] for each in named] == "opened opened no_browser sent sent".split()
    assert done.returncode == 3 and "2 of 5 opened, 2 sent; " in done.stderr
    assert phones[0].opened == phones[1].opened == [(LINK, CHROME)]
    assert [each["click"] for each in ntfy.messages(TOPIC)] == [LINK]
    until(lambda: kde.received() == [LINK])


def test_they_are_listed_and_used_only_by_name(adb, kde, ntfy, cli, setenv):
    setenv(NTFY_URL=f"{ntfy.url}/{TOPIC}")
    listed = cli("phones", "--format", "json").json["phones"]
    assert [each["id"] for each in listed] == [kde.peer_id, "ntfy"]
    assert cli("push", "--url", LINK).returncode == 3
    adb.attach()
    for more in ([], ["--all"]):
        assert outcomes(cli("push", "--url", LINK, "--format", "json", *more)) == {"SIM1": "opened"}
    assert cli("push", "--app-link", "shop://cart/1", "--device", kde.peer_id).returncode == 3
    done = cli("push", "--url", f"{LINK}2", "--device", kde.peer_id)
    assert done.returncode == 0 and "open" not in done.stdout.lower()
    until(lambda: kde.received() == [f"{LINK}2"])
    assert ntfy.messages(TOPIC) == []
    kde.stop_peer()
    assert cli("push", "--url", LINK, "--device", kde.peer_id).returncode == 3


@pytest.mark.parametrize(
    "reply",
    [
        Reply(b"<html>Sign in to the hotel's Wi-Fi</html>"),
        Reply(b'{"code":42901,"http":429,"error":"limit reached"}', 429),
        Reply(b'{"code":40301,"http":403,"error":"forbidden"}', 403),
        Reply(breaks="reset"),
    ],
)
def test_only_ntfys_own_receipt_counts_as_sent(services, cli, setenv, reply):
    services.serve("ntfy", reply)
    setenv(NTFY_URL=f"{services.url}/ntfy/{TOPIC}")
    done = cli("push", "--url", LINK, "--device", "ntfy", "--format", "json")
    assert (done.returncode, len(services.seen)) == (3, 1)
    assert outcomes(done)["ntfy"] != "sent" and TOPIC not in done.stdout + done.stderr


async def test_the_topic_is_masked_in_all_that_the_inspector_shows(ntfy, setenv, make_engine):
    setenv(NTFY_URL=f"{ntfy.url}/{TOPIC}")
    engine = make_engine()
    [delivery] = await engine.courier.push_named(["ntfy"], link_target(LINK))
    attempt = engine.log.entries[-1].subject
    curl = as_curl(attempt.exchanges[-1], engine.catalog.lookup("ntfy"))
    assert delivery.outcome == "sent" and "a.example" in curl
    assert TOPIC not in f"{attempt} {delivery} {har.export([attempt])} {curl}"
