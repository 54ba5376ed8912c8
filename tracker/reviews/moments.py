"""The moments of a game that are worth a second look, each ready to show on the board."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from games.engine.findings import NEAR_TIE, Decision, GameReview
from games.events import Move, Roll, Stop
from games.logbook import Logbook, Step
from tracker.live.scene import CLIMBER, Tableau
from tracker.plays.board import Board, piece
from tracker.reviews.wording import choice_in_words, points


class Answer(NamedTuple):
    """One of the things that the player could have done."""

    words: str
    win_chance: float
    is_best: bool
    is_as_good: bool
    """The best, or so near it that the engine cannot tell them apart."""
    was_played: bool


@dataclass(frozen=True)
class Moment:
    steps: Sequence[Step]
    names: Sequence[str]
    index: int
    """Of the step in question. The replay shows the board before it under the same number."""

    @property
    def step(self) -> Step:
        return self.steps[self.index]

    @property
    def seat(self) -> int:
        return self.step.before.seat

    @property
    def name(self) -> str:
        return self.names[self.seat]

    @property
    def turn(self) -> int:
        return 1 + sum(step.ends_turn for step in self.steps[: self.index])

    @cached_property
    def before(self) -> Tableau:
        return self._after_so_many(self.index)

    def _after_so_many(self, count: int) -> Tableau:
        book = Logbook(self.steps[0].before, steps=tuple(self.steps[:count]))
        return Tableau(self.names, book, previews=False)


@dataclass(frozen=True)
class SecondTry(Moment):
    """A decision that had a better answer."""

    decision: Decision

    @property
    def is_a_move(self) -> bool:
        return isinstance(self.step.event, Move)

    @property
    def cost(self) -> int:
        """In points, between the two chances as they are shown, so that the figures agree."""
        options = self.decision.options
        return points(options[0].win_chance) - points(options[self.decision.chosen].win_chance)

    @cached_property
    def answers(self) -> list[Answer]:
        """Best first."""
        options = self.decision.options
        return [
            Answer(
                choice_in_words(option.event),
                option.win_chance,
                is_best=rank == 0,
                is_as_good=options[0].win_chance - option.win_chance < NEAR_TIE,
                was_played=rank == self.decision.chosen,
            )
            for rank, option in enumerate(options)
        ]

    @property
    def offered(self) -> list[Answer]:
        """In the order of a live game's buttons, which gives nothing away."""
        events = (option.event for option in self.decision.options)
        order = [
            one.columns if isinstance(one, Move) else (isinstance(one, Stop),) for one in events
        ]
        return [answer for _key, answer in sorted(zip(order, self.answers, strict=True))]

    @property
    def board(self) -> Board:
        """The stylesheet keeps the better move hidden until an answer is given."""
        board, best = self.before.board, self.decision.options[0].event
        if not isinstance(best, Move):
            return board
        climbers = self.step.before.climb(best.columns)
        better = [
            piece(column, climbers[column], CLIMBER, "preview chosen better")
            for column in sorted(set(best.columns))
        ]
        return replace(board, pieces=[*board.pieces, *better])


@dataclass(frozen=True)
class TurningPoint(Moment):
    """The step that did most for the winner."""

    review: GameReview

    @property
    def winner(self) -> str:
        return self.names[self._winning_seat]

    @property
    def chance_before(self) -> float:
        return self.review.chances[self.index][self._winning_seat]

    @property
    def chance_after(self) -> float:
        return self.review.chances[self.index + 1][self._winning_seat]

    @cached_property
    def after(self) -> Tableau:
        """A roll means little without its move, unless that move threw away what the roll gave."""
        mistakes = {one.step for one in self.review.decisions if one.is_mistake}
        with_move = bool(self.step.after.moves) and self.index + 1 not in mistakes
        return self._after_so_many(self.index + 1 + with_move)

    @property
    def board(self) -> Board:
        """After a bust, the climbers that it took would be gone from the board."""
        return (self.before if self.step.after.just_busted else self.after).board

    @property
    def is_a_roll(self) -> bool:
        return isinstance(self.step.event, Roll)

    @property
    def was_chosen(self) -> bool:
        return self._decision is not None

    @cached_property
    def second_try(self) -> SecondTry | None:
        if self._decision and self._decision.is_mistake:
            return SecondTry(self.steps, self.names, self.index, self._decision)
        return None

    @property
    def _decision(self) -> Decision | None:
        return next((one for one in self.review.decisions if one.step == self.index), None)

    @property
    def _winning_seat(self) -> int:
        return self.steps[-1].after.seat
