"""What a player's reviewed games add up to. None of it touches a rating."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple

from django.db.models import OuterRef, Subquery, TextChoices
from django.utils.translation import gettext_lazy as _

from games.engine.findings import SeatReview, pooled_accuracy
from tracker.clubs.models import Player
from tracker.live.models import LiveSeat
from tracker.rankings.filters import Selection
from tracker.rankings.models import RatedSeat
from tracker.rankings.remembering import remembered
from tracker.reviews.models import Review

ENOUGH_GAMES = 5
"""For accuracy on the leaderboard, and for naming a habit."""
LATEST_GAMES = 60
"""How many a chart shows."""
LEANING = 2
"""A habit costs at least this many times what its opposite does."""
NOTICEABLE = 0.02
"""And at least this much of a game's chances."""


class Habit(TextChoices):
    EARLY = "early", _("Tends to stop early")
    LATE = "late", _("Tends to stop late")
    BALANCED = "balanced", _("Stops neither early nor late")


class ReviewedGame(NamedTuple):
    play: int
    played_on: date
    seat: SeatReview


class Accuracy(NamedTuple):
    """A player's figure on the leaderboard."""

    value: float | None = None
    """None until there are enough games."""
    games: int = 0


@dataclass(frozen=True)
class Career:
    games: list[ReviewedGame]
    """Oldest first, and at least one."""

    @property
    def latest(self) -> list[ReviewedGame]:
        return self.games[-LATEST_GAMES:]

    @property
    def has_enough_games(self) -> bool:
        return len(self.games) >= ENOUGH_GAMES

    @property
    def accuracy(self) -> float:
        return pooled_accuracy(game.seat for game in self.games)

    @property
    def luck(self) -> float:
        """In wins, since a whole chance of winning is one win."""
        return sum(game.seat.luck for game in self.games)

    @property
    def early_stops(self) -> float:
        """What stopping too early cost, in an average game."""
        return sum(game.seat.early_stops for game in self.games) / len(self.games)

    @property
    def late_stops(self) -> float:
        return sum(game.seat.late_stops for game in self.games) / len(self.games)

    @property
    def habit(self) -> Habit | None:
        if not self.has_enough_games:
            return None
        early, late = self.early_stops, self.late_stops
        if early >= max(NOTICEABLE, LEANING * late):
            return Habit.EARLY
        return Habit.LATE if late >= max(NOTICEABLE, LEANING * early) else Habit.BALANCED


def career_of(selection: Selection, player: Player) -> Career | None:
    games = _reviewed_games(selection, player=player).get(player.pk)
    return Career(games) if games else None


def accuracies(selection: Selection) -> dict[int, Accuracy]:
    """By player, for all who have a reviewed game among the selected plays."""

    def work_out() -> dict[int, Accuracy]:
        careers = {player: Career(games) for player, games in _reviewed_games(selection).items()}
        return {
            player: Accuracy(
                career.accuracy if career.has_enough_games else None, len(career.games)
            )
            for player, career in careers.items()
        }

    return remembered(selection.club, ("accuracies", selection.query), work_out)


def _reviewed_games(selection: Selection, **whose: Any) -> dict[int, list[ReviewedGame]]:
    """The play has the last word: a seat counts while it is rated, with the table's result.

    That leaves out friendlies and deleted plays, and anyone whom a correction replaced.
    """
    rated = RatedSeat.objects.filter(
        play=OuterRef("game__play"), player=OuterRef("player"), variant=OuterRef("game__variant")
    )
    reviews = Review.objects.made().filter(game__club=selection.club)
    rows = (
        LiveSeat.objects.filter(game__review__in=reviews, **whose)
        .annotate(has_won=Subquery(selection.narrow(rated).values("winner")[:1]))
        .filter(has_won__isnull=False)
        .order_by("game__play__played_on", "game__play__position")
        .values_list(
            *("player", "number", "has_won", "game__review__winning_seat"),
            *("game__play", "game__play__played_on", "game__review__seats"),
        )
    )
    games = defaultdict(list)
    for player, number, has_won, winning_seat, play, played_on, seats in rows.iterator():
        seat = SeatReview(**seats[number])
        if has_won == (number == winning_seat) and seat.decisions:
            games[player].append(ReviewedGame(play, played_on, seat))
    return games
