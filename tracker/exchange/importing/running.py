"""The one way to preview, make and undo an import.

Each raises `UnreadableFile` for a file that is refused as a whole.
"""

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError

from tracker.clubs.models import Club
from tracker.exchange import formats
from tracker.exchange.importing import correcting, extras, remembering
from tracker.exchange.importing.job import Job
from tracker.exchange.importing.plays import PlayImporter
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
    LeftOut,
    Mistake,
    Source,
    UnreadableFile,
    check_play_count,
)
from tracker.exchange.sealing import seal_new_keys
from tracker.plays import players
from tracker.plays.recording import withdraw_plays
from tracker.plays.writing import Writer, writing
from tracker.rankings.seasons import delete_season
from tracker.storage.bulk import batched

BATCH = 1000
MOST_MISTAKES = 1000
"""After these, a file is not read any further."""


def preview_import(club: Club, source: Source, choices: Choices) -> ImportReport:
    """What `import_file` would do. It runs the same code, with no writer."""
    source = remembering.informed(source, club, choices)
    job = Job(club, formats.read(source), choices, source.names)
    _go_through(job, source)
    return job.report


def import_file(
    club: Club, source: Source, choices: Choices, user: User | None, file_name: str
) -> ImportReport:
    """Add what is new in a file, all or nothing.

    Raises `HasMistakes` unless mistakes are to be skipped, and `PreviewOutdated` if the choices
    name a preview that showed something else.
    """
    source = remembering.informed(source, club, choices)
    reading = formats.read(source)
    with writing(club, user) as writer:
        job = Job(club, reading, choices, source.names, writer, file_name)
        _go_through(job, source)
        report = job.report
        if report.mistakes and (report.is_cut_short or not choices.skip_invalid):
            raise HasMistakes(report)
        if choices.previewed not in ("", report.seal):
            raise PreviewOutdated(report)
        if report.adds_anything:
            _finish(job, writer, source)
    return report


def _finish(job: Job, writer: Writer, source: Source) -> None:
    record, report = job.record, job.report
    writer.add_players(job.cast.newcomers)
    correcting.drop_false_players(job)
    job.cast.remember(record)
    seal_new_keys(record)
    record.added, record.corrected = report.added, report.corrected
    record.seasons, record.live_games = report.seasons, report.live_games
    record.made = job.made | {"players": [one.pk for one in job.cast.newcomers]}
    record.answers = remembering.to_store(job.club, source, job.reading)
    record.save()
    report.record = record
    if report.takes_settings:
        Club.objects.filter(pk=job.club.pk).update(**job.reading.club_settings)


def undo_import(record: Import, user: User | None) -> None:
    """Take back all that an import did.

    Its plays go even if since corrected; its players stay if they have other plays.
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
        record.play_keys.all().delete()
        record.player_keys.all().delete()
        record.is_undone, record.answers = True, {}
        record.save()
        # One undone earlier may have left a player for this one's sake.
        for made in club.imports.filter(is_undone=True).values_list("made", flat=True):
            for ids in batched(made["players"], BATCH):
                players.remove(writer, list(club.players.filter(pk__in=ids, seats=None)))


def _go_through(job: Job, source: Source) -> None:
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
        if not source.streams_own_exports:
            check_play_count(report.added + report.already_present)
        if len(batch) == BATCH and _is_hopeless(job):
            report.is_cut_short = True
            break
    for remarks in (report.left_out, report.mistakes):
        remarks.sort(key=file_order)
    report.is_cut_short |= reading.is_cut_short
    report.other_games, report.questions = reading.other_games, reading.questions
    report.new_players, report.names = job.cast.describe_newcomers(), job.cast.uses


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
    if job.writer:
        job.writer.add_players(job.cast.newcomers)
