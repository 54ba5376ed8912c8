"""The backup file: lines of JSON in gzip.

A header comes first. Each table is an object that describes it, then lists of its rows. The last
line is a digest of all the others.
"""

import base64
import gzip
import hashlib
import json
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import date, datetime
from importlib.metadata import version
from pathlib import Path
from typing import IO, Any
from uuid import UUID

from django.core.management import CommandError
from django.utils import timezone

FORMAT = "topout-backup"
VERSION = 1
_OPENING = f'{{"format":"{FORMAT}",'.encode()
_LONGEST_LINE = 2**28

Rows = Sequence[Sequence[Any]]


@dataclass(frozen=True)
class Table:
    name: str
    columns: list[str]
    # Higher than any row's id once the newest row is deleted, and history may still name that one.
    last_id: int | None


@dataclass(frozen=True)
class Header:
    release: str
    made_at: datetime
    migrations: set[tuple[str, str]]


def write(
    file: IO[bytes], migrations: Iterable[tuple[str, str]], parts: Iterable[Table | Rows]
) -> None:
    header = {
        "format": FORMAT,
        "version": VERSION,
        "release": version("topout"),
        "made_at": timezone.now().isoformat(),
        "migrations": sorted(migrations),
    }
    with gzip.GzipFile("", "wb", compresslevel=1, fileobj=file) as packed:
        packed.write(line := _line(header))
        digest = hashlib.sha256(line)
        for part in parts:
            packed.write(line := _line(asdict(part) if isinstance(part, Table) else part))
            digest.update(line)
        packed.write(_line({"sha256": digest.hexdigest()}))


def is_backup(path: Path) -> bool:
    """Whether the file begins as a backup does. It may still be damaged."""
    with path.open("rb") as file, suppress(gzip.BadGzipFile, EOFError, zlib.error):
        return gzip.GzipFile(fileobj=file).read(len(_OPENING)) == _OPENING
    return False


def verify(path: Path) -> Header:
    """Read every byte of a backup and return its header, or raise `CommandError`."""
    if path.exists() and not path.is_file():
        raise CommandError(f"{path} is not a file.")
    if not is_backup(path):
        raise CommandError(f"{path} is not a Topout backup, or its beginning is damaged.")
    lines = _lines(path)
    try:
        fields = json.loads(next(lines))
        if fields["version"] > VERSION:
            raise from_newer_release(path)
        migrations = {(app, name) for app, name in fields["migrations"]}
        header = Header(fields["release"], datetime.fromisoformat(fields["made_at"]), migrations)
    except (ValueError, KeyError, TypeError):
        raise damaged(path) from None
    for _line in lines:
        pass
    return header


def read(path: Path) -> Iterator[Table | Rows]:
    lines = _lines(path)
    next(lines)
    for part in map(json.loads, lines):
        yield Table(**part) if isinstance(part, dict) else part


def damaged(path: Path) -> CommandError:
    return CommandError(f"{path} is damaged or incomplete. Nothing was changed.")


def from_newer_release(path: Path) -> CommandError:
    return CommandError(f"{path} was made by a newer release of Topout. Upgrade, then restore it.")


def _lines(path: Path) -> Iterator[bytes]:
    """All but the last, which must be their digest."""
    digest = hashlib.sha256()
    try:
        with gzip.open(path) as file:
            line = file.readline(_LONGEST_LINE)
            while following := file.readline(_LONGEST_LINE):
                digest.update(line)
                yield line
                line = following
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise damaged(path) from None
    if line != _line({"sha256": digest.hexdigest()}):
        raise damaged(path)


def _line(content: object) -> bytes:
    return json.dumps(content, separators=(",", ":"), default=_as_text).encode() + b"\n"


def _as_text(value: object) -> str:
    """As Django stores it in SQLite, a form that PostgreSQL reads too. Times are in UTC."""
    match value:
        case datetime():
            return str(value.replace(tzinfo=None))
        case date():
            return value.isoformat()
        case UUID():
            return value.hex
        case bytes():
            return base64.b64encode(value).decode()
    raise TypeError(f"A backup cannot hold a {type(value).__name__}.")
