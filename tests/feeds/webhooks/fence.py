"""Keeps webhook tests off every network, even if the product's own guard were broken."""

import socket

LOOPBACK = "127.0.0.1"


class Fence:
    """Stands in for `socket` in the transport. It asks no resolver, and reaches only `ports`."""

    SOCK_STREAM = socket.SOCK_STREAM

    def __init__(self, ports=()):
        self.ports = set(ports)
        self.names = {LOOPBACK: [LOOPBACK]}
        self.lookups, self.connections = [], []

    def getaddrinfo(self, host, port, **options):
        self.lookups.append(host)
        if host not in self.names:
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        found = self.names[host]
        return [(0, 0, 0, "", (one, port)) for one in (found() if callable(found) else found)]

    def create_connection(self, address, timeout):
        self.connections.append(address)
        host, port = address
        if host != LOOPBACK or port not in self.ports:
            raise ConnectionRefusedError
        return socket.create_connection((LOOPBACK, port), timeout)
