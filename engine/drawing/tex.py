"""Rewrites the TeX of web pages into the part of TeX that latex2mathml reads rightly."""

import re
import unicodedata


class Undrawable(ValueError):
    """The formula would be drawn with a fault."""


_GROUP = r"\{(?:[^{}]|\{[^{}]*\})*\}"
_UNIT = "(?:in|mm|cm|pt|em|ex|pc|bp|dd|cc|sp|mu)"
_LENGTH = rf"-?\s*[\d.]+\s*{_UNIT}"
_TOKEN = re.compile(
    rf"(?s)(?P<text>\\(?:text(?:bf|it|md|normal|rm|sf|tt|up)?|[hm]box|emph|tag\*?))\s*"
    rf"(?P<words>{_GROUP})"
    rf"|\\(?P<edge>begin|end)\s*\{{(?P<environment>[^}}]*)\}}"
    rf"|\\(?:color|textcolor|operatorname\*?|hspace\*?)\s*{_GROUP}"
    rf"|\\(?:m?kern|[hm]skip)\s*{_LENGTH}|\{{{_LENGTH}\}}(?=\s*\{{\d?\}})"
    rf"|\\[a-zA-Z]+|\\.|\d\.\d|."
)
_SAME_AS = {
    **{f"\\{letter}": rf"\mathbb{{{letter}}}" for letter in "RNZQC"},
    **dict.fromkeys((r"\nonumber", r"\notag", r"\nolimits", r"\allowbreak", r"\/"), " "),
    **dict.fromkeys((r"\bm", r"\pmb"), r"\boldsymbol"),
    **{f"\\{sign}": rf"\text{{&#{ord(sign)};}}" for sign in "_&#$%"},
    r"\mathrm": r"\mathrm ",  # latex2mathml draws \mathrm{d} in italics
    **dict.fromkeys((r"\lvert", r"\rvert"), "|"),
    **dict.fromkeys((r"\lVert", r"\rVert"), r"\|"),
    r"\bold": r"\mathbf",
    r"\Bbb": r"\mathbb",
    r"\mathds": r"\mathbb",
    r"\cr": r"\\",
    r"\lt": "<",
    r"\gt": ">",
    r"\sgn": r"\operatorname{sgn}",
    r"\argmax": r"\operatorname*{arg max}",
    r"\argmin": r"\operatorname*{arg min}",
}
# Numbered environments would get numbers that the page does not have.
_ENVIRONMENTS = {
    **{each: each for each in "matrix pmatrix bmatrix Bmatrix vmatrix Vmatrix".split()},
    **{each: each for each in ("cases", "array", "smallmatrix")},
    **dict.fromkeys("align aligned alignat alignedat split flalign".split(), "align*"),
    **dict.fromkeys(("gather", "gathered", "multline"), "split"),
    **dict.fromkeys(("equation", "displaymath", "math"), ""),
    "dcases": "cases",
    "subarray": "array",
    "eqnarray": "array",
}
# latex2mathml accepts these, and ziamath then leaves out or misplaces something.
_MISDRAWN = re.compile(
    r"[%$]|\\(sideset|[lrc]lap|math[lrc]lap|raise|lower|raisebox|move(left|right)|rule|href|verb"
    r"|f?colorbox|skew|unicode|style|class|hline|hdashline|smash|fbox|shove(left|right)|u?root"
    r"|math(?!(bb|bf|bfit|cal|scr|frak|it|rm|sf|tt|ds|normal|op|ord|rel|bin|ring|strut)$)[a-z]+)"
)
# MathML puts an accent over its base as a character.
_ACCENTS = {
    "overset": {
        "widehat": "^ˆ\u0302",
        "widetilde": "~˜\u0303",
        "overline": "¯‾―\u0304\u0305",
        "vec": "\u20d7",
        "overrightarrow": "→",
        "dot": "˙\u0307",
        "ddot": "¨\u0308",
        "check": "ˇ",
        "breve": "˘",
        "overbrace": "⏞︷",
    },
    "underset": {"underline": "¯‾―_\u0332", "underbrace": "⏟︸"},
}
_ANGLES = {"<": r"\langle ", ">": r"\rangle "}
_MATRIX = r"\\begin\{matrix\}(?:(?!\\(?:begin|end)).)*\\end\{matrix\}"
_FENCED_MATRIX = re.compile(
    rf"(\\left\s*|\\right\s*|\\[bB]ig+[lr]?\s*)?(?<!\\)([(\[|]|\\\{{)({_MATRIX})([)\]|]|\\\}})?"
)


def plain_tex(tex: str) -> str:
    """Raises Undrawable for what has no such form."""
    tex = re.sub(r"(?<!\\)%.*\n", " ", tex)
    tex = re.sub(rf"\\label\s*{_GROUP}|(?<=\\\\)\s*\[\s*{_LENGTH}\s*\]", " ", tex)
    tex = re.sub(r"(\\begin\s*\{align(?:ed)?at\*?\})\s*\{\d+\}", r"\1", tex)
    tex = re.sub(r"(\\begin\s*\{(?:aligned|array|gathered)\})\s*\[[tbc]\]", r"\1", tex)
    tex = re.sub(r"\\begin\{eqnarray\*?\}", r"\\begin{array}{rcl}", tex)
    tex = re.sub(r"\\(overset|underset)\{\\?(\W|[_ˆˇ])\}", _accent, tex)
    tex = re.sub(r"\\not\s*([=<>]|\\[a-zA-Z]+)", _negated, tex)
    tex = _FENCED_MATRIX.sub(_stretched, tex)
    tex = re.sub(r"(\\left|\\right|\\[bB]igg?[lr]?)\s*\|\s*\1\s*\|", r"\1\\|", tex)
    tex = re.sub(r"(\\left|\\right)\s*([<>])", lambda m: m[1] + _ANGLES[m[2]], tex)
    pieces: list[str] = []
    braces = tables = 0
    loose: set[str] = set()  # the marks of rows and columns that stand outside any table
    for found in _TOKEN.finditer(tex):
        piece = _rewritten(found)
        braces += {"{": 1, "}": -1}.get(piece, 0)
        tables += piece.startswith(r"\begin") - piece.startswith(r"\end")
        if braces < 0 or tables < 0:
            raise Undrawable(piece)
        if piece in ("&", r"\\") and not tables and not braces:
            loose.add(piece)
        if not piece.isspace():
            # A space keeps a command from running into a letter, and a digit apart from the
            # next digit or a unit: \sqrt23 is the root of 2, and 2mu is no length.
            is_joined = pieces and re.search(r"[a-zA-Z\d.]$", pieces[-1]) and piece[:1].isalnum()
            pieces.append(f" {piece}" if is_joined else piece)
    if braces or tables:
        raise Undrawable("It is not closed.")
    tex = re.sub(r"(?<=\d) ([a-z]) (?=[a-z])", r"{\1}", "".join(pieces))
    if loose:
        name = "align*" if "&" in loose else "split"
        return rf"\begin{{{name}}}{tex}\end{{{name}}}"
    return tex


def _rewritten(found: re.Match[str]) -> str:
    if found["text"]:
        return _text(found["text"], found["words"][1:-1])
    if found["edge"]:
        name = _ENVIRONMENTS.get(found["environment"].removesuffix("*"))
        if name is None:
            raise Undrawable(found[0])
        return rf"\{found['edge']}{{{name}}}" if name else " "
    if _MISDRAWN.fullmatch(found[0]):
        raise Undrawable(found[0])
    if named := re.fullmatch(r"(?s)(\\operatorname\*?)\s*\{(.*)\}", found[0]):
        name = re.sub(r"\\[,;: ]|\\(math)?rm\b|[{}]", "", named[2])
        if not re.fullmatch("[a-zA-Z ]+", name):
            return rf"\mathrm{{{plain_tex(named[2])}}}"
        return f"{named[1]}{{{name}}}"
    return _SAME_AS.get(found[0], found[0])


def _text(command: str, words: str) -> str:
    """Words in a formula. latex2mathml reads neither escapes nor $…$ in them."""
    if command.startswith(r"\tag"):
        return r"\qquad" + _text(r"\text", words if command.endswith("*") else f"({words})")
    command = {r"\hbox": r"\text", r"\mbox": r"\text", r"\emph": r"\textit"}.get(command, command)
    parts = []
    for number, part in enumerate(re.split(r"(?<!\\)\$", words)):
        if number % 2:
            parts.append(f"{{{plain_tex(part)}}}")
        elif part:
            part = re.sub(r"\\[ ,;]|~|\s+", " ", re.sub(r"(?<!\\)[{}]", "", part))
            part = re.sub(r"\\([_%&#$])", r"\1", part)
            if "\\" in part:
                raise Undrawable(part)
            # As references, so that the tokenizer does not take them for a comment or a length.
            part = re.sub(r"[%&\d]", lambda m: f"&#{ord(m[0])};", part)
            parts.append(f"{command}{{{part}}}")
    return f"{{{''.join(parts)}}}"


def _stretched(found: re.Match[str]) -> str:
    """MathML's brackets grow with a matrix by themselves. TeX's have to be told."""
    sized, opening, matrix, closing = found.groups()
    return found[0] if sized else rf"\left{opening}{matrix}\right{closing or '.'}"


def _accent(found: re.Match[str]) -> str:
    names = (name for name, marks in _ACCENTS[found[1]].items() if found[2] in marks)
    return next((f"\\{name}" for name in names), found[0])


def _negated(found: re.Match[str]) -> str:
    """The one character for a struck relation, such as ≢."""
    from latex2mathml.symbols_parser import convert_symbol

    code = convert_symbol(found[1])
    struck = unicodedata.normalize("NFC", (chr(int(code, 16)) if code else found[1]) + "\u0338")
    if len(struck) > 1:
        raise Undrawable(found[0])
    return struck
