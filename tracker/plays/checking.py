"""Check a draft against the game's rules and the club's, without writing anything."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext as _

from games.results import Finish, InvalidResult, Report, Result, check_player_count, settle
from games.variants import VARIANTS, Variant
from tracker.clubs.models import Club, Player
from tracker.clubs.text import clean_line, clean_text, refusal
from tracker.plays.drafts import FACTS, PlayDraft, SeatDraft
from tracker.plays.models import EARLIEST_DATE, Play
from tracker.plays.roster import Roster
from tracker.plays.tables import check_table
from tracker.web.formats import written_date


@dataclass(frozen=True, slots=True)
class CheckedPlay:
    """A play that passed, and so one that a writer will store."""

    facts: Mapping[str, Any]
    players: Sequence[Player]
    """In the draft's order. Those who are new are not saved yet."""
    result: Result
    uuid: UUID | None

    @property
    def played_on(self) -> date:
        day: date = self.facts["played_on"]
        return day

    @property
    def variant(self) -> str:
        return str(self.facts["variant"])

    def has_result_of(self, play: Play) -> bool:
        """Whether a stored play counts just as this one would, whatever else it says."""

        def facts(finish: Finish) -> Finish:
            return finish._replace(columns=finish.columns or None)  # a count of 0 implies none

        return (
            (self.played_on, self.variant) == (play.played_on, play.variant_id)
            and self.facts["rated"] == play.rated
            and self.result.places_assigned == play.places_assigned
            and {player: facts(finish) for player, finish in self.seats()}
            == {seat.player_id: facts(seat.finish) for seat in play.seats.all()}
        )

    def by_place(self) -> list[tuple[Player, Finish]]:
        pairs = zip(self.players, self.result.finishes, strict=True)
        return sorted(pairs, key=lambda pair: pair[1].place)

    def seats(self) -> list[tuple[int, Finish]]:
        """Player ids with their finishes, by place."""
        return [(player.pk, finish) for player, finish in self.by_place()]


def check_play(
    club: Club, draft: PlayDraft, *, play_id: int | None = None, roster: Roster | None = None
) -> CheckedPlay:
    """Find the draft's players, settle its result and tidy its text.

    Raises `ValidationError`, keyed by fields such as `players[1].columns`.
    """
    variant = find_variant(draft.variant)
    players = check_players(club, variant, draft.players, play_id=play_id, roster=roster)
    reports = [
        Report(p.name, seat.winner, seat.columns_claimed, seat.columns, seat.place, seat.turn_order)
        for p, seat in zip(players, draft.players, strict=True)
    ]
    try:
        result = settle(variant, reports)
    except InvalidResult as error:
        raise _as_validation_error(error) from None
    facts = {name: _check_fact(club, name, getattr(draft, name)) for name in FACTS}
    check_table(club, facts, players, result, play_id)
    return CheckedPlay(facts, players, result, draft.uuid)


def find_variant(slug: str) -> Variant:
    if slug in VARIANTS:
        return VARIANTS[slug]
    message = _("There is no variant %(slug)r. Choose from: %(known)s.")
    values = {"slug": slug, "known": ", ".join(VARIANTS)}
    raise refusal("variant", "no_such_variant", message % values)


def check_players(
    club: Club,
    variant: Variant,
    seats: Sequence[SeatDraft],
    *,
    play_id: int | None = None,
    roster: Roster | None = None,
) -> list[Player]:
    """The players that the seats mean: as many as the variant takes, and each once."""
    try:
        check_player_count(variant, len(seats))
    except InvalidResult as error:
        raise _as_validation_error(error) from None
    roster = roster or Roster.for_seats(club, seats)
    players: list[Player] = []
    for index, seat in enumerate(seats):
        player = roster.find(seat, f"players[{index}]", play_id)
        if any(player is seated for seated in players):
            message = _("%(name)s is listed twice.") % {"name": player}
            raise refusal(f"players[{index}].name", "player_repeated", message)
        players.append(player)
    return players


def _check_fact(club: Club, name: str, value: Any) -> Any:
    """A fact with no rule of its own here is held to its field on the model."""
    field = FACTS[name]
    if name == "played_on":
        return _check_date(club, value)
    if isinstance(field, models.CharField | models.TextField):
        clean = clean_line if isinstance(field, models.CharField) else clean_text
        return clean(value, name, field.max_length or 0)
    if field.is_relation or name == "table":
        return value
    try:
        return field.clean(value, None)
    except ValidationError as error:
        raise ValidationError({name: error}) from None


def _check_date(club: Club, played_on: date | None) -> date:
    today = club.today()
    if played_on and not EARLIEST_DATE <= played_on <= today + timedelta(days=1):
        message = _("The date must be from 1980 to tomorrow, not %(date)s.")
        day = written_date(played_on, "numeric")
        raise refusal("played_on", "date_range", message % {"date": day})
    return played_on or today


def _as_validation_error(error: InvalidResult) -> ValidationError:
    errors: dict[str, list[ValidationError]] = {}
    for fault in error.faults:
        field = "players" if fault.seat is None else f"players[{fault.seat}].{fault.field}"
        errors.setdefault(field, []).append(ValidationError(fault.message.render(_), fault.code))
    return ValidationError(errors)
