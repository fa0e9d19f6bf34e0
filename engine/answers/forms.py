"""What the answer to a kind of English question looks like."""

import re

# Not a citation such as [12] or (3, 4), and not a part of a name such as H1N1.
_NUMBER = (
    r"(?<![\w\[(-])(?:\d[\d,.]*|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|twice"
    r"|half|dozen|hundreds?|thousands?|millions?)(?![\w\])])"
)
_DATE = (
    r"\b(?:1\d|20)\d\ds?\b(?![);])|\b(?:January|February|March|April|June|July|August|September"
    r"|October|November|December|century)\b"
)
_IS_A = r"s?(?: \([^)]*\))?(?:,? (?:is|are|was|refers|means|an?)\b|[:,])"
# A question, and its answer. {} stands for the words that the question's group has.
_FORMS = (
    (r".*how many times\b.*", r"\b(?:once|twice|times)\b"),
    (r".*how many (\w{3,6}).*", rf"{_NUMBER}(?: [\w-]+){{0,2}} {{}}"),
    (
        r".*\b(?:how (?:much|long|old|large|big|far|often)|what (?:percent\w*|version|size))\b.*",
        _NUMBER,
    ),
    (r"when (?:did|was|were)\b.*|.*\b(?:what|which) (?:year|date|century)\b.*", _DATE),
    (
        r"(?:what|who)(?: is| are| was|'s)(?: an?| the)? ((?:[\w-]+ ){0,2}[\w-]+?)s?\W*",
        f"{{}}{_IS_A}",
    ),
)


def answer_form(question: str) -> re.Pattern[str] | None:
    for asked, answer in _FORMS:
        if found := re.fullmatch(asked, question, re.IGNORECASE):
            words = re.escape(found[1]) if found.groups() else ""
            return re.compile(answer.replace("{}", words), re.IGNORECASE)
    return None
