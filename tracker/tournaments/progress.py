"""How a tournament stands. It is worked out from seats and plays, and none of it is stored."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from games.tournaments.advancing import rounds_after
from games.tournaments.scoring import Score, standings
from games.tournaments.seating import table_sizes
from tracker.clubs.models import Player
from tracker.storage.snapshots import snapshot
from tracker.tournaments.models import Attendance, Entrant, Table, Tournament
from tracker.tournaments.tables import RoundState, TableState, read_tables


class Stage(models.TextChoices):
    OPEN = "open", _("Not started")
    RUNNING = "running", _("Under way")
    FINISHED = "finished", pgettext_lazy("a tournament", "Finished")


class Standing(NamedTuple):
    entrant: Entrant
    score: Score
    is_knocked_out: bool


@dataclass(frozen=True)
class Progress:
    tournament: Tournament
    entrants: Sequence[Entrant]
    """In the order in which they entered."""
    tables: Sequence[TableState]

    @cached_property
    def rounds(self) -> list[RoundState]:
        grouped = ((n, list(some)) for n, some in groupby(self.tables, lambda t: t.table.round))
        is_knockout, planned = self.tournament.is_knockout, self.tournament.rounds or 0
        return [
            RoundState(number, tables, len(tables) == 1 if is_knockout else number > planned)
            for number, tables in grouped
        ]

    @property
    def current(self) -> RoundState | None:
        return self.rounds[-1] if self.rounds else None

    @property
    def final(self) -> TableState | None:
        return self.current.tables[0] if self.current and self.current.is_final else None

    @property
    def present(self) -> list[int]:
        return [one.player_id for one in self.entrants if one.status == Attendance.PRESENT]

    @cached_property
    def have_sat(self) -> set[int]:
        return {player.pk for table in self.tables for player in table.players}

    @property
    def planned_rounds(self) -> int:
        """Without the final of a points tournament. A knockout's depends on who stays."""
        if self.tournament.rounds:
            return self.tournament.rounds
        size, last = self.tournament.table_size, self.current
        tables = len(last.tables if last else table_sizes(len(self.present), size))
        return max(len(self.rounds), 1) + rounds_after(tables, size)

    @property
    def next_number(self) -> int:
        return len(self.rounds) + 1

    @property
    def has_more_rounds(self) -> bool:
        return len(self.rounds) < self.planned_rounds + self.tournament.final

    @property
    def final_is_next(self) -> bool:
        ends_in_one = self.tournament.final or self.tournament.is_knockout
        return ends_in_one and self.next_number == self.planned_rounds + self.tournament.final

    @property
    def stage(self) -> Stage:
        if not self.current:
            return Stage.OPEN
        return Stage.RUNNING if self.has_more_rounds or self.current.playing else Stage.FINISHED

    @property
    def day(self) -> date:
        """That of its latest play."""
        days = (table.play.played_on for table in self.tables if table.play)
        return max(days, default=self.tournament.created_on)

    @property
    def changed(self) -> list[TableState]:
        return [table for table in self.tables if table.has_changed]

    @cached_property
    def standings(self) -> list[Standing]:
        """Everyone who is checked in or has sat. Equals are in the alphabet's order."""
        entrants = {entrant.player_id: entrant for entrant in self.entrants}
        is_knockout = self.tournament.is_knockout
        rounds = [one.sittings for one in self.rounds if not one.is_final]
        final = self.final.sitting if self.final else None
        scores = standings(self.present, rounds, final, knockout=is_knockout)
        scores.sort(key=lambda score: (score.rank, entrants[score.player].player.sort_key))
        return [
            Standing(entrants[one.player], one, is_knockout and one.last_round < len(self.rounds))
            for one in scores
        ]

    @property
    def champions(self) -> list[Player]:
        """More than one only if every tie-break is equal."""
        ranked = self.standings if self.stage == Stage.FINISHED else []
        return [row.entrant.player for row in ranked if row.score.rank == 1]


def progress_of(tournament: Tournament) -> Progress:
    return progress_of_each([tournament])[0]


def progress_of_each(tournaments: Iterable[Tournament]) -> list[Progress]:
    """In a fixed number of queries."""
    by_id = {tournament.pk: tournament for tournament in tournaments}
    entrants, tables = defaultdict(list), defaultdict(list)
    with snapshot():
        for entrant in Entrant.objects.filter(tournament__in=by_id).select_related("player"):
            entrants[entrant.tournament_id].append(entrant)
        for state in read_tables(Table.objects.filter(tournament__in=by_id)):
            state.table.tournament = by_id[state.table.tournament_id]
            tables[state.table.tournament_id].append(state)
    return [Progress(one, entrants[pk], tables[pk]) for pk, one in by_id.items()]
