import base64

import pytest

from engine.formats.har import read_entry


def exchange_with(text):
    content = {"text": text, "encoding": "base64"}
    return read_entry({"response": {"status": 200, "content": content}}).exchange


@pytest.mark.parametrize("text", ["<p>abc</p>", '{"a": "bcd"}', "<p>Grüße</p>", "Not found"])
def test_text_that_is_wrongly_marked_base64_is_read_as_text(text):
    assert exchange_with(text).text == text


@pytest.mark.parametrize("encode", [base64.b64encode, base64.encodebytes])
def test_base64_is_decoded_with_or_without_line_breaks(encode):
    assert exchange_with(encode(bytes(range(256))).decode()).body == bytes(range(256))
