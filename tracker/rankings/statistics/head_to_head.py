"""How players fare against each other."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.db.models import Count, F, Q, QuerySet

from tracker.clubs.models import Player
from tracker.clubs.text import sort_key
from tracker.rankings.filters import Selection
from tracker.rankings.models import Matchup, RatedSeat
from tracker.rankings.rating.tables import rivalry_values
from tracker.rankings.rating.tallies import RIVALRY_FIELDS, Rivalry
from tracker.rankings.remembering import remembered
from tracker.rankings.statistics.rates import Rate

GRID_PLAYERS = 12
_DOUBT = 6
"""Level plays added to each record when ordering them, so that 9–2 comes before 1–0."""


@dataclass(slots=True, kw_only=True)
class Meeting(Rivalry):
    player: int
    name: str
    opponent: int
    opponent_name: str

    @property
    def finished_ahead(self) -> Rate:
        return Rate(self.ahead, self.compared)

    @property
    def edge(self) -> float:
        return (self.ahead - self.behind) / (self.compared + _DOUBT)


class Grid(NamedTuple):
    players: dict[int, str]
    meetings: dict[tuple[int, int], Meeting]

    @property
    def rows(self) -> list[tuple[int, str, list[Meeting | None]]]:
        return [
            (player, name, [self.meetings.get((player, other)) for other in self.players])
            for player, name in self.players.items()
        ]


def against_everyone(selection: Selection, player: Player) -> list[Meeting]:
    """The player's record against each opponent, from the best match-up to the worst."""

    def work_out() -> list[Meeting]:
        if selection.is_everything:
            rivalries = _stored(Matchup.objects.filter(player=player))
        else:
            rivalries = _counted(selection.seats_of(player))
        met = Matchup.objects.filter(player=player).values("opponent")
        names = dict(Player.objects.filter(pk__in=met).values_list("pk", "name"))
        names[player.pk] = player.name
        return sorted(
            _named(rivalries, names), key=lambda one: (-one.edge, sort_key(one.opponent_name))
        )

    return remembered(selection.club, ("rivals", selection.question, player.pk), work_out)


def between(selection: Selection, player: Player, opponent: Player) -> Meeting:
    def work_out() -> Meeting:
        pair = player.pk, opponent.pk
        names = {player.pk: player.name, opponent.pk: opponent.name}
        return _named({pair: _among(selection, pair).get(pair, Rivalry())}, names)[0]

    question = ("pair", selection.question, player.pk, opponent.pk)
    return remembered(selection.club, question, work_out)


def grid(selection: Selection) -> Grid:
    """Everyone against everyone, among those who have played most."""

    def work_out() -> Grid:
        busiest: QuerySet = selection.club.standings.all()
        if not selection.is_everything:
            busiest = selection.seats_of_regulars().values("player")
            busiest = busiest.annotate(plays=Count("pk"))
        active = busiest.filter(player__is_retired=False).order_by("-plays", "player_id")
        ids = list(active.values_list("player", flat=True)[:GRID_PLAYERS])
        players = Player.objects.filter(pk__in=ids).order_by("sort_key")
        names = dict(players.values_list("pk", "name"))
        meetings = _named(_among(selection, ids), names)
        meetings.sort(key=lambda one: (sort_key(one.name), sort_key(one.opponent_name)))
        return Grid(names, {(one.player, one.opponent): one for one in meetings})

    return remembered(selection.club, ("grid", selection.question), work_out)


def _among(selection: Selection, players: Sequence[int]) -> dict[tuple[int, int], Rivalry]:
    if selection.is_everything:
        return _stored(Matchup.objects.filter(player__in=players, opponent__in=players))
    return _counted(selection.seats_of(*players), opponent__in=players)


def _stored(matchups: QuerySet[Matchup]) -> dict[tuple[int, int], Rivalry]:
    rows = matchups.values_list("player", "opponent", *RIVALRY_FIELDS)
    return {(player, opponent): Rivalry(*counts) for player, opponent, *counts in rows}


def _counted(seats: QuerySet[RatedSeat], **only: Any) -> dict[tuple[int, int], Rivalry]:
    """`count_rivalries` in SQL. A seat is paired with itself too, which `_named` drops."""
    theirs = F("play__rated_seats__place")
    pairs = seats.annotate(opponent=F("play__rated_seats__player")).filter(**only)
    rows = pairs.values_list("player", "opponent").annotate(
        plays=Count("*"),
        wins=Count("place", filter=Q(place=1)),
        losses=Count("place", filter=Q(play__rated_seats__place=1)),
        ahead=Count("place", filter=Q(place__lt=theirs)),
        behind=Count("place", filter=Q(place__gt=theirs)),
        order_unknown=Count("place", filter=Q(place=theirs, places_known=False)),
    )
    return {(player, opponent): Rivalry(*counts) for player, opponent, *counts in rows}


def _named(rivalries: dict[tuple[int, int], Rivalry], names: dict[int, str]) -> list[Meeting]:
    return [
        Meeting(
            *rivalry_values(rivalry),
            player=player,
            name=names[player],
            opponent=opponent,
            opponent_name=names[opponent],
        )
        for (player, opponent), rivalry in rivalries.items()
        if player != opponent and player in names and opponent in names
    ]
