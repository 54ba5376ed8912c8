"""Every change to a tournament is made under its club's lock, and logged."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from tracker.plays.models import Action, Kind
from tracker.plays.writing import StaleVersion, Writer, writing
from tracker.tournaments.models import Tournament
from tracker.tournaments.progress import Progress, progress_of


@contextmanager
def changing(tournament: Tournament, user: User | None) -> Iterator[tuple[Writer, Progress]]:
    """Give the tournament as it now stands. On leaving, whatever differs is logged."""
    with writing(tournament.club, user) as writer:
        if not (stored := tournament.club.tournaments.filter(pk=tournament.pk).first()):
            raise StaleVersion(_("Someone else has deleted this tournament."))
        progress = progress_of(stored)
        before = tournament_content(progress)
        yield writer, progress
        stored.refresh_from_db()
        if (after := tournament_content(progress_of(stored))) != before:
            writer.log(Kind.TOURNAMENT, Action.UPDATED, [after])


def log_tournament(writer: Writer, tournament: Tournament, action: Action) -> None:
    writer.log(Kind.TOURNAMENT, action, [tournament_content(progress_of(tournament))])


def settings_of(tournament: Tournament) -> dict[str, Any]:
    return {
        "name": tournament.name,
        "format": str(tournament.format),
        "rounds": tournament.rounds,
        "table_size": tournament.table_size,
        "variant": tournament.variant_id,
        "final": tournament.final,
    }


def tournament_content(progress: Progress) -> dict[str, Any]:
    """As the change log holds it. Players go by id, so that anonymising reaches all history."""
    return {
        "id": progress.tournament.pk,
        "uuid": str(progress.tournament.uuid),
        **settings_of(progress.tournament),
        "entrants": [{"player": one.player_id, "status": one.status} for one in progress.entrants],
        "seating": [
            [{"id": state.table.pk, "players": state.sitting.players} for state in one.tables]
            for one in progress.rounds
        ],
    }
