"""A whole game, with each change in the chances put down to the dice or to a decision."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from games.engine.accuracy import weigh
from games.engine.analysis import after_bust, analyse, outcomes_of
from games.engine.findings import (
    Choice,
    Decision,
    GameReview,
    Option,
    RollAgain,
    SeatReview,
    accuracy_of,
)
from games.engine.scope import NotCovered
from games.events import Claim, ClaimsOnly, Move, Roll, Stop
from games.logbook import Step

BySeat = NDArray[np.float64]


class JudgedStep(NamedTuple):
    """How a step changed every seat's chance: by the choice made, then by the dice."""

    seat: int
    before: BySeat
    by_choice: BySeat
    by_dice: BySeat
    decision: Decision | None


def review_game(steps: Sequence[Step]) -> GameReview:
    """Judge every step of a game.

    Raises `NotCovered` if the engine does not know its variant, or its rolls were not followed.
    """
    judged = judge_steps(steps)
    last = analyse(steps[-1].after).win_chances
    chances = np.array([*(step.before for step in judged), last])
    winner = int(np.argmax(last))
    return GameReview(
        chances=tuple(map(tuple, chances.tolist())),
        seats=tuple(_review_seat(seat, steps, judged, last[seat]) for seat in range(len(last))),
        decisions=tuple(step.decision for step in judged if step.decision),
        turning_point=int(np.diff(chances[:, winner]).argmax()),
    )


def judge_steps(steps: Sequence[Step]) -> list[JudgedStep]:
    if not steps or any(isinstance(step.event, Claim | ClaimsOnly) for step in steps):
        raise NotCovered("A review needs a game that was followed roll by roll.")
    return [judge_step(index, step) for index, step in enumerate(steps)]


def judge_step(index: int, step: Step) -> JudgedStep:
    before, event, after = step
    outcomes, choice = outcomes_of(before), _choice_in(step)
    best, chosen = np.array(next(iter(outcomes.values()))), np.array(outcomes[choice])
    rolled = chosen
    if isinstance(event, Roll):
        rolled = np.array(after_bust(before) if after.just_busted else analyse(after).win_chances)
    decision = None
    if len(outcomes) > 1:
        options = tuple(Option(one, chances[before.seat]) for one, chances in outcomes.items())
        cost = float(best[before.seat] - chosen[before.seat])
        decision = Decision(index, before.seat, options, list(outcomes).index(choice), cost)
    return JudgedStep(before.seat, best, chosen - best, rolled - chosen, decision)


def _choice_in(step: Step) -> Choice:
    if isinstance(step.event, Move):
        return Move(tuple(sorted(step.event.columns)))
    return Stop() if isinstance(step.event, Stop) else RollAgain()


def _review_seat(
    seat: int, steps: Sequence[Step], judged: Sequence[JudgedStep], result: float
) -> SeatReview:
    decisions = [step.decision for step in judged if step.decision and step.seat == seat]
    luck = float(sum(step.by_dice[seat] for step in judged))
    gifts = float(sum(step.by_choice[seat] for step in judged if step.seat != seat))
    error = _cost_of(decisions, Move, Stop, RollAgain)
    weighted_error, weight = weigh(decisions)
    return SeatReview(
        luck=luck,
        error=error,
        accuracy=accuracy_of(weighted_error, weight),
        turns=sum(step.ends_turn and step.before.seat == seat for step in steps),
        decisions=len(decisions),
        early_stops=_cost_of(decisions, Stop),
        late_stops=_cost_of(decisions, RollAgain),
        weighted_error=weighted_error,
        weight=weight,
        gifts=gifts,
        remainder=result - float(judged[0].before[seat]) - luck + error - gifts,
    )


def _cost_of(decisions: Sequence[Decision], *kinds: type[Choice]) -> float:
    chosen = (one for one in decisions if isinstance(one.options[one.chosen].event, kinds))
    return sum((one.cost for one in chosen), 0.0)
