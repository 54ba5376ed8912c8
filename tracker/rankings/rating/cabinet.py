"""Who earns which trophy, as the plays go by."""

from collections.abc import Container, Mapping, Sequence
from datetime import date
from typing import Any, NamedTuple

from games.results import Finish
from games.variants import VARIANTS
from tracker.rankings.trophies import FULL_TRAVERSE, TROPHIES, WHOLE_BOARD, Trophy, Win

_EVERY_TROPHY = tuple(TROPHIES.values())


class Earned(NamedTuple):
    """An `Award`, as plain values."""

    player: int
    trophy: str
    play: int
    played_on: date
    position: int


class SeatedPlay(NamedTuple):
    """A play, with its seats in any order. A guest's player is None."""

    played_on: date
    position: int
    variant: str
    id: int
    players: Sequence[int | None]
    finishes: Sequence[Finish]
    masks: Sequence[int | None]


class Cabinet:
    def __init__(self) -> None:
        self.earned: list[Earned] = []
        self._lacking: dict[int, tuple[Trophy, ...]] = {}
        self._claimed: dict[int, int] = {}

    def resume(self, player: int, held: Container[str], claimed: int) -> None:
        """Go on from a moment at which they held these trophies, and had claimed these columns."""
        self._lacking[player] = tuple(one for one in _EVERY_TROPHY if one.slug not in held)
        self._claimed[player] = WHOLE_BOARD if FULL_TRAVERSE.slug in held else claimed

    def judge(self, play: SeatedPlay, progress: Mapping[Any, Any]) -> None:
        """Hand out what a play earns. `progress` has each player's state from before it."""
        for player, mask in zip(play.players, play.masks, strict=True):
            if player and mask and (claimed := self._claimed.get(player, 0)) != WHOLE_BOARD:
                self._claimed[player] = claimed | mask
                if claimed | mask == WHOLE_BOARD:
                    self._award(player, FULL_TRAVERSE, play)
        seat = [finish.winner for finish in play.finishes].index(True)
        if (winner := play.players[seat]) and (lacking := self._lacking.get(winner, _EVERY_TROPHY)):
            win = _win_of(play, seat, progress)
            for trophy in lacking:
                if trophy.is_won_by(win):
                    self._award(winner, trophy, play)

    def _award(self, player: int, trophy: Trophy, play: SeatedPlay) -> None:
        lacking = self._lacking.get(player, _EVERY_TROPHY)
        self._lacking[player] = tuple(one for one in lacking if one is not trophy)
        self.earned.append(Earned(player, trophy.slug, play.id, play.played_on, play.position))


def _win_of(play: SeatedPlay, seat: int, progress: Mapping[Any, Any]) -> Win:
    streaks = [progress[one].streak if one in progress else 0 for one in play.players]
    counts = [finish.columns_claimed for finish in play.finishes]
    target, turn = VARIANTS[play.variant].target, play.finishes[seat].turn_order
    count, streak = counts.pop(seat), streaks.pop(seat)
    return Win(target, count, play.masks[seat] or 0, turn, streak, counts, streaks)
