"""Seating a round, changing its seats by hand, and taking it back."""

from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.text import get_text_list
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from games.tournaments.advancing import finalists, survivors
from games.tournaments.seating import seat_round
from games.variants import MIN_PLAYERS
from tracker.clubs.access_links import revoke_table_links
from tracker.clubs.models import Club
from tracker.clubs.revisions import renew_revision
from tracker.clubs.text import refusal
from tracker.tournaments.changes import changing
from tracker.tournaments.models import MAX_ROUNDS, Attendance, Table, TableSeat, Tournament
from tracker.tournaments.progress import Progress, progress_of
from tracker.tournaments.tables import RoundState, TableState


def seat_next_round(tournament: Tournament, user: User | None) -> RoundState:
    """Seat those who are checked in, or who go on. Every table must have its result first."""
    with changing(tournament, user) as (_writer, progress):
        tournament = progress.tournament
        _check_is_time(progress)
        seed = f"{tournament.seed}:{progress.next_number}"
        seating = seat_round(
            _field(progress, seed),
            [one.sittings for one in progress.rounds],
            {row.score.player: row.score.points for row in progress.standings},
            tournament.table_size,
            seed,
            look_ahead=progress.next_number < (tournament.rounds or 0),
        )
        store_round(tournament, progress.next_number, seating)
        tournament.seated_at = timezone.now()
        tournament.save(update_fields=["seated_at"])
        note_results(progress.current.tables if progress.current else [])
        return progress_of(tournament).rounds[-1]


def _check_is_time(progress: Progress) -> None:
    if progress.current and (playing := progress.current.playing):
        message = ngettext(
            "Table %(numbers)s has no result yet.",
            "Tables %(numbers)s have no result yet.",
            len(playing),
        )
        raise ValidationError(message % _numbers(playing), code="round_unfinished")
    if not progress.has_more_rounds:
        raise ValidationError(_("The last round has been played."), code="finished")


def _field(progress: Progress, seed: str) -> list[int]:
    players, size, fewest = progress.present, progress.tournament.table_size, MIN_PLAYERS
    if progress.current and progress.tournament.is_knockout:
        players = survivors(progress.current.sittings, set(players), size, seed)
        fewest = 1  # with everyone else gone, the last one wins
    elif progress.current and progress.final_is_next:
        players = finalists([row.score for row in progress.standings], set(players), size, seed)
    if len(players) < fewest:
        raise ValidationError(_("At least two players must be checked in."), code="too_few")
    return players


def check_seating(
    tournament: Tournament,
    entrants: Collection[Hashable],
    seating: Sequence[Sequence[Sequence[Hashable]]],
) -> None:
    """Refuse rounds from elsewhere that this tournament could not have had."""
    finals = [
        number
        for number, tables in enumerate(seating, start=1)
        if (len(tables) == 1 if tournament.is_knockout else number > (tournament.rounds or 0))
    ]
    if (
        len(seating) > (tournament.rounds or MAX_ROUNDS) + tournament.final
        or not all(seating)
        or any(number < len(seating) or len(seating[-1]) > 1 for number in finals)
    ):
        raise ValidationError(_("Its rounds do not fit its format."))
    for table in (table for tables in seating for table in tables):
        fits = 1 <= len(set(table)) == len(table) <= tournament.table_size
        if not fits or any(player not in entrants for player in table):
            raise ValidationError(_("One of its tables has players that it cannot have."))


def store_round(
    tournament: Tournament, number: int, seating: Sequence[Sequence[int]]
) -> list[Table]:
    tables = Table.objects.bulk_create(
        Table(tournament=tournament, round=number, number=n + 1) for n in range(len(seating))
    )
    set_seats(dict(zip(tables, seating, strict=True)))
    return tables


def set_seats(seating: Mapping[Table, Sequence[int]]) -> None:
    TableSeat.objects.filter(table__in=seating).delete()
    TableSeat.objects.bulk_create(
        TableSeat(table=table, turn_order=turn, player_id=player)
        for table, players in seating.items()
        for turn, player in enumerate(players, start=1)
    )


def note_results(tables: Sequence[TableState]) -> None:
    """From now on, a change to one of these results is worth a warning."""
    for state in tables:
        state.table.counted = state.as_counted
    Table.objects.bulk_update([state.table for state in tables], ["counted"], batch_size=200)


def dismiss_warnings(tournament: Tournament, tables: Iterable[int], user: User | None) -> None:
    """An owner has seen that the results of these tables changed."""
    with changing(tournament, user) as (_writer, progress):
        seen = set(tables)
        note_results([state for state in progress.changed if state.table.pk in seen])
        renew_revision(tournament.club)


def take_back_round(tournament: Tournament, number: int, user: User | None) -> None:
    """Unseat the latest round, which must have no results. Its slips stop working."""
    with changing(tournament, user) as (_writer, progress):
        last = progress.current
        if not last or last.number != number:
            raise ValidationError(_("Only the latest round can be taken back."), code="not_latest")
        _check_are_idle(tournament.club, last.tables)
        remove_tables(tournament.club, tournament.tables.filter(round=number))
        tournament.tables.filter(round=number - 1).update(counted=None)


def remove_tables(club: Club, tables: QuerySet[Table]) -> None:
    """Their slips stop working, and their live games become ordinary ones."""
    ids = tables.values_list("pk", flat=True)
    revoke_table_links(club, ids)
    club.live_games.filter(table__in=ids).update(table=None)
    tables.delete()


def swap_seats(tournament: Tournament, player: int, other: int, user: User | None) -> None:
    """Exchange two seats of the latest round. Someone with no seat takes over the other's."""
    with changing(tournament, user) as (_writer, progress):
        exchange, touched = {player: other, other: player}, check_swap(progress, player, other)
        set_seats({t.table: [exchange.get(p, p) for p in t.sitting.players] for t in touched})


def check_swap(progress: Progress, player: int, other: int) -> list[TableState]:
    """The tables that it would change."""
    tables = progress.current.tables if progress.current else []
    seated = {one.pk for state in tables for one in state.players}
    for field, who in (("player", player), ("other", other)):
        if who not in seated and who not in progress.present:
            raise refusal(field, "not_seated", _("That player is not seated or checked in."))
    if player == other or not seated & {player, other}:
        message = _("Choose two different players, at least one of whom has a seat.")
        raise refusal("other", "not_seated", message)
    touched = [state for state in tables if {player, other} & set(state.sitting.players)]
    _check_are_idle(progress.tournament.club, touched)
    return touched


def unseat(tournament: Tournament, table: int, player: int, user: User | None) -> None:
    """Let a table play without someone who has left, and who drops out by that."""
    with changing(tournament, user) as (_writer, progress):
        state = next((one for one in progress.tables if one.table.pk == table), None)
        if not state or player not in state.sitting.players:
            raise refusal("player", "not_seated", _("That player does not sit at this table."))
        if state.is_bye:
            raise refusal("player", "bye", _("That player has a bye, so keeps nobody waiting."))
        _check_are_idle(tournament.club, [state])
        set_seats({state.table: [one for one in state.sitting.players if one != player]})
        # A merge can leave someone with two seats in a round, and then they have not left.
        if not TableSeat.objects.filter(
            table__tournament=tournament, table__round__gte=state.table.round, player=player
        ).exists():
            tournament.entrants.filter(player=player).update(status=Attendance.WITHDRAWN)


def live_games_at(club: Club, tables: Sequence[TableState]) -> dict[int | None, int]:
    """The id of the game in progress at each table that has one."""
    games = club.live_games.in_progress().filter(table__in=[state.table.pk for state in tables])
    return dict(games.values_list("table", "pk"))


def _check_are_idle(club: Club, tables: Sequence[TableState]) -> None:
    if settled := [state for state in tables if state.play]:
        message = ngettext(
            "Table %(numbers)s has a result. Delete that play first.",
            "Tables %(numbers)s have results. Delete those plays first.",
            len(settled),
        )
        raise ValidationError(message % _numbers(settled), code="has_results")
    games = live_games_at(club, tables)
    if scoring := [state for state in tables if state.table.pk in games]:
        message = ngettext(
            "Table %(numbers)s is scoring a live game. Abandon that first.",
            "Tables %(numbers)s are scoring live games. Abandon those first.",
            len(scoring),
        )
        raise ValidationError(message % _numbers(scoring), code="game_in_progress")


def _numbers(tables: Sequence[TableState]) -> dict[str, str]:
    return {"numbers": str(get_text_list([str(one.table.number) for one in tables], _("and")))}
