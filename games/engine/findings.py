"""What the engine says of a position or a game. Chances run from 0 to 1."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from math import exp
from typing import Any

from games.events import Move, Stop

NEAR_TIE = 0.01
"""Options closer than this are as good as each other, for all that the network can tell."""

ACCURACY_FALL = 2.0
"""How fast accuracy falls from 100 as the weighted error grows. It alters nobody's order."""


@dataclass(frozen=True, slots=True)
class RollAgain:
    """The choice to roll, before the dice are known."""


Choice = Move | Stop | RollAgain


@dataclass(frozen=True, slots=True)
class Option:
    event: Choice
    win_chance: float
    """The mover's, if they play on as well as the engine."""


@dataclass(frozen=True, slots=True)
class Analysis:
    win_chances: tuple[float, ...]
    """One for each seat."""
    options: tuple[Option, ...]
    """Best first."""


@dataclass(frozen=True, slots=True)
class Decision:
    step: int
    """An index into the logbook's steps."""
    seat: int
    options: tuple[Option, ...]
    """At least two, best first."""
    chosen: int
    """An index into the options."""
    cost: float

    @property
    def is_mistake(self) -> bool:
        return self.cost >= NEAR_TIE


@dataclass(frozen=True, slots=True)
class SeatReview:
    """A seat's result is its opening chance + luck - error + gifts + remainder."""

    luck: float
    """What all the rolls, the other players' too, added to this seat's chance."""
    error: float
    """What its own decisions cost."""
    accuracy: float
    """From 0 to 100."""
    turns: int
    decisions: int
    early_stops: float
    """The part of the error that came from stopping when rolling was better."""
    late_stops: float
    """The part that came from rolling when stopping was better."""
    weighted_error: float = 0.0
    weight: float = 0.0
    """Accuracy comes from `weighted_error / weight`. Both add up over games."""
    gifts: float = 0.0
    """What the other players' decisions gave."""
    remainder: float = 0.0
    """Where the network's estimate after a turn differed from the next turn's solution."""


@dataclass(frozen=True, slots=True)
class GameReview:
    chances: tuple[tuple[float, ...], ...]
    """Every seat's chance after 0, 1, 2… steps."""
    seats: tuple[SeatReview, ...]
    decisions: tuple[Decision, ...]
    turning_point: int
    """The index of the step that did most for the winner."""


def accuracy_of(weighted_error: float, weight: float) -> float:
    """100 for the engine's own play, falling towards 0."""
    return 100 * exp(-ACCURACY_FALL * weighted_error / weight) if weight else 100.0


def pooled_accuracy(seat_reviews: Iterable[SeatReview]) -> float:
    """One player's accuracy over several games, as if they were one long game."""
    seats = list(seat_reviews)
    return accuracy_of(sum(one.weighted_error for one in seats), sum(one.weight for one in seats))


def write_choice(choice: Choice) -> dict[str, Any]:
    """The choice as a live game takes it, where a roll has no dice yet."""
    if isinstance(choice, Move):
        return {"type": "move", "columns": list(choice.columns)}
    return {"type": "stop" if isinstance(choice, Stop) else "roll"}


def read_choice(record: Mapping[str, Any]) -> Choice:
    if record["type"] == "move":
        return Move(tuple(record["columns"]))
    return Stop() if record["type"] == "stop" else RollAgain()


def write_review(review: GameReview) -> dict[str, Any]:
    """The review as a record that JSON can hold."""
    return {
        "chances": [list(chances) for chances in review.chances],
        "seats": [asdict(seat) for seat in review.seats],
        "decisions": [
            {**asdict(decision), "options": [_write_option(one) for one in decision.options]}
            for decision in review.decisions
        ],
        "turning_point": review.turning_point,
    }


def read_review(record: Mapping[str, Any]) -> GameReview:
    """The reverse of `write_review`."""
    return GameReview(
        chances=tuple(map(tuple, record["chances"])),
        seats=tuple(SeatReview(**seat) for seat in record["seats"]),
        decisions=tuple(
            Decision(**{**decision, "options": tuple(map(_read_option, decision["options"]))})
            for decision in record["decisions"]
        ),
        turning_point=record["turning_point"],
    )


def _write_option(option: Option) -> dict[str, Any]:
    return {"event": write_choice(option.event), "win_chance": option.win_chance}


def _read_option(record: Mapping[str, Any]) -> Option:
    return Option(read_choice(record["event"]), record["win_chance"])
