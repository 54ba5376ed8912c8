"""What a form asks before it stores anything."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, TypeVar

from django.utils.text import get_text_list
from django.utils.translation import gettext as _

from tracker.clubs.models import Club, Player
from tracker.clubs.text import is_anonymous, name_key
from tracker.plays import lookalikes
from tracker.plays.checking import check_players, find_variant
from tracker.plays.forms import FormWithSeats, SeatFields, SeatForm

SeatT = TypeVar("SeatT", bound=SeatFields)


class Question(Exception):
    """Stops a save. `context` is for the template `plays/form_questions.html`."""

    def __init__(self, summary: str, **context: Any) -> None:
        super().__init__(summary)
        self.context = context


@dataclass(frozen=True)
class Doubt:
    seat: SeatForm
    names: list[str]
    """Who may be meant."""
    has_changed: bool = False

    @property
    def is_anonymised(self) -> bool:
        """Then no sentence repeats the old name beside the new one."""
        return self.has_changed and any(map(is_anonymous, self.names))

    @property
    def question(self) -> str:
        names = {"typed": self.seat["name"].value(), "meant": get_text_list([*self.names], _("or"))}
        if not self.has_changed:
            return _("Did you mean %(meant)s?") % names
        if self.is_anonymised:
            return _("A player in this form has since been anonymised. Is that who played?")
        if self.names:
            return _("%(typed)s has since become %(meant)s. Is that who played?") % names
        return _("%(typed)s has since been removed from the club.") % names


def doubts_about_names(club: Club, form: FormWithSeats, play_id: int | None = None) -> list[Doubt]:
    """Raises `ValidationError` if the seats make no table at all."""
    if changed := changed_players(club, form.taken_seats):
        return [Doubt(seat, [now.name] if now else [], True) for seat, now in changed]
    variant = find_variant(form.cleaned_data["variant"])
    players = check_players(club, variant, form.seat_drafts(), play_id=play_id)
    seats = form.taken_seats
    return [
        Doubt(seats[index], names)
        for index, names in lookalikes.near_names(club, players).items()
        if name_key(seats[index].cleaned_data["confirmed"]) != players[index].name_key
    ]


def changed_players(club: Club, seats: Iterable[SeatT]) -> list[tuple[SeatT, Player | None]]:
    """The seats whose name no longer means whom the form showed, each with who that is now."""
    shown = [(seat, seat.shown_player) for seat in seats if seat.shown_player]
    players = Player.with_removed.filter(club=club).in_bulk([pk for _seat, pk in shown])
    changed: list[tuple[SeatT, Player | None]] = []
    for seat, pk in shown:
        if not (player := players.get(pk)):
            continue
        now = player.merged_into or player
        is_gone = now.is_removed and not now.is_guest
        if is_gone or now.name_key != name_key(seat.cleaned_data["name"]):
            is_offered = not now.is_removed or is_anonymous(now.name)
            changed.append((seat, now if is_offered else None))
    return changed
