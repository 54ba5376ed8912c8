from django.contrib import admin
from django.http import HttpRequest

from tracker.clubs.models import Token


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
