from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.utils.translation import gettext as _

from tracker.clubs.models import Club
from tracker.paging import numbered_page
from tracker.plays.admin.base import ReadOnlyAdmin
from tracker.rankings.filters import Selection
from tracker.rankings.leaderboard import leaderboard
from tracker.rankings.models import Standing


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
            selection = Selection(request.GET, shown.plays.all(), club=shown)
            selection.is_valid()
            board = leaderboard(selection)
            context |= {"filter": selection, "board": board}
            context |= {"page": numbered_page(request, board.rows, self.list_per_page)}
        return TemplateResponse(request, "admin/rankings/leaderboard.html", context)
