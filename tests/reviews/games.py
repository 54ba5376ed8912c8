"""Very short games, and a stand-in for the engine where its figures would only be in the way."""

from games.engine.findings import Decision, GameReview, Option, RollAgain, SeatReview, accuracy_of
from games.events import Move, Roll, Stop
from tests.factories import DAY
from tracker.live.models import LiveGame, Mode
from tracker.live.scoring import enter, store_game
from tracker.plays.checking import check_players
from tracker.plays.drafts import SeatDraft
from tracker.plays.writing import writing

TWOS, THREES, TWELVES = (1, 1, 1, 1), (1, 2, 1, 2), (6, 6, 6, 6)
TIMID_TURN = [Roll((3, 4, 3, 4)), Move((7, 7)), Stop()]
PERFECT_TURN = [
    *(Roll(TWOS), Move((2, 2)), Roll(TWOS), Move((2,))),
    *(Roll(TWELVES), Move((12, 12)), Roll(TWELVES), Move((12,))),
    *(Roll(THREES), Move((3, 3)), Roll(THREES), Move((3, 3)), Roll(THREES), Move((3,)), Stop()),
]
SHORT_GAME = [*TIMID_TURN, *PERFECT_TURN]
"""The second of two players wins."""


def play_live(club, names=("Ada", "Ben"), events=SHORT_GAME, variant="standard", **fields):
    """Stores all but the last event at once, which is far quicker than entering each."""
    fields = {"mode": Mode.TABLE, "played_on": DAY, **fields}
    game = LiveGame(club=club, variant_id=variant, **fields)
    seats = [name if isinstance(name, SeatDraft) else SeatDraft(name) for name in names]
    with writing(club, None) as writer:
        store_game(writer, game, check_players(club, game.rules, seats), events[:-1])
    return enter(game, events[-1], game.version, None)


def invented_review(steps, costs=None):
    """The first seat is unlucky and stops early. `costs` gives a step's index a decision."""
    chances = [(0.5, 0.5)] * 4 + [(0.2, 0.8)] * (len(steps) - 4) + [(0.0, 1.0)]
    costs = {2: 0.06} if costs is None else costs
    return GameReview(
        chances=tuple(chances),
        seats=(invented_seat(-0.44, 0.06, early=0.06), invented_seat(0.44, 0.0)),
        decisions=tuple(_decision(steps, index, cost) for index, cost in costs.items()),
        turning_point=3,
    )


def invented_seat(luck=0.0, error=0.0, early=0.0, late=0.0, decisions=1):
    return SeatReview(luck, error, accuracy_of(error, 1), 1, decisions, early, late, error, 1)


def _decision(steps, index, cost):
    before, event, _after = steps[index]
    made = RollAgain() if isinstance(event, Roll) else event
    possible = [*map(Move, before.moves)] or [Stop(), RollAgain()]
    others = [Option(choice, 0.55) for choice in possible if choice != made]
    return Decision(index, before.seat, (*others, Option(made, 0.55 - cost)), len(others), cost)
