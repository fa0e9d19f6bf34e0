"""A snippet from a page's text in Markdown. When in doubt, the characters are kept.

The text may be code or mathematics, in which `2**10`, `f[x](y)` and `> 5 mg` mean what they say.
So only marks that can be nothing but Markdown are taken out.
"""

import re

from engine.base.text import clean, shorten

LONGEST = 320
_TARGET = (
    r"""\((?:https?://|/|\#|mailto:|[\w-]+(?:\.[\w-]+)+/)"""
    r"""(?:[^()\s]|\([^()\s]*\))*(?:\ "[^"]*")?\)"""
)
_CODE = re.compile(r"(```.*?(?:```|\Z)|`[^`\n]+`)", re.DOTALL)
_MARKS = (
    (re.compile(rf"!\[[^\[\]]*\]{_TARGET}"), ""),
    (re.compile(rf"(?<![\w\])])\[([^\[\]]*)\]{_TARGET}"), r"\1"),
    (re.compile(r"(?<![^\s\"“])\*\*(\w(?:[^*\n]*[^\s*,(])?)\*\*(?![\w*(])"), r"\1"),
    (re.compile(r"^ {0,3}#{2,6} +|\A# +(?=[A-Z])", re.MULTILINE), ""),
    (re.compile(r"^[ |:]*-{3}[-|: ]*$", re.MULTILINE), ""),  # a rule, or the one in a table
    (re.compile(r"(?<=[\w.!?)]\s)\[\.\.\.\](?=\s\S)"), "…"),  # between two extracts
)


def markdown_snippet(content: object) -> str:
    parts = _CODE.split(content[:3000] if isinstance(content, str) else "")
    for pattern, replacement in _MARKS:
        parts[::2] = [pattern.sub(replacement, each) for each in parts[::2]]
    return shorten(clean("".join(parts)), LONGEST)


def prose_snippet(content: object) -> str:
    """An extract from its first real sentence on, without the page's menus before that."""
    lines = (content[:6000] if isinstance(content, str) else "").split("\n")
    unlinked = (re.sub(r"\[[^\[\]]*\]\([^()]*\)", "", line) for line in lines)
    start = next((n for n, line in enumerate(unlinked) if len(line.split()) >= 10), 0)
    return markdown_snippet("\n".join(lines[start:]))
