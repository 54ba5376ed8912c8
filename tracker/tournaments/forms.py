"""What the tournament pages and the admin post. They read what was typed; rules are elsewhere."""

from collections.abc import Iterable
from typing import Any, cast

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from tracker.clubs.guests import shown_name
from tracker.clubs.models import Club, Player
from tracker.clubs.text import name_key
from tracker.once.stale import StaleCheckedForm
from tracker.plays.drafts import SeatDraft
from tracker.plays.picking import worth_offering
from tracker.tournaments.models import MAX_ROUNDS, Tournament
from tracker.tournaments.organising import FIXED_ONCE_SEATED
from tracker.tournaments.progress import Progress

MOST_OFFERED = 500
USUAL_ROUNDS = 3


class TournamentForm(StaleCheckedForm, forms.ModelForm):
    class Meta:
        model = Tournament
        fields = ["name", "format", "rounds", "final", "table_size", "variant"]
        widgets = {"format": forms.RadioSelect}
        help_texts = {"rounds": _("Not counting a final.")}

    def __init__(self, data: QueryDict | None, tournament: Tournament, is_seated: bool = False):
        super().__init__(data, instance=tournament)
        self.fields["rounds"].widget.attrs |= {"min": 1, "max": MAX_ROUNDS}
        for name in FIXED_ONCE_SEATED:
            self.fields[name].disabled = is_seated


def read_names(text: str) -> list[SeatDraft]:
    """One to a line. Blank lines and repeats are left out."""
    names: dict[str, str] = {}
    for line in filter(None, map(str.strip, text.splitlines())):
        names.setdefault(name_key(line), line)
    return [SeatDraft(name) for name in names.values()]


class EntrantsForm(forms.Form):
    players = forms.ModelMultipleChoiceField(Player.objects.none(), required=False)
    names = forms.CharField(
        label=_("Add by name"),
        help_text=_("One to a line. A new name adds a player to the club."),
        required=False,
        widget=forms.Textarea({"rows": 4, "autocapitalize": "words", "spellcheck": "false"}),
    )

    def __init__(self, data: QueryDict | None, club: Club, entered: Iterable[int] = ()) -> None:
        super().__init__(data)
        cast(Any, self.fields["players"]).queryset = club.players.regulars()
        others = worth_offering(club.players.active().exclude(pk__in=list(entered)))
        self.offered = sorted(others.order_by("-id")[:MOST_OFFERED], key=lambda one: one.sort_key)

    @property
    def ticked(self) -> list[int]:
        return [player.pk for player in getattr(self, "cleaned_data", {}).get("players", ())]

    def entrants(self) -> list[SeatDraft]:
        ticked = sorted(self.cleaned_data["players"], key=lambda player: player.sort_key)
        keys = {player.name_key for player in ticked}
        typed = [
            one for one in read_names(self.cleaned_data["names"]) if name_key(one.name) not in keys
        ]
        return [*(SeatDraft(player=player.pk) for player in ticked), *typed]


class SwapForm(forms.Form):
    player = forms.TypedChoiceField(label=_("Swap"), coerce=int)
    other = forms.TypedChoiceField(label=_("With"), coerce=int)

    def __init__(self, data: QueryDict | None, progress: Progress) -> None:
        super().__init__(data)
        tables = progress.current.tables if progress.current else []
        seated = {player.pk for state in tables for player in state.players}
        spare = set(progress.present) - seated
        groups = [
            (gettext("Table %(number)d") % {"number": state.table.number}, state.players)
            for state in tables
            if not state.play
        ]
        groups += [
            (gettext("No seat"), [e.player for e in progress.entrants if e.player_id in spare])
        ]
        choices: list[Any] = [
            (label, [(player.pk, shown_name(player.name)) for player in players])
            for label, players in groups
            if players
        ]
        for field in self.fields.values():
            cast(forms.ChoiceField, field).choices = [("", gettext("Choose a player")), *choices]
