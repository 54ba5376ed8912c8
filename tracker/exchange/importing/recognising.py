"""Which stored play a row stands for, when its key no longer says.

A row's key changes if the row is edited, or is read another way than before. Its play is then
one that no row accounts for, and is found by likeness.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date
from typing import Any

from django.core.exceptions import ValidationError

from tracker.clubs.models import Player
from tracker.exchange.importing.job import Job
from tracker.exchange.importing.keys import KeyReader
from tracker.exchange.importing.likeness import (
    GUEST,
    Judge,
    Result,
    Stored,
    Unknown,
    is_redated,
    is_renamed,
)
from tracker.exchange.importing.remembering import recalled
from tracker.exchange.readers.sheets.names import folded
from tracker.exchange.reading import Found, Person
from tracker.exchange.sealing import SealedPlays
from tracker.plays.drafts import SeatDraft
from tracker.plays.models import Action, Change, Kind
from tracker.storage.bulk import batched

_MOST = 30_000
"""Of rows, and of plays, that are compared."""
_MOST_A_DAY = 300


def recognise(job: Job, sealed: SealedPlays) -> tuple[set[int], dict[int, int]]:
    """The plays that a sheet's rows stand for, and for each changed row, by number, its play."""
    if not job.reading.tables or job.reading.is_cut_short or not job.club.play_keys.exists():
        return set(), {}
    finder = _Finder(job)
    finder.go_through(KeyReader(job, sealed))
    edited = finder.pair_all_in_turn() or finder.pair()
    return finder.known | set(edited.values()), edited


class _Finder:
    def __init__(self, job: Job) -> None:
        self.job, self.club = job, job.club
        self.known: set[int] = set()
        self.rows: list[Unknown] = []
        self.judge = Judge()

    def go_through(self, keys: KeyReader) -> None:
        days = set(self.club.play_keys.values_list("play__played_on", flat=True).distinct())
        items = enumerate(self.job.reading.items, start=1)
        after = since = others = 0
        for batch in batched(items, 1000):
            plays = [(number, item) for number, item in batch if isinstance(item, Found)]
            if (others := 0 if plays else others + 1) > 5:
                return
            for number, found, _keys, play in keys.look_up(plays):
                if len(self.judge.seated) < _MOST:
                    self.judge.seated.update(folded(seat.name) for seat in found.draft.players)
                after, since = (play, 0) if play else (after, since + 1)
                if play:
                    self.known.add(play)
                elif len(self.rows) < _MOST and not found.draft.uuid:
                    row = Unknown(number, found, self._of_row(found), after)
                    self.rows += (
                        [row]
                        if since < (20 if after else _MOST_A_DAY * 10)
                        or not days.isdisjoint(row.days)
                        else []
                    )

    def pair_all_in_turn(self) -> dict[int, int]:
        """For a sheet in which every row has changed, by having other dates or other names."""
        imports = self.club.imports.filter(is_undone=False, added__range=(5, len(self.rows)))
        for record in imports.order_by("-pk")[:5] if not self.known else ():
            log = Change.objects.filter(kind=Kind.PLAY, action=Action.CREATED).order_by("number")
            plays = log.filter(object_id__in=record.play_keys.values("play"))
            versions = list(plays.values_list("content", flat=True))
            guests = self._meet({seat["player"] for one in versions for seat in one["players"]})
            pairs = [
                (r.result, _of_log(v, guests)) for r, v in zip(self.rows, versions, strict=False)
            ]
            if is_redated(pairs) or is_renamed(pairs):
                return {r.number: v["id"] for r, v in zip(self.rows, versions, strict=False)}
        return {}

    def pair(self) -> dict[int, int]:
        """The likeliest pairs first, and of equal ones the earliest."""
        by_day, by_place = defaultdict(list), defaultdict(list)
        for stored in self._unaccounted() if self.rows else ():
            by_day[stored.result.day].append(stored)
            by_place[stored.after].append(stored)
        pairs = []
        for row in self.rows:
            near = [one for day in row.days for one in by_day[day][:_MOST_A_DAY]]
            near += by_place[row.after][:20]
            scored = ((self.judge.likeness(row, one), one.play) for one in near)
            best = sorted((-score, row.number, play) for score, play in scored if score)
            pairs += best[: 1 + _MOST * 10 // len(self.rows)]
        edited: dict[int, int] = {}
        taken = set()
        for _score, number, play in sorted(pairs):
            if number not in edited and play not in taken:
                edited[number] = play
                taken.add(play)
        return edited

    def _of_row(self, found: Found) -> Result:
        seats = found.draft.players
        counts = [len(s.columns) if s.columns is not None else s.columns_claimed for s in seats]
        people = list(map(self._person, seats))
        merits = [
            (s.winner, count or 0, s.place == 1) for s, count in zip(seats, counts, strict=True)
        ]
        winner = people[merits.index(max(merits))]
        return Result(found.draft.played_on, tuple(zip(people, counts, strict=True)), winner)

    def _person(self, seat: SeatDraft) -> int | str:
        if seat.guest or not seat.name:
            return GUEST
        try:
            player = self.job.cast.player(Person(seat.name))
        except ValidationError:
            return seat.name
        if player.pk:
            self.judge.names[player.pk].add(player.name_key)
        return player.pk or player.name

    def _unaccounted(self) -> Iterator[Stored]:
        keyed = self.club.play_keys.order_by("play").values_list(
            "play", "origin", "play__played_on"
        )
        overlapping = {origin for play, origin, _day in keyed.iterator() if play in self.known}
        ours = self._same_sheet(overlapping)
        days = {day for row in self.rows for day in row.days}
        apps = self.club.imports.filter(file_name__iregex=r"\.(json|xml|bgsplay)$")
        not_sheets = set(apps.values_list("pk", flat=True))
        found: dict[int, tuple[bool, bool, int]] = {}
        after = 0
        for play, origin, day in keyed.iterator():
            if play in self.known:
                after = play
            elif (origin in ours or day in days) and len(found) < _MOST:
                found[play] = origin in ours, origin not in not_sheets, after
        log = Change.objects.filter(kind=Kind.PLAY)
        for plays in batched(found, 500):
            versions = list(log.filter(object_id__in=plays).values_list("content", flat=True))
            guests = self._meet({seat["player"] for one in versions for seat in one["players"]})
            for content in versions:
                yield Stored(content["id"], _of_log(content, guests), *found[content["id"]])

    def _same_sheet(self, overlapping: set[int]) -> set[int]:
        """The imports of earlier versions of this sheet."""
        imports = self.club.imports.filter(is_undone=False)
        names = imports.filter(pk__in=overlapping).values("file_name")
        ours = overlapping | set(imports.filter(file_name__in=names).values_list("pk", flat=True))
        opening = {own for table in self.job.reading.to_remember for own in table.opening}
        for pk, answers in recalled(self.club).items():
            openings = (table["opening"] for table in answers["tables"])
            if any(len(opening.intersection(one)) > len(one) / 2 for one in openings):
                ours.add(pk)
        return ours

    def _meet(self, ids: Iterable[int]) -> set[int]:
        """Note all that these players have been called, and return the guests among them."""
        log = Change.objects.filter(kind=Kind.PLAYER, object_id__in=ids)
        for pk, content in log.values_list("object_id", "content"):
            self.judge.names[pk].add(folded(content["name"]))
        return set(
            Player.with_removed.filter(pk__in=ids, is_guest=True).values_list("pk", flat=True)
        )


def _of_log(content: dict[str, Any], guests: set[int]) -> Result:
    seats = content["players"]
    people = [GUEST if seat["player"] in guests else seat["player"] for seat in seats]
    counts = tuple(zip(people, (seat["columns_claimed"] for seat in seats), strict=True))
    winner = next(one for one, seat in zip(people, seats, strict=True) if seat["winner"])
    return Result(date.fromisoformat(content["played_on"]), counts, winner)
