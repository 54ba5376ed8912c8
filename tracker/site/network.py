"""The addresses at which a server can be reached."""

import socket
from ipaddress import ip_address

import ifaddr

ALL_INTERFACES = ("0.0.0.0", "::")


def claim_address(host: str, port: int) -> str:
    """The IP address to listen on. Raises `OSError` if it is unknown or the port is taken.

    Granian would share a port with another server in silence, so this is asked first.
    """
    family, *_rest, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
    with socket.create_server((str(address[0]), port), family=family):
        return str(address[0])


def is_loopback(address: str) -> bool:
    return ip_address(address).is_loopback


def addresses_on_network() -> list[str]:
    """This machine's addresses as other devices may know it, a home network's first."""
    found = [ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips]
    usable = [ip for ip in found if isinstance(ip, str) and not ip.startswith(("127.", "169.254."))]
    usable.sort(key=lambda ip: (not ip.startswith("192.168."), not ip.startswith("10.")))
    return usable or [socket.gethostname()]


def http_url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
