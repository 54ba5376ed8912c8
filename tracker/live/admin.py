from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from tracker.live.models import LiveEvent, LiveGame
from tracker.plays.admin.base import ReadOnlyAdmin


class EventInline(admin.TabularInline):
    model = LiveEvent
    fields = ["number", "content", "user", "link", "at"]
    readonly_fields = ["link"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[LiveEvent]:
        return super().get_queryset(request).select_related("user", "link").defer("bookmark")


@admin.register(LiveGame)
class LiveGameAdmin(ReadOnlyAdmin):
    list_display = ["__str__", "club", "seated", "mode", "status", "version"]
    list_filter = ["status", "mode", "club"]
    fields = ["club", "played_on", "seated", "variant", "mode", "is_rated", "status", "play"]
    search_fields = ["seats__player__name__holds"]
    inlines = [EventInline]

    def get_queryset(self, request: HttpRequest) -> Any:
        return LiveGame.objects.select_related("club").with_seats()

    @admin.display(description=_("rated"), boolean=True)
    def is_rated(self, game: LiveGame) -> bool:
        return game.is_rated

    @admin.display(description=_("players"))
    def seated(self, game: LiveGame) -> str:
        return ", ".join(player.name for player in game.players)
