"""A club's plays as a BG Stats play file."""

import json
from collections.abc import Iterable, Iterator
from datetime import datetime, time, timedelta
from itertools import groupby
from typing import Any
from uuid import NAMESPACE_URL, UUID, uuid5

from games.variants import MAX_PLAYERS, MIN_PLAYERS, STANDARD, VARIANTS
from tracker.clubs.models import Club
from tracker.exchange.readers.logged import BGG_GAME_ID
from tracker.exchange.recorded import RecordedPlay, RecordedSeat, recorded_plays
from tracker.exchange.writers.json_lists import json_list

Record = dict[str, Any]

# Changing these would make the app see new records in place of those it has.
_GAME_UUID = uuid5(NAMESPACE_URL, f"topout:game:{BGG_GAME_ID}")
_ANONYMOUS_UUID = uuid5(_GAME_UUID, "anonymous")

_GAME_ID = _ANONYMOUS_ID = 1
_LONG_AGO = "2000-01-01 00:00:00"
_NOON = time(12)
_SECONDS_AFTER_NOON = 12 * 60 * 60 - 1

_GAME = {
    "uuid": str(_GAME_UUID),
    "id": _GAME_ID,
    "name": "Can't Stop",
    "modificationDate": _LONG_AGO,
    "cooperative": False,
    "highestWins": True,
    "noPoints": False,
    "usesTeams": False,
    "urlThumb": "",
    "urlImage": "",
    "bggName": "Can't Stop",
    "bggYear": 1980,
    "bggId": BGG_GAME_ID,
    "designers": "Sid Sackson",
    "isBaseGame": 1,
    "isExpansion": 0,
    "rating": 0,
    "minPlayerCount": MIN_PLAYERS,
    "maxPlayerCount": MAX_PLAYERS,
    "minPlayTime": 30,
    "maxPlayTime": 30,
    "minAge": 9,
    "preferredImage": 0,
}


def write_bgstats(club: Club) -> Iterator[str]:
    """Plays come first, so that only the players and locations they name are held in memory."""
    file = _File()
    about = "Plays of Can't Stop, exported from Topout for BG Stats."
    yield f'{{"about": {json.dumps(about)},\n'
    yield from _array("games", [_GAME])
    yield from _array("plays", file.plays(club))
    yield from _array("players", file.players.values())
    yield from _array("locations", file.locations.values())
    # A club's file has no owner, and naming a player would pass them off as whoever opens it.
    yield f'"userInfo": {json.dumps({"meRefId": _ANONYMOUS_ID})}}}\n'


def _array(name: str, records: Iterable[Record]) -> Iterator[str]:
    yield f'"{name}": '
    yield from json_list(json.dumps(record, ensure_ascii=False) for record in records)
    yield ",\n"


def _named(uuid: UUID, number: int, name: str, **more: Any) -> Record:
    return {"uuid": str(uuid), "id": number, "name": name, "modificationDate": _LONG_AGO, **more}


class _File:
    """Numbers players and locations as the plays come to them."""

    def __init__(self) -> None:
        anonymous = _named(_ANONYMOUS_UUID, _ANONYMOUS_ID, "Anonymous player", isAnonymous=True)
        self.players = {_ANONYMOUS_UUID: anonymous}
        self.locations: dict[str, Record] = {}

    def plays(self, club: Club) -> Iterator[Record]:
        for day, plays in groupby(recorded_plays(club), lambda play: play.facts["played_on"]):
            noon = datetime.combine(day, _NOON)
            for index, play in enumerate(plays):
                # Topout keeps no time of day: these only hold the day's order.
                moment = noon + timedelta(seconds=min(index, _SECONDS_AFTER_NOON))
                yield self._play(play, moment.isoformat(" "))

    def _play(self, play: RecordedPlay, moment: str) -> Record:
        location, variant = play.facts["location"], play.facts["variant"]
        ranked = play.places_assigned or all(
            seat.finish.winner or seat.finish.columns_claimed is not None for seat in play.seats
        )
        return {
            "uuid": str(play.uuid),
            "modificationDate": moment,
            "entryDate": moment,
            "playDate": moment,
            "usesTeams": False,
            "durationMin": 0,
            "ignored": not play.facts["rated"],
            "manualWinner": True,
            "rounds": 0,
            "bggId": 0,
            "importPlayId": 0,
            "gameRefId": _GAME_ID,
            "rating": 0,
            "nemestatsId": 0,
            "scoringSetting": 0,
            "playerScores": [self._seat(seat, ranked) for seat in play.seats],
            "expansionPlays": [],
            **({"locationRefId": self._location(location)} if location else {}),
            "board": "" if variant == STANDARD.slug else VARIANTS[variant].name,
            "comments": play.facts["notes"],
        }

    def _seat(self, seat: RecordedSeat, ranked: bool) -> Record:
        finish = seat.finish
        return {
            "score": "" if finish.columns_claimed is None else str(finish.columns_claimed),
            "winner": finish.winner,
            "newPlayer": False,
            "startPlayer": finish.turn_order == 1,
            "playerRefId": _ANONYMOUS_ID if seat.guest else self._player(seat),
            "rank": finish.place if ranked else 0,
            "seatOrder": 0,
            **({"startPosition": str(finish.turn_order)} if finish.turn_order else {}),
            **({"anonymousName": seat.name} if seat.guest else {}),
        }

    def _player(self, seat: RecordedSeat) -> Any:
        if seat.uuid not in self.players:
            number = len(self.players) + 1
            self.players[seat.uuid] = _named(seat.uuid, number, seat.name, isAnonymous=False)
        return self.players[seat.uuid]["id"]

    def _location(self, name: str) -> Any:
        if name not in self.locations:
            uuid = uuid5(_GAME_UUID, f"location:{name}")
            self.locations[name] = _named(uuid, len(self.locations) + 1, name)
        return self.locations[name]["id"]
