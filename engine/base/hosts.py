"""Which hosts are this machine or its local network.

A link that someone else wrote must not make Seekpane fetch from those.
"""

import ipaddress
import re
import socket
from urllib.parse import unquote

from engine.base.links import ascii_host, host_of

_LOCAL_ENDINGS = (".localhost", ".local", ".lan", ".internal", ".home.arpa")
_LOOPBACK = re.compile(r"(.+\.)?localhost|127(\.[0-9]+){3}|::1|0\.0\.0\.0")
# An IPv6 address in these holds an IPv4 address in its last 32 bits.
_HOLDING_IPV4 = tuple(map(ipaddress.IPv6Network, ("::ffff:0:0/96", "64:ff9b::/96", "::/96")))
_FAKE_IPS = ipaddress.IPv4Network("198.18.0.0/15")


def is_this_machine(host: str) -> bool:
    return bool(_LOOPBACK.fullmatch(host))


def is_local_host(host: str) -> bool:
    """Whether a host that the user gave is off the public internet. It is no guard for links."""
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:
        return _is_local_name(host) or host.endswith(".onion")


def default_scheme(host: str, port: int | None) -> str:
    """The scheme for an address that was typed without one."""
    return "http" if is_local_host(host) and port not in (443, 8443) else "https"


def _is_local_name(host: str) -> bool:
    return "." not in host or host.endswith(_LOCAL_ENDINGS)


def is_private_address(text: str) -> bool:
    address = ipaddress.ip_address(text.partition("%")[0])
    if isinstance(address, ipaddress.IPv6Address):
        if any(address in each for each in _HOLDING_IPV4):
            address = ipaddress.IPv4Address(int(address) & 0xFFFFFFFF)
        elif address.sixtofour or address.is_site_local:
            return not address.sixtofour or is_private_address(str(address.sixtofour))
    return not address.is_global or address.is_multicast


def is_private_answer(text: str) -> bool:
    """Whether the address that a name resolved to is private.

    VPNs such as Clash and Surge answer every name with a fake IP, and tunnel the connection.
    """
    address = ipaddress.ip_address(text.partition("%")[0])
    return address not in _FAKE_IPS and is_private_address(text)


def is_private_link(url: str) -> bool:
    """Whether the link itself names a private host, such as `nas.lan`. Nothing is resolved."""
    host = ascii_host(unquote(host_of(url))).lower().rstrip(".")
    try:
        return is_private_address(host)
    except ValueError:
        pass
    if re.fullmatch(r"(0x[0-9a-f]*|[0-9]+)(\.(0x[0-9a-f]*|[0-9]+)){0,3}", host):
        try:  # 2130706433, 0x7f.1 and 127.1 are all 127.0.0.1
            return is_private_address(socket.inet_ntoa(socket.inet_aton(host)))
        except OSError:
            return True
    return bool(host) and (_is_local_name(host) or host == "home.arpa")
