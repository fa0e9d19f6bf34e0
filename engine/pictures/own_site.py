"""Whether two links are on one site, by the Public Suffix List."""

from functools import cache
from typing import Any

from engine.base.links import ascii_host, host_of


def is_same_site(one: str, other: str) -> bool:
    """img.bbc.co.uk and www.bbc.co.uk are one site. a.github.io and b.github.io are two."""
    first, second = (ascii_host(host_of(each)) for each in (one, other))
    return bool(first) and (first == second or _site(first) == _site(second))


def _site(host: str) -> str:
    is_address = ":" in host or host.rpartition(".")[2][:1].isdigit()
    return host if is_address else _suffixes().privatesuffix(host) or host


@cache
def _suffixes() -> Any:
    from publicsuffixlist import PublicSuffixList

    return PublicSuffixList()
