"""Accounts and groups: reset links, and no change that leaves a club without an owner."""

from collections.abc import Iterable
from typing import Any

from django.contrib import admin, messages
from django.contrib.auth.admin import GroupAdmin, UserAdmin
from django.contrib.auth.forms import UserChangeForm
from django.contrib.auth.models import Group, Permission, User
from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import URLPattern, path, reverse
from django.utils.decorators import method_decorator
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from tracker.clubs import membership
from tracker.clubs.admin.rights import outranks, permissions_with_effect
from tracker.clubs.links import password_path
from tracker.clubs.locking import holds_names
from tracker.clubs.models import Club
from tracker.once.admin import StaleCheckedAdmin
from tracker.once.stale import StaleCheckedForm
from tracker.web.marks import carried_out, on_repeat

RIGHTS = ["is_staff", "is_superuser", "groups", "user_permissions"]
UNUSED = ["first_name", "last_name", "email"]
SHOWN_ONCE = _("Reset links are not shown twice. If you did not copy them, make new ones.")


def last_owner_refusals(accounts: Iterable[User], *, lock: bool) -> list[str]:
    """Why these accounts cannot all go. With `lock`, the answer holds for the transaction."""
    ids, refusals = [account.pk for account in accounts], []
    for club in Club.objects.filter(memberships__user__in=ids).distinct().order_by("pk"):
        if lock:
            membership.lock_club(club)
        try:
            membership.check_owner_stays(club, without=ids)
        except ValidationError as refusal:
            refusals += refusal.messages
    return refusals


class AccountAdminForm(StaleCheckedForm, UserChangeForm):
    password = None  # type: ignore[assignment]

    def clean_is_active(self) -> bool:
        is_active: bool = self.cleaned_data["is_active"]
        if not is_active and (refusals := last_owner_refusals([self.instance], lock=True)):
            raise ValidationError(refusals)
        return is_active


class OffersPermissions(admin.ModelAdmin):
    def get_field_queryset(self, db: Any, db_field: Any, request: Any) -> Any:
        if db_field.related_model is Permission:
            return permissions_with_effect().select_related("content_type")
        return super().get_field_queryset(db, db_field, request)


admin.site.unregister([Group, User])


@admin.register(Group)
class RightsGroupAdmin(OffersPermissions, GroupAdmin):
    pass


@admin.register(User)
@method_decorator(holds_names, name="changeform_view")
@method_decorator(holds_names, name="changelist_view")
@method_decorator(holds_names, name="delete_view")
class AccountAdmin(OffersPermissions, StaleCheckedAdmin, UserAdmin):
    form = AccountAdminForm
    actions = ["make_password_links"]
    search_fields = ["username"]
    fieldsets = [
        (None, {"fields": ["username", "password_buttons"]}),
        (_("Permissions"), {"fields": ["is_active", *RIGHTS]}),
        (_("Important dates"), {"fields": ["last_login", "date_joined"]}),
    ]
    # Plays that wait on a phone know their account by its id and the moment it joined.
    readonly_fields = ["password_buttons", "last_login", "date_joined"]

    def lock(self, obj: User) -> None:
        list(User.objects.filter(pk=obj.pk).select_for_update(no_key=True).values("pk"))

    def has_change_permission(self, request: Any, obj: User | None = None) -> bool:
        allowed = super().has_change_permission(request, obj)
        return allowed and not (obj and outranks(obj, request.user))

    def has_delete_permission(self, request: Any, obj: User | None = None) -> bool:
        allowed = super().has_delete_permission(request, obj)
        return allowed and not (obj and outranks(obj, request.user))

    def get_readonly_fields(self, request: Any, obj: User | None = None) -> list[str]:
        # Or anyone who may change accounts could raise their own rights first.
        return [*self.readonly_fields, *([] if request.user.is_superuser else RIGHTS)]

    def get_fieldsets(self, request: HttpRequest, obj: User | None = None) -> Any:
        (title, first), *others = super().get_fieldsets(request, obj)
        if obj:
            # Topout reads none of these, but what is stored must stay in reach to be erased.
            fields = [*first["fields"], *(name for name in UNUSED if getattr(obj, name))]
            if not self.has_change_permission(request, obj):
                fields.remove("password_buttons")
            first = {**first, "fields": fields}
        return [(title, first), *others]

    def get_list_display(self, request: HttpRequest) -> Any:
        @admin.display(description=_("forgotten password"))
        def reset(account: User) -> str:
            return "" if self._link_refusal(request, account) else self._link_button(account)

        return ["username", reset, "is_active", "is_staff"]

    @admin.display(description=_("password"))
    def password_buttons(self, account: User) -> str:
        return format_html(
            '{} <a class="button" href="{}">{}</a>',
            self._link_button(account) if account.is_active else "",
            reverse("admin:auth_user_password_change", args=[account.pk]),
            _("Type a new one"),
        )

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        listed, counts, lacking, protected = super().get_deleted_objects(objs, request)
        for club in Club.objects.filter(memberships__user__in=objs).distinct():
            if club.invitations.usable().exists():
                listed.append(_("All invitation links of %(club)s") % {"club": club})
        refusals = last_owner_refusals(objs, lock=request.method == "POST")
        return listed, counts, lacking, [*protected, *refusals]

    def delete_model(self, request: HttpRequest, obj: User) -> None:
        for member in obj.memberships.all():
            membership.remove(member)
        obj.delete()

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[User]) -> None:
        for account in queryset:
            self.delete_model(request, account)

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.password_link_view)
        own = path("<int:pk>/reset-link/", view, name="auth_user_password_link")
        return [own, *super().get_urls()]

    @on_repeat(SHOWN_ONCE, when=lambda request: request.POST.get("action") == "make_password_links")
    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, extra_context)

    @on_repeat(SHOWN_ONCE)
    def password_link_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        if not self.has_change_permission(request):
            raise PermissionDenied
        account = get_object_or_404(User, pk=pk)
        if request.method == "POST" or self._link_refusal(request, account):
            return self.make_password_links(request, [account])
        return render(request, "clubs/password_links.html", {"account": account})

    @admin.action(description=_("Make reset links"), permissions=["change"])
    def make_password_links(self, request: HttpRequest, users: Iterable[User]) -> HttpResponse:
        for user in users:
            if refusal := self._link_refusal(request, user):
                self.message_user(request, refusal, messages.ERROR)
                return redirect("admin:auth_user_changelist")
        for user in users:
            self.log_change(request, user, str(_("Made a reset link.")))
        links = [(user, request.build_absolute_uri(password_path(user))) for user in users]
        page = render(request, "clubs/password_links.html", {"links": links})
        return carried_out(page, request.path)

    def _link_refusal(self, request: HttpRequest, account: User) -> str | None:
        if not self.has_change_permission(request, account):
            return _("No link is made: %(name)s has rights that you lack.") % {"name": account}
        if not account.is_active:
            return _("No link is made: %(name)s is deactivated.") % {"name": account}
        return None

    def _link_button(self, account: User) -> str:
        address = reverse("admin:auth_user_password_link", args=[account.pk])
        return format_html('<a class="button" href="{}">{}</a>', address, _("Make a reset link"))
