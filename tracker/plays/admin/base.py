from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.contrib import admin, messages
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Model, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext as _

from tracker.clubs.membership import lock_club
from tracker.clubs.models import Club


def author(request: HttpRequest) -> User:
    assert isinstance(request.user, User)  # the admin lets nobody else in
    return request.user


class ReadOnlyAdmin(admin.ModelAdmin):
    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class ClubDataAdmin(admin.ModelAdmin):
    """For what belongs to one club, and is written by its own service and not by the admin."""

    def lock(self, obj: Any) -> None:
        lock_club(obj.club)

    def get_readonly_fields(self, request: HttpRequest, obj: Model | None = None) -> list[str]:
        return [*self.readonly_fields, "club"] if obj else []

    def render_change_form(self, request: HttpRequest, context: Any, *args: Any, **kw: Any) -> Any:
        page: Any = super().render_change_form(request, context, *args, **kw)
        if obj := kw.get("obj"):
            # The site shows a private club to its members alone, administrator or not.
            is_shown = Club.objects.visible_to(request.user).filter(pk=obj.club_id).exists()
            page.context_data["has_absolute_url"] &= is_shown
        return page

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        return [str(obj) for obj in objs], {self.opts.verbose_name_plural: len(objs)}, set(), []

    @transaction.atomic
    def delete_queryset(self, request: HttpRequest, queryset: QuerySet) -> None:
        for obj in queryset:
            self.delete_model(request, obj)

    @contextmanager
    def all_or_nothing(self, request: HttpRequest, confirmation: Any = "") -> Iterator[list[str]]:
        """Whatever is added to the list is said after the confirmation."""
        said = [str(confirmation or _("Done."))]
        try:
            with transaction.atomic():
                yield said
        except ValidationError as refusal:
            self.message_user(request, " ".join(refusal.messages), messages.ERROR)
        else:
            self.message_user(request, " ".join(filter(None, said)), messages.SUCCESS)
