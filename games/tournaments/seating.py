"""Seat a round: first no rematches, then even starts and small tables, then like with like."""

from collections.abc import Mapping, Sequence
from itertools import chain, combinations, permutations
from random import Random

from games.tournaments.arranging import Past, arrange
from games.tournaments.rounds import Round, Sitting
from games.variants import MAX_PLAYERS, MIN_PLAYERS

_CRAMPED = 20
"""Up to this many players, a round with no rematch can still force some in the next."""
_FRESH_DRAWS = 16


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
    *,
    look_ahead: bool = False,
) -> list[list[int]]:
    """The next round's tables, each in turn order. The best comes first, and a bye last.

    The same arguments always give the same tables. With `look_ahead`, the same players will
    have another round, and a small field is seated so as to spare that one rematches too.
    """
    if len(set(players)) != len(players):
        raise ValueError("A player is listed twice.")
    random = Random(seed)
    tables = _seat(players, rounds, points or {}, size, random)
    if not (look_ahead and rounds and len(players) <= _CRAMPED) or _has_rematch(tables, rounds):
        return tables
    # Heeding points would lead every draw back to the same tables.
    others = (_seat(players, rounds, {}, size, random) for _draw in range(_FRESH_DRAWS))
    for option in chain([tables], others):
        then = [*rounds, [Sitting(table) for table in option]]
        following = _seat(players, then, {}, size, random)
        if not _has_rematch(option, rounds) and not _has_rematch(following, then):
            return option
    return tables


def _has_rematch(tables: Sequence[Sequence[int]], rounds: Sequence[Round]) -> bool:
    met = {pair for some in rounds for one in some for pair in permutations(one.players, 2)}
    return any(pair in met for table in tables for pair in combinations(table, 2))


def _seat(
    players: Sequence[int],
    rounds: Sequence[Round],
    points: Mapping[int, float],
    size: int,
    random: Random,
) -> list[list[int]]:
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
