"""Somewhere to keep a long history out of memory until its plays can be put in order."""

import pickle
import weakref
from array import array
from os import SEEK_END
from tempfile import SpooledTemporaryFile
from typing import Generic, TypeVar

from tracker.exchange.reading import MEGABYTE

Value = TypeVar("Value")


class Shelf(Generic[Value]):
    """A list that moves to a private temporary file as it grows."""

    def __init__(self) -> None:
        self._file = SpooledTemporaryFile(8 * MEGABYTE)  # noqa: SIM115
        self._starts = array("Q")
        weakref.finalize(self, self._file.close)

    def __len__(self) -> int:
        return len(self._starts)

    def __getitem__(self, index: int) -> Value:
        start = self._starts[index]
        end = self._starts[index + 1] if index + 1 < len(self) else self._file.seek(0, SEEK_END)
        self._file.seek(start)
        value: Value = pickle.loads(self._file.read(end - start))
        return value

    def append(self, value: Value) -> None:
        self._starts.append(self._file.seek(0, SEEK_END))
        self._file.write(pickle.dumps(value))
