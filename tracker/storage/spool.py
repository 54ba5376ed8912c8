"""A list that is written once and read in order, and lies on disk once it is long."""

import pickle
from collections.abc import Iterator
from tempfile import SpooledTemporaryFile
from typing import Generic, TypeVar
from weakref import finalize

Item = TypeVar("Item")

_IN_MEMORY = 2**20


class Spool(Generic[Item]):
    def __init__(self) -> None:
        self._file = SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115 (closed with the spool)
        self._count = 0
        finalize(self, self._file.close)

    def __len__(self) -> int:
        return self._count

    def add(self, item: Item) -> None:
        """Each is pickled by itself, so add batches."""
        pickle.dump(item, self._file, pickle.HIGHEST_PROTOCOL)
        self._count += 1

    def __iter__(self) -> Iterator[Item]:
        self._file.seek(0)
        return (pickle.load(self._file) for _ in range(self._count))
