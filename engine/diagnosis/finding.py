"""One line of a diagnosis."""

from typing import NamedTuple

from engine.base.text import clean

TEXT_COLUMN = 25


class Finding(NamedTuple):
    subject: str
    good: bool | None  # None for what is neither, such as a part that is not set up
    text: str

    @property
    def line(self) -> str:
        mark = {True: "ok", False: "FAIL", None: ""}[self.good]
        return f"{mark:5}{self.subject}".ljust(TEXT_COLUMN) + clean(self.text)
