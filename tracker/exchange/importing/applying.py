"""Store what an import has read and checked. Only this part of it holds the club's lock."""

from tracker.clubs.models import Club
from tracker.exchange.importing import correcting
from tracker.exchange.importing.job import Job
from tracker.exchange.importing.progress import OnProgress, Stage
from tracker.exchange.importing.tournaments import store_tournaments
from tracker.exchange.models import Import, PlayKey, digest
from tracker.exchange.reading import FoundLiveGame
from tracker.exchange.sealing import seal_new_keys
from tracker.live.models import LiveGame
from tracker.live.scoring import store_game
from tracker.plays.writing import Writer
from tracker.rankings.seasons import save_season
from tracker.storage.bulk import insert_rows


def store(writer: Writer, job: Job, record: Import, tell: OnProgress) -> None:
    """`record` is saved, with what the import made."""
    club, report, pending = job.club, job.report, job.pending
    record.added, record.corrected = report.added, report.corrected
    record.seasons, record.live_games = report.seasons, report.live_games
    record.tournaments = report.tournaments
    record.save()
    writer.add_players(job.cast.newcomers)
    stored = 0
    for batch in pending.plays():
        plays = writer.add_plays([checked for checked, _keys in batch])
        rows = (
            (club.pk, key, play.pk, record.pk)
            for play, (_checked, keys) in zip(plays, batch, strict=True)
            for key in keys
        )
        insert_rows(PlayKey, ["club", "key", "play", "origin"], list(rows))
        tell(Stage.STORING, stored := stored + len(plays), report.added)
    games, tables = [], store_tournaments(writer, job)
    for found, players in pending.games():
        game = LiveGame(club=club, uuid=found.uuid, play_id=_play_of(club, found), **found.settings)
        game.table = tables.get(found.uuid)
        store_game(writer, game, players, found.entries)
        games.append(game.pk)
    record.made = {
        "players": [player.pk for player in job.cast.newcomers],
        "seasons": [save_season(season, writer.user).pk for season in pending.seasons],
        "live_games": games,
        "tournaments": [tournament.pk for tournament, _found in pending.tournaments],
        "corrected": correcting.correct(writer, job),
    }
    record.save(update_fields=["made"])
    job.cast.remember(record)
    seal_new_keys(record)
    if report.takes_settings:
        Club.objects.filter(pk=club.pk).update(**job.reading.club_settings)


def _play_of(club: Club, found: FoundLiveGame) -> int | None:
    if not found.play:
        return None
    keyed = club.play_keys.filter(key=digest(f"uuid:{found.play}")).values_list("play")
    own = club.plays.filter(uuid=found.play).values_list("pk")
    for (play,) in [*keyed, *own]:
        if not LiveGame.objects.filter(play=play).exists():
            return int(play)
    return None
