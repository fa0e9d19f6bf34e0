"""A key in a source's address is hidden, whether it is stored or written into the file."""

import json
import os
import subprocess
import sys

import pytest

from engine.base.errors import UsageError
from engine.diagnosis.classify import classify_bytes, of_another_site
from engine.formats import har
from engine.formats.curl import as_curl
from engine.formats.curl_line import parse_curl
from engine.formats.portable_request import portable
from engine.formats.python_program import as_python
from engine.net.exchange import Request
from tests.conftest import need
from tests.support.services import as_json

SOURCE = """name = "Shop"
url = "{}/shop?q={{query}}&sortkey=harbour&appid=1091500&{}"
headers = {{X-Auth = "PLANTED-header"}}
rows = {{list = "hits", title = "title", url = "url"}}
"""
KEY = "sk+9z/Qw&Er77=="


@pytest.fixture
def attempt_with(home, services, search):
    async def attempt_with(field):
        (home / "sources").mkdir(parents=True)
        (home / "sources/shop.toml").write_text(SOURCE.format(services.url, field))
        rows = [{"title": "A", "url": "https://a.example/harbour/1091500"}]
        services.serve("shop", lambda seen: as_json({"hits": rows, "asked": seen.path}))
        return (await search("rope", "shop")).attempts[0]

    return attempt_with


async def test_a_written_key_is_in_no_export_and_is_sent_again(attempt_with, engine, services):
    attempt = await attempt_with("access_token=PLANTED-0001")
    exchange, backend = attempt.exchanges[-1], engine.catalog["shop"]
    assert (
        attempt.reading.results[0].url == "https://a.example/harbour/1091500"
    )  # a choice is no key
    assert "PLANTED" not in har.export([attempt]) + as_curl(exchange, backend)
    assert portable(exchange.request, backend).left_out == ("X-Auth", "access_token")
    await engine.replayer.send(exchange.request, "shop")
    assert services.seen[1].path == services.seen[0].path
    assert services.seen[1].headers["X-Auth"] == "PLANTED-header"


async def test_copies_escape_a_stored_key_in_the_address(attempt_with, engine, services, setenv):
    need("curl", "sh")
    setenv(SHOP_API_KEY=KEY)
    exchange = (await attempt_with("key={secret}")).exchanges[-1]
    line = as_curl(exchange, engine.catalog["shop"])
    program = as_python(exchange, engine.catalog["shop"], None)
    for command in (["sh", "-c", line], [sys.executable, "-c", program]):
        subprocess.run(command, check=True, capture_output=True, env=os.environ)
    await engine.replayer.send(parse_curl(line, engine.replayer.variables).request)
    assert [(each.fields["key"], each.query) for each in services.seen] == [(KEY, "rope")] * 4


async def test_a_hidden_field_is_not_sent_as_its_mark(engine, services):
    request = Request("POST", f"{services.url}/other?token=[hidden]", (), b"password=[hidden]")
    with pytest.raises(UsageError, match="token, password"):
        await engine.replayer.send(request)
    assert not services.seen


async def test_a_browsers_har_loses_the_key_in_its_address(attempt_with, engine):
    document = json.loads(har.export([await attempt_with("a=1")]))
    document["log"]["entries"][0]["request"]["url"] += "&client_secret=PLANTED-0002"
    document["log"]["entries"][0]["request"]["headers"] += [
        {"name": ":authority", "value": "a.example"}
    ]
    imported = classify_bytes("a.har", json.dumps(document).encode(), engine.catalog)
    assert "PLANTED" not in har.export(imported.attempts)
    assert imported.attempts[0].reading.results


@pytest.mark.parametrize(
    "sent",
    [
        '{"password": "a{PLANTED"}',
        '{"password": "one two#PLANTED"}',
        "user%5Bpassword%5D=PLANTED",
        "code=PLANTED-0123456789&jwt=PLANTED.1&pass=PLANTED",
    ],
)
def test_signing_in_at_another_site_leaves_no_secret(sent):
    request = {"method": "POST", "url": "https://a.example/in", "postData": {"text": sent}}
    response = {"status": 200, "content": {"text": '{"access_token": "PLANTED-issued"}'}}
    data = json.dumps({"log": {"entries": [{"request": request, "response": response}]}})
    [attempt] = of_another_site("a.har", data.encode()).attempts
    assert "PLANTED" not in har.export([attempt])
