"""The one way to create, change and delete a tournament.

Here and in `entries` and `rounds`, each function takes the account to credit, raises
`ValidationError` for what is not allowed, and writes all or nothing.
"""

from collections.abc import Sequence
from dataclasses import replace

from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from games.variants import MIN_PLAYERS
from tracker.clubs.text import clean_name, refusal
from tracker.plays.checking import check_play, find_variant
from tracker.plays.drafts import PlayDraft, SeatDraft
from tracker.plays.models import Action, Play
from tracker.plays.recording import amend
from tracker.plays.writing import Writer, writing
from tracker.tournaments.changes import changing, log_tournament, settings_of
from tracker.tournaments.entries import add_entrants, find_players
from tracker.tournaments.models import MAX_ROUNDS, Format, Tournament
from tracker.tournaments.progress import Progress
from tracker.tournaments.rounds import remove_tables

FIXED_ONCE_SEATED = ("format", "table_size", "variant")


def check_tournament(tournament: Tournament, stored: Progress | None = None) -> None:
    """Tidy the settings. Refuse those that are impossible, or come too late for the stored one."""
    tournament.name = clean_name(tournament.name)
    if tournament.format not in Format.values:
        raise refusal("format", "invalid_choice", _("The format is points or knockout."))
    variant = find_variant(tournament.variant_id)
    if not MIN_PLAYERS <= tournament.table_size <= variant.max_players:
        message = _("A table for “%(variant)s” seats at least 2 and at most %(most)d.")
        values = {"variant": _(variant.name), "most": variant.max_players}
        raise refusal("table_size", "table_size", message % values)
    if (tournament.rounds or 0) > MAX_ROUNDS:
        message = _("A tournament has at most %(most)d rounds.") % {"most": MAX_ROUNDS}
        raise refusal("rounds", "too_many_rounds", message)
    if tournament.is_knockout:
        tournament.rounds, tournament.final = None, False
    elif (tournament.rounds or 0) < 1:
        message = _("Say how many rounds there are, from 1 to %(most)d.") % {"most": MAX_ROUNDS}
        raise refusal("rounds", "required", message)
    if stored and stored.rounds:
        _check_is_in_time(tournament, stored)


def _check_is_in_time(tournament: Tournament, stored: Progress) -> None:
    before, after = settings_of(stored.tournament), settings_of(tournament)
    for name in (*FIXED_ONCE_SEATED, *(("rounds", "final") if stored.final else ())):
        if before[name] != after[name]:
            message = _("This can no longer change, unless you take back what has been seated.")
            raise refusal(name, "already_seated", message)
    if tournament.rounds and not stored.final and tournament.rounds < len(stored.rounds):
        message = _("Round %(number)d has been seated already.") % {"number": len(stored.rounds)}
        raise refusal("rounds", "already_seated", message)


def create_tournament(
    tournament: Tournament, entrants: Sequence[SeatDraft], user: User | None
) -> Tournament:
    """Save a new tournament with its entrants. A name that the club lacks adds a player."""
    club = tournament.club
    with writing(club, user) as writer:
        check_tournament(tournament)
        players = find_players(club, entrants)
        tournament.created_on = club.today()
        tournament.save()
        add_entrants(writer, tournament, players)
        log_tournament(writer, tournament, Action.CREATED)
    return tournament


def update_tournament(tournament: Tournament, user: User | None) -> Tournament:
    """Save changed settings. Fewer rounds end a points tournament early."""
    with changing(tournament, user) as (_writer, stored):
        check_tournament(tournament, stored)
        tournament.save(update_fields=list(settings_of(tournament)))
    return tournament


def delete_tournament(tournament: Tournament, user: User | None) -> None:
    """Its results stay, as ordinary plays. Deleting it again is harmless."""
    club = tournament.club
    with writing(club, user) as writer:
        if stored := club.tournaments.filter(pk=tournament.pk).first():
            tables = stored.tables.values_list("pk", flat=True)
            for play in Play.objects.filter(table__in=tables).with_seats():
                assign_play(writer, play, None)
            log_tournament(writer, stored, Action.DELETED)
            remove_tables(club, stored.tables.all())
            stored.delete()


def assign_play(writer: Writer, play: Play, table: int | None) -> None:
    """Make a stored play settle this table, or none."""
    draft = replace(PlayDraft.of(play), table=table)
    amend(writer, play, check_play(writer.club, draft, play_id=play.pk))
