"""Entering, checking in and dropping out. None of it moves anyone who has a seat."""

from collections.abc import Sequence

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from tracker.clubs.models import Club, Player
from tracker.clubs.text import refusal
from tracker.plays.drafts import SeatDraft
from tracker.plays.roster import Roster
from tracker.plays.writing import Writer
from tracker.tournaments.changes import changing
from tracker.tournaments.models import MAX_ENTRANTS, Attendance, Entrant, Tournament
from tracker.tournaments.progress import Progress, Stage


def find_players(club: Club, entrants: Sequence[SeatDraft]) -> list[Player]:
    """Whom the names or ids mean, each once. Those who are new are not saved yet."""
    check_count(len(entrants))
    roster = Roster.for_seats(club, entrants)
    players: dict[int, Player] = {}
    for index, entrant in enumerate(entrants):
        field = f"entrants[{index}]"
        try:
            player = roster.find(entrant, field)
        except ValidationError as error:
            raise ValidationError({field: next(iter(error.error_dict.values()))}) from None
        if player.is_guest:
            raise refusal(field, "guest", _("A guest cannot enter. Add them as a player."))
        if id(player) in players:
            message = _("%(name)s is listed twice.") % {"name": player}
            raise refusal(field, "player_repeated", message)
        players[id(player)] = player
    return list(players.values())


def check_count(entrants: int) -> None:
    if entrants > MAX_ENTRANTS:
        message = _("A tournament has at most %(most)d entrants.") % {"most": MAX_ENTRANTS}
        raise refusal("entrants", "too_many_entrants", message)


def add_entrants(writer: Writer, tournament: Tournament, players: Sequence[Player]) -> None:
    writer.add_players(players)
    Entrant.objects.bulk_create(Entrant(tournament=tournament, player=one) for one in players)


def enter(tournament: Tournament, entrants: Sequence[SeatDraft], user: User | None) -> list[Player]:
    """Check players in, entering those who are not entered yet. They sit from the next round."""
    with changing(tournament, user) as (writer, progress):
        players = find_players(tournament.club, entrants)
        check_entries(progress, players)
        entered = {entrant.player_id for entrant in progress.entrants}
        returning = [player for player in players if player.pk in entered]
        tournament.entrants.filter(player__in=returning).update(status=Attendance.PRESENT)
        add_entrants(writer, tournament, [one for one in players if one.pk not in entered])
    return players


def check_entries(progress: Progress, players: Sequence[Player]) -> None:
    entered = {entrant.player_id for entrant in progress.entrants}
    check_count(len(entered) + sum(player.pk not in entered for player in players))
    known = progress.have_sat.union(progress.present)
    if all(player.pk in known for player in players):
        return
    if progress.stage == Stage.FINISHED or progress.final:
        raise ValidationError(_("No round is left for a latecomer to play."), code="too_late")
    if progress.tournament.is_knockout and progress.rounds:
        message = _("A knockout takes no latecomers once it is seated. Take back round 1 first.")
        raise ValidationError(message, code="too_late")


def mark_absent(tournament: Tournament, players: Sequence[int], user: User | None) -> None:
    """They stay on the list, and get no seat until they are checked in."""
    with changing(tournament, user) as (_writer, progress):
        _check_are_entered(progress, players)
        tournament.entrants.filter(player__in=players).update(status=Attendance.ABSENT)


def withdraw(tournament: Tournament, player: int, user: User | None) -> None:
    """Someone who has sat keeps their results. Anyone else leaves the list."""
    with changing(tournament, user) as (_writer, progress):
        _check_are_entered(progress, [player])
        entry = tournament.entrants.filter(player=player)
        if player in progress.have_sat:
            entry.update(status=Attendance.WITHDRAWN)
        else:
            entry.delete()


def _check_are_entered(progress: Progress, players: Sequence[int]) -> None:
    if not set(players) <= {entrant.player_id for entrant in progress.entrants}:
        raise refusal("player", "not_entered", _("That player is not in this tournament."))
