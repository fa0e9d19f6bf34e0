"""Errors whose text is written for the user: each names the cause and the next step."""


class SeekpaneError(Exception):
    """Something that the user can mend."""


class UsageError(SeekpaneError):
    """The input is wrong. Nothing was sent or changed."""


class FieldError(UsageError):
    """One setting or key is wrong. Its name is apart from the `rest`, so a form can use a label."""

    def __init__(self, key: str, rest: str, quote: str = "") -> None:
        super().__init__(f"{quote}{key}{quote}{rest}")
        self.key, self.rest = key, rest


class SettingsError(SeekpaneError):
    """The settings file cannot be read or written."""


class KeyringError(SeekpaneError):
    """The system keyring is missing or did not open."""


class NoKeyring(KeyringError):
    """This system has no keyring at all, as opposed to one that is locked."""


class StoreError(SeekpaneError):
    """The database cannot be used."""


class DamagedRecord(StoreError):
    """One stored page or search cannot be read. The rest of the database can."""


class TracesRemain(StoreError):
    """Something is deleted, but its words may still be in the database's files."""
