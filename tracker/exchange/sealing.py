"""Import keys that no guess at an anonymised name can confirm.

A key is a plain digest, often of names. Those of an anonymised person and of their plays are
digested again under the installation's secret key, which no backup holds. An import looks for
both forms.
"""

from collections import Counter
from collections.abc import Collection, Iterable
from datetime import date
from functools import cached_property, lru_cache
from hashlib import blake2b
from typing import Any

from django.conf import settings
from django.db.models import QuerySet

from tracker.clubs.models import Club, Player
from tracker.exchange.models import Import
from tracker.plays.checking import CheckedPlay
from tracker.plays.models import Action, Change, Kind
from tracker.storage.bulk import batched

MARK = "~"

_Shape = tuple[date, str, tuple[tuple[int, int | None, tuple[int, ...]], ...]]
"""A result without its players."""


def sealed(key: str) -> str:
    """As long as a plain key. Its start tells which secret sealed it."""
    secret = _secret(settings.SECRET_KEY)
    return _prefix() + blake2b(key.encode(), key=secret, digest_size=13).hexdigest()


def seal(keys: QuerySet[Any]) -> None:
    """`keys` are of one club."""
    table = keys.model.objects
    for rows in batched(list(keys.exclude(key__startswith=MARK)), 500):
        for row in rows:
            row.key = sealed(row.key)
        stored = table.filter(club=rows[0].club_id, key__in=[row.key for row in rows])
        taken = set(stored.values_list("key", flat=True))
        table.filter(pk__in=[row.pk for row in rows if row.key in taken]).delete()
        table.bulk_update([row for row in rows if row.key not in taken], ["key"])


def seal_new_keys(record: Import) -> None:
    """A later file may name an anonymised person again."""
    keys = record.club.player_keys
    if players := set(keys.filter(key__startswith=MARK).values_list("player", flat=True)):
        seal(keys.filter(player__in=players))
        seal(record.play_keys.filter(play__seats__player__in=players).distinct())


class PlayersByKey(dict[str, Player | None]):
    def get(self, key: str, default: Any = None) -> Player | None:
        return super().get(key) or super().get(sealed(key), default)


class SealedPlays:
    """Tells which of a file's plays are stored under a sealed key."""

    def __init__(self, club: Club) -> None:
        self.club = club
        self._has_any = club.player_keys.filter(key__startswith=MARK).exists()

    def among(self, keys: Collection[str]) -> dict[str, int]:
        plain = {sealed(key): key for key in keys} if self._has_any else {}
        stored = self.club.play_keys.filter(key__in=plain).values_list("key", "play")
        return {plain[key]: play for key, play in stored}

    def claim(self, play: CheckedPlay) -> bool:
        """For keys sealed under another secret, as after a move: each stands for one play with
        its date, variant and result, whoever is named in it."""
        if not self._has_any or not self._unreadable:
            return False
        finishes = (finish._asdict() for finish in play.result.finishes)
        shape = _shape(play.played_on, play.variant, finishes)
        self._unreadable[shape] -= 1
        return self._unreadable[shape] >= 0

    @cached_property
    def _unreadable(self) -> Counter[_Shape]:
        keys = self.club.play_keys.filter(key__startswith=MARK).exclude(key__startswith=_prefix())
        as_imported = Change.objects.filter(
            kind=Kind.PLAY, action=Action.CREATED, object_id__in=keys.values("play")
        )
        return Counter(
            _shape(date.fromisoformat(play["played_on"]), play["variant"], play["players"])
            for play in as_imported.values_list("content", flat=True)
        )


def _shape(day: date, variant: str, finishes: Iterable[dict[str, Any]]) -> _Shape:
    facts = (
        (one["place"], one["columns_claimed"], tuple(one["columns"] or ())) for one in finishes
    )
    return day, variant, tuple(sorted(facts, key=repr))


def _prefix() -> str:
    return MARK + blake2b(_secret(settings.SECRET_KEY)).hexdigest()[:5]


@lru_cache(maxsize=1)
def _secret(secret_key: str) -> bytes:
    return blake2b(secret_key.encode(), person=b"import keys").digest()
