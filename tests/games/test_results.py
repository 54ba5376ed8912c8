from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from games.board import COLUMNS, HEIGHTS, from_mask, to_mask
from games.notation import UnreadableColumns, read_columns
from games.results import InvalidResult, Report, places_known, settle
from games.simulation import SimulatedPlayer, final_position
from games.variants import STANDARD, VARIANTS

NAMES = ["Ada", "Ben", "Cy", "Di", "Ed"]
WON = {"winner": True}


def reports(*seats):
    seats = [seat if isinstance(seat, dict) else {"columns_claimed": seat} for seat in seats]
    return [Report(name, **seat) for name, seat in zip(NAMES, seats, strict=False)]


def test_the_board_has_the_published_heights():
    assert list(HEIGHTS.values()) == [3, 5, 7, 9, 11, 13, 11, 9, 7, 5, 3]


@pytest.mark.parametrize(
    ("seats", "places", "assigned", "known"),
    [
        ([3, 1, 1, 0], [1, 2, 2, 4], False, True),
        ([0, 2, 5], [3, 2, 1], False, True),
        ([WON, None], [1, 2], False, True),
        ([WON, 2, None], [1, 2, 2], False, False),
        ([WON, 0, 2], [1, 3, 2], False, True),
        ([WON, {"place": 2}, {"place": 2}, {"place": 3}], [1, 2, 2, 4], True, True),
        ([{"place": 3}, {"place": 1}, {"place": 2}], [3, 1, 2], True, True),
        ([{"winner": True, "place": 1}, None, None], [1, 2, 2], False, False),
        ([3, {"columns_claimed": 1, "place": 2}], [1, 2], False, True),
    ],
)
def test_places(seats, places, assigned, known):
    result = settle(STANDARD, reports(*seats))
    assert [finish.place for finish in result.finishes] == places
    assert result.places_assigned == assigned
    assert places_known(result.finishes, assigned) == known


@pytest.mark.parametrize(
    ("variant", "seats", "message"),
    [
        ("standard", [3], "Standard is for 2 to 4 players, not 1."),
        ("standard", [3, 0, 0, 0, 0], "not 5"),
        ("five-columns", [5, 0, 0], "Five columns is for 2 players, not 3."),
        ("standard", [2, None], "Nobody won"),
        ("standard", [3, 3], "Ada and Ben cannot both have won"),
        ("standard", [WON, 3], "Ben lost, so has 0 to 2 columns, not 3."),
        ("standard", [WON, -1], "not -1"),
        ("standard", [6, 0], "Ada won, so has 3 to 5 columns, not 6."),
        ("four-columns", [{"winner": True, "columns_claimed": 3}, 0], "4 to 6 columns, not 3"),
        ("four-columns", [6, 3, 3], "12 columns in all"),
        (
            "standard",
            [{"columns": [6, 7, 8]}, {"columns": [7]}],
            "7 is claimed by both Ada and Ben",
        ),
        ("standard", [{"columns": [6, 7, 7]}, 0], "Column 7 is listed twice for Ada"),
        ("standard", [{"columns": [6, 7, 13]}, 0], "Ada cannot claim column 13"),
        ("standard", [{"columns": [6, 7, 8], "columns_claimed": 4}, 0], "count for Ada is 4"),
        ("standard", [WON, {"turn_order": 3}], "from 1 to 2, not 3"),
        ("standard", [WON, {"turn_order": 1}, {"turn_order": 1}], "Ben and Cy cannot both"),
        ("standard", [{"winner": True, "place": 2}, None], "Ada won, so is in place 1"),
        ("standard", [WON, {"place": 1}], "Ben lost, so is in place 2, not 1"),
        ("standard", [WON, {"place": 4}, {"place": 2}], "Ben lost, so has a place from 2 to 3"),
        ("standard", [WON, {"place": 2}, None], "Cy has no place"),
        (
            "standard",
            [3, {"columns_claimed": 0, "place": 2}, {"columns_claimed": 1, "place": 3}],
            "The places of Ben and Cy contradict",
        ),
    ],
)
def test_an_impossible_result_names_player_and_cause(variant, seats, message):
    with pytest.raises(InvalidResult, match=message):
        settle(VARIANTS[variant], reports(*seats))


@given(st.sampled_from(list(VARIANTS.values())), st.integers(0, 10_000))
def test_any_real_game_is_valid_at_any_detail_in_any_order(variant, seed):
    random = Random(seed)
    count = random.randint(2, variant.max_players)
    end = final_position([SimulatedPlayer()] * count, random, variant)
    told = []
    for seat in range(count):
        columns = end.columns_of(seat)
        detail = random.choice([{}, {"columns_claimed": len(columns)}, {"columns": columns}])
        told.append(Report(NAMES[seat], winner=seat == end.seat, **detail))
    finishes = dict(zip(told, settle(variant, told).finishes, strict=True))
    assert [finish.place == 1 for finish in finishes.values()] == [r.winner for r in told]
    assert [f.columns_claimed for f in finishes.values()] == [r.known_count for r in told]
    random.shuffle(told)
    assert dict(zip(told, settle(variant, told).finishes, strict=True)) == finishes


small = st.none() | st.integers(-1, 5)
any_report = st.builds(
    Report,
    st.just("X"),
    st.booleans(),
    small,
    st.none() | st.lists(st.integers(1, 13), max_size=4),
    small,
    small,
)


@given(st.lists(any_report | st.just(Report("Y")), max_size=5))
def test_whatever_is_accepted_has_one_winner_and_no_shared_column(told):
    try:
        finishes = settle(STANDARD, told).finishes
    except InvalidResult:
        return
    claimed = [column for finish in finishes for column in finish.columns or ()]
    assert sum(finish.winner for finish in finishes) == 1
    assert len(claimed) == len(set(claimed) & set(COLUMNS))


@given(st.sets(st.sampled_from(COLUMNS)))
def test_a_mask_keeps_its_columns(columns):
    assert from_mask(to_mask(columns)) == tuple(sorted(columns))


@pytest.mark.parametrize("text", ["6 7 8", "6,7,8", "6, 7 and 8", "[6; 7; 8]", "6/7/8", "6-7-8"])
def test_columns_are_read_as_people_write_them(text):
    assert read_columns(text) == [6, 7, 8]


def test_words_are_not_columns():
    with pytest.raises(UnreadableColumns):
        read_columns("6 or 7")
