"""The forms for adding, changing and merging a player."""

from django import forms
from django.contrib.auth.models import User
from django.http import QueryDict
from django.utils.formats import date_format
from django.utils.translation import gettext_lazy as _

from tracker.clubs.models import Player
from tracker.clubs.text import NAME_LENGTH, name_key, spelling_key
from tracker.clubs.widgets import LISTED_PLAYERS
from tracker.once.stale import StaleCheckedForm
from tracker.plays.anonymising import Forecast
from tracker.plays.lookalikes import double_of


class PlayerForm(forms.Form):
    name = forms.CharField(label=_("Name"), widget=forms.TextInput({"maxlength": NAME_LENGTH}))


class EditPlayerForm(StaleCheckedForm, PlayerForm):
    is_retired = forms.BooleanField(
        label=_("Retired"),
        required=False,
        help_text=_("Off the leaderboard and the pickers. Their plays still count."),
    )

    def __init__(self, data: QueryDict | None, player: Player, can_link: bool) -> None:
        initial = {"name": player.name, "is_retired": player.is_retired, "account": player.user_id}
        super().__init__(data, initial=initial)
        if can_link and not player.is_guest:
            self.fields["account"] = forms.ModelChoiceField(
                User.objects.filter(memberships__club=player.club).order_by("username"),
                label=_("Account"),
                empty_label=_("None"),
                required=False,
            )


class MergeForm(forms.Form):
    """Offers a list of players, or in a club too large for that asks for a name."""

    def __init__(self, data: QueryDict | None, player: Player) -> None:
        super().__init__(data)
        self.double = double_of(player)
        self.others = player.club.players.regulars().exclude(pk=player.pk)
        is_crowded = self.others.order_by()[LISTED_PLAYERS:].exists()
        if is_crowded and "into" not in self.data:
            self.fields["into_name"] = forms.CharField(
                initial=self.double and self.double.name,
                label=_("Merge into"),
                help_text=_("The other player’s name, in full."),
            )
        else:
            self.fields["into"] = forms.ModelChoiceField(
                self.others.order_by("sort_key"),
                initial=self.double,
                label=_("Merge into"),
                empty_label=_("Choose a player"),
            )

    def clean_into_name(self) -> str:
        name: str = self.cleaned_data["into_name"]
        found = list(self.others.filter(name_key=name_key(name)))
        if len(found) > 1:  # whom only an apostrophe tells apart
            found = [one for one in found if one.spelling_key == spelling_key(name)]
        if not found:
            raise forms.ValidationError(_("No other player has that name."), code="no_such_player")
        self.cleaned_data["into"] = found[0]
        return name


class _NamesakesField(forms.ModelMultipleChoiceField):
    widget = forms.CheckboxSelectMultiple

    def label_from_instance(self, player: Player) -> str:
        if not player.is_guest:
            label = (
                _("%(name)s, a deleted player") if player.is_removed else _("%(name)s, a player")
            )
        elif seat := player.seats.select_related("play").first():
            values = {"name": player, "day": date_format(seat.play.played_on)}
            return _("%(name)s, a guest on %(day)s") % values
        else:
            label = _("%(name)s, a guest in a live game, or in a deleted or corrected play")
        return label % {"name": player}


class AnonymiseForm(forms.Form):
    """Asks what only a person can know."""

    def __init__(self, data: QueryDict | None, forecast: Forecast) -> None:
        super().__init__(data)
        club = forecast.player.club
        self.fields["also"] = _NamesakesField(
            forecast.namesakes,
            label=_("Tick any who are the same person, to anonymise them too"),
            required=False,
        )
        authors = User.objects.filter(pk__in=club.changes.values("user"))
        unknown = authors.exclude(pk__in=[account.pk for account in forecast.accounts])
        if unlinked := unknown.exclude(players__club=club).order_by("username"):
            self.fields["account"] = forms.ModelChoiceField(
                unlinked,
                label=_("Is one of these accounts theirs?"),
                help_text=_("Its username is taken off all that it has logged in this club."),
                empty_label=_("None of these"),
                required=False,
            )
