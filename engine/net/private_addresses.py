"""Refuses a private address twice: before connecting, and again once connected."""

import asyncio

import httpcore

from engine.base.hosts import is_private_answer, is_private_link
from engine.base.links import host_of


class PrivateAddress(Exception):
    """The link leads to a private address, and only public ones may be asked."""


async def refuse_private_link(url: str, *, resolve: bool) -> None:
    """Behind a proxy, do not `resolve`: the look-up would leak the name to local DNS."""
    if is_private_link(url):
        raise PrivateAddress
    if resolve:
        found = await asyncio.get_running_loop().getaddrinfo(host_of(url), None)
        if any(is_private_answer(str(each[4][0])) for each in found):
            raise PrivateAddress


def refuse_private_peer(stream: httpcore.AsyncNetworkStream) -> None:
    """A name may have been given another address since it was checked."""
    if is_private_answer(stream.get_extra_info("server_addr")[0]):
        raise PrivateAddress
