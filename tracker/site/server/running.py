"""Start the workers, and stop them when asked to or when the terminal closes."""

import ctypes
import platform
import signal
import sys
from contextlib import suppress

from granian import Granian
from granian.constants import HTTPModes, Interfaces
from granian.http import HTTP1Settings
from granian.log import LogLevels

from tracker.site.server.orphans import SECONDS_TO_FINISH

CONNECTIONS_PER_WORKER = 4096
_BUFFER_PER_CONNECTION = 128 * 1024
_M_ARENA_MAX = -8


def run_server(address: str, port: int, workers: int) -> None:
    _use_one_heap()
    server = Granian(
        "tracker.site.server.gateway:create",
        factory=True,
        interface=Interfaces.ASGINL,
        http=HTTPModes.http1,
        http1_settings=HTTP1Settings(max_buffer_size=_BUFFER_PER_CONNECTION),
        websockets=False,
        address=address,
        port=port,
        workers=workers,
        backpressure=_allow_connections(),
        respawn_failed_workers=True,
        workers_kill_timeout=SECONDS_TO_FINISH,  # or Ctrl-C waits for ever on a busy worker
        log_level=LogLevels.error,
    )
    if sys.platform != "win32":
        # Granian would take a hang-up for an order to reload, even under nohup.
        is_ignored = signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
        on_hang_up = signal.SIG_IGN if is_ignored else server.signal_handler_interrupt
        server.on_startup(lambda: signal.signal(signal.SIGHUP, on_hang_up))
    server.serve()


def _allow_connections() -> int:
    """How many a worker may take. Each needs a socket, and perhaps a spool file."""
    if sys.platform == "win32":
        return CONNECTIONS_PER_WORKER
    import resource

    spare = 128
    wanted = 2 * CONNECTIONS_PER_WORKER + spare
    allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= allowed < wanted:
        with suppress(ValueError, OSError):
            raised = wanted if most == resource.RLIM_INFINITY else min(wanted, most)
            resource.setrlimit(resource.RLIMIT_NOFILE, (raised, most))
            allowed = raised
        return max(spare, allowed - spare) // 2
    return CONNECTIONS_PER_WORKER


def _use_one_heap() -> None:
    """glibc gives each thread a heap of its own, and each keeps its largest request's memory."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
