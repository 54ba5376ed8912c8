from datetime import datetime, timedelta

from django import forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from tracker.clubs.models import LinkAccess
from tracker.clubs.text import NAME_LENGTH

HOURS = [
    ("", _("As usual")),
    (4, _("4 hours")),
    (24, _("A day")),
    (7 * 24, _("A week")),
    (30 * 24, _("30 days")),
    (365 * 24, _("A year")),
]


class LinkForm(forms.Form):
    access = forms.ChoiceField(
        label=_("What it allows"), choices=LinkAccess, initial=LinkAccess.LOG
    )
    label = forms.CharField(
        label=_("Whom it is for"),
        required=False,
        max_length=NAME_LENGTH,
        help_text=_("Such as “Class 7b”. History shows this beside what they log."),
    )
    hours = forms.TypedChoiceField(
        label=_("How long it works"),
        choices=HOURS,
        coerce=int,
        required=False,
        help_text=_("Usually a day to log, and 30 days to view."),
    )

    @property
    def expires_at(self) -> datetime | None:
        hours = self.cleaned_data["hours"]
        return timezone.now() + timedelta(hours=hours) if hours else None
