"""Bytes on their way in or out, kept so that no thread need wait for the network."""

import threading
from contextlib import suppress
from tempfile import SpooledTemporaryFile

IN_MEMORY = 128 * 1024


class Spool:
    """Small contents stay in memory. Larger ones go to a temporary file that has no name."""

    def __init__(self) -> None:
        self.file = SpooledTemporaryFile(IN_MEMORY)  # noqa: SIM115
        self.size = 0
        self._lock = threading.Lock()

    def append(self, data: bytes) -> None:
        with self._lock:
            self.file.seek(self.size)
            self.file.write(data)
            self.file.flush()
            self.size += len(data)

    def read(self, start: int, most: int) -> bytes:
        with self._lock:
            self.file.seek(start)
            return self.file.read(most)

    def close(self) -> None:
        with self._lock, suppress(OSError):  # closing flushes, which a full disk refuses again
            self.file.close()
