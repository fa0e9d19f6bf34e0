"""Which addresses are private: this machine's own, or on its local network.

A link that someone else wrote must not make Seekpane fetch from those.
"""

import ipaddress
import re
import socket
from urllib.parse import unquote

from engine.base.links import ascii_host, host_of

_LOCAL_NAMES = re.compile(r"(.*\.)?(localhost|local|lan|internal|home\.arpa)|[^.]+")
# An IPv6 address in these holds an IPv4 address in its last 32 bits.
_HOLDING_IPV4 = tuple(map(ipaddress.IPv6Network, ("::ffff:0:0/96", "64:ff9b::/96", "::/96")))
_FAKE_IPS = ipaddress.IPv4Network("198.18.0.0/15")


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
    """Judged by the link alone, with nothing resolved. Names such as `nas.lan` count."""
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
    return bool(_LOCAL_NAMES.fullmatch(host))
