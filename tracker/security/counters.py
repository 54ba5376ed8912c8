"""Counters that expire, shared by the workers of one machine.

They are a hash table in a file of at most 1 MB. The database will not do, since a read must not
wait for its write lock, and Django's file cache neither adds atomically nor cheaply.
"""

import hashlib
import io
import os
import struct
import threading
import time
from pathlib import Path
from typing import IO, NamedTuple

from django.conf import settings
from django.core.files import locks

BUCKETS = 2**13
SLOTS_PER_BUCKET = 8
_SLOT = struct.Struct("<QII")
_BUCKET_BYTES = SLOTS_PER_BUCKET * _SLOT.size
_LARGEST = 2**32 - 1

_in_memory = io.BytesIO()
_in_memory_lock = threading.Lock()


class Tally(NamedTuple):
    total: int
    ends_at: int

    @property
    def seconds_left(self) -> int:
        return max(1, self.ends_at - int(time.time()))


def add(key: str, amount: int, seconds: int) -> Tally:
    """Change a counter, which lasts `seconds` from when it leaves zero."""
    # Salted, so that nobody can choose keys that crowd out another.
    digest = hashlib.blake2b(f"{settings.SECRET_KEY}{key!a}".encode(), digest_size=8).digest()
    mark = int.from_bytes(digest)
    try:
        with open(path(), "r+b", buffering=0, opener=_creating) as table:
            locks.lock(table, locks.LOCK_EX)
            return _add_in(table, mark, amount, seconds)
    except OSError:  # such as a full disk: each worker then counts by itself
        with _in_memory_lock:
            return _add_in(_in_memory, mark, amount, seconds)


def path() -> Path:
    folder: Path = settings.DATA_FOLDER
    return folder / "counters"


def _creating(name: str, flags: int) -> int:
    return os.open(name, flags | os.O_CREAT, 0o600)


def _add_in(table: IO[bytes], mark: int, amount: int, seconds: int) -> Tally:
    now, start = int(time.time()), mark % BUCKETS * _BUCKET_BYTES
    table.seek(start)
    slots = list(_SLOT.iter_unpack(table.read(_BUCKET_BYTES).ljust(_BUCKET_BYTES, b"\0")))
    marks = [slot[0] for slot in slots]
    if mark in marks:
        index = marks.index(mark)
        _mark, total, ends_at = slots[index]
    else:
        # The lowest count gives way, so a flood of new keys frees nobody who is being refused.
        totals = [total if ends_at > now else 0 for _mark, total, ends_at in slots]
        index, total, ends_at = totals.index(min(totals)), 0, 0
    if not total or not now < ends_at <= now + seconds:  # the clock may have been set back
        total, ends_at = 0, now + seconds
    tally = Tally(min(max(total + amount, 0), _LARGEST), ends_at)
    if tally.total or total:
        table.seek(start + index * _SLOT.size)
        table.write(_SLOT.pack(mark, *tally))
    return tally
