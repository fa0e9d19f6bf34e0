"""What a document gives: the matches of a selector, and the names that make up its structure."""

import json
import re
from typing import NamedTuple


class Match(NamedTuple):
    text: str
    markup: str
    place: range  # in the document's text; empty for a value that the expression worked out


class Part(NamedTuple):
    kind: str  # class, id, test id, form field or JSON key
    name: str
    holder: str  # the tag, or the type of the JSON value

    @property
    def selector(self) -> str:
        """An expression that finds it."""
        if self.kind == "JSON key":
            return self.name
        if self.kind in ("class", "id") and re.fullmatch(r"[a-zA-Z_][\w-]*", self.name):
            return ("." if self.kind == "class" else "#") + self.name
        test = {"class": "class~", "id": "id", "test id": "data-testid"}.get(self.kind, "name")
        return f"[{test}={json.dumps(self.name, ensure_ascii=False)}]"
