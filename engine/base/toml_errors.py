"""What is wrong with a TOML file, in words that lead to the place."""

import re
import tomllib
import unicodedata


def toml_problem(error: tomllib.TOMLDecodeError, text: str) -> str:
    """Describes the error, naming any odd character. The line may be secret, and is not shown."""
    lines = text.rstrip("\n").split("\n")
    problem = str(error).replace("at end of document", f"at line {len(lines)}")
    if place := re.search(r"at line (\d+), column (\d+)", problem):
        row, column = int(place[1]) - 1, int(place[2]) - 1
        character = lines[row][column : column + 1] if row < len(lines) else ""
        if character and not (character.isascii() and character.isprintable()):
            name = unicodedata.name(character, "a control character").lower()
            problem += f". The character there is U+{ord(character):04X}, {name}: type it again"
    return problem
