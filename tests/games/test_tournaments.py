"""Seating and scoring, against slow and plain statements of their rules.

`SEATING_SEEDS=200` runs the sweeps on more tournaments.
"""

import os
from collections import Counter
from itertools import combinations, permutations
from random import Random

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from games.tournaments.advancing import finalists, rounds_after, survivors
from games.tournaments.rounds import Outcome, Sitting
from games.tournaments.scoring import points_for, standings
from games.tournaments.seating import seat_round, table_sizes

SEEDS = int(os.environ.get("SEATING_SEEDS", "12"))


def played(table, random):
    """With ties among the losers, as counts give them."""
    counts = random.sample([3, *(random.randrange(3) for _ in table[1:])], len(table))
    outcomes = [Outcome(1 + sum(other > count for other in counts), count) for count in counts]
    return Sitting(table, outcomes if len(table) > 1 else ())


def points_of(players, rounds):
    return {score.player: score.points for score in standings(players, rounds)}


def run(entrants, length, size=4, seed=0, **options):
    random, players, rounds = Random(seed), range(entrants), []
    for number in range(length):
        points = points_of(players, rounds)
        tables = seat_round(players, rounds, points, size, f"{seed}:{number}", **options)
        rounds.append([played(table, random) for table in tables])
    return rounds


def tables_of(rounds):
    return [sitting.players for sittings in rounds for sitting in sittings]


def meetings(tables):
    return Counter(pair for table in tables for pair in combinations(sorted(table), 2))


@pytest.mark.parametrize("size", [2, 3, 4])
def test_tables_are_short_only_where_the_numbers_force_it(size):
    for players in range(2, 513):
        sizes = table_sizes(players, size)
        assert sum(sizes) == players
        if (size, players) in ((4, 2), (4, 5)):
            assert sizes == {2: [2], 5: [3, 2]}[players]
        else:
            assert set(sizes) <= {size, size - 1}
            assert sizes.count(size - 1) < size
        assert sizes.count(1) == (players % 2 if size == 2 else 0)


@settings(max_examples=SEEDS)
@given(st.integers(2, 512), st.integers(2, 4), st.integers(0, 10**6))
@example(2, 4, 0)
@example(3, 2, 0)
@example(512, 4, 0)
def test_everyone_sits_once_and_large_fields_are_seated_evenly(entrants, size, seed):
    rounds = run(entrants, 3, size, seed)
    for sittings in rounds:
        tables = tables_of([sittings])
        assert sorted(player for table in tables for player in table) == list(range(entrants))
        assert sorted(map(len, tables), reverse=True) == table_sizes(entrants, size)
    if entrants >= 40:
        tables = tables_of(rounds)
        starts = Counter(table[0] for table in tables if len(table) > 1)
        small = Counter(player for table in tables if len(table) < size for player in table)
        assert max(meetings(tables).values()) == 1
        assert max(small.values(), default=0) <= 1
        assert max(starts.values()) - min(starts[player] for player in range(entrants)) <= 1


@pytest.mark.parametrize("entrants", [23, 24])
def test_a_room_of_two_dozen_plays_four_rounds_with_no_rematch(entrants):
    for seed in range(SEEDS):
        assert max(meetings(tables_of(run(entrants, 4, seed=seed))).values()) == 1, seed


def test_looking_ahead_spares_sixteen_the_rematches_that_one_round_at_a_time_forces():
    assert max(meetings(tables_of(run(16, 4, seed=1))).values()) == 2
    assert max(meetings(tables_of(run(16, 4, seed=1, look_ahead=True))).values()) == 1


def partitions(players, sizes):
    if not sizes:
        yield []
        return
    for table in combinations(players, sizes[0]):
        for rest in partitions([one for one in players if one not in table], sizes[1:]):
            yield [table, *rest]


@pytest.mark.parametrize(("entrants", "size"), [(5, 4), (7, 4), (9, 4), (7, 3), (7, 2)])
def test_no_seating_of_a_small_field_has_fewer_rematches_or_is_more_even(entrants, size):
    for seed in range(SEEDS // 6):
        *earlier, last = run(entrants, 2 + seed % 3, size, seed)
        past = tables_of(earlier)
        met, starts = meetings(past), Counter(table[0] for table in past if len(table) > 1)
        small = Counter(player for table in past if len(table) < size for player in table)

        def faults(tables, starter, met=met, starts=starts, small=small):
            uneven = sum(starter([starts[p] for p in table]) for table in tables if len(table) > 1)
            uneven += sum(small[p] for table in tables if len(table) < size for p in table)
            return sum(met[pair] for pair in meetings(tables)), uneven

        every_way = partitions(range(entrants), table_sizes(entrants, size))
        best = min(faults(tables, min) for tables in every_way)
        assert faults(tables_of([last]), lambda counts: counts[0]) == best


def test_with_nothing_else_to_heed_like_sits_with_like():
    tables = seat_round(range(12), points={player: player % 3 for player in range(12)})
    assert [{player % 3 for player in table} for table in tables] == [{2}, {1}, {0}]


def test_a_seed_decides_the_lots():
    assert run(30, 3, seed=1) == run(30, 3, seed=1) != run(30, 3, seed=2)


def test_what_cannot_be_seated_is_refused():
    with pytest.raises(ValueError, match="twice"):
        seat_round([1, 1])
    with pytest.raises(ValueError, match="not 5"):
        seat_round(range(5), size=5)


@pytest.mark.parametrize(
    ("places", "points"),
    [
        *[([1, 2, 3, 4], [6, 4, 2, 0]), ([1, 2, 3], [6, 3, 0]), ([1, 2], [6, 0])],
        *[([1, 2, 2, 4], [6, 3, 3, 0]), ([1, 2, 3, 3], [6, 4, 1, 1])],
        *[([1, 2, 2, 2], [6, 2, 2, 2]), ([1, 2, 2], [6, 1.5, 1.5])],
    ],
)
def test_places_earn_points_and_ties_share(places, points):
    for order in permutations(range(len(places))):
        assert points_for([places[n] for n in order]) == [points[n] for n in order]


@pytest.mark.parametrize(("entrants", "size"), [(23, 4), (9, 2)])
def test_standings_are_as_worked_out_player_by_player(entrants, size):
    rounds = run(entrants, 3, size)
    games = [sitting for sittings in rounds for sitting in sittings if sitting.outcomes]

    def own(player):
        return [(game, game.players.index(player)) for game in games if player in game.players]

    def points(player):
        earned = sum(points_for([one.place for one in g.outcomes])[n] for g, n in own(player))
        return earned + 6 * (3 - len(own(player)))

    def merit(player):
        return (
            points(player),
            sum(game.outcomes[n].place == 1 for game, n in own(player)),
            sum(
                points(other)
                for game, _n in own(player)
                for other in game.players
                if other != player
            ),
            sum(game.outcomes[n].columns for game, n in own(player)),
        )

    ranked = standings(range(entrants), rounds)
    assert [score.merit for score in ranked] == sorted(map(merit, range(entrants)), reverse=True)
    for score in ranked:
        assert score.merit == merit(score.player)
        assert score.rank == 1 + sum(other.merit > score.merit for other in ranked)


def test_a_final_orders_its_players_and_earns_no_points():
    first = [Sitting([1, 2, 3], [Outcome(1), Outcome(2), Outcome(3)])]
    assert finalists(standings([], [first]), {2, 3, 9}, 2, seed=0) == [2, 3]
    ranked = standings([], [first], Sitting([2, 3], [Outcome(2), Outcome(1)]))
    assert [(score.player, score.points) for score in ranked] == [(3, 0), (2, 3), (1, 6)]


def test_runners_up_fill_a_table_by_columns_and_then_by_lot():
    counts = {10: 1, 20: 2, 30: 1}
    last = [Sitting([n, n + 1], [Outcome(1, 3), Outcome(2, count)]) for n, count in counts.items()]
    everyone = {10, 11, 20, 21, 30, 31}
    assert set(survivors(last, everyone, 4, seed=0)) == {10, 20, 30, 21}
    without_a_winner = {frozenset(survivors(last, everyone - {10}, 4, n)) for n in range(20)}
    assert without_a_winner == {frozenset({20, 30, 21, n}) for n in (11, 31)}


@settings(max_examples=SEEDS)
@given(st.integers(2, 512), st.integers(2, 4))
@example(60, 4)
@example(5, 2)
def test_a_knockout_ends_at_one_table_when_foreseen(entrants, size):
    random, field, rounds = Random(entrants), list(range(entrants)), []
    for _round in range(1 + rounds_after(len(table_sizes(entrants, size)), size)):
        assert not rounds or (len(rounds[-1]) > 1 and len(field) % size == 0)
        rounds.append([played(table, random) for table in seat_round(field, rounds, size=size)])
        winners = {p for one in rounds[-1] for p, outcome in one.finishers if outcome.place == 1}
        field = survivors(rounds[-1], range(entrants), size, seed=0)
        assert winners <= set(field)
        assert len(field) < len(winners) + size
    (final,) = rounds[-1]
    first, second, *_others = standings(range(entrants), rounds[:-1], final, knockout=True)
    assert ({first.player}, second.rank) == (winners, 2)
