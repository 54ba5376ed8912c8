"""When the worker's process ends."""

import os
import signal
import sys
import threading
import time

SECONDS_TO_FINISH = 2


def when_told_to_stop(*, with_input: bool) -> threading.Event:
    """An event that a signal sets or, `with_input`, the end of standard input.

    The process then has a moment to end by itself. Any duty can be cut short without harm.
    """
    stopping = threading.Event()

    def await_end_of_input() -> None:
        while os.read(sys.stdin.fileno(), 1024):
            pass
        stopping.set()

    def end_soon_after() -> None:
        stopping.wait()
        time.sleep(SECONDS_TO_FINISH)
        os._exit(0)

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *details: stopping.set())
    threading.Thread(target=end_soon_after, daemon=True).start()
    if with_input:
        threading.Thread(target=await_end_of_input, daemon=True).start()
    return stopping
