"""Check and store the tournaments of Topout's own exports."""

from contextlib import suppress
from uuid import UUID

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from tracker.clubs.models import Club
from tracker.exchange.importing.job import Job
from tracker.exchange.models import digest
from tracker.exchange.reading import FoundTournament
from tracker.plays.models import Action, Play
from tracker.plays.writing import Writer
from tracker.tournaments.changes import log_tournament
from tracker.tournaments.entries import check_count
from tracker.tournaments.models import Entrant, Tournament
from tracker.tournaments.organising import assign_play, check_tournament
from tracker.tournaments.progress import progress_of
from tracker.tournaments.rounds import check_seating, note_results, store_round


def add_tournament(job: Job, found: FoundTournament) -> None:
    if found.uuid in job.seen or job.club.tournaments.filter(uuid=found.uuid).exists():
        return
    tournament = Tournament(club=job.club, uuid=found.uuid, **found.settings)
    try:
        check_tournament(tournament)
        check_count(len(found.entrants))
        if len({id(job.cast.player(who)) for who in found.entrants}) < len(found.entrants):
            raise ValidationError(_("Two of its entrants are one player in this club."))
        seating = [[table.players for table in tables] for tables in found.seating]
        check_seating(tournament, found.entrants, seating)
    except ValidationError as refusal:
        job.refuse(found.where, " ".join(refusal.messages))
        return
    job.seen.add(found.uuid)
    job.report.tournaments += 1
    job.pending.tournaments.append((tournament, found))


def store_tournaments(writer: Writer, job: Job) -> dict[UUID, int]:
    """Once the plays are stored. Returns the table of each live game that has one."""
    tables_of_games = {}
    for tournament, found in job.pending.tournaments:
        ids = {who: job.cast.player(who).pk for who in found.entrants}
        tournament.save()
        Entrant.objects.bulk_create(
            Entrant(tournament=tournament, player_id=ids[who], status=status)
            for who, status in found.entrants.items()
        )
        for number, said in enumerate(found.seating, start=1):
            seating = [[ids[who] for who in one.players] for one in said]
            for table, one in zip(store_round(tournament, number, seating), said, strict=True):
                if one.live_game:
                    tables_of_games[one.live_game] = table.pk
                if one.play and (play := _free_play(job.club, one.play)):
                    with suppress(ValidationError):  # the club has since corrected its players
                        assign_play(writer, play, table.pk)
        note_results([t for one in progress_of(tournament).rounds[:-1] for t in one.tables])
        log_tournament(writer, tournament, Action.CREATED)
    return tables_of_games


def _free_play(club: Club, uuid: UUID) -> Play | None:
    plays = club.plays.filter(table=None).with_seats()
    keyed = club.play_keys.filter(key=digest(f"uuid:{uuid}")).values("play")
    return plays.filter(uuid=uuid).first() or plays.filter(pk__in=keyed).first()
