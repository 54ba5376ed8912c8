from fractions import Fraction

import pytest

from games.events import Claim, ClaimsOnly, Roll
from games.odds import bust_chance, chance_to_make, rolls_that_make
from games.turns import apply
from games.variants import VARIANTS
from tests.games import brute_force
from tests.games.positions import EDGES, as_table, position, simulated_positions


def test_each_column_has_its_known_number_of_rolls():
    rolls = [rolls_that_make([column]) for column in range(2, 13)]
    assert rolls == [171, 302, 461, 580, 727, 834, 727, 580, 461, 302, 171]


@pytest.mark.parametrize(
    ("columns", "rolls"),
    [((6, 7, 8), 1192), ((6, 7, 9), 1185), ((4, 6, 8), 1181), ((2, 3, 12), 568)],
)
def test_three_climbers_have_their_known_chance(columns, rolls):
    assert chance_to_make(columns) == Fraction(rolls, 1296)
    assert bust_chance(position(dict.fromkeys(columns, 1))) == Fraction(1296 - rolls, 1296)


def test_a_column_named_twice_counts_once():
    assert rolls_that_make([7, 7]) == 834


@pytest.mark.parametrize(
    ("start", "busts"),
    [
        pytest.param(position(), 0, id="opening"),
        pytest.param(position({2: 1, 12: 1}), 0, id="a free climber"),
        pytest.param(position(owners={2: 1}), 1, id="four ones on a closed column"),
        pytest.param(position({2: 3, 12: 3}), 2, id="two topped and a free climber"),
        pytest.param(position({2: 3, 7: 1, 12: 3}), 1296 - 834, id="only 7 is left"),
        pytest.param(position({2: 3, 7: 13, 12: 3}), 1296, id="all three topped"),
    ],
)
def test_closed_and_topped_columns_and_free_climbers_count(start, busts):
    assert bust_chance(start) == Fraction(busts, 1296)


@pytest.mark.parametrize("slug", VARIANTS)
def test_the_bust_chance_agrees_with_brute_force(slug):
    edges = [position(**edge, variant=slug) for edge in EDGES.values()]
    for start in edges + simulated_positions(slug, 12):
        busts = brute_force.busting_rolls(as_table(start))
        assert bust_chance(start) == Fraction(busts, 1296), start


def test_there_is_no_bust_chance_when_no_roll_comes_next():
    claims = apply(position(), ClaimsOnly())
    assert bust_chance(apply(position(), Roll((1, 2, 3, 4)))) is None
    assert bust_chance(claims) is None
    assert bust_chance(apply(claims, Claim(0, (6, 7, 8)))) is None
