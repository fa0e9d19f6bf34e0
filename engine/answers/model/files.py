"""The model's files, and the hashes that they must have."""

import hashlib
from pathlib import Path
from typing import NamedTuple

from engine.base.messages import Message
from engine.base.remedies import REINSTALL_MODEL

NAME = "cross-encoder/ms-marco-MiniLM-L6-v2"


class ModelFile(NamedTuple):
    name: str
    size: int
    sha256: str

    def matches(self, content: bytes) -> bool:
        return hashlib.sha256(content).hexdigest() == self.sha256

    def read(self, folder: Path) -> bytes:
        """Its checked content. Raises BadFile."""
        try:
            with (folder / self.name).open("rb") as file:
                content = file.read(self.size + 1)
        except FileNotFoundError:
            raise BadFile(f"{self.name} is missing") from None
        except OSError as error:
            raise BadFile(f"{self.name} cannot be read ({error.strerror})") from None
        if content.startswith(b"version https://git-lfs"):
            raise BadFile(f"{self.name} is only a Git LFS pointer")
        if not self.matches(content):
            raise BadFile(f"{self.name} does not have the expected checksum")
        return content


class BadFile(Exception):
    """Its text is a clause that names the file and its fault."""


def damage_report(fault: BadFile) -> Message:
    return Message(f"The model is damaged: {fault}. Quotes are ranked by words.", REINSTALL_MODEL)


TOKENIZER = ModelFile(
    "tokenizer.json", 711_396, "d241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66"
)
WEIGHTS = ModelFile(
    "model.safetensors",
    90_870_598,
    "821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae",
)
FILES = (TOKENIZER, WEIGHTS)
SIZE = sum(each.size for each in FILES)
