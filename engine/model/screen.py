"""What a phone shows."""

from enum import StrEnum


class Screen(StrEnum):
    """What a phone showed a moment after it opened a link."""

    IN_FRONT = "in_front"
    WELCOME = "welcome"
    LOCKED = "locked"
    ASLEEP = "asleep"
    CHOOSER = "chooser"
    OTHER_APP = "other_app"
    UNKNOWN = "unknown"

    @property
    def words(self) -> str:
        return _SCREENS[self]


_SCREENS = {
    Screen.IN_FRONT: "it is in front",
    Screen.WELCOME: "the browser is at its welcome screen",
    Screen.LOCKED: "it is behind the lock screen",
    Screen.ASLEEP: "the screen is off",
    Screen.CHOOSER: "the phone asks which app to use",
    Screen.OTHER_APP: "another app is in front",
    Screen.UNKNOWN: "what is on the screen could not be told",
}
