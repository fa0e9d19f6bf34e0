"""Which hops of a read may lead to a private address."""

from enum import StrEnum

from engine.base.links import host_of


class Access(StrEnum):
    PUBLIC = "public"  # someone else wrote the link
    TYPED_HOST = "typed host"  # the user typed it
    ANY = "any"  # the setting is on, or the user chose to read it anyway

    def permits_private(self, asked: str, hop: str) -> bool:
        if self is Access.TYPED_HOST:
            return host_of(hop) == host_of(asked)
        return self is Access.ANY
