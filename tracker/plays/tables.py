"""The rules for a play that settles a tournament table.

Tournaments are a layer above, so a table is a plain id here. They `register` how to find one.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError
from django.utils.text import get_text_list
from django.utils.translation import gettext as _

from games.results import Finish, Result
from tracker.clubs.models import Club, Player
from tracker.clubs.text import refusal
from tracker.plays.drafts import TEXTS, PlayDraft, SeatDraft
from tracker.plays.models import Play


class SeatedTable(NamedTuple):
    id: int
    url: str
    variant: str
    players: Sequence[Player]
    """In turn order."""

    def draft(self) -> PlayDraft:
        """Its play, but for the result."""
        turns = enumerate(self.players, start=1)
        seats = [SeatDraft(one.name, one.pk, turn_order=turn) for turn, one in turns]
        return PlayDraft(seats, variant=self.variant, table=self.id)


class TableSettled(ValidationError):
    """The table has its play already."""

    def __init__(self, play: Play, is_repeat: bool = False) -> None:
        message = _("This table already has a result: %(result)s. Only a correction can change it.")
        error = ValidationError(message % {"result": play.headline}, code="table_settled")
        super().__init__({"table": error})
        self.play = play
        self.is_repeat = is_repeat
        """Whether the refused report said nothing that the play does not."""


Finder = Callable[[Club, int], SeatedTable | None]
_finders: list[Finder] = []


def register(finder: Finder) -> None:
    _finders.append(finder)


def find_table(club: Club, table: int | None) -> SeatedTable | None:
    if not table or not 0 < table < 2**63:
        return None
    return next(filter(None, (find(club, table) for find in _finders)), None)


def if_standing(club: Club, table: int | None) -> int | None:
    """None once the table has been taken back or deleted, which leaves an ordinary play."""
    return table if find_table(club, table) else None


def result_of(table: int) -> Play | None:
    return Play.objects.filter(table=table).with_seats().first()


def check_table(
    club: Club,
    facts: Mapping[str, Any],
    players: Sequence[Player],
    result: Result | None = None,
    play_id: int | None = None,
) -> None:
    """Refuse a play, or a game with no result yet, that may not settle the table it names."""
    if facts["table"] is None:
        return
    if not (table := find_table(club, facts["table"])):
        message = _("This club has no table %(id)d. Its round may have been taken back.")
        raise refusal("table", "no_such_table", message % {"id": facts["table"]})
    _check_players(table, players)
    if not facts["rated"]:
        raise refusal("rated", "table_is_rated", _("A tournament’s play cannot be a friendly."))
    if (play := result_of(table.id)) and play.pk != play_id:
        raise TableSettled(play, bool(result and _adds_nothing(facts, players, result, play)))


def _check_players(table: SeatedTable, players: Sequence[Player]) -> None:
    seated, named = ({one.pk for one in some} for some in (table.players, players))
    errors = {
        f"players[{index}].name": _("%(name)s does not sit at this table.") % {"name": player}
        for index, player in enumerate(players)
        if player.pk not in seated
    }
    if missing := [one.name for one in table.players if one.pk not in named]:
        names = get_text_list([*missing], _("and"))
        errors["players"] = _("Missing from this table’s result: %(names)s.") % {"names": names}
    if errors:
        raise ValidationError(
            {field: ValidationError(text, "not_this_table") for field, text in errors.items()}
        )


def _adds_nothing(
    facts: Mapping[str, Any], players: Sequence[Player], result: Result, play: Play
) -> bool:
    """A second phone may know less than the first, but nothing else."""
    stored = {seat.player_id: seat.finish for seat in play.seats.all()}

    def is_known(said: Finish, known: Finish) -> bool:
        return (
            said.winner == known.winner
            and said.columns_claimed in (None, known.columns_claimed)
            and (not said.columns or said.columns == known.columns)
            and (not result.places_assigned or said.place == known.place)
        )

    pairs = zip(players, result.finishes, strict=True)
    has_no_new_text = all(facts[name] in ("", getattr(play, name)) for name in TEXTS)
    return has_no_new_text and all(is_known(said, stored[one.pk]) for one, said in pairs)
