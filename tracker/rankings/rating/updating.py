"""Keep the stored rankings equal to a replay of the plays, redoing only what a change affects."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import attrgetter
from typing import Any

from django.db.models import OuterRef, Subquery

from tracker.clubs.models import Club
from tracker.plays.models import Moment
from tracker.plays.writing import writing
from tracker.rankings.models import Matchup, RatedSeat, Standing
from tracker.rankings.rating.replay import BEGINNING, RATED_FIELDS, from_moment, plays_since, rate
from tracker.rankings.rating.tables import (
    DERIVED_MODELS,
    MATCHUPS,
    SEAT_COUNTS,
    STANDINGS,
    TotalsTable,
)
from tracker.rankings.rating.tallies import Outcome, Progress, Tallies, Totals
from tracker.storage.bulk import add_to_rows, batched, insert_rows

PLAYS_AT_ONCE = 1000
RIVALRIES_IN_MEMORY = 50_000


def update_rankings(club: Club, since: Moment, **signal: Any) -> None:
    """Rate the plays from that moment on again. Call it inside the writer's transaction."""
    tallies = Tallies()
    took_back = _take_back(club, since, tallies)
    for plays in batched(plays_since(club, since), PLAYS_AT_ONCE):
        _load_standings(tallies, (seat for play in plays for seat in play.seats))
        rows = [(club.pk, *seat.row) for play in plays for seat in rate(play, tallies)]
        insert_rows(RatedSeat, ["club", *RATED_FIELDS], rows)
        _spill_rivalries(club, tallies, keep=RIVALRIES_IN_MEMORY)
    _save(club, tallies)
    if took_back:
        _remove_empty_rows(club, tallies.totals)


def rebuild_rankings(club: Club) -> None:
    """Work out all of a club's rankings again, from nothing but its plays."""
    with writing(club, None) as writer:
        for model in DERIVED_MODELS:
            model._default_manager.filter(club=club).delete()
        writer.touch(BEGINNING)


def _take_back(club: Club, since: Moment, tallies: Tallies) -> bool:
    """Return the club to just before that moment. False if it is there already."""
    took_back = False
    for stretch in from_moment(since):
        stale = club.rated_seats.filter(stretch)
        rows = stale.order_by("played_on", "position").values_list(*Outcome._fields).iterator()
        for plays in batched(_by_play(rows), PLAYS_AT_ONCE):
            _load_standings(tallies, (seat for seats in plays for seat in seats))
            for seats in plays:
                tallies.count(seats, times=-1)
            _spill_rivalries(club, tallies, keep=RIVALRIES_IN_MEMORY)
            took_back = True
        if took_back:
            stale.delete()
    if took_back:
        tallies.progress = dict(_latest_progress(tallies.totals))
    return took_back


def _by_play(rows: Iterable[tuple[Any, ...]]) -> Iterator[list[Outcome]]:
    return (list(seats) for _play, seats in groupby(map(Outcome._make, rows), attrgetter("play")))


def _load_standings(tallies: Tallies, seats: Iterable[Outcome]) -> None:
    wanted = {seat.player for seat in seats if not seat.is_guest} - tallies.totals.keys()
    split = len(Progress._fields)
    for player, *row in Standing.objects.filter(pk__in=wanted).values_list("pk", *STANDINGS.values):
        tallies.progress[player] = Progress._make(row[:split])
        tallies.totals[player] = Totals(*row[split:])


def _latest_progress(players: Iterable[int]) -> Iterator[tuple[int, Progress]]:
    latest = RatedSeat.objects.filter(player=OuterRef("pk")).order_by("-number").values("pk")[:1]
    for batch in batched(players, 500):
        ids = Standing.objects.filter(pk__in=batch).values(latest=Subquery(latest))
        seats = RatedSeat.objects.filter(pk__in=ids)
        for player, *progress in seats.values_list("player", *Progress._fields):
            yield player, Progress._make(progress)


def _spill_rivalries(club: Club, tallies: Tallies, keep: int = 0) -> None:
    if len(tallies.rivalries) > keep:
        _add_to(MATCHUPS, club, tallies)
        tallies.rivalries.clear()


def _add_to(table: TotalsTable, club: Club, tallies: Tallies) -> None:
    rows = ((club.pk, *row) for row in table.rows(tallies))
    add_to_rows(table.model, ["club", *table.key], table.values, rows)


def _save(club: Club, tallies: Tallies) -> None:
    _spill_rivalries(club, tallies)
    for table in SEAT_COUNTS:
        _add_to(table, club, tallies)
    for batch in batched(tallies.totals, 500):
        Standing.objects.filter(pk__in=batch).delete()
    standings = ((club.pk, *row) for row in STANDINGS.rows(tallies))
    insert_rows(Standing, ["club", *STANDINGS.key, *STANDINGS.values], standings)


def _remove_empty_rows(club: Club, players: Iterable[int]) -> None:
    for batch in batched(players, 500):
        Matchup.objects.filter(player__in=batch, plays=0).delete()
    for table in SEAT_COUNTS:
        table.of(club).filter(seats=0).delete()
