from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.utils.translation import gettext_lazy as _

from tracker.clubs.admin.columns import sortable_name
from tracker.clubs.membership import lock_club
from tracker.clubs.models import Player
from tracker.once.admin import StaleCheckedAdmin
from tracker.once.stale import StaleCheckedForm
from tracker.plays import players
from tracker.plays.admin.base import ClubDataAdmin, author
from tracker.plays.anonymising import Forecast


class PlayerAdminForm(StaleCheckedForm, forms.ModelForm):
    def clean(self) -> None:
        if self.errors:
            return
        stored = self.instance
        club = self.cleaned_data.get("club") or stored.club
        lock_club(club)  # held until the admin's transaction ends, so the check stays true
        fields = {name: self.cleaned_data.get(name) for name in ("name", "user")}
        players.check_player(Player(pk=stored.pk, club=club, is_guest=stored.is_guest, **fields))


@admin.register(Player)
class PlayerAdmin(ClubDataAdmin, StaleCheckedAdmin):
    form = PlayerAdminForm
    fields = ["club", "name", "user", "is_retired"]
    list_display = [sortable_name, "club", "user", "is_guest", "is_retired"]
    list_filter = ["club", "is_guest", "is_retired"]
    list_select_related = ["club", "user"]
    search_fields = ["name__holds", "name_key"]
    autocomplete_fields = ["user"]
    ordering = ["club", "sort_key"]
    actions = ["anonymise", "merge"]

    def get_fields(self, request: HttpRequest, obj: Player | None = None) -> Any:
        """A guest has no account, and no leaderboard to retire from."""
        return ["club", "name"] if obj and obj.is_guest else self.fields

    def save_model(self, request: HttpRequest, obj: Player, form: Any, change: bool) -> None:
        fields = players.PlayerFields(name=obj.name, account=obj.user, is_retired=obj.is_retired)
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
    def anonymise(self, request: HttpRequest, queryset: QuerySet[Player]) -> HttpResponse | None:
        if not _is_confirmed(request):
            forecasts = [Forecast(player) for player in queryset]
            title = _("Anonymise for good?")
            return self._ask(request, queryset, "anonymise", title=title, forecasts=forecasts)
        with self.all_or_nothing(request, _("The names are erased, from history too.")):
            for player in queryset:
                players.anonymise_player(player, author(request))
        return None

    @admin.action(description=_("Merge into the oldest of them"), permissions=["change"])
    def merge(self, request: HttpRequest, queryset: QuerySet[Player]) -> HttpResponse | None:
        try:
            into, others = _check_merge(queryset)
        except ValidationError as refusal:
            self.message_user(request, " ".join(refusal.messages), messages.ERROR)
            return None
        if not _is_confirmed(request):
            title = _("Merge into %(name)s?") % {"name": into}
            return self._ask(request, queryset, "merge", title=title, into=into, others=others)
        with self.all_or_nothing(request, _("Merged into %(name)s.") % {"name": into}):
            for player in others:
                players.merge_players(player, into, author(request))
        return None

    def _ask(
        self, request: HttpRequest, chosen: QuerySet[Player], action: str, **context: Any
    ) -> HttpResponse:
        context |= {"opts": self.opts, "chosen": chosen, "action": action}
        context = self.admin_site.each_context(request) | context
        return TemplateResponse(request, f"admin/plays/{action}.html", context)


def _is_confirmed(request: HttpRequest) -> bool:
    return bool(request.POST.get("post"))


def _check_merge(chosen: QuerySet[Player]) -> tuple[Player, list[Player]]:
    """The one who stays, and the others."""
    in_order = list(chosen.order_by("is_guest", "id"))
    if len(in_order) < 2:
        raise ValidationError(_("Choose at least two players to merge."))
    into, *others = in_order
    for player in others:
        players.check_merge(player, into)
    return into, others
