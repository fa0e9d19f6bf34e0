"""Pages in files, as browsers, editors and curl save them."""

import base64
import quopri
import socket
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.formats.saved_reply import saved_exchange
from engine.reader.judge import judge
from tests.support.pages import PROSE, html

PAGE = html(f"<div>{PROSE * 3}<p>Café <a href='/quay'>quay</a> closes the story.</p></div>")


def read(data, name="notes.md"):
    return judge(name, saved_exchange(data if isinstance(data, bytes) else data.encode(), 200))


@pytest.mark.parametrize(
    "sentence",
    [
        "Every page needs a <title> element.",
        "<title> is needed on every page.",
        "<script> tags go last.",
        "<div> is a plain box.",
        "<pre> keeps spaces.",
        "Return a List<String> or a Map<K, V> or a Box<B>.",
        "Write <textarea>, <select>, <style>, <template>, <button> or <nav> there.",
        "Put it in <title>My page</title> and <meta charset=koi8-r> first, café.",
        "Use <b> for bold, and an <img> for a picture.",
        "Run cp <source> <target> now.",
        "<!-- opens a comment.",
        "<?php opens a script.",
        "[^1]: Ibid.",
    ],
)
def test_markdown_keeps_a_tag_that_is_only_mentioned(sentence):
    page = read(f"# Notes\n\n{sentence}\n\nThe **last** line.\n")
    assert page.text == f"{sentence}\n\nThe last line."


def test_markdown_obeys_html_that_formats():
    page = read(
        "<!-- a remark -->\n<style>\np { color: red }\n</style>\n\n"
        '<p align="center"><img src="logo.png"><b>Quay</b> takes a Vec<u8></p>\n\n'
        "<details><summary>More</summary>\n\nPress <kbd>Ctrl</kbd><br>now.</details>\n"
    )
    assert page.text == "Quay takes a Vec<u8>\n\nMore\n\nPress Ctrl\nnow."


def test_front_matter_is_not_a_heading():
    page = read("---\r\ntitle: Quay\r\ntags: [sea]\r\n---\r\n# The quay\r\n\r\nIt is wide.\r\n")
    assert (page.title, page.text) == ("The quay", "title: Quay\ntags: [sea]\n\nIt is wide.")


@given(st.lists(st.sampled_from("<title> <script> <b> <div> <pre> <!-- <T> <svg> <p> x".split())))
def test_no_unclosed_tag_swallows_the_rest_of_a_markdown_file(tags):
    assert read(f"Begin\n\n{' and '.join(tags)} so on\n\nThe end").text.endswith("The end")


@pytest.mark.parametrize(
    "name", ["C# notes.md", "what?.md", "100%25 [1].MD", "//[odd/a.markdown", "página.mdx"]
)
def test_a_file_name_is_not_read_as_a_link(name):
    page = read("Some **bold** words.", name)
    assert (page.text, page.title) == ("Some bold words.", name.rpartition("/")[2])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_is_read_in_the_encoding_that_an_editor_chose(encoding):
    text = "[1] Le café est fermé à côté de la forêt, et l’été est déjà passé."
    assert read(text.encode(encoding), "notes.txt").text == text


def mhtml(first_lines, encoding="quoted-printable"):
    body = PAGE.encode("cp1252")
    body = base64.encodebytes(body) if encoding == "base64" else quopri.encodestring(body)
    return (
        f'{first_lines}\nContent-Type: multipart/related;\n\tboundary="=_b"\n\n'
        'This is a multi-part message.\n\n--=_b\nContent-Type: text/html;\n\tcharset="windows-1252"'
        f"\nContent-Transfer-Encoding: {encoding}\nContent-Location: https://example.org/a\n\n"
        f"{body.decode()}\n--=_b--\n"
    ).replace("\n", "\r\n")


@pytest.mark.parametrize("transfer", ["quoted-printable", "base64"])
@pytest.mark.parametrize("encoding", ["ascii", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "first_lines",
    [
        "From: <Saved by Blink>",
        'From: "Saved by Internet Explorer 11"\nSubject: Harbour\nMIME-Version: 1.0',
        "From: =?utf-8?Q?Gespeichert?=\nSubject: A long\n subject",
        "MIME-Version: 1.0",
    ],
)
def test_mhtml_is_read_whichever_program_saved_it(first_lines, encoding, transfer):
    page = read(mhtml(first_lines, transfer).encode(encoding), "saved.mht")
    assert (page.title, page.partial) == ("Harbour reopens", False)
    assert page.text.endswith("Café quay closes the story.")
    assert page.blocks[-1].spans[1].link == "https://example.org/quay"


def curl(body, kind="text/html", more=""):
    head = f"Content-Type: {kind}\r\nContent-Length: {len(body.encode())}\r\n{more}"
    return f"HTTP/1.1 200 OK\r\n{head}\r\n{body}"


WHOLE_FILES = {
    "saved.html": PAGE,
    "capitals.htm": PAGE.upper(),
    "script.html": PAGE.replace("<div>", "<script>write('</body></html>')</script><div>"),
    "fragment.html": f"<article>{PROSE * 3}</article>",
    "curl.txt": curl(PAGE),
    "curl-plain.txt": curl("Some words on the quay.\n" * 90, "text/plain"),
    "curl-chunked": f"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n{PAGE}",
    "curl-compressed.txt": curl(PAGE, more="Content-Encoding: gzip\r\n"),
    "saved.mht": mhtml("MIME-Version: 1.0"),
    "saved-base64.mht": mhtml("MIME-Version: 1.0", "base64"),
    "code.md": "Run this:\n\n```sh\n" + "echo quay\n" * 40 + "```\n",
    "chinese.txt": "港口重新开放了。" * 40,
}


@pytest.mark.parametrize("name", WHOLE_FILES)
def test_a_cut_file_is_partial_and_a_whole_one_is_not(name):
    data = WHOLE_FILES[name].encode()
    whole, cut = read(data, name), read(data[: len(data) * 2 // 3 | 1], name)
    assert (whole.verdict, whole.partial) == ("article", False)
    assert (cut.verdict, cut.partial, "cut off" in cut.message) == ("article", True, True)


@pytest.mark.parametrize(
    "data",
    [
        "<!doctype html><title>Quay</title><body class=a><p>One line.<p>And another line.",
        curl("A line of words.\r\n" * 50, "text/plain").replace("\r\n", "\n").rstrip(),
    ],
)
def test_a_whole_file_that_is_only_terse_is_not_partial(data):
    page = read(data, "saved")
    assert (page.verdict, page.partial) == ("article", False)


@pytest.mark.parametrize(("end", "partial"), [(900, True), (None, False)])
async def test_a_page_cut_off_with_no_content_length_is_not_whole(engine, end, partial):
    def answer(server):
        with server.accept()[0] as client:
            client.recv(9999)
            head = "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nConnection: close\r\n\r\n"
            client.sendall((head + PAGE[:end]).encode())

    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=answer, args=(server,), daemon=True).start()
        url = f"http://127.0.0.1:{server.getsockname()[1]}/"
        page = await engine.reader.read(url, typed=True)
    assert (page.verdict, page.partial) == ("article", partial)
