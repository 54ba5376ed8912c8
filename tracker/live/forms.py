"""What the live pages post. They read what was tapped; the rules are elsewhere."""

from typing import Any, cast

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from games.logbook import ENTRY_TYPES, Entry, read_entry
from games.notation import UnreadableColumns, read_columns
from games.variants import STANDARD
from tracker.live.models import LiveGame, Mode
from tracker.live.scoring import AppRoll
from tracker.plays.forms import FormWithSeats, variant_choices


class DisplayForm(forms.Form):
    hide_odds = forms.BooleanField(label=_("Hide the odds, for purists"), required=False)
    hide_sums = forms.BooleanField(label=_("Hide the sums, for young adders"), required=False)


class StartForm(FormWithSeats, DisplayForm):
    mode = forms.ChoiceField(choices=Mode.choices, initial=Mode.TABLE, widget=forms.RadioSelect)
    variant = forms.ChoiceField(label=_("Variant"), choices=variant_choices, initial=STANDARD.slug)
    rated = forms.ChoiceField(
        choices=[
            ("", _("Rated, unless the app rolls")),
            ("yes", _("Rated")),
            ("no", _("A friendly")),
        ],
        initial="",
        required=False,
        widget=forms.RadioSelect,
    )

    def clean_rated(self) -> bool:
        chosen = self.cleaned_data["rated"]
        return chosen == "yes" if chosen else is_usually_rated(self.cleaned_data.get("mode"))


def is_usually_rated(mode: str | None) -> bool:
    """A game in which the app rolls is mostly practice."""
    return mode != Mode.APP


class SeatsForm(forms.Form):
    seats = forms.TypedMultipleChoiceField(coerce=int, widget=forms.CheckboxSelectMultiple)

    def __init__(self, game: LiveGame, data: QueryDict | None = None, **options: Any) -> None:
        super().__init__(data, **options)
        cast(forms.ChoiceField, self.fields["seats"]).choices = list(enumerate(game.names))


class TapForm(forms.Form):
    version = forms.IntegerField()
    type = forms.ChoiceField(choices=[(name, name) for name in ENTRY_TYPES])
    dice = forms.CharField(required=False, max_length=20)
    seat = forms.IntegerField(required=False)

    def __init__(self, data: QueryDict) -> None:
        super().__init__(data)
        self.columns = " ".join(data.getlist("columns"))

    def entry(self) -> Entry | AppRoll:
        record = {"type": self.cleaned_data["type"]}
        if record["type"] == "roll":
            if not (typed := self.cleaned_data["dice"]):
                return AppRoll()
            record["dice"] = [int(digit) for digit in typed if digit.isdecimal()]
        if record["type"] in ("move", "claim"):
            try:
                record["columns"] = read_columns(self.columns)
            except UnreadableColumns:
                raise forms.ValidationError(_("Choose at least one column.")) from None
        if record["type"] == "claim":
            if self.cleaned_data["seat"] is None:
                raise forms.ValidationError(_("Choose who claimed it."))
            record["seat"] = self.cleaned_data["seat"]
        return read_entry(record)
