"""Tournaments in Topout's own JSON. Players, plays and live games go by their UUIDs."""

from collections.abc import Iterator
from typing import Any

from tracker.clubs.models import Club
from tracker.tournaments.changes import settings_of
from tracker.tournaments.progress import Progress, progress_of


def tournament_records(club: Club) -> Iterator[dict[str, Any]]:
    for tournament in club.tournaments.order_by("pk"):
        yield _record(progress_of(tournament))


def _record(progress: Progress) -> dict[str, Any]:
    tournament = progress.tournament
    games = tournament.club.live_games.filter(table__in=tournament.tables.values("pk"))
    latest_games = dict(games.order_by("pk").values_list("table", "uuid"))
    return {
        "uuid": tournament.uuid,
        **settings_of(tournament),
        "created_on": tournament.created_on,
        "entrants": [
            {"player": one.player.uuid, "name": one.player.name, "status": one.status}
            for one in progress.entrants
        ],
        "seating": [
            {
                "tables": [
                    {
                        "players": [player.uuid for player in state.players],
                        "play": state.play.uuid if state.play else None,
                        "live_game": latest_games.get(state.table.pk),
                    }
                    for state in one.tables
                ]
            }
            for one in progress.rounds
        ],
    }
