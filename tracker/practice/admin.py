from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from tracker.plays.admin.base import ReadOnlyAdmin
from tracker.practice.models import PracticeGame, PracticeReview


@admin.register(PracticeGame)
class PracticeGameAdmin(ReadOnlyAdmin):
    list_display = ["__str__", "account", "level", "opponents", "variant", "result", "played_at"]
    list_filter = ["level", "variant"]
    list_select_related = ["account"]
    search_fields = ["account__username"]
    fields = [
        "account",
        "level",
        "opponents",
        "variant",
        "has_coach",
        "result",
        "columns",
        "started_at",
        "played_at",
        "reviewed_by",
        "log",
    ]
    view_on_site = False  # its page is for its own account alone

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """An account's games go with it, so they must not stand in the way of deleting it."""
        rights = ("practice.delete_practicegame", "auth.delete_user")
        return any(map(request.user.has_perm, rights))

    @admin.display(description=_("result"))
    def result(self, game: PracticeGame) -> str:
        return game.standing

    @admin.display(description=_("columns"))
    def columns(self, game: PracticeGame) -> str:
        return ", ".join(f"{name} {claimed}" for name, claimed in game.score)

    @admin.display(description=_("reviewed by engine"))
    def reviewed_by(self, game: PracticeGame) -> str:
        made = PracticeReview.objects.filter(game=game).values_list("engine", flat=True)
        return made.first() or self.get_empty_value_display()
