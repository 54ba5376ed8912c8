"""A moment of a live game, ready to show: the board, what just happened and the choices."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from django.utils.text import get_text_list
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from games.board import CLIMBERS, COLUMNS, HEIGHTS
from games.dice import Dice
from games.events import Claim, Move, Roll, Stop
from games.logbook import Logbook, Step
from games.odds import bust_chance
from games.position import Phase, Position
from games.turns import apply
from tracker.live.models import LiveGame, Mode, Status
from tracker.live.names import split_at_difference
from tracker.live.verdicts import Verdict
from tracker.plays.board import SEAT_OUTLINES, Board, Piece, claims_board, piece

CLIMBER = "M-12 15h24l-7-15a9 9 0 1 0-10 0z"
_CORNERS = ((-9, -9), (9, 9), (9, -9), (-9, 9))


class Contender(NamedTuple):
    name: str
    columns: tuple[int, ...]
    banked: dict[int, int]
    name_parts: tuple[str, str]
    """For a narrow screen, which cuts the first short."""


class Climber(NamedTuple):
    column: int
    height: int
    top: int


class Choice(NamedTuple):
    columns: tuple[int, ...]
    pairs: list[tuple[int, int]]
    """The dice that add up to each column."""
    tops: list[int]
    bust_chance: float | None


class Tableau:
    """What any game shows of a moment, whether or not a club keeps it."""

    def __init__(self, names: Sequence[str], book: Logbook, previews: bool = True) -> None:
        self.names = names
        self.book = book
        self.previews = previews

    @property
    def position(self) -> Position:
        return self.book.position

    @property
    def phase(self) -> Phase:
        return self.position.phase

    @property
    def players(self) -> list[Contender]:
        names, position = self.names, self.position
        return [
            Contender(
                name,
                position.columns_of(seat),
                dict(position.banked[seat]),
                split_at_difference(name, names),
            )
            for seat, name in enumerate(names)
        ]

    @property
    def mover(self) -> str:
        return self.names[self.position.seat]

    @property
    def bust_chance(self) -> float | None:
        return None if self.phase is Phase.OVER else _bust_chance(self.position)

    @property
    def columns(self) -> list[tuple[int, int | None]]:
        """The columns, each with the seat that has claimed it, if any."""
        return [(column, self.position.owners.get(column)) for column in COLUMNS]

    @property
    def climbers(self) -> list[Climber | None]:
        """The climbers, with None for each one that is still free."""
        placed = [Climber(*at, HEIGHTS[at[0]]) for at in sorted(self.position.climbers.items())]
        return [*placed, *[None] * (CLIMBERS - len(placed))]

    @property
    def last_dice(self) -> Dice | None:
        """The roll behind the present position, if it is this turn's or has just gone bust."""
        for step in reversed(self.book.steps[-2:]):
            if not isinstance(step.event, Move):
                return step.event.dice if isinstance(step.event, Roll) else None
        return None

    @property
    def choices(self) -> list[Choice]:
        choices = []
        for move in self.position.moves:
            after = apply(self.position, Move(move))
            tops = [column for column in after.topped if column in move]
            choices.append(
                Choice(move, _pairs(self.last_dice or (), move), tops, _bust_chance(after))
            )
        return choices

    @property
    def news(self) -> str:
        """The latest event, in words."""
        if not self.book.steps:
            return ""
        return _tell(self.book.steps[-1], self.names)

    @property
    def board(self) -> Board:
        players = self.players
        claims = claims_board((player.name, player.columns) for player in players)
        pieces = [*claims.pieces, *_markers(self.position), *self._previews()]
        for column, height in self.position.climbers.items():
            style = "climber on-top" if height == HEIGHTS[column] else "climber"
            pieces.append(piece(column, height, CLIMBER, style))
        standing = [(player.name, player.banked) for player in players]
        sentences = [
            f"{name}: {', '.join(_on(*at) for at in sorted(heights.items()))}."
            for name, heights in [*standing, (_("Climbers"), dict(self.position.climbers))]
            if heights
        ]
        return replace(
            claims, pieces=pieces, description=" ".join([claims.description, *sentences])
        )

    def _previews(self) -> Iterator[Piece]:
        for number, move in enumerate(self.position.moves if self.previews else []):
            climbers = self.position.climb(move)
            for column in sorted(set(move)):
                yield piece(column, climbers[column], CLIMBER, f"preview m{number}")


class Scene(Tableau):
    """A live game's, which also depends on its mode, its options and its play."""

    def __init__(self, game: LiveGame, book: Logbook) -> None:
        super().__init__(game.names, book, previews=not game.hide_sums)
        self.game = game

    @property
    def phase(self) -> Phase:
        return Phase.OVER if self.game.status == Status.LOGGED else self.position.phase

    @property
    def mode(self) -> str:
        """The mode as it is now, which a switch to claims changes."""
        switched = self.book.steps and self.book.steps[-1].before.phase is Phase.CLAIM
        return Mode.CLAIMS if switched or self.position.phase is Phase.CLAIM else self.game.mode

    @cached_property
    def verdict(self) -> Verdict:
        return Verdict(self.game, self.position)


def _bust_chance(position: Position) -> float | None:
    chance = bust_chance(position)
    return None if chance is None else float(chance)


def _on(column: int, height: int) -> str:
    values = {"column": column, "height": height, "top": HEIGHTS[column]}
    return _("%(height)d of %(top)d on column %(column)d") % values


def _markers(position: Position) -> Iterator[Piece]:
    spaces = [
        space for heights in (*position.banked, position.climbers) for space in heights.items()
    ]
    for seat, markers in enumerate(position.banked):
        for space in markers.items():
            if spaces.count(space) == 1:
                yield piece(*space, SEAT_OUTLINES[seat], f"p{seat}")
            else:
                yield piece(*space, SEAT_OUTLINES[seat], f"p{seat} shared", _CORNERS[seat])


def _pairs(dice: Sequence[int], columns: Sequence[int]) -> list[tuple[int, int]]:
    """Which dice make each of these sums."""
    left, pairs = list(dice), []
    for column in columns:
        first = next(die for index, die in enumerate(left) if column - die in left[index + 1 :])
        pairs.append((first, column - first))
        for die in pairs[-1]:
            left.remove(die)
    return pairs


def _listed(columns: Sequence[int]) -> str:
    return str(get_text_list([str(column) for column in columns], _("and")))


def _tell(step: Step, names: Sequence[str]) -> str:
    before, event, after = step
    values: dict[str, object] = {"name": names[before.seat], "steps": before.steps_at_stake}
    match event:
        case Roll() if after.just_busted and not before.steps_at_stake:
            wording = _("Bust! %(name)s had no move.")
        case Roll() if after.just_busted:
            wording = ngettext(
                "Bust! %(name)s lost %(steps)d step.",
                "Bust! %(name)s lost %(steps)d steps.",
                before.steps_at_stake,
            )
        case Roll():
            wording = _("%(name)s rolled.")
        case Move(columns):
            wording = _("%(name)s climbed %(columns)s.")
            values["columns"] = " + ".join(map(str, columns))
        case Stop() if before.topped:
            wording = _("%(name)s stopped and claimed %(columns)s.")
            values["columns"] = _listed(sorted(before.topped))
        case Stop():
            wording = _("%(name)s stopped.")
        case Claim(seat, columns):
            wording = _("%(name)s claimed %(columns)s.")
            values = {"name": names[seat], "columns": _listed(columns)}
        case _:
            wording = _("From here on, only claims are followed.")
    return wording % values
