"""A remedy names a command. The window shows the same sentence with its own way of doing that."""

import re

SWITCH_ON = "with `seekpane config unset backends-off`"
_IN_THE_WINDOW = (
    (re.compile(r"with `seekpane config (?:set|unset) [^`]*`"), "in Settings"),
    (re.compile(r"with `--har FILE`"), "in the inspector"),
    (re.compile(r"with `--reverse`"), "and forward the port"),
    (re.compile(r"`--try-now`"), "“Try now”"),
    (re.compile(r"`public-fallback`"), "“Fall back to public services”"),
)


def by_setting(key: str) -> str:
    """The end of a sentence such as "Add the key …"."""
    return f"with `seekpane config set {key}`"


def how_to_accept(backend: str) -> str:
    return f"If you agree, accept its terms {by_setting(f'accepted-terms {backend}')}."


def for_the_window(text: str) -> str:
    for command, words in _IN_THE_WINDOW:
        text = command.sub(words, text)
    return text
