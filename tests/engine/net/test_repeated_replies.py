"""A server that writes more than its reply must not answer the next search with it."""

import asyncio
import contextlib
import ssl

import pytest

from tests.support.services import links

WRITES = {
    "in one packet": lambda reply: [reply * 2],
    "in two packets": lambda reply: [reply, reply],
    "half of it": lambda reply: [reply + reply[:60]],
    "a line break": lambda reply: [reply + b"\r\n"],
    "one byte": lambda reply: [reply + b"H"],
}


@pytest.fixture(params=["http", "https"])
async def serve(request, certificate, setenv, engine):
    """Starts a SearXNG whose `write` sends each reply, and gives the list of its connections."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, certificate.with_suffix(".key"))
    writers, servers, tasks = [], [], []

    async def start(write, chunked=False, names_query=True):
        async def answer(reader, writer):
            writers.append(writer)
            tasks.append(asyncio.current_task())
            with contextlib.suppress(OSError, asyncio.IncompleteReadError):
                while head := await reader.readuntil(b"\r\n\r\n"):
                    fruit = "apples" if b"apples" in head else "pears"
                    body = links(f"https://{fruit if names_query else 'fruit'}.example/").body
                    rest = b"Content-Length: %d\r\n\r\n%s" % (len(body), body)
                    if chunked:
                        chunks = b"%x\r\n%s\r\n0\r\n\r\n" % (len(body), body)
                        rest = b"Transfer-Encoding: chunked\r\n\r\n" + chunks
                    write(writer, b"HTTP/1.1 200 OK\r\n" + rest)

        secure = context if request.param == "https" else None
        servers.append(await asyncio.start_server(answer, "127.0.0.1", 0, ssl=secure))
        port = servers[0].sockets[0].getsockname()[1]
        setenv(SEARXNG_URL=f"{request.param}://127.0.0.1:{port}", SSL_CERT_FILE=str(certificate))
        return writers

    engine.connections.switch(on=True)
    yield start
    engine.connections.drop()
    servers[0].close()
    for writer in writers:
        writer.transport.abort()
    await asyncio.gather(*tasks)


async def found(search, text):
    return [each.url for each in (await search(text, "searxng")).results]


@pytest.mark.parametrize("chunked", [False, True])
@pytest.mark.parametrize("way", WRITES)
async def test_what_follows_a_reply_never_answers_the_next_search(serve, search, way, chunked):
    def write(writer, reply):
        for packet in WRITES[way](reply):
            writer.write(packet.replace(b"apples", b"plumbs"))  # so that no word gives it away

    await serve(write, chunked)
    assert await found(search, "apples") == ["https://plumbs.example/"]
    assert await found(search, "pears") == ["https://pears.example/"]


async def test_a_copy_that_comes_while_the_connection_waits_is_not_used(serve, search):
    sent = []
    writers = await serve(lambda writer, reply: (writer.write(reply), sent.append(reply)))
    await found(search, "apples")
    writers[0].write(sent[0].replace(b"apples", b"plumbs"))
    assert await found(search, "pears") == ["https://pears.example/"]


async def test_a_copy_that_crosses_the_next_request_is_not_used(serve, search):
    before = {}

    def write(writer, reply):
        writer.write(before.get(writer, b""))
        before[writer] = reply
        asyncio.get_running_loop().call_later(0.05, writer.write, reply)

    await serve(write)
    assert await found(search, "apples") == ["https://apples.example/"]
    assert await found(search, "pears") == ["https://pears.example/"]


@pytest.mark.parametrize("chunked", [False, True])
@pytest.mark.parametrize("names_query", [False, True])
async def test_a_sound_server_keeps_its_connection(serve, search, chunked, names_query):
    writers = await serve(lambda writer, reply: writer.write(reply), chunked, names_query)
    assert await found(search, "apples") and await found(search, "pears")
    assert len(writers) == 1
