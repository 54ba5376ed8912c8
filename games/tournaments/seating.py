"""Seat a round: first no rematches, then even starts and small tables, then like with like."""

from collections.abc import Mapping, Sequence
from itertools import permutations
from random import Random

from games.tournaments.arranging import Past, arrange
from games.tournaments.rounds import Round
from games.variants import MAX_PLAYERS, MIN_PLAYERS


def table_sizes(players: int, size: int = MAX_PLAYERS) -> list[int]:
    """As few tables as will do, as even as can be, largest first. A table of one is a bye."""
    if not MIN_PLAYERS <= size <= MAX_PLAYERS:
        raise ValueError(f"A table seats {MIN_PLAYERS} to {MAX_PLAYERS}, not {size}.")
    tables = -(-players // size)
    return [players // tables + (number < players % tables) for number in range(tables)]


def seat_round(
    players: Sequence[int],
    rounds: Sequence[Round] = (),
    points: Mapping[int, float] | None = None,
    size: int = MAX_PLAYERS,
    seed: int | str = 0,
) -> list[list[int]]:
    """The next round's tables, each in turn order. The best comes first, and a bye last.

    The same arguments always give the same tables.
    """
    if len(set(players)) != len(players):
        raise ValueError("A player is listed twice.")
    random, points = Random(seed), points or {}
    drawn = random.sample(players, len(players))
    drawn.sort(key=lambda player: -points.get(player, 0))
    past = _past_of(drawn, rounds, size)
    scores = [points.get(player, 0) for player in drawn]
    tables = arrange(table_sizes(len(drawn), size), size, past, scores, random)
    tables.sort(key=lambda table: (len(table) == 1, -sum(scores[n] for n in table) / len(table)))
    for table in tables:
        random.shuffle(table)
        table.sort(key=lambda n: -past.lateness[n])
        table.insert(0, table.pop(table.index(min(table, key=past.starts.__getitem__))))
    return [[drawn[n] for n in table] for table in tables]


def _past_of(players: Sequence[int], rounds: Sequence[Round], size: int) -> Past:
    index = {player: n for n, player in enumerate(players)}
    past = Past.blank(len(players))
    for sitting in (sitting for sittings in rounds for sitting in sittings):
        count = len(sitting.players)
        seated = {turn: index[one] for turn, one in enumerate(sitting.players) if one in index}
        for turn, n in seated.items():
            past.starts[n] += turn == 0 and not sitting.is_bye
            past.small_tables[n] += count < size
            past.lateness[n] += 2 * turn - (count - 1)
        for one, other in permutations(seated.values(), 2):
            past.meetings[one][other] += 1
    return past
