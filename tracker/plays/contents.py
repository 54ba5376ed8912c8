"""Plays and players as the change log holds them.

A play refers to its players by id alone, so that renaming or anonymising reaches all history.
"""

from collections.abc import Iterable
from typing import Any

from games.results import Finish
from tracker.clubs.models import Player
from tracker.plays.drafts import facts_of
from tracker.plays.models import Kind, Play


def play_content(play: Play, seats: Iterable[tuple[int, Finish]] | None = None) -> dict[str, Any]:
    """A play as plain JSON values. Giving `seats`, by player id, saves reading them back."""
    if seats is None:
        seats = ((seat.player_id, seat.finish) for seat in play.seats.all())
    return {
        "id": play.pk,
        "uuid": str(play.uuid),
        "version": play.version,
        **facts_of(play),
        "played_on": play.played_on.isoformat(),
        "position": play.position,
        "places_assigned": play.places_assigned,
        "players": [{"player": player, **finish._asdict()} for player, finish in seats],
    }


def completed(kind: str, content: dict[str, Any]) -> dict[str, Any]:
    """An entry as it would be logged today. Those of 1.0.0 do not say that a play is rated."""
    return {"rated": True} | content if kind == Kind.PLAY else content


def player_content(player: Player) -> dict[str, Any]:
    return {
        "id": player.pk,
        "uuid": str(player.uuid),
        "name": player.name,
        "guest": player.is_guest,
        "retired": player.is_retired,
        "merged_into": player.merged_into_id,
    }
