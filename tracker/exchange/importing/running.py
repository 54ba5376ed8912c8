"""The one way to preview, make and undo an import.

Each raises `UnreadableFile` for a file that is refused as a whole.
"""

import re

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError

from tracker.clubs.models import Club
from tracker.exchange import formats
from tracker.exchange.importing import extras
from tracker.exchange.importing.job import Job
from tracker.exchange.importing.plays import PlayImporter
from tracker.exchange.importing.report import Choices, HasMistakes, ImportReport, Remark
from tracker.exchange.models import Import
from tracker.exchange.reading import (
    Found,
    FoundLiveGame,
    FoundSeason,
    LeftOut,
    Mistake,
    Source,
    check_play_count,
)
from tracker.exchange.sealing import seal_new_keys
from tracker.plays import players
from tracker.plays.recording import withdraw_plays
from tracker.plays.writing import writing
from tracker.rankings.seasons import delete_season
from tracker.storage.bulk import batched

BATCH = 1000


def preview_import(club: Club, source: Source, choices: Choices) -> ImportReport:
    job = Job(club, formats.read(source), choices, None, "")
    _go_through(job, source)
    return job.report


def import_file(
    club: Club, source: Source, choices: Choices, user: User | None, file_name: str
) -> ImportReport:
    """Raises `HasMistakes`, and keeps nothing, unless mistakes are to be skipped."""
    reading = formats.read(source)
    with writing(club, user) as writer:
        was_empty = not club.changes.exists()
        job = Job(club, reading, choices, writer, file_name)
        _go_through(job, source)
        report = job.report
        if report.mistakes and not choices.skip_invalid:
            raise HasMistakes(report)
        if report.adds_anything:
            writer.add_players(job.cast.newcomers)
            job.cast.remember(job.record)
            seal_new_keys(job.record)
            job.record.added = report.added
            job.record.made = job.made | {"players": [one.pk for one in job.cast.newcomers]}
            job.record.save()
            report.record = job.record
            if was_empty and reading.club_settings:
                Club.objects.filter(pk=club.pk).update(**reading.club_settings)
    return report


def undo_import(record: Import, user: User | None) -> None:
    """Its plays go even if since corrected; its players stay if they have other plays."""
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
        record.play_keys.all().delete()
        record.player_keys.all().delete()
        record.is_undone = True
        record.save()
        # One undone earlier may have left a player for this one's sake.
        for made in club.imports.filter(is_undone=True).values_list("made", flat=True):
            for ids in batched(made["players"], BATCH):
                players.remove(writer, list(club.players.filter(pk__in=ids, seats=None)))


def _go_through(job: Job, source: Source) -> None:
    report, importer = job.report, PlayImporter(job)
    _cast_everyone(job)
    for batch in batched(enumerate(job.reading.items, start=1), BATCH):
        importer.add([(number, item) for number, item in batch if isinstance(item, Found)])
        for _number, item in batch:
            match item:
                case LeftOut(where, reason):
                    report.left_out.note(Remark(where, reason))
                case Mistake(where, reason):
                    job.refuse(where, reason)
                case FoundSeason():
                    extras.add_season(job, item)
                case FoundLiveGame():
                    extras.add_live_game(job, item)
        if not source.streams_own_exports:
            check_play_count(report.added + report.already_present)
    for remarks in (report.left_out, report.mistakes):
        remarks.sort(key=_file_order)
    report.other_games = job.reading.other_games
    report.new_players = job.cast.describe_newcomers()


def _cast_everyone(job: Job) -> None:
    """In the file's order, so that of two namesakes the first keeps the plain name."""
    for person in job.reading.people:
        try:
            player = job.cast.player(person)
        except ValidationError as refusal:
            job.refuse(person.identity, " ".join(refusal.messages))
            continue
        if job.reading.adds_everyone:
            job.cast.admit([player])
    if job.writer:
        job.writer.add_players(job.cast.newcomers)


def _file_order(remark: Remark) -> int:
    """Readers give plays in the order played, which may not be that of their lines."""
    number = re.search("[0-9]{1,9}", remark.where)
    return int(number[0]) if number else 0
