"""Topout's own JSON: everything that a club has recorded, a record to a line."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from django.db.models import Prefetch

from tracker.clubs.models import Club, Player
from tracker.exchange.recorded import RecordedPlay, RecordedSeat, recorded_plays
from tracker.exchange.writers.json_lists import json_list
from tracker.exchange.writers.tournaments import tournament_records
from tracker.live.models import LiveEvent, LiveGame

FORMAT = "topout"
VERSION = 1
RANKING_SETTINGS = ["ranked_by", "seasons_ranked_by", "champion_min_plays"]

_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=str).encode


def write_topout(club: Club) -> Iterator[str]:
    about = {name: getattr(club, name) for name in ["name", "slug", "timezone", *RANKING_SETTINGS]}
    yield f'{{"format":"{FORMAT}","version":{VERSION},\n"club":{_encode(about)}'
    players = club.players.regulars().order_by("pk").values_list("uuid", "name", "is_retired")
    keys = ("uuid", "name", "retired")
    yield from _list("players", (dict(zip(keys, row, strict=True)) for row in players.iterator()))
    yield from _list("seasons", club.seasons.values("name", "starts_on", "ends_on"))
    yield from _list("plays", map(_play, recorded_plays(club)))
    events = Prefetch("events", LiveEvent.objects.defer("bookmark"))
    games = club.live_games.with_seats().prefetch_related(events)
    yield from _list("live_games", map(_live_game, games.order_by("pk").iterator(chunk_size=10)))
    yield from _list("tournaments", tournament_records(club))
    yield "}\n"


def _list(key: str, records: Iterable[Any]) -> Iterator[str]:
    yield f',\n"{key}":'
    yield from json_list(map(_encode, records))


def _play(play: RecordedPlay) -> dict[str, Any]:
    return {
        "uuid": play.uuid,
        # A table's id means nothing elsewhere, so the tournament names the play instead.
        **{name: value for name, value in play.facts.items() if name != "table"},
        "places_assigned": play.places_assigned,
        "players": [_seat(seat) for seat in play.seats],
    }


def _seat(seat: RecordedSeat) -> dict[str, Any]:
    who = {"guest": True} if seat.guest else {"player": seat.uuid}
    return {**who, "name": seat.name, **seat.finish._asdict()}


def _live_game(game: LiveGame) -> dict[str, Any]:
    return {
        "uuid": game.uuid,
        "played_on": game.played_on,
        "variant": game.variant_id,
        "mode": game.mode,
        "rated": game.rated,
        "status": game.status,
        "hide_odds": game.hide_odds,
        "hide_sums": game.hide_sums,
        "play": game.play.uuid if game.play and not game.play.is_deleted else None,
        "players": [_live_seat(player) for player in game.players],
        "events": [event.content for event in game.events.all()],
    }


def _live_seat(player: Player) -> dict[str, Any]:
    # Someone who has since been deleted is not among the file's players.
    who = {"guest": True} if player.is_guest or player.is_removed else {"player": player.uuid}
    return {**who, "name": player.name}
