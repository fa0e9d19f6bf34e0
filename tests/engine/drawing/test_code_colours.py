import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.drawing.code import colour_code


def coloured(text, language):
    return [(text[start:end], kind) for start, end, kind in colour_code(text, language)]


def test_blank_lines_tabs_crlf_and_emoji_move_no_colour():
    assert coloured("\n\n\tif '😀':\r\n\t\tx = 12 # why", "Python") == [
        ("if", "keyword"),
        ("'😀'", "string"),
        ("12", "number"),
        ("# why", "comment"),
    ]


def test_a_python_session_has_prompts_and_plain_output():
    assert coloured(">>> 1\nnot in use", "python") == [(">>> ", "prompt"), ("1", "number")]


@pytest.mark.parametrize("language", ["js", "c++", "rs", "h"])
def test_a_language_is_known_by_its_short_names(language):
    assert ("return", "keyword") in coloured("return 1;", language)


@pytest.mark.parametrize("language", ["", "text", "no-such-language", "../*"])
def test_a_language_is_never_guessed(language):
    assert colour_code("def f(): return 1", language) == []


@given(st.text("ab1 \n\r\t'\"#$<>/{é😀"), st.sampled_from(["python", "console", "html", "yaml"]))
def test_runs_are_in_order_and_inside_the_text(text, language):
    edges = [edge for run in colour_code(text, language) for edge in run[:2]]
    assert [0, *edges, len(text)] == sorted([0, *edges, len(text)])
