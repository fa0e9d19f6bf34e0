"""Reads a request written for PowerShell as the words of a curl line, and runs nothing.

A browser's "Copy as PowerShell" writes Invoke-WebRequest, after some lines that fill in $session.
"""

import re

from engine.base.errors import UsageError
from engine.base.text import clean, shorten

_STRING = r"""(?:"(?:[^"`]|`.|"")*+"|'(?:[^']|'')*+')"""
_GAP = r"(?:\s|`(?=\s))*+"
_ESCAPE = re.compile(r'`(.)|"(")|\$\(\[char\]([0-9]{1,5})\)|\$[\w({]', re.DOTALL)
_CONTROLS = {"n": "\n", "r": "\r", "t": "\t", "0": "\0"}
_START = re.compile(r"\s*(\$session\s*=\s*New-Object|Invoke-(WebRequest|RestMethod))\s", re.I)
_WORD = re.compile(rf"""{_GAP}({_STRING}|[^\s"'`$;&|<>(){{}}]+)(?=\s|\Z)""", re.DOTALL)
_HEADER = re.compile(rf"({_STRING}|[\w-]+)\s*=\s*({_STRING})", re.DOTALL)
_PART = re.compile(
    rf"""{_GAP};?\s*(?:
        \$session\s*=\s*New-Object\s+[\w.]+ | Invoke-(?:WebRequest|RestMethod)
      | -UseBasicParsing | -WebSession\s+\$session
      | \$session\.UserAgent\s*=\s*(?P<agent>{_STRING})
      | \$session\.Cookies\.Add\(\(New-Object\s+System\.Net\.Cookie\(
            (?P<cookie>{_STRING}),\s*(?P<content>{_STRING})(?:,\s*{_STRING})*\)\)\)
      | -Headers\s+@\{{(?P<headers>(?:[\s;]*+{_HEADER.pattern})*+)[\s;]*\}}
      | -Body\s+\(\[System\.Text\.Encoding\]::UTF8\.GetBytes\((?P<bytes>{_STRING})\)\)
      | -(?P<option>Uri|Method|UserAgent|ContentType|Body)\s+(?P<value>{_STRING}|\w+)
    )""",
    re.VERBOSE | re.DOTALL | re.IGNORECASE,
)
_OPTIONS = {"uri": "--url", "method": "-X", "useragent": "-A", "body": "--data-raw"}
_PSEUDO_HEADERS = ("authority", "method", "path", "scheme")  # HTTP/2's own, which Chrome lists


def is_web_request(text: str) -> bool:
    return bool(_START.match(text[:200]))


def powershell_words(line: str) -> list[str]:
    """The words of a curl command, or those that say the same as an Invoke-WebRequest."""
    if not is_web_request(line):
        return [_text(each[1]) for each in _pieces(_WORD, line)]
    words = ["curl", "--globoff"]
    for part in _pieces(_PART, line):
        option = (part["option"] or "").lower()
        if option == "contenttype":
            words += ["-H", f"Content-Type: {_text(part['value'])}"]
        elif option:
            value = _text(part["value"])
            words += [_OPTIONS[option], value.upper() if option == "method" else value]
        elif part["agent"]:
            words += ["-A", _text(part["agent"])]
        elif part["bytes"]:
            words += ["--data-raw", _text(part["bytes"])]
        elif part["cookie"]:
            words += ["-b", f"{_text(part['cookie'])}={_text(part['content'])}"]
        for name, value in _HEADER.findall(part["headers"] or ""):
            if (name := _text(name)) not in _PSEUDO_HEADERS:
                words += ["-H", f"{name}: {text}" if (text := _text(value)) else f"{name};"]
    return words


def _pieces(pattern: re.Pattern[str], line: str) -> list[re.Match[str]]:
    """Matches that follow each other to the end of the line."""
    pieces, at = [], 0
    while at < len(line):
        if not (piece := pattern.match(line, at)):
            raise _not_run(line[at:])
        pieces.append(piece)
        at = piece.end()
    return pieces


def _text(word: str) -> str:
    if word.startswith("'"):
        return word[1:-1].replace("''", "'")
    if not word.startswith('"'):
        return word
    text = _ESCAPE.sub(_unescaped, word[1:-1])
    # A character past U+FFFF is written as two.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _unescaped(escape: re.Match[str]) -> str:
    if escape[3]:
        return chr(int(escape[3]))
    if character := escape[1] or escape[2]:
        return _CONTROLS.get(character, character)
    raise _not_run(escape[0])


def _not_run(rest: str) -> UsageError:
    # Only its first word is shown, because a credential may follow.
    shown = shorten(clean(re.split(r"""[\s"']""", rest.lstrip("` \t\n"))[0]), 30) or "a quote"
    return UsageError(
        f"The PowerShell or curl line cannot be read from “{shown}” on. Seekpane runs nothing: "
        "copy one whole request again, as cURL or as PowerShell."
    )
