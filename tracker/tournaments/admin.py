"""Tournaments in the admin, which calls the same functions as the pages."""

from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils.translation import gettext_lazy as _

from tracker.clubs.membership import lock_club
from tracker.clubs.models import Player
from tracker.once.admin import StaleCheckedAdmin
from tracker.once.stale import StaleCheckedForm
from tracker.plays.admin.base import ClubDataAdmin, author
from tracker.tournaments import entries, organising, rounds
from tracker.tournaments.forms import read_names
from tracker.tournaments.models import Tournament
from tracker.tournaments.progress import Progress, progress_of

SETTINGS = ["name", "format", "rounds", "final", "table_size", "variant"]


def _entrants_field(label: Any, help_text: Any = "") -> forms.ModelMultipleChoiceField:
    nobody = Player.objects.none()
    return forms.ModelMultipleChoiceField(nobody, label=label, help_text=help_text, required=False)


class TournamentAdminForm(StaleCheckedForm, forms.ModelForm):
    names = forms.CharField(
        label=_("Enter or check in"),
        help_text=_("One to a line. A new name adds a player to the club."),
        required=False,
        widget=forms.Textarea({"rows": 4}),
    )
    absent = _entrants_field(_("Mark absent"))
    leaving = _entrants_field(_("Drop out"))
    swapping = _entrants_field(_("Swap seats"), _("Choose two players of the latest round."))

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        entered = Player.objects.filter(entries__tournament=self.instance.pk or 0)
        for name in ("absent", "leaving", "swapping"):
            field: Any = self.fields[name]
            field.queryset = entered.order_by("sort_key")

    def clean(self) -> None:
        if self.errors:
            return
        data = self.cleaned_data
        club = data.get("club") or self.instance.club
        lock_club(club)  # held until the admin's transaction ends, so the checks stay true
        stored = progress_of(self.instance) if self.instance.pk else None
        settings = Tournament(club=club, **{name: data[name] for name in SETTINGS})
        organising.check_tournament(settings, stored)
        try:
            players = entries.find_players(club, read_names(data["names"]))
            if stored:
                entries.check_entries(stored, players)
                self._check_swap(stored)
        except ValidationError as refusal:
            raise ValidationError(refusal.messages) from None

    def _check_swap(self, stored: Progress) -> None:
        if chosen := [player.pk for player in self.cleaned_data["swapping"]]:
            if len(chosen) != 2:
                raise ValidationError(_("Choose two players of the latest round."))
            rounds.check_swap(stored, *chosen)


@admin.register(Tournament)
class TournamentAdmin(ClubDataAdmin, StaleCheckedAdmin):
    form = TournamentAdminForm
    readonly_fields = ["state"]
    list_display = ["name", "club", "format", "created_on"]
    list_filter = ["club", "format"]
    list_select_related = ["club"]
    search_fields = ["name__holds"]
    ordering = ["-id"]
    actions = ["seat_next_round", "take_back_round"]

    def get_fields(self, request: HttpRequest, obj: Tournament | None = None) -> Any:
        if obj and not self.has_change_permission(request, obj):
            return ["club", *SETTINGS, "state"]
        running = ["absent", "leaving", "swapping", "state"] if obj else []
        return ["club", *SETTINGS, "names", *running]

    @admin.display(description=_("Standings and seats"))
    def state(self, tournament: Tournament) -> str:
        context = {"progress": progress_of(tournament)}
        return render_to_string("admin/tournaments/state.html", context)

    def save_model(self, request: HttpRequest, obj: Tournament, form: Any, change: bool) -> None:
        user, data = author(request), form.cleaned_data
        if not change:
            organising.create_tournament(obj, read_names(data["names"]), user)
            return
        if data["swapping"]:
            one, other = data["swapping"]
            rounds.swap_seats(obj, one.pk, other.pk, user)
        entries.enter(obj, read_names(data["names"]), user)
        entries.mark_absent(obj, [player.pk for player in data["absent"]], user)
        for player in data["leaving"]:
            entries.withdraw(obj, player.pk, user)
        organising.update_tournament(obj, user)

    def delete_model(self, request: HttpRequest, obj: Tournament) -> None:
        organising.delete_tournament(obj, author(request))

    @admin.action(description=_("Seat the next round"), permissions=["change"])
    def seat_next_round(self, request: HttpRequest, queryset: QuerySet[Tournament]) -> None:
        with self.all_or_nothing(request, _("The round is seated.")):
            for tournament in queryset:
                rounds.seat_next_round(tournament, author(request))

    @admin.action(description=_("Take back the latest round"), permissions=["change"])
    def take_back_round(self, request: HttpRequest, queryset: QuerySet[Tournament]) -> None:
        with self.all_or_nothing(request, _("The round is taken back.")):
            for tournament in queryset:
                latest = len(progress_of(tournament).rounds)
                rounds.take_back_round(tournament, latest, author(request))
