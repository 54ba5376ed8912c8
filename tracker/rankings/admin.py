from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.utils.translation import gettext as _

from tracker.clubs.membership import lock_club
from tracker.clubs.models import Club
from tracker.once.admin import StaleCheckedAdmin
from tracker.once.stale import StaleCheckedForm
from tracker.plays.admin.base import ClubDataAdmin, ReadOnlyAdmin, author
from tracker.rankings import seasons
from tracker.rankings.filters import LeaderboardFilter
from tracker.rankings.leaderboard import table_of
from tracker.rankings.models import Season, Standing
from tracker.web.paging import numbered_page


@admin.register(Standing)
class LeaderboardAdmin(ReadOnlyAdmin):
    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        clubs = {club.slug: club for club in Club.objects.all()}
        shown = clubs.get(request.GET.get("club", "")) or next(iter(clubs.values()), None)
        context = self.admin_site.each_context(request)
        context |= {"title": _("Leaderboard"), "clubs": clubs.values(), "shown": shown}
        if shown:
            selection = LeaderboardFilter(request.GET, club=shown)
            board = table_of(selection)
            context |= {"filter": selection, "board": board}
            context |= {"page": numbered_page(request, board.rows, self.list_per_page)}
        return TemplateResponse(request, "admin/rankings/leaderboard.html", context)


class SeasonAdminForm(StaleCheckedForm, forms.ModelForm):
    def clean(self) -> None:
        if self.errors:
            return
        club = self.cleaned_data.get("club") or self.instance.club
        lock_club(club)  # held until the admin's transaction ends, so the check stays true
        fields = {name: self.cleaned_data[name] for name in ("name", "starts_on", "ends_on")}
        seasons.check_season(Season(pk=self.instance.pk, club=club, **fields))


@admin.register(Season)
class SeasonAdmin(ClubDataAdmin, StaleCheckedAdmin):
    form = SeasonAdminForm
    list_display = ["name", "club", "starts_on", "ends_on"]
    list_filter = ["club"]
    list_select_related = ["club"]
    search_fields = ["name__holds"]

    def save_model(self, request: HttpRequest, obj: Season, form: Any, change: bool) -> None:
        seasons.save_season(obj, author(request))

    def delete_model(self, request: HttpRequest, obj: Season) -> None:
        seasons.delete_season(obj, author(request))
