from itertools import permutations
from math import fsum, log
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from games.board import COLUMNS
from games.results import Report, settle
from games.variants import STANDARD, VARIANTS
from tracker.rankings.method import (
    NEWCOMER,
    Constants,
    Skill,
    deviation_of,
    rate_play,
    rating_of,
    rested,
    win_chances,
)

skills = st.builds(Skill, st.floats(-4, 4), st.floats(0.001, NEWCOMER.variance))


def rate(before, reports, variant=STANDARD):
    return rate_play(before, settle(variant, reports).finishes, variant.target)


def counted(*counts):
    return [Report("", winner=not seat, columns_claimed=n) for seat, n in enumerate(counts)]


def placed(*places):
    return [Report("", place=place) for place in places]


def means(before, reports, variant=STANDARD):
    return [skill.mean for skill in rate(before, reports, variant)[1]]


@st.composite
def plays(draw, turn_order=True):
    """Any legal play, the winner listed first, with any mixture of what is remembered."""
    variant = draw(st.sampled_from(list(VARIANTS.values())))
    seats = draw(st.integers(variant.min_players, variant.max_players))
    losers = [draw(st.integers(0, variant.target - 1)) for _ in range(seats - 1)]
    most = min(variant.most_columns, len(COLUMNS) - sum(losers))
    counts = [draw(st.integers(variant.target, most)), *losers]
    turns = draw(st.permutations(range(1, seats + 1)))
    with_places = draw(st.booleans())
    reports = [
        Report(
            "",
            winner=seat == 0,
            columns_claimed=draw(st.sampled_from([count, count, None])),
            place=1 + sum(other > count for other in counts) if with_places else None,
            turn_order=draw(st.sampled_from([turn, None])) if turn_order else None,
        )
        for seat, (count, turn) in enumerate(zip(counts, turns, strict=True))
    ]
    return [draw(skills) for _ in reports], reports, variant


def test_the_scale_is_elos():
    assert rating_of(NEWCOMER.mean) == 1500
    assert rating_of(log(10)) == pytest.approx(1900, abs=0.1)
    assert deviation_of(0.25) == pytest.approx(86.85)


def test_a_duel_of_newcomers_matches_the_step_worked_by_hand():
    constants = Constants(column_slope=0.5, column_weight=2)
    before = [Skill(0, 0.25)] * 2
    _, after = rate_play(before, settle(STANDARD, placed(1, 2)).finishes, 3, constants)
    assert after[0] == pytest.approx((0.5 / 4.25, 1 / 4.25))
    _, after = rate_play(before, settle(STANDARD, counted(3, 1)).finishes, 3, constants)
    assert after[1] == pytest.approx((-1 / 4.525, 1 / 4.525))


@pytest.mark.parametrize("reports", [placed(1, 2, 2, 2), counted(*[None] * 4), counted(3, 1, 1, 1)])
def test_three_tied_newcomers_get_one_rating_in_every_listing_order(reports):
    winners, losers = set(), set()
    for listing in permutations(reports):
        _, after = rate([NEWCOMER] * 4, listing)
        for report, skill in zip(listing, after, strict=True):
            (winners if report is reports[0] else losers).add(skill)
    (winner,), (loser,) = winners, losers
    assert loser.mean < NEWCOMER.mean < winner.mean


@given(plays())
def test_listing_order_changes_no_bit(play):
    before, reports, variant = play
    chances, after = rate(before, reports, variant)
    for order in permutations(range(len(before))):
        listed = rate([before[i] for i in order], [reports[i] for i in order], variant)
        assert listed == ([chances[i] for i in order], [after[i] for i in order])


@given(plays())
def test_the_winner_gains_and_everyone_is_better_known(play):
    before, reports, variant = play
    _, after = rate(before, reports, variant)
    assert after[0].mean > before[0].mean
    assert all(0 < new.variance < old.variance for old, new in zip(before, after, strict=True))


def test_a_favourite_gains_even_from_the_narrowest_win():
    before = [Skill(2, 0.01), *[Skill(-1, 0.01)] * 3]
    assert means(before, counted(3, 2, 2, 2))[0] > 2


@given(plays(turn_order=False), st.data())
def test_between_equals_a_better_place_earns_more_and_a_tie_the_same(play, data):
    before, reports, variant = play
    first, second, *_ = data.draw(st.permutations(range(len(before))))
    before[second] = before[first]
    finishes = settle(variant, reports).finishes
    _, after = rate_play(before, finishes, variant.target)
    better, worse = sorted([first, second], key=lambda seat: finishes[seat].place)
    if finishes[better].place == finishes[worse].place:
        assert after[better] == after[worse]
    else:
        assert after[better].mean > after[worse].mean


@given(plays())
def test_nobody_would_earn_more_by_trading_for_a_worse_place(play):
    before, reports, variant = play
    finishes = settle(variant, reports).finishes
    _, after = rate_play(before, finishes, variant.target)
    for better, worse in permutations(range(len(before)), 2):
        if finishes[better].place < finishes[worse].place:
            traded = list(finishes)
            traded[better] = finishes[worse]._replace(turn_order=finishes[better].turn_order)
            traded[worse] = finishes[better]._replace(turn_order=finishes[worse].turn_order)
            assert rate_play(before, traded, variant.target)[1][better].mean <= after[better].mean


@given(st.lists(skills, min_size=3, max_size=3))
def test_each_column_helps_a_loser(before):
    none, one, two = (means(before, counted(3, count, 1))[1] for count in range(3))
    assert none < one < two


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)
def test_the_winner_counts_as_the_target_whatever_is_recorded(variant):
    counts = [None, variant.target, variant.most_columns]
    rated = {tuple(means([NEWCOMER] * 2, counted(count, 1), variant)) for count in counts}
    assert len(rated) == 1
    assert rated != {tuple(means([NEWCOMER] * 2, counted(None, None), variant))}


def test_a_missing_count_falls_back_to_places_and_then_to_the_winner():
    before, partly = [NEWCOMER] * 3, counted(3, 2, None)
    with_places = [report._replace(place=seat + 1) for seat, report in enumerate(partly)]
    assert rate(before, with_places) == rate(before, placed(1, 2, 3))
    assert rate(before, partly) == rate(before, placed(1, 2, 2))


@given(plays())
def test_chances_sum_to_one_and_ignore_the_result(play):
    before, reports, variant = play
    chances = win_chances(before, [report.turn_order for report in reports])
    assert fsum(chances) == pytest.approx(1)
    assert all(0 < chance < 1 for chance in chances)
    assert rate(before, reports, variant)[0] == chances


@pytest.mark.parametrize("shares", [[0.54, 0.46], [0.39, 0.33, 0.29], [0.30, 0.27, 0.23, 0.21]])
def test_seats_win_as_often_as_among_identical_simulated_players(shares):
    chances = win_chances([Skill(0, 0.01)] * len(shares), range(1, len(shares) + 1))
    assert chances == pytest.approx(shares, abs=0.02)


def test_unknown_turns_share_the_seats_that_are_left():
    three = [NEWCOMER] * 3
    assert win_chances(three, [None] * 3) == [1 / 3] * 3
    assert win_chances(three, [3, None, 1]) == win_chances(three, [3, 2, 1])
    first, second, third = win_chances(three, [1, None, None])
    assert first > second == third


def test_uncertainty_flattens_the_chances():
    sure, unsure = (win_chances([Skill(1, v), Skill(0, v)], [None] * 2)[0] for v in (0.01, 0.2))
    assert sure > unsure > 0.5


@given(skills, st.integers(1, 100_000))
def test_rest_returns_variance_up_to_a_newcomers(skill, days):
    assert rested(skill, 0) == skill
    later = rested(skill, days)
    assert later.mean == skill.mean
    assert skill.variance < later.variance <= NEWCOMER.variance or later == skill
    assert rested(skill, 100_000).variance == NEWCOMER.variance


def test_a_long_rivalry_finds_the_true_chance():
    random, pair = Random(1), [NEWCOMER] * 2
    for _ in range(2000):
        _, pair = rate(pair, placed(1, 2) if random.random() < 0.7 else placed(2, 1))
    assert win_chances(pair, [None] * 2)[0] == pytest.approx(0.7, abs=0.03)
