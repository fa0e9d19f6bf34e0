"""Splits a command line into words as bash or cmd.exe would, and runs nothing.

shlex knows neither bash's $'…' nor cmd.exe's ^, and browsers write both.
"""

import codecs
import re
from collections.abc import Callable

from engine.base.errors import UsageError
from engine.base.text import clean, shorten

_BASH = re.compile(
    r"""(?P<gap>(?:[ \t]|\\[ \t]*\n)+)|'(?P<single>[^']*)'|\$'(?P<escaped>(?:[^'\\]|\\.)*+)'"""
    r"""|"(?P<double>(?:[^"\\]|\\.)*+)"|\\(?P<character>.)|(?P<variable>\$\w+)"""
    r"""|(?P<bare>[^\s'"\\$`;&|<>()]+)""",
    re.DOTALL,
)
_IN_DOUBLE = re.compile(r"""\\([$`"\\\n])|\$\{(\w+)[^}]*\}|\$(\w+)|`|\$\(""")
_ESCAPE = re.compile(r"(?:\\u[0-9a-fA-F]{4})+|\\x[0-9a-fA-F]{2}|\\[0-7]{1,3}|\\[abfnrtv\\'\"]")
_CMD_WORD = re.compile(r'(?:"(?:[^"\\]|\\.)*+"|[^\s"])+|"', re.DOTALL)


def shell_words(line: str, variable: Callable[[str], str]) -> list[str]:
    """`variable` gives the text that stands for $NAME, or raises."""
    line = line.replace("\r\n", "\n").strip().removeprefix("$ ").removesuffix(";")
    for_cmd = re.match(r'curl(\.exe)?\s+(--?[\w-]+\s+)*\^"', line) or (
        re.search(r"\s\^\n", line) and "\\\n" not in line
    )
    return _cmd_words(line) if for_cmd else _bash_words(line, variable)


def _bash_words(line: str, variable: Callable[[str], str]) -> list[str]:
    def in_double(found: re.Match[str]) -> str:
        if found[1]:
            return found[1].strip("\n")
        if name := found[2] or found[3]:
            return variable(name)
        raise _not_run(found[0])

    words, at, is_new = list[str](), 0, True
    while at < len(line):
        if not (piece := _BASH.match(line, at)):
            raise _not_run(line[at:])
        kind, at = piece.lastgroup or "", piece.end()
        text = piece[kind]
        if kind == "escaped":
            text = _ESCAPE.sub(_unescaped, text)
        elif kind == "double":
            text = _IN_DOUBLE.sub(in_double, text)
        elif kind == "variable":
            text = variable(text[1:])
        if kind != "gap":
            words.append(text if is_new else words.pop() + text)
        is_new = kind == "gap"
    return words


def _unescaped(escape: re.Match[str]) -> str:
    text = codecs.decode(escape[0], "unicode_escape")
    if escape[0][1] == "u":  # browsers write a character past U+FFFF as two
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text if text.isascii() else chr(0xDC00 + ord(text) % 256)  # a byte, not a character


def _cmd_words(line: str) -> list[str]:
    """cmd.exe takes the carets out, and then curl splits what is left."""
    line = re.sub(r"\^\n?(.)", r"\1", line, flags=re.DOTALL)
    words = _CMD_WORD.findall(line)
    if stray := next((each for each in words if re.match(r'[&|<>]|"$', each)), None):
        raise _not_run(stray)
    return [re.sub(r'\\(["\\])|"', lambda found: found[1] or "", each) for each in words]


def _not_run(rest: str) -> UsageError:
    if rest.startswith(("'", '"', "$'")):
        return UsageError("The curl line has a quote that is never closed. Copy all of it again.")
    shown = "a second line" if rest.startswith("\n") else f"“{shorten(clean(rest), 2)}”"
    return UsageError(
        f"The curl line has {shown} outside quotes, which a shell would act on. Seekpane runs "
        "nothing: give one curl command, with its address in quotes."
    )
