"""Follow what happens to a club's players."""

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from tracker.clubs.models import Player
from tracker.plays.models import Action
from tracker.plays.writing import Writer
from tracker.tournaments.changes import log_tournament
from tracker.tournaments.models import Attendance, Entrant, Table, TableSeat
from tracker.tournaments.rounds import set_seats


def move_entries(player: Player, into: Player, writer: Writer, **_signal: object) -> None:
    """Two entries in one tournament become one, which has the results of both."""
    # Two who sat in one play are never merged, so these tables have no result.
    for table in Table.objects.filter(seats__player=player).filter(seats__player=into):
        set_seats({table: [seat.player_id for seat in table.seats.exclude(player=player)]})
    TableSeat.objects.filter(player=player).update(player=into)
    for entry in Entrant.objects.filter(player=player).select_related("tournament"):
        twin = Entrant.objects.filter(tournament=entry.tournament, player=into)
        if twin.exists():
            if entry.status == Attendance.PRESENT:
                twin.update(status=Attendance.PRESENT)
            entry.delete()
        else:
            entry.player = into
            entry.save()
        log_tournament(writer, entry.tournament, Action.UPDATED)


def keep_entrants(player: Player, **_signal: object) -> None:
    if entry := player.entries.select_related("tournament").first():
        message = _("%(name)s is entered in %(tournament)s, so cannot be deleted.")
        values = {"name": player, "tournament": entry.tournament}
        raise ValidationError(message % values, code="is_entered")
