from typing import Any

from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from tracker.clubs.links import password_path
from tracker.clubs.models import Club, Membership, Token


class MembershipInline(admin.TabularInline):
    model = Membership
    autocomplete_fields = ["user"]
    extra = 0


@admin.register(Club)
class ClubAdmin(admin.ModelAdmin):
    list_display = ["name", "slug", "timezone", "is_public", "leaderboard"]
    list_filter = ["is_public"]
    search_fields = ["name", "slug"]
    prepopulated_fields = {"slug": ["name"]}
    inlines = [MembershipInline]

    @admin.display(description=_("leaderboard"))
    def leaderboard(self, club: Club) -> str:
        url = reverse("admin:rankings_standing_changelist", query={"club": club.slug})
        return format_html('<a href="{}">{}</a>', url, _("Leaderboard"))

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        # A club goes with all it holds, which is too much to list and partly read-only here.
        summary = _("%(club)s, with all its players, plays and history")
        return [summary % {"club": club} for club in objs], {}, set(), []


@admin.register(Token)
class TokenAdmin(admin.ModelAdmin):
    """Tokens are made by their users; here they can be seen and revoked."""

    list_display = ["__str__", "user", "club", "read_only", "created_at"]
    list_select_related = ["user", "club"]
    search_fields = ["label", "user__username"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Token | None = None) -> bool:
        return False


admin.site.unregister(User)


@admin.register(User)
class AccountAdmin(UserAdmin):
    actions = ["make_password_links"]

    @admin.action(description=_("Make a one-time link to set the password"), permissions=["change"])
    def make_password_links(self, request: HttpRequest, users: QuerySet[User]) -> None:
        for user in users:
            link = request.build_absolute_uri(password_path(user))
            self.message_user(request, f"{user}: {link}")
