"""The form for logging and correcting a play. It reads what was typed; the rules are elsewhere."""

import hashlib
import secrets
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from games.board import COLUMNS
from games.variants import MAX_PLAYERS, STANDARD, VARIANTS
from tracker.clubs.guests import shown_name, stored_guest_name
from tracker.clubs.submitting import errors_by_field
from tracker.clubs.text import NAME_LENGTH, name_key
from tracker.plays.drafts import FACTS, PlayDraft, SeatDraft
from tracker.plays.models import LOCATION_LENGTH, NOTES_LENGTH
from tracker.plays.player_forms import EditPlayerForm, MergeForm, PlayerForm  # noqa: F401
from tracker.web.formats import with_colon
from tracker.web.numbers import whole_number

MOST_COLUMNS = max(variant.most_columns for variant in VARIANTS.values())
SEATS = [f"seat{number}" for number in range(MAX_PLAYERS)]
POSITIONS = [("", "–"), *((number, number) for number in range(1, MAX_PLAYERS + 1))]


def variant_choices() -> list[tuple[str, Any]]:
    return [(slug, _(variant.name)) for slug, variant in VARIANTS.items()]


def submission_field() -> forms.CharField:
    """A fresh value for each showing of a form, which tells a double submit from a rematch."""
    return forms.CharField(
        required=False, initial=lambda: secrets.token_urlsafe(12), widget=forms.HiddenInput
    )


def request_key(submission: str, draft: PlayDraft) -> str:
    """Covers the content too: going back and changing the form makes another play."""
    return submission and f"{submission}:{hashlib.sha256(ascii(draft).encode()).hexdigest()}"


def known_as(player: int, name: str) -> str:
    return f"{player} {name}"


def seat_initial(seat: SeatDraft) -> dict[str, Any]:
    return asdict(seat) | {
        "guest_id": seat.player if seat.guest else None,
        "known": known_as(seat.player, seat.name) if seat.player else "",
    }


class SeatFields(forms.Form):
    """What the page and the admin both ask about a seat."""

    name = forms.CharField(label=_("Name"), required=False)
    guest = forms.BooleanField(label=_("Guest"), required=False)
    guest_id = forms.IntegerField(required=False, widget=forms.HiddenInput)
    # The id and the name of the player whom the form was showing, in case they change meanwhile.
    known = forms.RegexField(r"^[0-9]{1,18} ", required=False, widget=forms.HiddenInput)
    winner = forms.BooleanField(label=_("Won"), required=False)
    columns_claimed = forms.IntegerField(label=_("Columns claimed"), required=False)
    place = forms.IntegerField(
        label=_("Place"), required=False, widget=forms.Select(choices=POSITIONS)
    )
    turn_order = forms.IntegerField(
        label=_("Turn order"), required=False, widget=forms.Select(choices=POSITIONS)
    )

    @property
    def shown_player(self) -> int | None:
        """The id of the player whom the name stood for, unless it has been retyped."""
        number, _space, name = self.cleaned_data.get("known", "").partition(" ")
        is_same = name_key(name) == name_key(self.cleaned_data.get("name", ""))
        return whole_number(number) if is_same else None

    def draft(self) -> SeatDraft | None:
        """None for a seat left empty."""
        data = self.cleaned_data
        if not data:
            return None
        count = data["columns_claimed"]
        seat = SeatDraft(
            name=data["name"],
            player=data["guest_id"] if data["guest"] else None,
            guest=data["guest"],
            winner=data["winner"],
            columns_claimed=count,
            columns=data["columns"] or (() if count == 0 else None),
            place=data["place"],
            turn_order=data["turn_order"],
        )
        return None if seat == SeatDraft() else seat


class SeatForm(SeatFields):
    columns = forms.TypedMultipleChoiceField(
        choices=[(column, column) for column in COLUMNS],
        coerce=int,
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
    # A name that the person has said is no slip.
    confirmed = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.initial.get("guest"):
            self.initial["name"] = shown_name(self.initial["name"])
        counts = [("", "?"), *((count, count) for count in range(MOST_COLUMNS + 1))]
        self.fields["columns_claimed"].widget = forms.RadioSelect(choices=counts)
        self.fields["name"].widget.attrs = {
            "list": "known-players",
            "maxlength": NAME_LENGTH,
            "autocomplete": "off",
            "autocapitalize": "words",
            "placeholder": _("Name"),
        }

    def clean(self) -> None:
        if self.cleaned_data.get("guest") and not self.shown_player:
            self.cleaned_data["name"] = stored_guest_name(self.cleaned_data.get("name", ""))


class FormWithSeats(forms.Form):
    """Always has the most seats that a game can; those left empty do not count."""

    def __init__(self, data: QueryDict | None, seats: Sequence[SeatDraft], **initial: Any) -> None:
        data = None if data is None else _with_answers(data)
        super().__init__(data, initial=initial)
        self._refused_fields: set[str] = set()
        self.seats = [
            SeatForm(data, initial=seat_initial(seat), prefix=prefix)
            for prefix, seat in zip(SEATS, [*seats, *[SeatDraft()] * MAX_PLAYERS], strict=False)
        ]

    @property
    def taken_seats(self) -> list[SeatForm]:
        return [seat for seat in self.seats if seat.draft()]

    def is_valid(self) -> bool:
        return all([super().is_valid(), *(seat.is_valid() for seat in self.seats)])

    def seat_drafts(self) -> list[SeatDraft]:
        return [draft for seat in self.seats if (draft := seat.draft())]

    def show_refusal(self, refusal: ValidationError) -> None:
        """Put each message beside the seat or field that it is about."""
        seats = {f"players[{index}]": seat for index, seat in enumerate(self.taken_seats)}
        for field, errors in errors_by_field(refusal).items():
            seat, _dot, part = field.partition(".")
            form = seats.get(seat, self)
            self._refused_fields.add(part or field)
            form.add_error(field if field in form.fields else None, ValidationError(errors))

    def problems(self) -> list[str]:
        return [
            f"{with_colon(form.fields[field].label)} {message}"
            if form.fields.get(field)
            else str(message)
            for form in (self, *self.seats)
            for field, messages in form.errors.items()
            for message in messages
        ]

    @property
    def faulty_fields(self) -> set[str]:
        """Without their seats' prefixes. The page unfolds these."""
        return self._refused_fields.union(*(form.errors for form in (self, *self.seats)))


def _with_answers(posted: QueryDict) -> QueryDict:
    """Put in the answers to "Did you mean". One is void if its seat has since been retyped."""
    data = posted.copy()
    for seat in SEATS:
        typed, meant = data.get(f"{seat}-name", ""), data.get(f"{seat}-name-meant")
        if meant is not None and data.get(f"{seat}-name-asked", typed) == typed:
            data[f"{seat}-name"] = data[f"{seat}-confirmed"] = meant or typed
            data[f"{seat}-known"] = ""
    return data


class PlayForm(FormWithSeats):
    played_on = forms.DateField(
        label=_("Date"), required=False, widget=forms.DateInput({"type": "date"}, "%Y-%m-%d")
    )
    variant = forms.ChoiceField(label=_("Variant"), choices=variant_choices, initial=STANDARD.slug)
    location = forms.CharField(
        label=_("Location"), required=False, widget=forms.TextInput({"maxlength": LOCATION_LENGTH})
    )
    notes = forms.CharField(
        label=_("Notes"),
        required=False,
        widget=forms.Textarea({"rows": 2, "maxlength": NOTES_LENGTH}),
    )
    # The opposite of `rated`, so that a play sent without it counts, as from an older outbox.
    friendly = forms.BooleanField(
        label=_("A friendly"),
        help_text=_("For teaching or practice. It is listed, but never counted."),
        required=False,
    )
    version = forms.IntegerField(required=False, widget=forms.HiddenInput)
    submission = submission_field()

    def __init__(self, data: QueryDict | None, start: PlayDraft, version: int | None = None):
        initial = asdict(start) | {"friendly": not start.rated, "version": version}
        super().__init__(data, start.players, **initial)
        self.start = start

    @property
    def lists_columns(self) -> bool:
        return any(seat["columns"].value() for seat in self.seats)

    def draft(self) -> PlayDraft:
        """A fact that the form does not ask for stays as it was."""
        said = {name: self.cleaned_data[name] for name in FACTS if name in self.fields}
        said["played_on"] = said["played_on"] or self.start.played_on  # clearing it moves nothing
        said["rated"] = not self.cleaned_data["friendly"]
        return replace(self.start, players=self.seat_drafts(), **said)
