"""Analyses, reviews and opponents. Nothing here depends on the exact weights."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from hashlib import sha256
from random import Random

import pytest

from games.dice import throw
from games.engine import analysis
from games.engine.analysis import analyse
from games.engine.findings import (
    NEAR_TIE,
    Decision,
    RollAgain,
    pooled_accuracy,
    read_review,
    write_review,
)
from games.engine.network import WEIGHTS
from games.engine.opponents import choose
from games.engine.review import judge_step, review_game
from games.engine.scope import VERSION, Level, NotCovered, covers
from games.events import Claim, ClaimsOnly, Move, Roll, Stop
from games.logbook import Logbook, Step
from games.position import Phase, Position
from games.simulation import SimulatedPlayer
from games.turns import apply
from games.variants import STANDARD, VARIANTS
from tests.games.plain_solver import WAYS
from tests.games.positions import position

OPENING = Position.opening(STANDARD, 2)
HALF_WAY = {2: 1, 3: 2, 4: 4, 5: 5, 9: 5, 10: 3, 11: 2, 12: 1}
MIDDLE_GAME = Position(STANDARD, (HALF_WAY,) * 3, {6: 0, 7: 1, 8: 2}, {})


def play(start, players, seed):
    book, dice, whims = Logbook(start), Random(seed), Random(seed + 1)
    while book.position.phase is not Phase.OVER:
        player = players[book.position.seat]
        if isinstance(player, Level):
            choice = choose(book.position, player, whims)
        else:
            choice = player.decide(book.position, whims)
        book = book.after(Roll(throw(dice)) if isinstance(choice, RollAgain | Roll) else choice)
    return book.steps


@pytest.fixture(scope="module")
def steps():
    careless = SimulatedPlayer(threshold=20, sloppiness=1)
    return play(replace(MIDDLE_GAME, seat=1), [Level.HARD, careless, Level.EASY], seed=3)


@pytest.fixture(scope="module")
def review(steps):
    return review_game(steps)


def test_the_version_changes_with_the_weights_which_are_small():
    weights = WEIGHTS.read_bytes()
    assert VERSION.endswith(f".{sha256(weights).hexdigest()[:8]}")
    assert len(weights) < 1_000_000


def test_showing_a_review_loads_no_numpy():
    program = "import sys, games.engine.scope, games.engine.findings; print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "False\n"


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)
def test_a_variant_is_analysed_or_plainly_refused(variant):
    opening = Position.opening(variant, variant.max_players)
    assert covers(variant) == (variant.slug not in ("jumping", "forced-move"))
    if covers(variant):
        chances = analyse(opening).win_chances
        assert sum(chances) == pytest.approx(1)
        assert chances[0] > 1 / len(chances) > chances[-1]
    else:
        with pytest.raises(NotCovered, match=variant.name):
            analyse(opening)


def test_options_are_the_legal_choices_best_first():
    rolled = apply(OPENING, Roll((5, 3, 4, 2)))
    found = analyse(rolled)
    chances = [option.win_chance for option in found.options]
    assert {one.event for one in found.options} == {Move((6, 8)), Move((5, 9)), Move((7, 7))}
    assert chances == sorted(chances, reverse=True)
    assert found.win_chances[0] == chances[0]
    assert [one.event for one in analyse(OPENING).options] == [RollAgain()]
    moved = apply(rolled, Move((7, 7)))
    assert [one.event for one in analyse(moved).options] == [RollAgain(), Stop()]


def test_a_winning_stop_is_certain_and_comes_first_even_when_a_roll_is_safe():
    won = position(climbers={7: 13}, owners={2: 0, 12: 0})
    found = analyse(won)
    assert (found.win_chances, found.options[0].event) == ((1, 0), Stop())
    assert analyse(apply(won, Stop())) == replace(found, options=())
    assert {choose(won, level, Random(0)) for level in Level} == {Stop()}


def test_a_board_and_its_mirror_image_have_the_same_chances():
    def mirrored(heights):
        return {14 - column: height for column, height in heights.items()}

    parts = {"climbers": {4: 3, 6: 2}, "own": {3: 2, 4: 1}, "rival": {6: 9}, "owners": {5: 1}}
    mirror = position(**{name: mirrored(part) for name, part in parts.items()})
    expected = analyse(position(**parts)).win_chances
    assert analyse(mirror).win_chances == pytest.approx(expected, abs=1e-5)


def test_a_turn_is_solved_once_and_few_are_kept(steps):
    analysis.solved_turn.cache_clear()
    review_game(steps)
    kept = analysis.solved_turn.cache_info()
    assert kept.misses <= sum(step.ends_turn for step in steps)
    assert kept.currsize <= analysis.TURNS_KEPT


def test_threads_get_the_same_answers(steps):
    positions = [step.before for step in steps]
    alone = list(map(analyse, positions))
    analysis.solved_turn.cache_clear()
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(analyse, positions)) == alone


def test_the_luck_of_a_roll_is_zero_on_average():
    before = replace(MIDDLE_GAME, climbers={4: 6, 9: 6}, phase=Phase.ROLL_OR_STOP)
    lucks = [
        ways * judge_step(0, Step(before, Roll(dice), apply(before, Roll(dice)))).by_dice
        for dice, ways in WAYS.items()
    ]
    assert sum(lucks) / 1296 == pytest.approx([0, 0, 0], abs=1e-6)
    assert max(luck[0] for luck in lucks) > 0.01


def test_a_review_follows_the_game_to_its_winner(steps, review):
    winner = steps[-1].after.seat
    assert review.chances[:-1] == tuple(analyse(step.before).win_chances for step in steps)
    assert review.chances[-1][winner] == 1
    gains = [review.chances[n + 1][winner] - review.chances[n][winner] for n in range(len(steps))]
    assert gains[review.turning_point] == max(gains)


def test_luck_and_errors_add_up_to_the_result(steps, review):
    for number, seat in enumerate(review.seats):
        between_turns = sum(
            review.chances[index + 1][number]
            - (judged.before + judged.by_choice + judged.by_dice)[number]
            for index, step in enumerate(steps)
            if step.ends_turn and (judged := judge_step(index, step))
        )
        change = review.chances[-1][number] - review.chances[0][number]
        assert seat.luck - seat.error + seat.gifts + between_turns == pytest.approx(change)
        assert seat.remainder == pytest.approx(between_turns)
    assert sum(seat.turns for seat in review.seats) == sum(step.ends_turn for step in steps)


def test_only_real_choices_are_decisions_and_the_engine_makes_no_error(steps, review):
    choices = [n for n, step in enumerate(steps) if step.before.moves[1:] or step.before.can_stop]
    assert [decision.step for decision in review.decisions] == choices
    for decision in review.decisions:
        chosen, event = decision.options[decision.chosen], steps[decision.step].event
        assert chosen.event == (RollAgain() if isinstance(event, Roll) else event)
        assert decision.cost == decision.options[0].win_chance - chosen.win_chance
    engine, *others = review.seats
    assert (engine.error, engine.accuracy) == (0, 100)
    assert all(seat.error > 0 and 0 < seat.accuracy < 100 for seat in others)


def test_stopping_too_early_and_too_late_are_told_apart():
    safe = position(climbers={7: 2})
    [early, _] = review_game(Logbook(safe).after(Stop()).steps).seats
    assert early.early_stops == early.error > NEAR_TIE
    assert early.late_stops == 0
    rash = position(climbers={2: 3, 3: 4, 12: 3})
    [late, _] = review_game(Logbook(rash).after(Roll((3, 3, 3, 3))).steps).seats
    assert late.late_stops == late.error > 0.2
    assert late.early_stops == 0


def test_a_move_is_found_in_either_order():
    book = Logbook(OPENING).after_all([Roll((5, 3, 4, 2)), Move((9, 5))])
    [decision] = review_game(book.steps).decisions
    assert decision.options[decision.chosen].event == Move((5, 9))


def test_a_near_tie_is_no_mistake():
    costs = 0, NEAR_TIE * 0.9, NEAR_TIE
    assert [Decision(0, 0, (), 1, cost).is_mistake for cost in costs] == [False, False, True]


def test_accuracy_pools_over_games(review):
    perfect, careless, _ = review.seats
    assert pooled_accuracy([careless] * 3) == pytest.approx(careless.accuracy)
    assert careless.accuracy < pooled_accuracy([perfect, careless]) < 100
    assert pooled_accuracy([]) == 100


def test_a_review_survives_json(review):
    assert read_review(json.loads(json.dumps(write_review(review)))) == review


def test_games_that_cannot_be_reviewed_say_why():
    claims = Logbook(OPENING).after_all([Roll((1, 1, 1, 1)), ClaimsOnly(), Claim(0, (2, 3, 4))])
    jumping = Logbook(Position.opening(VARIANTS["jumping"], 2)).after(Roll((1, 1, 1, 1)))
    for steps, reason in [(claims.steps, "roll by roll"), ((), "roll"), (jumping.steps, "Jumping")]:
        with pytest.raises(NotCovered, match=reason):
            review_game(steps)
    with pytest.raises(NotCovered, match="claims only"):
        analyse(claims.steps[1].after)


def test_the_easy_level_stops_sooner_than_the_engine_and_the_medium_one_later():
    def steps_risked(level):
        run = (position(climbers={5: n // 2, 7: 1, 9: (n + 1) // 2}) for n in range(2, 17))
        return sum(choose(one, level, Random(0)) == RollAgain() for one in run)

    assert steps_risked(Level.EASY) < steps_risked(Level.HARD) < steps_risked(Level.MEDIUM)


@pytest.mark.parametrize("level", Level)
def test_each_level_plays_legally_to_the_end_and_no_further(level):
    steps = play(MIDDLE_GAME, [level] * 3, seed=1)
    assert steps == play(MIDDLE_GAME, [level] * 3, seed=1)
    with pytest.raises(ValueError, match="over"):
        choose(steps[-1].after, level, Random(0))
