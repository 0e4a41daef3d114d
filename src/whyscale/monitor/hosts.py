"""Which Host headers are answered.

A web page can point its own domain at 127.0.0.1 and then read what is served there. Its requests carry that domain,
so refusing unknown names stops it.
"""

import re
from collections.abc import Collection
from ipaddress import IPv4Address, IPv6Address, ip_address

_HOST = re.compile(r"(?:\[(?P<v6>[0-9a-f:.]+)\]|(?P<name>[a-z0-9_.-]+))(?::\d{1,5})?")


class Hosts:
    def __init__(self, bound_to: str, also: Collection[str]) -> None:
        self.on_loopback = ip_address(bound_to).is_loopback
        self._also = {_name(host) for host in also} - {""}
        self.checked = self.on_loopback or bool(also)

    def allow(self, header: str) -> bool:
        name = _name(header)
        if not self.checked or name == "localhost" or name in self._also:
            return True
        address = _address(name)
        return address is not None and (address.is_loopback or not self.on_loopback)


def _name(host: str) -> str:
    found = _HOST.fullmatch(host.lower())
    return (found["v6"] or found["name"]).removesuffix(".") if found else ""


def _address(name: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(name)
    except ValueError:
        return None
