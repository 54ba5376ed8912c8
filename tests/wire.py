"""Clients that send a request piece by piece, or stop halfway."""

import http.client
import socket

from tests.installation import Reply


def opened(port, method, path, headers, body=b""):
    """A connection on which the request, or as much as is given of it, has been sent."""
    client = socket.socket()
    client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)  # or the kernel reads for it
    client.settimeout(60)
    client.connect(("127.0.0.1", port))
    lines = [f"{method} {path} HTTP/1.1"]
    lines += [f"{name}: {value}" for name, value in {"Host": "localhost", **headers}.items()]
    client.sendall("\r\n".join([*lines, "", ""]).encode() + body)
    return client


def reply_on(client):
    with client:
        reply = http.client.HTTPResponse(client)
        reply.begin()
        return Reply(reply.status, reply.headers, reply.read())


def chunks(body, size=7):
    pieces = [body[start : start + size] for start in range(0, len(body), size)]
    return b"".join(b"%x\r\n%s\r\n" % (len(piece), piece) for piece in [*pieces, b""])
