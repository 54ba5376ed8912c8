"""Tables and rounds, together with their results."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from games.tournaments.rounds import Outcome, Sitting
from games.tournaments.scoring import points_for
from tracker.clubs.models import Club, Player
from tracker.plays.models import Play, Seat
from tracker.plays.tables import SeatedTable
from tracker.storage.snapshots import snapshot
from tracker.tournaments.models import Table, TableSeat

FEW_TABLES = 5


class Line(NamedTuple):
    player: Player
    outcome: Outcome | None
    points: float | None


@dataclass(frozen=True)
class TableState:
    table: Table
    players: Sequence[Player]
    """In turn order."""
    play: Play | None
    outcomes: Sequence[Outcome]

    @property
    def sitting(self) -> Sitting:
        return Sitting([player.pk for player in self.players], self.outcomes)

    @property
    def is_bye(self) -> bool:
        return len(self.players) == 1

    @property
    def is_playing(self) -> bool:
        return not (self.play or self.is_bye)

    @property
    def as_counted(self) -> list[list[int | None]]:
        return [list(outcome) for outcome in self.outcomes]

    @property
    def has_changed(self) -> bool:
        """Whether its result is no longer the one from which the next round was seated."""
        return self.table.counted not in (None, self.as_counted)

    @property
    def warning(self) -> str:
        if not self.has_changed:
            return ""
        if self.play:
            message = _("Round %(round)d, table %(table)d now has a different result.")
        else:
            message = _("The result of round %(round)d, table %(table)d has been deleted.")
        return message % {"round": self.table.round, "table": self.table.number}

    @property
    def lines(self) -> list[Line]:
        """In turn order, and by place once there is a result."""
        if not self.outcomes:
            return [Line(player, None, None) for player in self.players]
        points = points_for([outcome.place for outcome in self.outcomes])
        lines = sorted(zip(self.players, self.outcomes, points, strict=True), key=_place)
        return [Line(*line) for line in lines]


@dataclass(frozen=True)
class RoundState:
    number: int
    tables: Sequence[TableState]
    is_final: bool

    @property
    def title(self) -> str:
        return _("Final") if self.is_final else _("Round %(number)d") % {"number": self.number}

    @property
    def sittings(self) -> list[Sitting]:
        return [table.sitting for table in self.tables]

    @property
    def games(self) -> list[TableState]:
        return [table for table in self.tables if not table.is_bye]

    @property
    def byes(self) -> list[Player]:
        return [table.players[0] for table in self.tables if table.is_bye]

    @property
    def playing(self) -> list[TableState]:
        return [table for table in self.tables if table.is_playing]

    @property
    def last_playing(self) -> list[int]:
        """The numbers of the tables that the room waits for, once they are few."""
        numbers = [state.table.number for state in self.playing]
        return numbers if self.settled and len(numbers) <= FEW_TABLES else []

    @property
    def settled(self) -> list[TableState]:
        return [table for table in self.tables if table.play]


@snapshot()
def read_tables(tables: QuerySet[Table]) -> list[TableState]:
    """In five queries, however many there are."""
    ids = tables.order_by().values("pk")
    seats = TableSeat.objects.filter(table__in=ids)
    people = Player.with_removed.filter(pk__in=seats.order_by().values("player"))
    by_id, seated = {player.pk: player for player in people}, defaultdict(list)
    for table, player in seats.values_list("table", "player"):
        seated[table].append(by_id[player])
    plays = Play.objects.filter(table__in=ids)
    outcomes: dict[int, dict[int, Outcome]] = defaultdict(dict)
    finishes = Seat.objects.filter(play__in=plays.values("pk")).order_by()
    for play, player, *outcome in finishes.values_list(
        "play", "player", "place", "columns_claimed"
    ):
        outcomes[play][player] = Outcome._make(outcome)
    by_table = {play.table: play for play in plays}
    return [_state(table, seated[table.pk], by_table.get(table.pk), outcomes) for table in tables]


def read_table(club: Club, pk: int | None) -> TableState | None:
    if not pk or pk >= 2**63:
        return None
    found = read_tables(_tables_of(club).filter(pk=pk))
    return found[0] if found else None


def seated_table(club: Club, pk: int) -> SeatedTable | None:
    """What `tracker.plays.tables` holds a play to."""
    if not (table := _tables_of(club).filter(pk=pk).first()):
        return None
    players = [seat.player for seat in table.seats.select_related("player")]
    return SeatedTable(pk, table.get_absolute_url(), table.tournament.variant_id, players)


def _tables_of(club: Club) -> QuerySet[Table]:
    return Table.objects.filter(tournament__club=club).select_related("tournament__club")


def _state(
    table: Table,
    players: list[Player],
    play: Play | None,
    outcomes: Mapping[int, Mapping[int, Outcome]],
) -> TableState:
    results = [outcomes[play.pk][player.pk] for player in players] if play else []
    return TableState(table, players, play, results)


def _place(line: tuple[Player, Outcome, float]) -> int:
    return line[1].place
