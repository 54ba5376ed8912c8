from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from tracker.feeds.webhooks import managing
from tracker.feeds.webhooks.models import Delivery, Webhook
from tracker.plays.admin.base import ClubDataAdmin


class DeliveryInline(admin.TabularInline):
    model = Delivery
    fields = ["at", "type", "status", "fault", "duration_ms"]


@admin.register(Webhook)
class WebhookAdmin(ClubDataAdmin):
    """Owners add webhooks. Here they can be seen, but for the address, and resumed or removed."""

    actions = ["resume_webhooks"]
    fields = [
        "club",
        "kind",
        "host",
        "state",
        "created_at",
        "failures",
        "failing_since",
        "retry_at",
    ]
    readonly_fields = ["host"]
    inlines = [DeliveryInline]
    list_display = ["__str__", "club", "state", "failures", "created_at"]
    list_filter = ["state", "kind", "club"]
    list_select_related = ["club"]
    view_on_site = False  # the page is for the club's owners

    def get_queryset(self, request: HttpRequest) -> QuerySet[Webhook]:
        return Webhook.objects.filter(club__deleted_at=None)

    @admin.display(description=_("host"))
    def host(self, webhook: Webhook) -> str:
        return webhook.host

    def lookup_allowed(self, lookup: str, value: str, request: Any = None) -> bool:
        """Django lets a list be filtered by any field, which would spell out a secret."""
        is_secret = lookup.partition("__")[0] in ("url", "secret")
        return not is_secret and super().lookup_allowed(lookup, value, request)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_resume_permission(self, request: HttpRequest) -> bool:
        return super().has_change_permission(request)

    def delete_model(self, request: HttpRequest, obj: Webhook) -> None:
        managing.remove(obj)

    @admin.action(description=_("Resume the selected webhooks"), permissions=["resume"])
    def resume_webhooks(self, request: HttpRequest, queryset: QuerySet[Webhook]) -> None:
        """After a restore all are selected, and one that cannot go on must not hold up the rest."""
        refusals = []
        for webhook in queryset:
            try:
                managing.resume(webhook)
            except ValidationError as refusal:
                refusals.append(f"{webhook.club}, {webhook}: {refusal.message}")
        if len(refusals) < len(queryset):
            self.message_user(request, _("Done."), messages.SUCCESS)
        for text in refusals:
            self.message_user(request, text, messages.ERROR)
