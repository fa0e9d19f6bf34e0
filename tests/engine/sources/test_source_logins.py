"""A source of the user's that sends a cookie."""

import os
import subprocess

import pytest

from engine.base.messages import remedies_of
from engine.formats.curl import as_curl
from engine.formats.portable_request import portable
from engine.net.exchange import Request
from tests.conftest import need
from tests.support.services import Reply
from tests.support.sites import SIGN_IN, site

SOURCE = """name = "Club"
url = "{}/club?q={{query}}"
format = "html"
headers = {{Cookie = "lang=en; sid={{secret}}; remember=PLANTED-second"}}
rows = {{list = "li", title = "a", url = "a::attr(href)", empty = ".none"}}
"""


@pytest.fixture(autouse=True)
def source(home, services, setenv):
    (home / "sources").mkdir(parents=True)
    (home / "sources/club.toml").write_text(SOURCE.format(services.url))
    services.serve("club", site())
    setenv(CLUB_API_KEY="PLANTED-0001")


async def test_its_curl_line_sends_its_cookie_and_holds_no_second_secret(search, engine, services):
    need("curl", "sh")
    [attempt] = (await search("harbour", "club")).attempts
    line = as_curl(attempt.exchanges[-1], engine.catalog["club"])
    assert "PLANTED" not in line
    subprocess.run(["sh", "-c", line], check=True, capture_output=True, env=os.environ)
    assert services.seen[1].headers["Cookie"] == "lang=en; sid=PLANTED-0001"
    assert "part of Cookie" in portable(attempt.exchanges[-1].request, engine.catalog["club"]).note


@pytest.mark.parametrize(
    "reply",
    [
        Reply(SIGN_IN.encode()),
        Reply(b"Session expired", status=403),
        Reply(status=302, headers={"Location": "https://login.example/"}),
    ],
)
async def test_an_expired_cookie_leads_to_its_own_setting_alone(search, services, reply):
    services.serve("club", reply)
    outcome = await search("harbour", "club")
    [attempt] = outcome.attempts
    assert outcome.status == "unavailable" and not attempt.rest_until
    assert "may have expired" in outcome.message and "Tavily" not in outcome.message
    assert {each.setting for each in remedies_of(attempt.reading.remedy)} == {"club-api-key"}


async def test_it_does_not_judge_another_address_of_its_host(engine, services):
    services.serve("other", site())
    attempt = await engine.replayer.send(Request("GET", f"{services.url}/other?q=harbour"))
    assert attempt.name == "Another service"


IN, OUT = '<a href="/in">Log in</a>', '<form><input type="submit" value="Log out"></form>'
NONE = '<p class="none">Nothing.</p>'


@pytest.mark.parametrize(
    ("query", "body", "status"),
    [
        ("how", f'{IN}<li><a href="/a">Log out of the VPN, and how</a></li>', "degraded"),
        ("sign off", f'{IN}{NONE}<a href="/new">sign off</a>', "unavailable"),
        ("log in", f"{IN}{NONE}", "unavailable"),
        ("vpn", '<li><a href="/a">Log in to the VPN</a></li>', "ok"),
        ("vpn", f"{IN}{OUT}{NONE}", "empty"),
    ],
)
async def test_only_the_sites_own_controls_tell_whether_it_signed_in(
    search, services, query, body, status
):
    services.serve("club", Reply(f"<html><body>{body}</body></html>".encode()))
    assert (await search(query, "club")).status == status


async def test_a_rate_limit_is_not_blamed_on_the_login(search, services):
    services.serve("club", Reply(status=403, headers={"X-RateLimit-Remaining": "0"}))
    assert "expired" not in (await search("harbour", "club")).message
