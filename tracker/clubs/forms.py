from typing import Any

from django import forms
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import User
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from tracker.clubs.models import Club, Membership, Token
from tracker.clubs.slugs import free_slug
from tracker.clubs.text import NAME_LENGTH
from tracker.clubs.widgets import ZoneSelect
from tracker.once.stale import StaleCheckedForm

ZONE_HELP = _("Pick a city that keeps your time. It decides which day “today” is.")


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
        widgets = {"timezone": ZoneSelect}
        help_texts = {"timezone": ZONE_HELP}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not self.is_bound:  # a form that comes back keeps the zone that was chosen
            self.fields["timezone"].widget.start_at_browsers_zone()

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        self.instance.slug = free_slug(name)
        self.instance.language = get_language()
        return name


class ClubForm(StaleCheckedForm, forms.ModelForm):
    class Meta:
        model = Club
        fields = [
            "name",
            "timezone",
            "language",
            "is_public",
            "ranked_by",
            "seasons_ranked_by",
            "champion_min_plays",
        ]
        widgets = {"timezone": ZoneSelect}
        help_texts = {"timezone": ZONE_HELP}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["language"].required = False  # a page from before languages sends none

    def clean_language(self) -> str:
        return str(self.cleaned_data["language"] or self.instance.language)


class DeleteClubForm(forms.Form):
    name = forms.CharField(label=_("Type the club's name to confirm"))

    def __init__(self, club: Club, *args: Any) -> None:
        super().__init__(*args)
        self.club = club

    def clean_name(self) -> str:
        if self.cleaned_data["name"] != self.club.name:
            raise forms.ValidationError(_("That is not this club's name."))
        return self.club.name


class InvitationForm(forms.Form):
    label = forms.CharField(
        label=_("Label (optional)"),
        required=False,
        widget=forms.TextInput(
            {
                "maxlength": NAME_LENGTH,
                "placeholder": _("Tuesday group chat"),
                "autocomplete": "off",
            }
        ),
    )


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
