import pytest

from whyscale.monitor.hosts import Hosts

CASES = {
    "localhost with a port": ("127.0.0.1", [], "localhost:8642", True),
    "in any case, with a final dot": ("127.0.0.1", [], "LocalHost.", True),
    "a loopback address": ("127.0.0.1", [], "127.0.0.1:1", True),
    "IPv6 loopback": ("::1", [], "[::1]:8642", True),
    "a foreign name": ("127.0.0.1", [], "example.test:8642", False),
    "a name that starts as localhost": ("127.0.0.1", [], "localhost.example.test", False),
    "a name that starts as an address": ("127.0.0.1", [], "127.0.0.1.example.test", False),
    "a user before the name": ("127.0.0.1", [], "localhost:1@example.test", False),
    "a foreign address": ("127.0.0.1", [], "192.0.2.1", False),
    "no header": ("127.0.0.1", ["not a name"], "", False),
    "a name that was allowed": ("127.0.0.1", ["Proxy.test:443"], "proxy.test", True),
    "off loopback, any name": ("0.0.0.0", [], "example.test", True),
    "off loopback with a list, another name": ("0.0.0.0", ["whyscale"], "example.test", False),
    "off loopback with a list, the pod's address": ("0.0.0.0", ["whyscale"], "192.0.2.1:8642", True),
}


@pytest.mark.parametrize(("bound_to", "also", "header", "allowed"), CASES.values(), ids=CASES)
def test_host(bound_to, also, header, allowed):
    assert Hosts(bound_to, also).allow(header) is allowed
