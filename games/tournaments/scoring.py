"""Points for places, and the standings that follow from them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from games.tournaments.rounds import Round, Sitting

POINTS = {1: (6,), 2: (6, 0), 3: (6, 3, 0), 4: (6, 4, 2, 0)}
"""By the size of the table, and then by place."""


@dataclass(slots=True)
class Score:
    player: int
    rank: int = 0
    points: float = 0
    wins: int = 0
    opponents_points: float = 0
    columns_claimed: int = 0
    plays: int = 0
    last_round: int = 0
    """The latest in which they had a seat."""
    final_place: int | None = None

    @property
    def merit(self) -> tuple[float, ...]:
        """Points, then each tie-break."""
        return self.points, self.wins, self.opponents_points, self.columns_claimed


def points_for(places: Sequence[int]) -> list[float]:
    """Tied players share the points of the places that they fill."""
    scale = POINTS[len(places)]
    spans = ((sum(other < place for other in places), places.count(place)) for place in places)
    return [sum(scale[ahead : ahead + tied]) / tied for ahead, tied in spans]


def standings(
    players: Iterable[int],
    rounds: Sequence[Round],
    final: Sitting | None = None,
    *,
    knockout: bool = False,
) -> list[Score]:
    """The players and anyone else who has sat, best first. Equals share a rank.

    A `final` follows the rounds, and its places come before all else. Only in a knockout does it
    earn points too; there, whoever lasted longer is ahead.
    """
    scores = {player: Score(player) for player in players}
    everything = [*rounds, [final]] if final else rounds
    for number, sittings in enumerate(everything, start=1):
        for player in (player for sitting in sittings for player in sitting.players):
            scores.setdefault(player, Score(player)).last_round = number
    _add_up(scores, [one for sittings in (everything if knockout else rounds) for one in sittings])
    for player, outcome in final.finishers if final else ():
        scores[player].final_place = outcome.place

    def order(score: Score) -> tuple[float, ...]:
        is_finalist = bool(final and score.player in final.players)
        lasted = score.last_round if knockout else 0
        return is_finalist, -(score.final_place or 0), lasted, *score.merit

    ranked = sorted(scores.values(), key=order, reverse=True)
    ranks: dict[tuple[float, ...], int] = {}
    for position, score in enumerate(ranked, start=1):
        score.rank = ranks.setdefault(order(score), position)
    return ranked


def _add_up(scores: dict[int, Score], sittings: Sequence[Sitting]) -> None:
    for sitting in sittings:
        if finishers := sitting.finishers:
            earned = points_for([outcome.place for _player, outcome in finishers])
            for (player, _outcome), points in zip(finishers, earned, strict=True):
                scores[player].points += points
    for sitting in (one for one in sittings if one.outcomes):
        at_table = sum(scores[player].points for player in sitting.players)
        for player, outcome in sitting.finishers:
            score = scores[player]
            score.plays += 1
            score.wins += outcome.place == 1
            score.opponents_points += at_table - score.points
            score.columns_claimed += outcome.columns or 0
