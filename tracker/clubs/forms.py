from typing import Any

from django import forms
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import User
from django.utils.choices import CallableChoiceIterator
from django.utils.text import slugify
from django.utils.translation import gettext_lazy as _

from tracker.clubs.models import Club, Membership, Token, time_zones
from tracker.clubs.widgets import LongSelect

TIME_ZONES = CallableChoiceIterator(
    lambda: [(zone, zone.replace("_", " ")) for zone in time_zones()]
)


class AccountForm(UserCreationForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].help_text = _("Letters and digits, with no spaces.")
        self.fields["password1"].help_text = _("At least 8 characters.")
        self.fields["password2"].help_text = ""


class NewClubForm(forms.ModelForm):
    class Meta:
        model = Club
        fields = ["name", "timezone", "is_public"]
        widgets = {"timezone": LongSelect({"data-guess-zone": True}, TIME_ZONES)}

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        stem = slugify(name)[:40].strip("-_") or "club"
        taken = set(Club.objects.filter(slug__startswith=stem).values_list("slug", flat=True))
        candidates = [stem, *(f"{stem}-{number}" for number in range(2, len(taken) + 2))]
        self.instance.slug = next(slug for slug in candidates if slug not in taken)
        return name


class ClubForm(forms.ModelForm):
    class Meta:
        model = Club
        fields = [
            "name",
            "timezone",
            "is_public",
            "ranked_by",
            "seasons_ranked_by",
            "champion_min_plays",
        ]
        widgets = {"timezone": LongSelect(choices=TIME_ZONES)}


class DeleteClubForm(forms.Form):
    name = forms.CharField(label=_("Type the club's name to confirm"))

    def __init__(self, club: Club, *args: Any) -> None:
        super().__init__(*args)
        self.club = club

    def clean_name(self) -> str:
        if self.cleaned_data["name"] != self.club.name:
            raise forms.ValidationError(_("That is not this club's name."))
        return self.club.name


class RoleForm(forms.Form):
    role = Membership._meta.get_field("role").formfield()


class TokenForm(forms.ModelForm):
    class Meta:
        model = Token
        fields = ["label", "club", "read_only"]

    def __init__(self, user: User, *args: Any) -> None:
        super().__init__(*args)
        self.fields["club"] = forms.ModelChoiceField(
            Club.objects.filter(memberships__user=user),
            label=_("Works in"),
            empty_label=_("All my clubs"),
            required=False,
        )
