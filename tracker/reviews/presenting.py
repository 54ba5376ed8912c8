"""A game's review, ready for `templates/reviews`. It knows nothing of where the game is kept."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from games.engine.findings import GameReview
from games.logbook import Step
from tracker.clubs.guests import shown_name
from tracker.live.playback import Playback
from tracker.reviews.charts import ChanceChart, Swing, swing
from tracker.reviews.moments import SecondTry, TurningPoint
from tracker.reviews.wording import points, seat_in_words

SECOND_TRIES = 3
"""How many of each player's decisions are shown."""
_NARROWEST_SCALE = 0.5
"""So that a few points never make a long bar."""


class Account(NamedTuple):
    """How the game went for one player."""

    seat: int
    name: str
    sentence: str
    accuracy: float | None
    """None for someone who never had a choice to make."""
    luck: Swing
    cost: Swing
    second_tries: list[SecondTry]


@dataclass(frozen=True)
class Presentation:
    findings: GameReview
    steps: Sequence[Step]
    names: Sequence[str]
    step: int
    """The one that the replay shows."""
    reader: int | None
    """The seat of whoever reads it, if the other players are the computer."""

    @cached_property
    def accounts(self) -> list[Account]:
        seats = self.findings.seats
        widest = max(_NARROWEST_SCALE, self._largest_total)
        return [
            Account(
                number,
                name,
                seat_in_words(name, seat),
                seat.accuracy if seat.decisions else None,
                swing(100 * seat.luck, 100 * widest),
                swing(-100 * seat.error, 100 * widest),
                self._second_tries(number),
            )
            for number, (name, seat) in enumerate(zip(self.names, seats, strict=True))
        ]

    @property
    def accounts_from_reader(self) -> list[Account]:
        return sorted(self.accounts, key=lambda account: account.seat != self.reader)

    @property
    def passes_a_hundred(self) -> bool:
        return points(self._largest_total) > 100

    @cached_property
    def turning_point(self) -> TurningPoint:
        return TurningPoint(self.steps, self.names, self.findings.turning_point, self.findings)

    @cached_property
    def chart(self) -> ChanceChart:
        return ChanceChart(self.findings, self.steps, self.names)

    @property
    def cursor(self) -> float:
        return self.chart.x(self.step)

    @property
    def chances_now(self) -> list[tuple[str, float]]:
        """Each name with its chance, at the step that the replay shows."""
        return list(zip(self.names, self.findings.chances[self.step], strict=True))

    @property
    def _largest_total(self) -> float:
        return max(max(abs(seat.luck), seat.error) for seat in self.findings.seats)

    def _second_tries(self, seat: int) -> list[SecondTry]:
        mistakes = [one for one in self.findings.decisions if one.seat == seat and one.is_mistake]
        costliest = sorted(mistakes, key=lambda decision: -decision.cost)[:SECOND_TRIES]
        moments = [SecondTry(self.steps, self.names, one.step, one) for one in costliest]
        return sorted(moments, key=lambda moment: -moment.cost)


def review_context(
    findings: GameReview, replay: Playback, reader: int | None = None
) -> dict[str, Any]:
    """The context for `templates/reviews`, on a page that shows the replay and takes `?step=`."""
    names = [*map(shown_name, replay.names)]
    review = Presentation(findings, replay.book.steps, names, replay.step, reader)
    return {"review": review, "replay": replay}
