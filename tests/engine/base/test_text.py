from hypothesis import given
from hypothesis import strategies as st

from engine.base.text import UNSAFE, clean


@given(st.text(" a\t\n\xa0\u2003\u202e\x1b\u200dé") | st.text())
def test_clean_text_is_one_safe_line_with_single_spaces(text):
    line = clean(text)
    assert line == " ".join(line.split())
    assert not UNSAFE.search(line)
    assert "".join(line.split()) == "".join(UNSAFE.sub("", text).split())
