"""Splits a command line into words as bash, cmd.exe or PowerShell would, and runs nothing.

shlex knows neither bash's $'…' nor cmd.exe's ^, and browsers write both.
"""

import codecs
import re
from collections.abc import Callable

from engine.base.errors import UsageError
from engine.base.text import clean, shorten
from engine.formats.powershell import is_web_request, powershell_words

_BASH = re.compile(
    r"""(?P<gap>(?:[ \t]|\\[ \t]*\n|(?<=[ \t])\\(?=[ \t]))+)"""  # lines may have been joined
    r"""|'(?P<single>[^']*)'|\$'(?P<escaped>(?:[^'\\]|\\.)*+)'"""
    r"""|"(?P<double>(?:[^"\\]|\\.)*+)"|\\(?P<character>.)|(?P<variable>\$\w+)"""
    r"""|(?P<bare>[^\s'"\\$`;&|<>()]+)""",
    re.DOTALL,
)
_IN_DOUBLE = re.compile(r"""\\([$`"\\\n])|\$\{(\w+)[^}]*\}|\$(\w+)|`|\$\(""")
_ESCAPE = re.compile(r"(?:\\u[0-9a-fA-F]{4})+|\\x[0-9a-fA-F]{2}|\\[0-7]{1,3}|\\[abfnrtv\\'\"]")
_DOUBLE_QUOTED = re.compile(r'"((?:[^"\\]|\\.|"")*+)"', re.DOTALL)
_CMD_WORD = re.compile(rf'(?:{_DOUBLE_QUOTED.pattern}|[^\s"])+|"', re.DOTALL)
# Browsers put ^ before a letter or digit only after %. Any other, as in x^2, is the user's own.
_CARET = re.compile(r"(?<=%)\^(?=\w)|\^\n(.)|\^([^a-zA-Z0-9])|\s\^\Z", re.DOTALL)
# What browsers write only for cmd.exe: ^" or ^ as a word's start, ^&, %^20, and "" for a quote.
_CMD_SIGN = re.compile(r"""\s\^["\s]|\^(?:[&%|<>{}\]^#@!$]|\\\^|[^\x00-\x7f])|%\^|[^\s\\]""\S""")


def shell_words(line: str, variable: Callable[[str], str]) -> list[str]:
    """`variable` gives the text that stands for $NAME, or raises."""
    line = line.replace("\r\n", "\n").strip().removeprefix("$ ").removesuffix(";")
    if is_web_request(line):
        return powershell_words(line)
    if _is_for_cmd(line):
        return _cmd_words(line)
    # Some versions of Firefox write ^& and ^| in their line for bash too.
    if re.search(r"'User-Agent: [^']*Firefox/", line) and not re.search(r"(?<!\^)[&|]", line):
        line = re.sub(r"\^(?=[&|])", "", line)
    try:
        return _bash_words(line, variable)
    except UsageError:
        if re.search(r"\s`\s", line) or (line.startswith("curl.exe") and "`" in line):
            return powershell_words(line)
        raise


def _is_for_cmd(line: str) -> bool:
    """cmd.exe has no single quotes, and does not continue a line with a backslash or a backtick."""
    unquoted = _DOUBLE_QUOTED.sub("", _without_carets(line))
    return bool(_CMD_SIGN.search(line)) and not re.search(r"'|[\\`]\s", unquoted)


def _without_carets(line: str) -> str:
    return _CARET.sub(lambda found: found[1] or found[2] or "", line)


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
    words = [each[0] for each in _CMD_WORD.finditer(_without_carets(line))]
    if stray := next((each for each in words if re.match(r'[&|<>]|"$', each)), None):
        raise _not_run(stray)
    return [_DOUBLE_QUOTED.sub(_cmd_unquoted, each) for each in words]


def _cmd_unquoted(quoted: re.Match[str]) -> str:
    """Firefox also puts a backslash before $ and `."""
    return re.sub(r'\\(["\\$`])|"(")', lambda found: found[1] or found[2], quoted[1])


def _not_run(rest: str) -> UsageError:
    if rest.startswith(("'", '"', "$'")):
        return UsageError("The curl line has a quote that is never closed. Copy all of it again.")
    shown = "a second line" if rest.startswith("\n") else f"“{shorten(clean(rest), 2)}”"
    return UsageError(
        f"The curl line has {shown} outside quotes, which a shell would act on. Seekpane runs "
        "nothing: give one curl command, with its address in quotes."
    )
