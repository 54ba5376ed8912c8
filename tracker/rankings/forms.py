from django import forms

from tracker.once.stale import StaleCheckedForm
from tracker.rankings.models import Season


class SeasonForm(StaleCheckedForm, forms.ModelForm):
    class Meta:
        model = Season
        fields = ["name", "starts_on", "ends_on"]
        widgets = {
            "starts_on": forms.DateInput({"type": "date"}, "%Y-%m-%d"),
            "ends_on": forms.DateInput({"type": "date"}, "%Y-%m-%d"),
        }
