"""A play as someone states it: the one value that forms, the API, files and live games produce."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from datetime import date
from typing import Any, Self
from uuid import UUID

from django.db import models

from games.variants import STANDARD
from tracker.clubs.models import Player
from tracker.plays.models import Play, Seat


@dataclass(frozen=True, slots=True)
class SeatDraft:
    """One player's part in a play. Who it is goes by `player`, an id, or else by `name`."""

    name: str = ""
    player: int | None = None
    guest: bool = False
    winner: bool = False
    columns_claimed: int | None = None
    columns: Sequence[int] | None = None
    place: int | None = None
    turn_order: int | None = None

    @classmethod
    def again(cls, player: Player) -> Self:
        """The same person in another game, where a guest is a new guest."""
        return cls(player.name, None if player.is_guest else player.pk, player.is_guest)

    @classmethod
    def of(cls, seat: Seat) -> Self:
        """The draft that restates a stored seat exactly."""
        return cls(
            name=seat.player.name,
            player=seat.player_id,
            guest=seat.player.is_guest,
            winner=seat.winner,
            columns_claimed=seat.columns_claimed,
            columns=seat.columns,
            place=seat.place if seat.play.places_assigned else None,
            turn_order=seat.turn_order,
        )


@dataclass(frozen=True, slots=True)
class PlayDraft:
    """A play to be checked and stored. A new field goes last, named as on the model."""

    players: Sequence[SeatDraft]
    played_on: date | None = None
    """Today in the club's time zone, if not given."""
    variant: str = STANDARD.slug
    location: str = ""
    notes: str = ""
    uuid: UUID | None = None
    rated: bool = True
    """False for a friendly, which is listed but never counted."""
    table: int | None = None
    """The id of the tournament table that it settles."""

    @classmethod
    def of(cls, play: Play) -> Self:
        """The draft that restates a stored play exactly."""
        seats = [SeatDraft.of(seat) for seat in play.seats.all()]
        return cls(seats, **facts_of(play))

    @classmethod
    def from_content(cls, content: dict[str, Any]) -> Self:
        """The draft that restates a play as the change log holds it."""
        hidden = {} if content["places_assigned"] else {"place": None}
        seats = [SeatDraft(**(seat | hidden)) for seat in content["players"]]
        logged = FACTS.keys() & content.keys()  # an older entry lacks the newer facts
        return cls(seats, **{name: FACTS[name].to_python(content[name]) for name in logged})

    def with_guests(self, people: Iterable[Player]) -> Self:
        """The draft, with each guest given only by name taken for a namesake among these."""
        seated = {seat.player for seat in self.players}
        guests = [one for one in people if one.is_guest and not one.is_removed]
        free = {guest.name: guest.pk for guest in guests if guest.pk not in seated}
        seats = [
            replace(one, player=free.pop(one.name, None)) if one.guest and not one.player else one
            for one in self.players
        ]
        return replace(self, players=seats)


FACTS: Mapping[str, Any] = {
    field.name: Play._meta.get_field(field.name)
    for field in fields(PlayDraft)
    if field.name not in ("players", "uuid")
}
"""What a play consists of besides its seats, each with its field on the model.

Checking, storing, history, the admin and Topout's JSON all go by this.
"""

TEXTS = [
    name for name, field in FACTS.items() if isinstance(field, models.CharField | models.TextField)
]
"""The facts that are free text."""


def facts_of(play: Play) -> dict[str, Any]:
    """A stored play's facts, as a draft takes them."""
    return {name: getattr(play, field.attname) for name, field in FACTS.items()}
