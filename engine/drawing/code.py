"""Finds the keywords, strings and comments of code, in the language that its page names."""

from enum import StrEnum
from typing import NamedTuple

LONGEST_CODE = 200_000  # characters


class CodeKind(StrEnum):
    KEYWORD = "keyword"
    STRING = "string"
    COMMENT = "comment"
    NUMBER = "number"
    NAME = "name"  # of a function, a type or a tag
    PROMPT = "prompt"
    ADDED = "added"
    REMOVED = "removed"


class Run(NamedTuple):
    start: int  # an index into the Python string, where Qt counts UTF-16 units
    end: int
    kind: CodeKind


# By Pygments' names of tokens. The nearest ancestor that is listed decides.
_KINDS = {
    f"Token.{token}": kind
    for kind, tokens in {
        CodeKind.KEYWORD: "Keyword Operator.Word Comment.Preproc Generic.Heading",
        CodeKind.STRING: "Literal.String Comment.PreprocFile",
        CodeKind.COMMENT: "Comment Generic.Subheading",
        CodeKind.NUMBER: "Literal.Number Name.Constant",
        CodeKind.NAME: "Name.Function Name.Class Name.Builtin Name.Tag Name.Decorator "
        "Name.Attribute Name.Exception",
        CodeKind.PROMPT: "Generic.Prompt",
        CodeKind.ADDED: "Generic.Inserted",
        CodeKind.REMOVED: "Generic.Deleted",
    }.items()
    for token in tokens.split()
}


def colour_code(text: str, language: str) -> list[Run]:
    """The runs in order, with plain text left out. An unknown language gives none."""
    from pygments.lexers import get_lexer_by_name, get_lexer_for_filename
    from pygments.util import ClassNotFound

    if len(text) > LONGEST_CODE or not (name := language.strip().lower()):
        return []
    if name in ("python", "python3", "py") and text.lstrip().startswith(">>>"):
        name = "pycon"
    try:
        lexer = get_lexer_by_name(name)
    except ClassNotFound:
        try:  # pages also name a language by the ending of its files, such as yml
            lexer = get_lexer_for_filename(f"code.{name}")
        except ClassNotFound:
            return []
    # Lexers expect each line to end in a line feed alone. Neither change moves a character.
    source = text.replace("\r\n", " \n").replace("\r", "\n") + "\n"
    runs: list[Run] = []
    start = 0
    for _, token, value in lexer.get_tokens_unprocessed(source):
        if not source.startswith(value, start):  # a few lexers drop or rewrite text
            break
        end = min(start + len(value), len(text))
        kinds = (_KINDS.get(str(each)) for each in reversed(token.split()))
        if start < end and (kind := next(filter(None, kinds), None)):
            is_joined = runs and (runs[-1].end, runs[-1].kind) == (start, kind)
            runs.append(Run(runs.pop().start if is_joined else start, end, kind))
        start += len(value)
    return runs
