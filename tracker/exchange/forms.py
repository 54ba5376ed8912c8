from django import forms
from django.utils.translation import gettext_lazy as _

from tracker.exchange.importing.report import Choices
from tracker.exchange.reading import DateOrder
from tracker.web.numbers import whole_number


class ChoicesForm(forms.Form):
    """The answers on a preview. Those about one name or one play are named after it."""

    date_order = forms.ChoiceField(
        choices=[("dmy", "dmy"), ("mdy", "mdy")], required=False, widget=forms.HiddenInput
    )
    skip_invalid = forms.BooleanField(label=_("Import the rest without them"), required=False)
    skip_twins = forms.BooleanField(
        label=_("They are the same games: leave them out"), required=False
    )

    def date_order_chosen(self) -> DateOrder | None:
        self.is_valid()
        return self.cleaned_data.get("date_order") or None

    def choices(self) -> Choices:
        self.is_valid()
        picked = (map(whole_number, pair) for pair in self._answers("winner:").items())
        winners = {play: seat for play, seat in picked if play is not None and seat is not None}
        skip_invalid, skip_twins = (self.cleaned_data[f"skip_{x}"] for x in ("invalid", "twins"))
        return Choices(skip_invalid, self._answers("same:"), winners, skip_twins)

    def _answers(self, prefix: str) -> dict[str, str]:
        named = (name for name in self.data if name.startswith(prefix))
        return {name.removeprefix(prefix): self.data[name] for name in named}
