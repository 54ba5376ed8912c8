"""Granian's processes would go on serving, and hold the port, once `serve` had been killed."""

import multiprocessing
import os
import signal
import threading
import time

SECONDS_TO_FINISH = 3


def end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        threading.Thread(target=_end_after, args=[parent], daemon=True).start()


def _end_after(parent: multiprocessing.process.BaseProcess) -> None:
    parent.join()
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(SECONDS_TO_FINISH)
    os._exit(1)
