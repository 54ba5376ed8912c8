"""The keys that tell whether a file's play has been imported before."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import NamedTuple

from tracker.clubs.text import name_key, spelling_key
from tracker.exchange.importing.job import Job
from tracker.exchange.models import digest
from tracker.exchange.reading import Found
from tracker.exchange.sealing import SealedPlays
from tracker.plays.models import Play

_name_key = lru_cache(maxsize=4096)(name_key)
_spelling_key = lru_cache(maxsize=4096)(spelling_key)


class Keyed(NamedTuple):
    number: int
    """Among the file's items."""
    found: Found
    keys: list[str]
    """To store with it."""
    play: int | None
    """The stored play that it is known as."""


class KeyReader:
    """Goes through a file once, in order."""

    def __init__(self, job: Job, sealed: SealedPlays) -> None:
        self.job, self._sealed = job, sealed
        self._occurrences: dict[int, int] = {}

    def look_up(self, batch: Iterable[tuple[int, Found]]) -> list[Keyed]:
        club = self.job.club
        keyed = [(number, found, *self._keys(found)) for number, found in batch]
        wanted = [key for _number, _found, keys, older in keyed for key in keys + older]
        stored = dict(club.play_keys.filter(key__in=wanted).values_list("key", "play"))
        stored |= self._sealed.among(wanted)
        uuids = [found.draft.uuid for _number, found, *_keys in keyed if found.draft.uuid]
        own = dict(Play.with_deleted.filter(club=club, uuid__in=uuids).values_list("uuid", "pk"))
        return [
            Keyed(
                number,
                found,
                keys,
                (found.draft.uuid and own.get(found.draft.uuid))
                or next(filter(None, map(stored.get, keys + older)), None),
            )
            for number, found, keys, older in keyed
        ]

    def _keys(self, found: Found) -> tuple[list[str], list[str]]:
        """The keys to store for a play, and others that it may be stored under already."""
        ids = {*found.keys, *([f"uuid:{found.draft.uuid}"] if found.draft.uuid else [])}
        if ids:
            return [digest(one) for one in ids], []
        as_spelt = self._counted(_fingerprint(found, _spelling_key))
        names = [seat.name for seat in found.draft.players if "'" in _name_key(seat.name)]
        if not names or any(len(self.job.cast.roster.called(name)) > 1 for name in names):
            return [as_spelt], []
        # So that a sheet is still the same after an editor has curled its apostrophes.
        folded = self._counted(f"any apostrophe\n{_fingerprint(found, _name_key)}")
        return [folded], [as_spelt]

    def _counted(self, fingerprint: str) -> str:
        """Counting equal results is what tells a rematch from a repeated import."""
        result = digest(fingerprint)
        short = shortened(result)
        times = self._occurrences[short] = self._occurrences.get(short, 0) + 1
        return digest(f"{result}:{times}")


def shortened(key: str) -> int:
    """Still unique within a file, in a third of the memory."""
    return int(key[:15], 16)


def _fingerprint(found: Found, fold: Callable[[str], str]) -> str:
    """Stored keys are made from this, so it must never change."""
    draft = found.draft
    day = found.origin.day if found.origin else draft.played_on
    seats = (
        f"{fold(seat.name)}|{seat.winner:d}|{seat.columns_claimed if not seat.columns else ''}"
        f"|{','.join(map(str, sorted(seat.columns or ())))}"
        for seat in draft.players
    )
    return "\n".join([f"{day}|{draft.variant}", *sorted(seats)])
