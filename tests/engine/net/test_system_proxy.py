"""macOS's own proxy settings, with stand-ins for Python's reading of them and for scutil."""

import contextlib
import sys
import types
import urllib.request

import pytest

from engine.net import system_proxy
from engine.net.proxies import proxy_for
from tests.support.proxy import Proxy

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="scutil's stand-in is a script")
PAC = {"ProxyAutoConfigEnable": 1, "ProxyAutoConfigURLString": "http://wpad.test/proxy.pac"}


@pytest.fixture
def mac(monkeypatch, tmp_path, setenv):
    def configure(from_python, **settings):
        lines = "".join(f"  {name} : {value}\n" for name, value in settings.items())
        (scutil := tmp_path / "scutil").write_text(f"#!/bin/sh\necho '<dictionary> {{\n{lines}}}'")
        scutil.chmod(0o755)
        setenv(PATH=str(tmp_path))
        monkeypatch.setattr(system_proxy, "sys", types.SimpleNamespace(platform="darwin"))
        monkeypatch.setattr(urllib.request, "getproxies", lambda: from_python)
        monkeypatch.setattr(urllib.request, "proxy_bypass", lambda host: host == "exempt.test")
        return {"PATH": str(tmp_path)}

    return configure


@pytest.mark.parametrize("python_knows", [True, False])
async def test_a_socks_proxy_carries_a_search(mac, search, services, python_knows):
    with Proxy(services.server_port) as proxy:
        if python_knows:
            mac({"socks": f"http://127.0.0.1:{proxy.port}"})
        else:
            mac({}, SOCKSEnable=1, SOCKSProxy="127.0.0.1", SOCKSPort=proxy.port)
        assert ((await search("a", "wikipedia")).status, len(proxy.hosts)) == ("ok", 1)


async def test_a_pac_script_is_named_and_not_gone_around(mac, search, services, setenv):
    mac({}, **PAC)
    # Were it sent, this address would stay on loopback.
    setenv(SEEKPANE_ENDPOINT_WIKIPEDIA=f"{services.url}/wikipedia".replace("127.0.0.1", "127.1"))
    outcome = await search("a", "wikipedia")
    assert (outcome.status, services.seen) == ("unavailable", []) and "PAC" in outcome.message


def test_exempt_and_local_hosts_need_no_script(mac):
    env = mac({}, **PAC)
    assert proxy_for("http://exempt.test/", env) is proxy_for("http://localhost/", env) is None
    assert proxy_for("http://a.test/", {**env, "NO_PROXY": "*"}) is None


def test_a_proxy_that_is_switched_off_is_not_used(mac):
    env = mac({}, SOCKSEnable=0, SOCKSProxy="p.test", ProxyAutoConfigEnable=0)
    assert proxy_for("http://a.test/", env) is None


@pytest.mark.parametrize(
    ("proxies", "settings", "good", "said"),
    [
        ({"https": "http://ann:word@127.0.0.1:9"}, {}, None, "127.0.0.1:9, from the system's"),
        ({}, PAC, False, "PAC script"),
        ({}, {}, None, "None"),
    ],
)
async def test_doctor_names_the_systems_proxy(mac, make_engine, proxies, settings, good, said):
    mac(proxies, **settings)
    async with contextlib.aclosing(make_engine().doctor.examine()) as findings:
        found = await anext(each async for each in findings if each.subject == "Proxy")
    assert found.good is good and said in found.text and "word" not in found.text
