import io
import os
import sys
from argparse import ArgumentParser
from typing import Any

import segno
from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import connections

from tracker.clubs import links
from tracker.clubs.management.base import TopoutCommand
from tracker.site import network
from tracker.site.development_server import become_development_server
from tracker.site.server.running import run_server
from tracker.work.supervising import keep_worker_running


class Command(TopoutCommand):
    help = "Migrate the database and run the server."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets phones connect")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--workers", type=int, default=min(2, os.cpu_count() or 1), metavar="N")
        parser.add_argument("--demo", action="store_true", help="add the simulated club first")
        parser.add_argument("--no-worker", action="store_true", help="run no background worker")
        parser.add_argument("--reload", action="store_true", help="for development: follow edits")

    def handle(self, *, host: str, port: int, workers: int, demo: bool, **options: Any) -> None:
        if workers < 1 or not 0 < port < 65536:
            raise CommandError("--workers must be at least 1, and --port from 1 to 65535.")
        try:
            address = network.claim_address(host, port)
        except OSError as error:
            raise CommandError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from None
        if demo:
            call_command("demo", stdout=self.stdout)
        self._announce(address, port)
        connections.close_all()  # a connection must not be shared with the workers
        if not options.get("no_worker"):
            keep_worker_running(under_reloader=bool(options.get("reload")))
        if options.get("reload"):
            become_development_server(address, port)
        run_server(address, port, workers)

    def _announce(self, address: str, port: int) -> None:
        hosts = network.addresses_on_network() if address in network.ALL_INTERFACES else [address]
        likeliest, *others = (network.http_url(host, port) for host in hosts)
        links.note_address(likeliest)
        self.stdout.write(f"Topout is at {links.absolute('/')}  (Ctrl-C stops it)")
        if others and not settings.PUBLIC_URL:
            self.stdout.write(f"On this machine's other networks: {', '.join(others)}")
        self.stdout.write(f"Data folder: {settings.DATA_FOLDER}")
        if not network.is_loopback(address):
            self._print_qr_code(links.absolute("/"))
        if links.needs_setup():
            link = links.absolute(links.setup_path())
            self.stdout.write(f"\nCreate the first account with this one-time link:\n  {link}\n")
        self.stdout.flush()

    def _print_qr_code(self, url: str) -> None:
        code = io.StringIO()
        segno.make(url, micro=False).terminal(code, compact=True)
        try:
            code.getvalue().encode(sys.stdout.encoding)
            self.stdout.write(f"\nOn a phone, scan:\n{code.getvalue()}")
        except UnicodeEncodeError:
            self.stdout.write("This terminal cannot show a QR code; type the address instead.")
