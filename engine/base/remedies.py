"""Every remedy that the command line and the window word differently, in that order."""

from enum import StrEnum

from engine.base.messages import Message, Remedy, remedies_of


class Action(StrEnum):
    """What a remedy's button does. History stores these values."""

    SETTINGS = "settings"
    RESET_SETTINGS = "reset-settings"
    TRY_NOW = "try-now"
    INSPECT = "inspect"
    FORWARD_PORT = "forward-port"
    SHOW_EVERYTHING = "show-everything"


def offers(message: str, action: Action) -> bool:
    return any(each.action == action for each in remedies_of(message))


def _remedy(command_line: str, window: str, action: str = "", setting: str = "") -> Message:
    return Message(Remedy(command_line, window, action, setting))


def by_setting(step: str, key: str, value: str = "", *, end: str = ".") -> Message:
    """`step` begins the sentence, as "Add the key" does."""
    command = f"seekpane config set {key} {value}".strip()
    return _remedy(
        f"{step} with `{command}`{end}", f"{step} in Settings{end}", Action.SETTINGS, key
    )


def switch_on(name: str) -> Message:
    return _remedy(
        f"Switch {name} on with `seekpane config unset backends-off`.",
        f"Switch {name} on in Settings.",
        Action.SETTINGS,
        "backends-off",
    )


def accept_terms(backend: str) -> Message:
    return by_setting("If you agree, accept its terms", "accepted-terms", backend)


def list_them(command: str) -> Message:
    return _remedy(f"`seekpane {command}` lists them.", "It may have been deleted.")


def recorded(text: str, otherwise: str = "") -> Message:
    """Text that was kept without its parts. If it quotes code, the window shows `otherwise`."""
    return _remedy(text, otherwise) if "`" in text else Message(text)


ALLOW_PUBLIC = _remedy(
    "Public services were not asked, because `public-fallback` is off.",
    "Public services were not asked, because “Fall back to public services” is off.",
    Action.SETTINGS,
    "public-fallback",
)
RESET_SETTINGS = _remedy(
    "Nothing is sent until you mend it, or reset it with `seekpane config reset`.",
    "Nothing is sent until you mend it, or reset it.",
    Action.RESET_SETTINGS,
)
TRY_NOW = _remedy(
    "Wait, use `--try-now`, or use another backend.",
    "Wait, use “Try now”, or use another backend.",
    Action.TRY_NOW,
)
INSPECT = _remedy(
    "Look at the raw reply with `--har FILE`, or use another backend.",
    "Look at the raw reply, or use another backend.",
    Action.INSPECT,
)
SHOW_EVERYTHING = _remedy("`read --all` gives all of it.", "", Action.SHOW_EVERYTHING)
GIVE_PASSWORD = _remedy("Give it with `seekpane read --ask-password`.", "")
SEE_PAGES = _remedy("Open it in Seekpane's window or your browser to see them.", "")
_NO_LOCALHOST = "The phone cannot reach this link: to it, localhost is itself."
FORWARD_PORT = _remedy(
    f"({_NO_LOCALHOST} Send it again with `--reverse`.)",
    f"({_NO_LOCALHOST} Send it again and forward the port.)",
    Action.FORWARD_PORT,
)
USE_OWN_ADDRESS = _remedy(*[f"({_NO_LOCALHOST} Use this computer's address.)"] * 2)
REINSTALL_MODEL = _remedy(
    "Install it again with `seekpane model install`.",
    "Install it again in Settings.",
    Action.SETTINGS,
    "answers",
)
MODEL_FROM_FOLDER = _remedy(
    "Try again, or get its files another way and use `seekpane model install --from FOLDER`.",
    "Try again, or get its files another way and use “From a folder”.",
)
SELECT_IN_ANY_SITE = _remedy(
    "For another site, give --select or --suggest.", "Choose Another site."
)
NAME_BACKEND = _remedy("If it is one, name its backend with --backend.", "If it is one, pick it.")
UNPACK = _remedy(
    "If it is compressed, unpack it or save it again with `curl --compressed`.",
    "If it is compressed, unpack it.",
)
GIVE_STATUS = _remedy("give --status, or use `curl -i`.", "save the reply with its headers.")
WIKIPEDIA_LIMIT = _remedy(
    "10 requests a minute, or 200 with `wikipedia-contact`, which it also sees.",
    "10 requests a minute, or 200 if you give a contact, which it also sees.",
)
