"""The ways to play, each described by a few options."""

from dataclasses import dataclass

from games.board import CLIMBERS
from games.messages import gettext_noop

MIN_PLAYERS = 2
MAX_PLAYERS = 4


@dataclass(frozen=True, slots=True)
class Variant:
    slug: str
    name: str
    description: str
    target: int = 3
    max_players: int = MAX_PLAYERS
    min_players: int = MIN_PLAYERS
    jumping: bool = False
    forced_move: bool = False

    @property
    def most_columns(self) -> int:
        """The winner's highest count: one short of the target, then a column for each climber."""
        return self.target - 1 + CLIMBERS


STANDARD = Variant(
    "standard", gettext_noop("Standard"), gettext_noop("The first to claim three columns wins.")
)

VARIANTS = {
    variant.slug: variant
    for variant in (
        STANDARD,
        Variant(
            "four-columns",
            gettext_noop("Four columns"),
            gettext_noop("A longer game for two or three: it takes four columns to win."),
            target=4,
            max_players=3,
        ),
        Variant(
            "five-columns",
            gettext_noop("Five columns"),
            gettext_noop("A duel: it takes five columns to win."),
            target=5,
            max_players=2,
        ),
        Variant(
            "jumping",
            gettext_noop("Jumping"),
            gettext_noop("A climber hops over spaces that hold another player's marker."),
            jumping=True,
        ),
        Variant(
            "forced-move",
            gettext_noop("Forced move"),
            gettext_noop("You may not stop while a climber is on another player's marker."),
            forced_move=True,
        ),
    )
}
