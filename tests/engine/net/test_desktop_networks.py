"""The proxy variables and certificate stores that real desktops have."""

import gzip
import ssl
import sys
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.model.query import Query
from engine.net import certificates
from engine.net.exchange import Exchange, Request
from engine.net.inflating import Inflater
from engine.net.proxies import proxy_for
from tests.support.proxy import Proxy
from tests.support.services import Reply, Services, fixture


@pytest.mark.parametrize(
    ("variables", "url", "proxy"),
    [
        ({"ALL_PROXY": "socks://h:1080/"}, "https://a.example/", "socks5://h:1080"),
        (
            {"ALL_PROXY": "socks4://h", "HTTPS_PROXY": "p:3128"},
            "https://a.example/",
            "http://p:3128",
        ),
        (
            {"https_proxy": "http://low:1", "HTTPS_PROXY": "http://up:1"},
            "https://a/",
            "http://low:1",
        ),
        ({"NO_PROXY": "localhost,fd00::/8,[::1]"}, "https://a.example/", None),
        ({"ALL_PROXY": "p:1", "NO_PROXY": "localhost,fd00::/8"}, "http://[fd00::7]/", None),
        ({"ALL_PROXY": "p:1", "NO_PROXY": "[::1]"}, "http://[::1]:8080/", None),
        ({"ALL_PROXY": "p:1", "no_proxy": "10.0.0.0/8 .corp"}, "http://wiki.corp/", None),
        ({"ALL_PROXY": "p:1", "no_proxy": "10.0.0.0/8"}, "http://11.0.0.1/", "http://p:1"),
        ({"ALL_PROXY": "p:1", "no_proxy": "example.com,"}, "http://notexample.com/", "http://p:1"),
    ],
)
def test_variables_are_read_as_curl_reads_them(variables, url, proxy):
    found = proxy_for(url, variables)
    assert (found and found.base) == proxy


async def test_gnomes_socks_variable_carries_a_search(search, services, setenv):
    with Proxy(services.server_port) as proxy:
        setenv(ALL_PROXY=f"socks://127.0.0.1:{proxy.port}/", NO_PROXY="localhost,fd00::/8,[::1]")
        assert ((await search("a", "wikipedia")).status, len(proxy.hosts)) == ("ok", 1)


async def test_a_proxy_that_cannot_be_honoured_is_named_and_not_gone_around(
    search, services, setenv
):
    setenv(ALL_PROXY="socks4://127.0.0.1:1")
    outcome = await search()
    assert (outcome.status, services.seen) == ("unavailable", [])
    assert "all_proxy cannot be used" in outcome.message.lower()  # Windows has no case for it


async def test_a_missing_certificate_file_is_named(search, setenv, tmp_path):
    setenv(
        SSL_CERT_FILE=str(tmp_path / "gone.pem"), SEEKPANE_ENDPOINT_WIKIPEDIA="https://127.0.0.1:1/"
    )
    assert (
        f"SSL_CERT_FILE names {tmp_path / 'gone.pem'}" in (await search("a", "wikipedia")).message
    )


@pytest.mark.skipif(sys.platform != "linux", reason="OpenSSL's store is Linux's")
async def test_an_authority_in_the_systems_store_is_trusted(
    search, make_engine, setenv, certificate, monkeypatch
):
    for variable in ("SSL_CERT_FILE", "SSL_CERT_DIR"):
        monkeypatch.delenv(variable, raising=False)
    store = ssl.get_default_verify_paths()._replace(openssl_cafile=str(certificate))
    with Services(certificate) as secure:
        setenv(**secure.env)
        assert (await search("a", "wikipedia")).attempts[0].reading.rule == "tls"
        monkeypatch.setattr(ssl, "get_default_verify_paths", lambda: store)
        certificates._context.cache_clear()  # the store is read once in a run
        assert (await make_engine().search(Query("a"), "wikipedia")).status == "ok"
    certificates._context.cache_clear()


@given(parts=st.lists(st.binary(max_size=30), min_size=1, max_size=4), step=st.integers(1, 40))
def test_every_member_of_a_gzip_body_is_read_however_it_arrives(parts, step):
    sent, inflater = b"".join(map(gzip.compress, parts)) + bytes(3), Inflater()
    made = [inflater.inflate(sent[at : at + step], 1000) for at in range(0, len(sent), step)]
    assert (b"".join(made), inflater.finished) == (b"".join(parts), True)


async def test_a_second_gzip_member_loses_no_row(search, services):
    page = fixture("ddg-html", "results").body
    body = gzip.compress(page[:2000]) + gzip.compress(page[2000:])
    services.serve("ddg-html", Reply(body, headers={"Content-Encoding": "gzip"}))
    assert len((await search("a", "ddg-html")).results) == 5


@given(data=st.binary(max_size=60), wbits=st.sampled_from([-15, 15, 31]), step=st.integers(1, 9))
def test_deflate_is_read_with_any_header_or_none_however_it_arrives(data, wbits, step):
    sent, inflater = zlib.compress(data, wbits=wbits), Inflater("deflate")
    made = [inflater.inflate(sent[at : at + step], 1000) for at in range(0, len(sent), step)]
    assert (b"".join(made), inflater.finished) == (data, True)


@pytest.mark.parametrize(
    ("name", "pack", "rule"),
    [
        ("none", bytes, "search-list"),
        ("UTF-8", bytes, "search-list"),
        ("X-Gzip", gzip.compress, "search-list"),
        ("identity, gzip", gzip.compress, "search-list"),
        ("deflate", lambda body: zlib.compress(body, wbits=-15), "search-list"),
        ("deflate", lambda body: zlib.compress(body, wbits=-15)[:-9], "cut-off"),
        ("deflate", lambda _: zlib.compress(bytes(9_000_000), wbits=-15), "too-large"),
        ("br", bytes, "encoding"),
        ("zstd", bytes, "encoding"),
        ("gzip, br", gzip.compress, "encoding"),
    ],
)
async def test_an_odd_content_encoding_is_read_as_browsers_do(search, services, name, pack, rule):
    body = pack(fixture("wikipedia", "results").body)
    services.serve("wikipedia", Reply(body, headers={"Content-Encoding": name}))
    assert (await search("a", "wikipedia")).attempts[0].reading.rule == rule


@pytest.mark.parametrize(("name", "is_framed"), [("gzip", True), ("none", False)])
def test_only_a_real_compression_shows_where_a_body_ends(name, is_framed):
    assert Exchange(Request("GET", ""), 200, (("Content-Encoding", name),)).is_framed == is_framed


def test_certificates_are_checked_but_not_by_python_313s_strict_rules(certificate, monkeypatch):
    create = ssl.create_default_context

    def as_in_313(**named):
        context = create(**named)
        context.verify_flags |= ssl.VERIFY_X509_STRICT
        return context

    monkeypatch.setattr(ssl, "create_default_context", as_in_313)
    certificates._context.cache_clear()
    context = certificates.trusted("", {"SSL_CERT_FILE": str(certificate)})
    assert not context.verify_flags & ssl.VERIFY_X509_STRICT
    assert context.check_hostname and context.verify_mode == ssl.CERT_REQUIRED
