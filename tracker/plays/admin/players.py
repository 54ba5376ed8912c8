from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from tracker.clubs.membership import lock_club
from tracker.clubs.models import Player
from tracker.plays import players
from tracker.plays.admin.base import ClubDataAdmin, author


class PlayerAdminForm(forms.ModelForm):
    def clean(self) -> None:
        if self.errors:
            return
        stored = self.instance
        club = self.cleaned_data.get("club") or stored.club
        lock_club(club)  # held until the admin's transaction ends, so the check stays true
        fields = {name: self.cleaned_data[name] for name in ("name", "user")}
        players.check_player(Player(pk=stored.pk, club=club, is_guest=stored.is_guest, **fields))


@admin.register(Player)
class PlayerAdmin(ClubDataAdmin):
    form = PlayerAdminForm
    fields = ["club", "name", "user", "is_retired"]
    list_display = ["name", "club", "user", "is_guest", "is_retired"]
    list_filter = ["club", "is_guest", "is_retired"]
    list_select_related = ["club", "user"]
    search_fields = ["name", "name_key"]
    autocomplete_fields = ["user"]
    ordering = ["club", "name_key"]
    actions = ["anonymise", "merge"]

    def save_model(self, request: HttpRequest, obj: Player, form: Any, change: bool) -> None:
        fields = {"name": obj.name, "account": obj.user, "is_retired": obj.is_retired}
        if change:
            players.update_player(obj, author(request), **fields)
        else:
            obj.pk = players.add_player(obj.club, author(request), **fields).pk

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        protected = []
        for player in objs:
            try:
                players.check_deletable(player)
            except ValidationError as refusal:
                protected += refusal.messages
        return *super().get_deleted_objects(objs, request)[:3], protected

    def delete_model(self, request: HttpRequest, obj: Player) -> None:
        players.delete_player(obj, author(request))

    @admin.action(description=_("Anonymise, for good"), permissions=["change"])
    def anonymise(self, request: HttpRequest, queryset: QuerySet[Player]) -> None:
        with self.all_or_nothing(request):
            for player in queryset:
                players.anonymise_player(player, author(request))

    @admin.action(description=_("Merge into the oldest of them"), permissions=["change"])
    def merge(self, request: HttpRequest, queryset: QuerySet[Player]) -> None:
        oldest, *others = queryset.order_by("is_guest", "id")
        with self.all_or_nothing(request):
            for player in others:
                players.merge_players(player, oldest, author(request))
