"""The search behind `seating`, which exchanges two players at a time.

Players are indexes here, best first. The search counts its steps and never reads a clock, so a
seed gives the same tables on any machine.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, islice
from random import Random
from typing import Self

REMATCH = 1_000_000
"""What one costs: more than any unevenness can."""

_MOST_TRIALS = 90_000
_PATIENCE = 120
"""Exchanges without a better seating before giving up; five times that while a rematch is left."""
_REST = 4
"""Roughly for how many exchanges a player who has moved stays put, which keeps it from circling."""
_SORTING_PASSES = 5


@dataclass(frozen=True)
class Past:
    meetings: list[list[int]]
    starts: list[int]
    small_tables: list[int]
    lateness: list[int]
    """How far behind the middle of the turn order they have sat, in all."""

    @classmethod
    def blank(cls, players: int) -> Self:
        meetings = [[0] * players for _player in range(players)]
        return cls(meetings, [0] * players, [0] * players, [0] * players)


def arrange(
    sizes: Sequence[int], full: int, past: Past, scores: Sequence[float], random: Random
) -> list[list[int]]:
    """Tables of these sizes. One with fewer than `full` seats is small."""
    room = _Room(sizes, full, past)
    room.repair(random)
    for _pass in range(_SORTING_PASSES):
        if not room.sort_by(scores):
            break
    return room.tables


class _Room:
    def __init__(self, sizes: Sequence[int], full: int, past: Past) -> None:
        players = iter(range(sum(sizes)))
        self.tables = [list(islice(players, size)) for size in sizes]
        self.full, self.past = full, past
        self.trials = 0
        # With everything even, nobody starts or sits at a small table who has done so more often.
        self.start_limit = _nth_lowest(past.starts, sum(size > 1 for size in sizes))
        self.small_limit = _nth_lowest(past.small_tables, sum(n for n in sizes if n < full))
        self.costs = [self.cost(table) for table in self.tables]

    def cost(self, table: list[int]) -> int:
        """Each count is of earlier times, so whoever has had the fewest is the cheapest."""
        past = self.past
        cost = REMATCH * sum([past.meetings[one][other] for one, other in combinations(table, 2)])
        if len(table) > 1:
            cost += min([past.starts[player] for player in table])
        if len(table) < self.full:
            cost += sum([past.small_tables[player] for player in table])
        return cost

    def misplaced(self, table: list[int]) -> list[int]:
        """Those who stand in the way of a perfect seating. With none anywhere, this is one."""
        past, is_small = self.past, len(table) < self.full
        due = [player for player in table if past.starts[player] < self.start_limit]
        is_playing = len(table) > 1
        lacks_starter = is_playing and min(past.starts[one] for one in table) > self.start_limit
        return [
            player
            for player in table
            if lacks_starter
            or (player in due and len(due) > is_playing)
            or (past.small_tables[player] - self.small_limit) * (1 if is_small else -1) > 0
            or any(past.meetings[player][other] for other in table)
        ]

    def repair(self, random: Random) -> None:
        """A tabu search: move someone misplaced, even for the worse, and keep the best seen."""
        misplaced = [self.misplaced(table) for table in self.tables]
        best, lowest = list(self.tables), sum(self.costs)
        resting: dict[int, int] = {}
        step = stalled = 0
        while self.trials < _MOST_TRIALS and stalled < _PATIENCE * (5 if lowest >= REMATCH else 1):
            movers = [(here, one) for here, some in enumerate(misplaced) for one in some]
            if not movers or len(self.tables) < 2:
                break
            step, stalled = step + 1, stalled + 1
            here, player = random.choice(movers)
            barred = {one for one, until in resting.items() if until > step}
            if found := self._best_partner(here, player, barred, random):
                there, partner = found
                self._exchange(here, player, there, partner)
                for number in (here, there):
                    misplaced[number] = self.misplaced(self.tables[number])
                resting[player] = resting[partner] = step + random.randint(1, _REST)
                if sum(self.costs) < lowest:
                    best, lowest, stalled = list(self.tables), sum(self.costs), 0
        self.tables, self.costs = best, [self.cost(table) for table in best]

    def sort_by(self, scores: Sequence[float]) -> bool:
        """Make each exchange that brings scores closer at no cost. Says whether there was one."""
        tables, has_changed = self.tables, False
        means = [sum(scores[player] for player in table) / len(table) for table in tables]
        for here, there in combinations(range(len(tables)), 2):
            count, other_count = len(tables[here]), len(tables[there])
            weight = 1 / count + 1 / other_count
            for seat in range(count):
                for other_seat in range(other_count):
                    player, partner = tables[here][seat], tables[there][other_seat]
                    moved = scores[partner] - scores[player]
                    # By how much the squared distances from the tables' means would fall.
                    closer = moved * (2 * (means[here] - means[there]) + moved * weight)
                    if closer > 1e-9 and self._rise(here, player, there, partner) <= 0:
                        self._exchange(here, player, there, partner)
                        means[here] += moved / count
                        means[there] -= moved / other_count
                        has_changed = True
        return has_changed

    def _best_partner(
        self, here: int, player: int, barred: set[int], random: Random
    ) -> tuple[int, int] | None:
        """The nearest table that offers a gain will do, since its scores are the most alike."""
        options: list[tuple[int, float, int, int]] = []
        for there in sorted(range(len(self.tables)), key=lambda number: abs(number - here))[1:]:
            offered = [
                (self._rise(here, player, there, partner), random.random(), there, partner)
                for partner in self.tables[there]
                if partner not in barred
            ]
            self.trials += len(offered)
            options += offered
            if offered and min(offered)[0] < 0:
                break
        return min(options)[2:] if options else None

    def _rise(self, here: int, player: int, there: int, partner: int) -> int:
        return (
            self.cost(_replaced(self.tables[here], player, partner))
            + self.cost(_replaced(self.tables[there], partner, player))
            - self.costs[here]
            - self.costs[there]
        )

    def _exchange(self, here: int, player: int, there: int, partner: int) -> None:
        for number, leaving, coming in ((here, player, partner), (there, partner, player)):
            self.tables[number] = _replaced(self.tables[number], leaving, coming)
            self.costs[number] = self.cost(self.tables[number])


def _replaced(table: list[int], leaving: int, coming: int) -> list[int]:
    return [coming if player == leaving else player for player in table]


def _nth_lowest(counts: Sequence[int], n: int) -> int:
    return sorted(counts)[n - 1] if n else 0
