"""How a finished game came out. Its play has the last word, since that is what counts."""

from dataclasses import dataclass
from functools import cached_property

from django.utils.translation import gettext as _

from games.position import Position
from tracker.clubs.guests import shown_name
from tracker.clubs.models import Player
from tracker.live.models import LiveGame, Status
from tracker.plays.models import Seat


@dataclass(frozen=True)
class Verdict:
    game: LiveGame
    position: Position
    """Where the game's log ends."""

    @cached_property
    def seats(self) -> list[Seat]:
        """The play's seats, by place. Empty if no play counts."""
        return list(play.seats.all()) if (play := self.game.result) else []

    @cached_property
    def is_as_scored(self) -> bool:
        """Whether the play gives just the board's result, whatever its date, location and notes."""
        play = self.game.result
        if not play or self.game.status != Status.WON:
            return False
        scored = {
            (number + 1, player.name, _plays_as_guest(player), len(columns), columns)
            for number, player in enumerate(self.game.players)
            for columns in [self.position.columns_of(number)]
        }
        stored = {
            (s.turn_order, s.player.name, s.player.is_guest, s.columns_claimed, s.columns or ())
            for s in self.seats
        }
        same_rules = play.variant_id == self.game.variant_id and not play.places_assigned
        return same_rules and scored == stored

    @property
    def was_corrected(self) -> bool:
        return self.game.status == Status.WON and bool(self.seats) and not self.is_as_scored

    @property
    def overrules_board(self) -> bool:
        return self.game.is_finished and not self.is_as_scored

    @property
    def winner(self) -> str | None:
        if self.is_as_scored:
            return self.game.names[self.position.seat]
        return shown_name(self.seats[0].player.name) if self.seats else None

    @property
    def objection(self) -> str:
        """Why the win can no longer be undone. Empty if it can."""
        if self.is_as_scored:
            return ""
        if not self.game.result:
            return _("Its play was deleted, so this game does not count and cannot be undone.")
        if self.game.status == Status.LOGGED:
            return _("The result was logged by hand. To change it, correct the play.")
        return _("The result was corrected by hand, so the win cannot be undone here.")


def _plays_as_guest(player: Player) -> bool:
    """As does someone who was merged into another player at the same table."""
    return player.is_guest or player.merged_into_id is not None
