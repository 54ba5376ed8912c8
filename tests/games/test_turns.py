from collections import Counter
from contextlib import suppress
from dataclasses import FrozenInstanceError
from functools import reduce
from random import Random

import pytest

from games.events import Claim, ClaimsOnly, Move, Roll, Stop
from games.position import Phase, Position
from games.results import InvalidResult, Report, settle
from games.turns import IllegalEvent, apply
from games.variants import STANDARD, VARIANTS
from tests.games import brute_force
from tests.games.brute_force import ALL_ROLLS, TARGETS, TOPS
from tests.games.positions import EDGES, as_table, position, simulated_games, simulated_positions

every_variant = pytest.mark.parametrize("slug", VARIANTS)


def play(start, *events):
    return reduce(apply, events, start)


def roll(digits):
    return Roll(tuple(map(int, str(digits))))


def move(*columns):
    return Move(columns)


def claim(seat, *columns):
    return Claim(seat, columns)


def claims_game(slug="standard"):
    return apply(position(variant=slug), ClaimsOnly())


def assert_agrees_on_every_roll(start):
    table, climbers_after = as_table(start), {}
    for dice in ALL_ROLLS:
        expected, rolled = brute_force.moves(table, dice), apply(start, Roll(dice))
        assert rolled.moves == sorted(expected), (start, dice)
        assert rolled.just_busted == (not expected), (start, dice)
        for columns, climbers in expected.items():
            if columns not in climbers_after:
                climbers_after[columns] = apply(rolled, Move(columns)).climbers
            assert climbers_after[columns] == climbers, (start, dice, columns)


class TestAgainstBruteForce:
    @every_variant
    def test_every_roll_in_simulated_positions(self, slug):
        for start in simulated_positions(slug, 12):
            assert_agrees_on_every_roll(start)

    @every_variant
    @pytest.mark.parametrize("edge", EDGES)
    def test_every_roll_in_edge_positions(self, slug, edge):
        assert_agrees_on_every_roll(position(**EDGES[edge], variant=slug))

    @every_variant
    def test_every_event_of_whole_games(self, slug):
        seen = Counter()
        for game in simulated_games(slug):
            for before, event, after in game:
                table, next_seat = as_table(before), (before.seat + 1) % before.players
                if isinstance(event, Move):
                    seen["move"] += 1
                    climbers = brute_force.moves(table, before.dice)[event.columns]
                    expected = table._replace(climbers=climbers)
                    assert after.can_stop == brute_force.may_stop(expected)
                elif isinstance(event, Stop):
                    seen["stop"] += 1
                    markers, closed, wins = brute_force.stop(table)
                    seat = before.seat if wins else next_seat
                    expected = brute_force.Table(slug, seat, markers, {}, closed)
                    assert before.stopping_wins == wins == (after.phase is Phase.OVER)
                elif brute_force.moves(table, event.dice):
                    seen["roll"] += 1
                    expected = table
                else:
                    seen["bust"] += 1
                    expected = table._replace(seat=next_seat, climbers={})
                assert as_table(after) == expected, (before, event)
        assert seen.keys() == {"move", "stop", "roll", "bust"}

    @every_variant
    def test_any_other_move_is_refused_with_a_reason(self, slug):
        random = Random(slug)
        attempts = [(one,) for one in TOPS] + [(a, b) for a in TOPS for b in TOPS if a <= b]
        for start in simulated_positions(slug, 25):
            dice = random.choice(ALL_ROLLS)
            rolled, legal = apply(start, Roll(dice)), brute_force.moves(as_table(start), dice)
            for columns in set(attempts) - legal.keys():
                with pytest.raises(IllegalEvent, match=r"^[A-Z].+\.$"):
                    apply(rolled, Move(columns))


@every_variant
class TestWholeGames:
    def test_the_end_is_a_valid_result(self, slug):
        for game in simulated_games(slug):
            end = game[-1][-1]
            seats = range(end.players)
            reports = [Report(str(seat), columns=end.columns_of(seat)) for seat in seats]
            finishes = settle(VARIANTS[slug], reports).finishes
            assert [seat for seat in seats if finishes[seat].winner] == [end.seat]

    def test_markers_never_fall_and_claims_are_kept(self, slug):
        for game in simulated_games(slug):
            for before, _event, after in game:
                assert before.owners.items() <= after.owners.items()
                for earlier, later in zip(before.banked, after.banked, strict=True):
                    for column in earlier.keys() - after.owners.keys():
                        assert later[column] >= earlier[column]

    def test_every_piece_is_on_a_space_of_an_open_column(self, slug):
        for game in simulated_games(slug):
            for _before, _event, after in game:
                assert len(after.climbers) <= 3
                for column, height in after.climbers.items():
                    assert after.banked[after.seat].get(column, 0) < height <= TOPS[column]
                for markers in after.banked:
                    assert all(0 < height < TOPS[column] for column, height in markers.items())
                assert not after.owners.keys() & set(after.climbers).union(*after.banked)

    def test_no_event_changes_the_position_it_is_applied_to(self, slug):
        others = [Stop(), move(7), move(6, 8), roll(1111), claim(0, 7), ClaimsOnly()]
        for before, event, after in simulated_games(slug)[0]:
            snapshot = repr(before)
            for other in others:
                with suppress(IllegalEvent):
                    apply(before, other)
            assert apply(before, event) == after
            assert repr(before) == snapshot

    def test_positions_cannot_be_written_to(self, slug):
        for _before, _event, after in simulated_games(slug)[0]:
            for mapping in (after.climbers, after.owners, *after.banked):
                with pytest.raises(TypeError):
                    mapping[7] = 1
            with pytest.raises(FrozenInstanceError):
                after.seat = 0


class TestATurn:
    def test_the_worked_example(self):
        rolled = apply(Position.opening(STANDARD, 2), roll(5342))
        assert rolled.moves == [(5, 9), (6, 8), (7, 7)]
        later = play(rolled, move(7, 7), roll(3345), move(6, 9))
        assert later.climbers == {7: 2, 6: 1, 9: 1}
        assert later.playable_columns == {6, 7, 9}

    def test_a_move_may_name_its_columns_in_either_order(self):
        assert play(position(), roll(5342), move(9, 5)).climbers == {5: 1, 9: 1}

    def test_a_new_climber_starts_above_the_players_own_marker(self):
        after = play(position(own={6: 4}, rival={8: 7}), roll(3344), move(6, 8))
        assert after.climbers == {6: 5, 8: 1}
        assert after.steps_at_stake == 2

    def test_a_stop_banks_the_climbers_even_with_one_out(self):
        after = play(position(own={5: 2}), roll(1111), move(2, 2), Stop())
        assert (after.banked[0], after.climbers, after.seat) == ({5: 2, 2: 2}, {}, 1)
        assert not after.just_busted

    def test_a_bust_loses_the_turn_but_not_what_was_banked(self):
        after = apply(position({6: 5, 7: 1, 8: 1}, own={6: 2}), roll(1111))
        assert (after.banked[0], after.climbers, after.seat) == ({6: 2}, {}, 1)
        assert after.just_busted

    def test_a_claim_closes_the_column_and_clears_it(self):
        after = apply(position({2: 3}, own={2: 1}, rival={2: 2, 7: 4}), Stop())
        assert after.owners == {2: 0}
        assert after.banked == ({}, {7: 4})

    @pytest.mark.parametrize(
        ("slug", "players"), [("standard", 1), ("standard", 5), ("five-columns", 3)]
    )
    def test_a_game_needs_its_variants_number_of_players(self, slug, players):
        with pytest.raises(InvalidResult, match=f"players, not {players}"):
            Position.opening(VARIANTS[slug], players)


class TestWhereImplementationsGoWrong:
    @pytest.mark.parametrize("start", [position({2: 2}), position(own={2: 2})])
    def test_a_double_does_not_overshoot_the_top(self, start):
        rolled = apply(start, roll(1111))
        assert rolled.moves == [(2,)]
        assert apply(rolled, move(2)).climbers == {2: 3}

    @every_variant
    @pytest.mark.parametrize("topped", [(2,), (2, 12), (2, 7, 12)])
    def test_reaching_or_passing_the_target_wins(self, slug, topped):
        owners = dict.fromkeys([3, 4, 5, 6][: TARGETS[slug] - 1], 0)
        start = position({column: TOPS[column] for column in topped}, owners=owners, variant=slug)
        assert start.stopping_wins
        end = apply(start, Stop())
        assert (end.phase, end.seat) == (Phase.OVER, 0)
        assert end.columns_of(0) == tuple(sorted([*owners, *topped]))

    @pytest.mark.parametrize(
        "start", [position(owners={2: 0}), position(owners={2: 1}), position({2: 3})]
    )
    def test_a_claimed_or_topped_column_is_no_move_even_with_climbers_free(self, start):
        assert apply(start, roll(1111)).just_busted

    def test_the_last_climber_may_take_either_new_column(self):
        rolled = apply(position({2: 1, 12: 1}), roll(3344))
        assert rolled.moves == [(6,), (7, 7), (8,)]

    def test_a_top_is_not_claimed_without_a_stop(self):
        at_the_top = play(position(own={2: 2}, owners={3: 0, 4: 0}), roll(1111), move(2))
        assert at_the_top.phase is Phase.ROLL_OR_STOP
        after = apply(at_the_top, roll(1111))
        assert (after.columns_of(0), after.banked[0], after.seat) == ((3, 4), {2: 2}, 1)


class TestVariants:
    @pytest.mark.parametrize(
        ("slug", "height"), [("standard", 2), ("forced-move", 2), ("jumping", 4)]
    )
    def test_only_a_jumping_climber_skips_a_run_of_markers(self, slug, height):
        start = position(rival={7: 1}, third={7: 2}, variant=slug)
        assert play(start, roll(3344), move(7, 7)).climbers == {7: height}

    def test_a_jump_to_the_top_leaves_no_second_step(self):
        rolled = apply(position(own={2: 1}, rival={2: 2}, variant="jumping"), roll(1111))
        assert rolled.moves == [(2,)]
        assert apply(rolled, move(2)).climbers == {2: 3}

    def test_a_forced_move_holds_back_even_a_win_until_the_climber_moves_on(self):
        start = position({2: 3, 7: 4}, rival={7: 4}, owners={3: 0, 4: 0}, variant="forced-move")
        assert not start.can_stop
        assert not start.stopping_wins
        assert play(start, roll(3344), move(7, 7)).stopping_wins


class TestClaims:
    @pytest.mark.parametrize("events", [[], [roll(3344)]])
    def test_switching_to_claims_keeps_only_the_claimed_columns(self, events):
        start = position({2: 3}, own={5: 1}, rival={9: 2}, owners={4: 1})
        after = play(start, *events, ClaimsOnly())
        assert (after.phase, after.owners, after.dice) == (Phase.CLAIM, {4: 1}, None)
        assert (after.banked, after.climbers) == (({}, {}), {})

    @every_variant
    def test_the_win_is_noticed_at_the_target(self, slug):
        *earlier, last = [claim(1, column) for column in range(2, 2 + TARGETS[slug])]
        almost = play(claims_game(slug), *earlier, claim(0, 12))
        assert almost.phase is Phase.CLAIM
        end = apply(almost, last)
        assert (end.phase, end.seat) == (Phase.OVER, 1)

    def test_the_columns_of_one_stop_are_claimed_together(self):
        end = play(claims_game(), claim(0, 2, 3), claim(0, 8, 6, 7))
        assert (end.phase, end.columns_of(0)) == (Phase.OVER, (2, 3, 6, 7, 8))


ROLLED = apply(position(), roll(3344))
OVER = apply(claims_game(), claim(0, 6, 7, 8))
FOUR_DICE = "A roll is four dice, each from 1 to 6."
ONE_STOP = "One stop claims one, two or three different columns."
CLAIMS_ONLY = "This game follows claimed columns only, not rolls."
NO_CLIMBER = "Column 8 would need a fourth climber."


@pytest.mark.parametrize(
    ("start", "events", "reason"),
    [
        (position(), [Stop()], "The turn starts with a roll."),
        (position(), [move(7)], "The turn starts with a roll."),
        (position(), [claim(0, 7)], "The turn starts with a roll."),
        (position(), [roll(123)], FOUR_DICE),
        (position(), [roll(12345)], FOUR_DICE),
        (position(), [roll(1230)], FOUR_DICE),
        (position(), [roll(1237)], FOUR_DICE),
        (ROLLED, [roll(1234)], "Choose a move for this roll first."),
        (ROLLED, [Stop()], "Choose a move for this roll first."),
        (ROLLED, [move(6, 8), move(6, 8)], "Roll again, or stop."),
        (ROLLED, [move()], "A move steps on one column or two."),
        (ROLLED, [move(6, 7, 8)], "A move steps on one column or two."),
        (ROLLED, [move(13)], "No pairing of these dice makes 13."),
        (ROLLED, [move(6, 7)], "No pairing of these dice makes 6 and 7."),
        (ROLLED, [move(8)], "Both steps must be taken when both can be: 6 and 8."),
        (ROLLED, [move(7)], "Both steps must be taken when both can be: 7 and 7."),
        (position({2: 1, 6: 1, 7: 1}), [roll(3344), move(8)], NO_CLIMBER),
        (position({2: 1, 3: 1}), [roll(3344), move(6, 8)], NO_CLIMBER),
        (position(owners={8: 1}), [roll(3344), move(6, 8)], "Column 8 is already claimed."),
        (position({6: 11}), [roll(3344), move(6, 8)], "Column 6 has no space left to climb."),
        (position({7: 12}), [roll(3344), move(7, 7)], "Column 7 has no space left to climb."),
        (
            position({7: 4}, rival={7: 4}, variant="forced-move"),
            [Stop()],
            "No stopping while the climber on column 7 shares a space with a marker.",
        ),
        *[(claims_game(), [event], CLAIMS_ONLY) for event in (roll(1234), Stop(), ClaimsOnly())],
        (claims_game(), [claim(2, 7)], "There is no seat 2 in this game."),
        (claims_game(), [claim(-1, 7)], "There is no seat -1 in this game."),
        (claims_game(), [claim(0)], ONE_STOP),
        (claims_game(), [claim(0, 7, 7)], ONE_STOP),
        (claims_game(), [claim(0, 2, 3, 4, 5)], ONE_STOP),
        (claims_game(), [claim(0, 7, 13)], "There is no column 13."),
        (claims_game(), [claim(1, 7), claim(0, 6, 7)], "Column 7 is already claimed."),
        *[
            (OVER, [event], "The game is over.")
            for event in (roll(1234), move(7), Stop(), claim(1, 2), ClaimsOnly())
        ],
    ],
)
def test_an_illegal_event_says_why(start, events, reason):
    *legal, illegal = events
    before = play(start, *legal)
    with pytest.raises(IllegalEvent) as refusal:
        apply(before, illegal)
    assert str(refusal.value) == reason
