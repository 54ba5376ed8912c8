"""A link that hands one play to the BG Stats app."""

import json
from datetime import UTC, datetime, time, timedelta
from typing import Any
from urllib.parse import quote
from zoneinfo import ZoneInfo

from games.results import places_known
from tracker.exchange.readers.logged import BGG_GAME_ID
from tracker.plays.models import Play, Seat

_ADDRESS = "https://app.bgstatsapp.com/createPlay.html?data="
_LAST_SECOND = 12 * 60 * 60 - 1


def bgstats_link(play: Play) -> str:
    """Without the app, the link opens BG Stats' website. So it holds no notes or location."""
    seats = list(play.seats.all())
    is_ranked = places_known([seat.finish for seat in seats], play.places_assigned)
    # Topout keeps no time of day. This keeps the date where the club is, and the day's order.
    noon = datetime.combine(play.played_on, time(12), ZoneInfo(play.club.timezone))
    moment = noon + timedelta(seconds=min(play.position, _LAST_SECOND))
    document = {
        "sourceName": "Topout",
        "sourcePlayId": str(play.uuid),
        "playDate": moment.astimezone(UTC).strftime("%Y-%m-%d %H:%M:%S"),
        "game": {
            "name": "Can't Stop",
            "sourceGameId": str(BGG_GAME_ID),
            "bggId": BGG_GAME_ID,
            "highestWins": True,
            "noPoints": all(seat.columns_claimed is None for seat in seats),
        },
        "players": [_player(seat, is_ranked) for seat in seats],
    }
    return _ADDRESS + quote(
        json.dumps(document, ensure_ascii=False, separators=(",", ":")), safe=""
    )


def _player(seat: Seat, is_ranked: bool) -> dict[str, Any]:
    return {
        "name": seat.player.name,
        "sourcePlayerId": str(seat.player.uuid),
        "winner": seat.winner,
        "startPlayer": seat.turn_order == 1,
        **({} if seat.columns_claimed is None else {"score": seat.columns_claimed}),
        **({"rank": seat.place} if is_ranked else {}),
    }
