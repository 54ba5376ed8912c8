"""Check what only Topout's own exports hold: seasons and live games."""

from django.core.exceptions import ValidationError

from tracker.clubs.text import name_key
from tracker.exchange.importing.job import Job
from tracker.exchange.reading import FoundLiveGame, FoundSeason
from tracker.live.models import LiveGame
from tracker.live.scoring import check_log
from tracker.plays.checking import check_players
from tracker.plays.drafts import SeatDraft
from tracker.rankings.models import Season
from tracker.rankings.seasons import check_season


def add_season(job: Job, found: FoundSeason) -> None:
    stored = map(name_key, job.club.seasons.values_list("name", flat=True))
    if (key := name_key(found.name)) in job.seen or key in stored:
        return
    season = Season(club=job.club, **found._asdict())
    try:
        check_season(season)
    except ValidationError as refusal:
        job.refuse(found.name, " ".join(refusal.messages))
        return
    job.seen.add(key)
    job.report.seasons += 1
    job.pending.seasons.append(season)


def add_live_game(job: Job, found: FoundLiveGame) -> None:
    if found.uuid in job.seen or job.club.live_games.filter(uuid=found.uuid).exists():
        return
    game = LiveGame(club=job.club, uuid=found.uuid, **found.settings)
    try:
        seats = [
            SeatDraft(who, guest=True)
            if isinstance(who, str)
            else SeatDraft(job.cast.player(who).name)
            for who in found.players
        ]
        players = check_players(job.club, game.rules, seats, roster=job.cast.roster)
        check_log(game, len(players), found.entries)
    except ValidationError as refusal:
        job.refuse(found.where, " ".join(refusal.messages))
        return
    job.seen.add(found.uuid)
    job.report.live_games += 1
    job.pending.add_game(found, players)
