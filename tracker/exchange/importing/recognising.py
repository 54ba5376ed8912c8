"""Which stored play a row stands for, when its key no longer says.

A row's key changes if the row is edited, or is read another way than before. Its play is then
one that no row accounts for, and is found by likeness.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError

from tracker.clubs.models import Player
from tracker.clubs.similar import NameMatcher
from tracker.exchange.importing.job import Job
from tracker.exchange.importing.keys import KeyReader
from tracker.exchange.importing.remembering import recalled
from tracker.exchange.readers.sheets.columns import names_in
from tracker.exchange.readers.sheets.dates import spell
from tracker.exchange.readers.sheets.names import folded
from tracker.exchange.readers.sheets.words import numbers_in
from tracker.exchange.reading import Found, Person
from tracker.exchange.sealing import SealedPlays
from tracker.plays.drafts import SeatDraft
from tracker.plays.models import Action, Change, Kind
from tracker.storage.bulk import batched

_MOST = 30_000
"""Of rows, and of plays, that are compared."""
_MOST_A_DAY = 300
_GUEST = ""


class Result(NamedTuple):
    """A play in outline. A person is a player's id, a new name, or `_GUEST`."""

    day: date | None
    counts: tuple[tuple[int | str, int | None], ...]
    winner: int | str | None

    @property
    def people(self) -> Counter[int | str]:
        return Counter(person for person, _count in self.counts)

    @property
    def numbers(self) -> list[int]:
        return sorted(count for _person, count in self.counts if count is not None)


class Stored(NamedTuple):
    """One version of a play that no row accounts for."""

    play: int
    result: Result
    is_from_this_sheet: bool
    is_from_a_sheet: bool
    after: int
    """The latest play before it that a row does account for."""


@dataclass
class Unknown:
    """A row whose key is new."""

    number: int
    found: Found
    result: Result
    after: int

    @cached_property
    def cells(self) -> list[str]:
        origin = self.found.origin
        assert origin
        return [
            c for row in origin.rows for at, c in enumerate(row[:100]) if at not in origin.prose
        ]

    @cached_property
    def days(self) -> set[date]:
        """As written, and any other on its row, such as when a form was sent."""
        assert self.found.origin
        own = self.found.origin.day
        spelt = ({one.dmy, one.mdy} for cell in self.cells if (one := spell(cell)))
        return {own, *(day for both in spelt if own not in both for day in both if day)}

    @cached_property
    def names(self) -> set[str]:
        return {name for cell in self.cells for name in (folded(cell), *names_in(cell))}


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
        self.seated: set[str] = set()
        """Every name that today's reading takes for a player."""
        self.names: dict[int, set[str]] = defaultdict(set)
        """What each stored player has been called."""

    def go_through(self, keys: KeyReader) -> None:
        days = set(self.club.play_keys.values_list("play__played_on", flat=True).distinct())
        items = enumerate(self.job.reading.items, start=1)
        after = since = others = 0
        for batch in batched(items, 1000):
            plays = [(number, item) for number, item in batch if isinstance(item, Found)]
            if (others := 0 if plays else others + 1) > 5:
                return
            for number, found, _keys, play in keys.look_up(plays):
                if len(self.seated) < _MOST:
                    self.seated.update(folded(seat.name) for seat in found.draft.players)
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
            if _is_redated(pairs) or _is_renamed(pairs):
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
            scored = ((self._likeness(row, one), one.play) for one in near)
            best = sorted((-score, row.number, play) for score, play in scored if score)
            pairs += best[: 1 + _MOST * 10 // len(self.rows)]
        edited: dict[int, int] = {}
        taken = set()
        for _score, number, play in sorted(pairs):
            if number not in edited and play not in taken:
                edited[number] = play
                taken.add(play)
        return edited

    def _likeness(self, row: Unknown, stored: Stored) -> int:
        """0 if the row cannot be taken for the play."""
        new, old = row.result, stored.result
        shared = (new.people & old.people).total()
        others = max(len(new.counts), len(old.counts)) - shared
        same_numbers, same_winner = new.numbers == old.numbers, new.winner == old.winner
        is_in_place = stored.is_from_this_sheet and stored.after == row.after
        score = 1 + 2 * shared + same_winner + same_numbers + is_in_place
        score += len({*new.counts} & {*old.counts})
        is_same = same_winner and Counter(new.counts) == Counter(old.counts)
        if old.day != new.day and old.day not in row.days:
            # One with nothing before it may just have been dropped from the sheet's top.
            is_moved = stored.is_from_this_sheet and stored.after != 0
            return is_same * (2 * is_in_place or is_moved)
        if is_same and stored.is_from_a_sheet:
            return score  # the key also tells whether the winner was named or worked out
        if stored.is_from_this_sheet and (shared > 1 or (others == 1 and same_numbers)):
            return score
        if others == 1 and same_numbers and self._is_respelt(new, old):
            return score
        return score if self._is_misread(row, old) else 0

    def _is_respelt(self, new: Result, old: Result) -> bool:
        gone, come = old.people - new.people, new.people - old.people
        if len(new.counts) != len(old.counts) or (new.winner in come) != (old.winner in gone):
            return False
        names = [self.names[one] if isinstance(one, int) else {one} for one in (*gone, *come)]
        is_new = all(isinstance(one, str) for one in come) or self.seated.isdisjoint(names[0])
        return is_new and any(map(NameMatcher(names[0]).closest, filter(None, names[-1])))

    def _is_misread(self, row: Unknown, old: Result) -> bool:
        """Whether the play is what this very row gave when its columns were read otherwise."""
        others = [one for one in old.people - row.result.people if isinstance(one, int)]
        spelt = [self.names[one] & row.names for one in others]
        numbers = {number for cell in row.cells for number in numbers_in(cell)}
        if not all(spelt) or not (
            numbers.issuperset(old.numbers) or old.numbers == row.result.numbers
        ):
            return False
        if any(names.isdisjoint(self.seated) for names in spelt):
            return True  # it has a player who is none, such as "Margin"
        is_inferred = bool(row.found.origin and row.found.origin.is_inferred)
        is_poorer = len(old.numbers) < len(row.result.numbers) or len(old.counts) < len(
            row.result.counts
        )
        is_other_numbers = bool(old.numbers) and not row.result.numbers
        return (
            is_inferred
            and not others
            and ((is_poorer and old.winner == row.result.winner) or is_other_numbers)
        )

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
            return _GUEST
        try:
            player = self.job.cast.player(Person(seat.name))
        except ValidationError:
            return seat.name
        if player.pk:
            self.names[player.pk].add(player.name_key)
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
            self.names[pk].add(folded(content["name"]))
        return set(
            Player.with_removed.filter(pk__in=ids, is_guest=True).values_list("pk", flat=True)
        )


def _is_redated(pairs: list[tuple[Result, Result]]) -> bool:
    """The same results in the same order, and varied enough for that to be no chance."""
    results = {(frozenset(new.counts), new.winner) for new, _old in pairs}
    is_same = all((Counter(a.counts), a.winner) == (Counter(b.counts), b.winner) for a, b in pairs)
    return is_same and len(results) > 3


def _is_renamed(pairs: list[tuple[Result, Result]]) -> bool:
    """The same days and numbers, and each winner under one other name throughout."""
    shapes = (
        (a.day, a.numbers, len(a.counts)) == (b.day, b.numbers, len(b.counts)) for a, b in pairs
    )
    winners = {(new.winner, old.winner) for new, old in pairs}
    is_one_for_one = all(len({pair[side] for pair in winners}) == len(winners) for side in (0, 1))
    is_renamed = any(isinstance(new, str) and new != old for new, old in winners)
    is_varied = len({new.day for new, _old in pairs}) > 2 and 1 < len(winners) < len(pairs)
    return all(shapes) and is_one_for_one and is_renamed and is_varied


def _of_log(content: dict[str, Any], guests: set[int]) -> Result:
    seats = content["players"]
    people = [_GUEST if seat["player"] in guests else seat["player"] for seat in seats]
    counts = tuple(zip(people, (seat["columns_claimed"] for seat in seats), strict=True))
    winner = next(one for one, seat in zip(people, seats, strict=True) if seat["winner"])
    return Result(date.fromisoformat(content["played_on"]), counts, winner)
