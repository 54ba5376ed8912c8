"""What the practice pages post. They read what was tapped; the rules are in `playing`."""

from django import forms
from django.utils.translation import gettext_lazy as _

from games.engine.findings import Choice, read_choice
from games.engine.scope import Level
from games.notation import UnreadableColumns, read_columns
from games.variants import MAX_PLAYERS, STANDARD
from tracker.practice.models import LEVELS, variant_choices


class CoachForm(forms.Form):
    has_coach = forms.BooleanField(required=False, initial=True)


class StartForm(CoachForm):
    level = forms.ChoiceField(choices=LEVELS, initial=Level.EASY.value, widget=forms.RadioSelect)
    opponents = forms.TypedChoiceField(
        choices={count: count for count in range(1, MAX_PLAYERS)},
        coerce=int,
        initial=1,
        widget=forms.RadioSelect,
    )
    variant = forms.ChoiceField(
        choices=variant_choices, initial=STANDARD.slug, widget=forms.RadioSelect
    )


class TapForm(forms.Form):
    """The fields of a live game's tap, less the dice: nobody says what they rolled."""

    version = forms.IntegerField()
    type = forms.ChoiceField(choices=[(name, name) for name in ("roll", "move", "stop")])
    columns = forms.CharField(required=False, max_length=20)

    def clean_columns(self) -> list[int]:
        typed = self.cleaned_data["columns"]
        try:
            return sorted(read_columns(typed)) if typed else []
        except UnreadableColumns:
            raise forms.ValidationError(_("Choose at least one column.")) from None

    @property
    def choice(self) -> Choice:
        return read_choice(self.cleaned_data)
