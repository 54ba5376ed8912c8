"""The one way to preview, make and undo an import.

Each raises `UnreadableFile` for a file that is refused as a whole.
"""

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError

from tracker.clubs.models import Club
from tracker.exchange import formats
from tracker.exchange.importing import applying, correcting, extras, remembering, tournaments
from tracker.exchange.importing.job import Job, tidy_file_name
from tracker.exchange.importing.plays import PlayImporter
from tracker.exchange.importing.progress import OnProgress, Stage
from tracker.exchange.importing.report import (
    Choices,
    HasMistakes,
    ImportReport,
    PreviewOutdated,
    Remark,
    file_order,
)
from tracker.exchange.models import Import
from tracker.exchange.reading import (
    Found,
    FoundLiveGame,
    FoundSeason,
    FoundTournament,
    LeftOut,
    Mistake,
    Source,
    UnreadableFile,
    check_play_count,
)
from tracker.plays import players
from tracker.plays.recording import withdraw_plays
from tracker.plays.writing import writing
from tracker.rankings.seasons import delete_season
from tracker.storage.bulk import batched
from tracker.tournaments.organising import delete_tournament

BATCH = 1000
MOST_MISTAKES = 1000
"""After these, a file is not read any further."""


def _quietly(stage: Stage, done: int, total: int) -> None:
    pass


def preview_import(
    club: Club, source: Source, choices: Choices, tell: OnProgress = _quietly
) -> ImportReport:
    """What `import_file` would do: its first half, which writes nothing."""
    return _read(club, remembering.informed(source, club, choices), choices, tell).report


def import_file(
    club: Club,
    source: Source,
    choices: Choices,
    user: User | None,
    file_name: str,
    tell: OnProgress = _quietly,
) -> ImportReport:
    """Add what is new in a file, all or nothing. It is read and checked with no lock held.

    Raises `HasMistakes` unless mistakes are to be skipped, and `PreviewOutdated` if the choices
    name a preview that showed something else.
    """
    source = remembering.informed(source, club, choices)
    for attempts_left in (2, 1, 0):
        job = _read(club, source, choices, tell)
        if not _is_to_be_stored(job):
            break
        with writing(club, user) as writer:
            if job.is_outdated():
                if attempts_left:
                    continue
                job = _read(club, source, choices, tell)  # in a club that never rests
            if _is_to_be_stored(job):
                answers = remembering.to_store(club, source, job.reading)
                name = tidy_file_name(file_name)
                job.report.record = Import(club=club, user=user, file_name=name, answers=answers)
                applying.store(writer, job, job.report.record, tell)
                tell(Stage.RATING, 0, 0)
        break
    return job.report


def _is_to_be_stored(job: Job) -> bool:
    report, choices = job.report, job.choices
    if report.mistakes and (report.is_cut_short or not choices.skip_invalid):
        raise HasMistakes(report)
    if report.adds_anything and choices.previewed not in ("", report.seal):
        raise PreviewOutdated(report)
    return report.adds_anything


def undo_import(record: Import, user: User | None) -> None:
    """Take back all that an import did.

    Its plays go even if since corrected; its players stay if they have other plays, or are
    entered in a tournament.
    """
    club = record.club
    with writing(club, user) as writer:
        record.refresh_from_db()
        if record.is_undone:
            return
        for ids in batched(record.made.get("live_games", []), BATCH):
            club.live_games.filter(pk__in=ids).delete()
        for season in club.seasons.filter(pk__in=record.made.get("seasons", [])):
            delete_season(season, user)
        plays = sorted(set(record.play_keys.values_list("play", flat=True)))
        withdraw_plays(writer, plays)
        writer.release_uuids(plays)
        correcting.take_back(writer, record)
        for tournament in club.tournaments.filter(pk__in=record.made.get("tournaments", [])):
            delete_tournament(tournament, user)
        record.play_keys.all().delete()
        record.player_keys.all().delete()
        record.is_undone, record.answers = True, {}
        record.save()
        # One undone earlier may have left a player for this one's sake.
        for made in club.imports.filter(is_undone=True).values_list("made", flat=True):
            for ids in batched(made["players"], BATCH):
                idle = club.players.filter(pk__in=ids, seats=None, entries=None)
                players.remove(writer, list(idle))


def _read(club: Club, source: Source, choices: Choices, tell: OnProgress) -> Job:
    source.file.seek(0)
    job = Job(club, formats.read(source), choices, source.names)
    report, reading = job.report, job.reading
    report.takes_settings = bool(reading.club_settings) and not job.club.plays.exists()
    _cast_everyone(job)
    importer = PlayImporter(job)
    for batch in batched(enumerate(reading.items, start=1), BATCH):
        importer.add([(number, item) for number, item in batch if isinstance(item, Found)])
        for _number, item in batch:
            match item:
                case LeftOut(where, reason):
                    job.leave_out(Remark(where, reason))
                case Mistake(where, reason):
                    job.refuse(where, reason)
                case FoundSeason():
                    extras.add_season(job, item)
                case FoundLiveGame():
                    extras.add_live_game(job, item)
                case FoundTournament():
                    tournaments.add_tournament(job, item)
        if not source.streams_own_exports:
            check_play_count(report.added + report.already_present)
        tell(Stage.CHECKING, report.added + report.already_present, 0)
        if len(batch) == BATCH and _is_hopeless(job):
            report.is_cut_short = True
            break
    for remarks in (report.left_out, report.mistakes):
        remarks.sort(key=file_order)
    report.is_cut_short |= reading.is_cut_short
    report.other_games, report.questions = reading.other_games, reading.questions
    report.new_players, report.names = job.cast.describe_newcomers(), job.cast.uses
    return job


def _is_hopeless(job: Job) -> bool:
    report = job.report
    if job.choices.skip_invalid:
        return (
            report.mistakes.total >= 5 * MOST_MISTAKES and not report.added + report.already_present
        )
    return report.mistakes.total >= MOST_MISTAKES


def _cast_everyone(job: Job) -> None:
    """In the file's order, so that of two namesakes the first keeps the plain name."""
    for person in job.reading.people:
        try:
            player = job.cast.player(person)
        except UnreadableFile:
            raise
        except ValidationError as refusal:
            job.refuse(person.identity, " ".join(refusal.messages))
            continue
        if job.reading.adds_everyone:
            job.cast.admit([player])
