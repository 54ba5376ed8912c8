"""Clubs and their members, changed through the same rules as on the settings page."""

from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest
from django.urls import reverse
from django.utils.decorators import method_decorator
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from tracker.clubs import membership
from tracker.clubs.admin.columns import sortable_name
from tracker.clubs.locking import holds_names
from tracker.clubs.models import Club, Membership, Role
from tracker.once.admin import StaleCheckedAdmin
from tracker.once.stale import StaleCheckedForm


class CheckedModelForm(StaleCheckedForm, forms.ModelForm):
    pass


class MembershipForm(CheckedModelForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # Another account in the same row would be a removal that skips its rules.
        if self.instance.pk and "user" in self.fields:
            self.fields["user"].disabled = True
            self.fields["user"].widget.can_add_related = False


class MembershipFormSet(forms.BaseInlineFormSet):
    def clean(self) -> None:
        super().clean()
        if any(form.has_error("id") for form in self.initial_forms):  # the admin would not show it
            message = _("Someone removed a member after you opened this page. Open it again.")
            raise forms.ValidationError(message, "stale")
        if self.is_valid():
            self._check_owners()

    def _check_owners(self) -> None:
        removed = self.deleted_forms
        changed = [form.instance for form in self if form.has_changed() and form not in removed]
        if any(member.role == Role.OWNER and member.user.is_active for member in changed):
            return
        if not self.instance.pk:
            raise forms.ValidationError(_("A club needs an owner: choose one."), "no_owner")
        lost = [*changed, *(form.instance for form in removed if form.instance.pk)]
        membership.check_owner_stays(self.instance, without=[member.user_id for member in lost])


class MembershipInline(admin.TabularInline):
    model = Membership
    form = MembershipForm
    formset = MembershipFormSet
    autocomplete_fields = ["user"]
    verbose_name = _("member")
    verbose_name_plural = _(
        "members (removing one unlinks their player and ends all the club’s invitation links)"
    )

    def get_extra(self, request: HttpRequest, obj: Any = None, **kwargs: Any) -> int:
        return 0 if obj else 1


@admin.register(Club)
@method_decorator(holds_names, name="changeform_view")
class ClubAdmin(StaleCheckedAdmin):
    form = CheckedModelForm
    list_display = [sortable_name, "slug", "timezone", "is_public", "leaderboard"]
    list_filter = ["is_public"]
    search_fields = ["name__holds", "slug"]
    prepopulated_fields = {"slug": ["name"]}
    inlines = [MembershipInline]

    def lock(self, obj: Club) -> None:
        membership.lock_club(obj)

    def has_add_permission(self, request: HttpRequest) -> bool:
        # Without the second, the page would have nowhere to name the owner.
        return super().has_add_permission(request) and request.user.has_perm("clubs.add_membership")

    def get_formset_kwargs(self, request: HttpRequest, obj: Any, inline: Any, prefix: str) -> Any:
        kwargs = super().get_formset_kwargs(request, obj, inline, prefix)
        return kwargs if obj.pk else {**kwargs, "initial": [{"role": Role.OWNER}]}

    def save_formset(self, request: HttpRequest, form: Any, formset: Any, change: bool) -> None:
        # New owners first, so that the club has one at every step.
        for member in sorted(formset.save(commit=False), key=lambda one: one.role != Role.OWNER):
            membership.change_role(member, member.role)
        for member in formset.deleted_objects:
            membership.remove(member)

    def render_change_form(
        self, request: HttpRequest, context: Any, *args: Any, **kwargs: Any
    ) -> Any:
        page: Any = super().render_change_form(request, context, *args, **kwargs)
        # "View on site" would be a 404: a private club is closed to administrators too.
        visible = Club.objects.visible_to(request.user)
        if (club := context["original"]) and not visible.filter(pk=club.pk).exists():
            page.context_data["has_absolute_url"] = False
        return page

    @admin.display(description=_("leaderboard"))
    def leaderboard(self, club: Club) -> str:
        url = reverse("admin:rankings_standing_changelist", query={"club": club.slug})
        return format_html('<a href="{}">{}</a>', url, _("Leaderboard"))

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        # A club goes with all it holds, which is too much to list and partly read-only here.
        summary = _("%(club)s, with all its players, plays and history")
        return [summary % {"club": club} for club in objs], {}, set(), []

    def delete_queryset(self, request: HttpRequest, queryset: Any) -> None:
        for club in queryset:
            club.delete()
