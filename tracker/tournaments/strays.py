"""A table's game that was logged as an ordinary play, and so has settled nothing.

It may as well be a game for fun between the same people, so someone has to say that it counts.
"""

from dataclasses import replace
from datetime import timedelta
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.db.models import Exists, OuterRef
from django.utils.translation import gettext as _

from tracker.clubs.access import Access
from tracker.clubs.models import Club
from tracker.plays import recording
from tracker.plays.drafts import PlayDraft
from tracker.plays.models import Action, Change, Kind, Play
from tracker.plays.rights import author_of, may_write
from tracker.tournaments.models import Table
from tracker.tournaments.rounds import live_games_at
from tracker.tournaments.tables import TableState, read_tables


class Offer(NamedTuple):
    table: Table
    play: Play
    may_accept: bool


def strays_of(club: Club, state: TableState) -> list[Play]:
    """Rated plays of just these players, logged since the latest round was seated."""
    seated_at = state.table.tournament.seated_at
    if not (seated_at and state.is_playing):
        return []
    logged_since = Change.objects.filter(
        kind=Kind.PLAY, object_id=OuterRef("pk"), action=Action.CREATED, at__gte=seated_at
    )
    # The date lets an index do the work. It allows for time zones and for "Last night".
    recent = club.plays.filter(played_on__gte=seated_at.date() - timedelta(days=2))
    plays = recent.filter(Exists(logged_since), table=None, rated=True)
    plays = plays.filter(seats__player=state.players[0]).newest_first().with_seats()
    found = [play for play in plays if _players(play) == {one.pk for one in state.players}]
    return [] if found and live_games_at(club, [state]) else found


def offers_at(access: Access, state: TableState) -> list[Offer]:
    """For a table's page, so that nobody reports the same game again."""
    plays = strays_of(access.club, state) if access.can_settle(state.table.pk) else []
    return [Offer(state.table, play, may_write(access, play)) for play in plays]


def offers_for(access: Access, play: Play) -> list[Offer]:
    """For a play's page: the tables whose result it may be."""
    if play.table or play.is_deleted or not access.can_log:
        return []
    tables = Table.objects.filter(seats__player=min(_players(play))).exclude(
        Exists(Play.objects.filter(table=OuterRef("pk")))
    )
    if not tables.exists():
        return []
    states = read_tables(tables.select_related("tournament"))
    return [offer for state in states for offer in offers_at(access, state) if offer.play == play]


def accept(access: Access, state: TableState, pk: int | None) -> Play:
    """Make that play the table's result, as a correction by this visitor."""
    play = next((one for one in strays_of(access.club, state) if one.pk == pk), None)
    if not play:
        raise ValidationError(_("That play can no longer be this table’s result."))
    draft = replace(PlayDraft.of(play), table=state.table.pk)
    return recording.correct_play(play, draft, author_of(access, play), play.version)


def _players(play: Play) -> set[int]:
    return {seat.player_id for seat in play.seats.all()}
