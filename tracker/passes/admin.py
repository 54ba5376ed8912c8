"""Access links in the admin, made and ended by the same code as on the club's pages."""

from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.admin.widgets import AdminSplitDateTime
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone
from django.utils.cache import add_never_cache_headers
from django.utils.html import format_html, format_html_join
from django.utils.translation import gettext_lazy as _

from tracker.clubs import access_links
from tracker.clubs.membership import lock_club
from tracker.clubs.models import AccessLink
from tracker.passes.posters import poster_context
from tracker.passes.trails import Trail
from tracker.plays.admin.base import ClubDataAdmin, author
from tracker.web.marks import carried_out, on_repeat

LISTED = 200


class AccessLinkForm(forms.ModelForm):
    expires_at = forms.SplitDateTimeField(
        label=_("Expires"),
        required=False,
        widget=AdminSplitDateTime,
        help_text=_(
            "In UTC. If empty: after a day for a link to log, and 30 days for one to view."
        ),
    )

    def clean(self) -> None:
        super().clean()
        data = self.cleaned_data
        if not self.errors:
            lock_club(data["club"])
            access_links.check_new_link(data["club"], data["label"], data["expires_at"])


class KindFilter(admin.SimpleListFilter):
    title = _("kind")
    parameter_name = "kind"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [("live", _("Live")), ("slips", _("Table slips"))]

    def queryset(self, request: HttpRequest, queryset: Any) -> Any:
        if self.value() == "slips":
            return queryset.for_tables()
        return queryset.for_the_club().live() if self.value() else queryset.for_the_club()

    def choices(self, changelist: Any) -> Any:
        everything, *others = super().choices(changelist)
        return [{**everything, "display": _("The clubs’ own")}, *others]


@admin.register(AccessLink)
class AccessLinkAdmin(ClubDataAdmin):
    """A link cannot be changed, nor deleted, since history names it."""

    form = AccessLinkForm
    list_display = ["__str__", "club", "access", "works", "created_at", "expires_at"]
    list_select_related = ["club"]
    list_filter = [KindFilter, "access"]
    search_fields = ["label", "club__name"]
    autocomplete_fields = ["club"]
    actions = ["revoke", "withdraw"]

    def get_fields(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        asked = ["club", "access", "label", "expires_at"]
        facts = ["table", "created_by", "created_at", "revoked_at", "plays", "players", "games"]
        return [*asked, *facts] if obj else asked

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    @on_repeat(_("That link is made, and is shown only once. Revoke it and make another."))
    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return super().add_view(request, *args, **kwargs)

    def save_form(self, request: HttpRequest, form: Any, change: bool) -> AccessLink:
        issued = access_links.issue_link(owner=author(request), **form.cleaned_data)
        request.issued_link = issued  # type: ignore[attr-defined]
        form.save_m2m = lambda: None
        return issued.link

    def response_add(self, request: Any, obj: AccessLink, *args: Any, **kw: Any) -> HttpResponse:
        with timezone.override(obj.club.timezone):
            context = poster_context(request, request.issued_link)
            page = render(request, "passes/made_in_admin.html", context)
        add_never_cache_headers(page)
        return carried_out(page, request.path)

    @admin.display(description=_("works"), boolean=True)
    def works(self, link: AccessLink) -> bool:
        return link.is_live

    @admin.display(description=_("plays logged or changed"))
    def plays(self, link: AccessLink) -> str:
        return _listed(Trail.of(link).plays(), "admin:plays_play_change")

    @admin.display(description=_("players added"))
    def players(self, link: AccessLink) -> str:
        return _listed(Trail.of(link).players(), "admin:clubs_player_change")

    @admin.display(description=_("live games scored"))
    def games(self, link: AccessLink) -> str:
        return _listed(Trail.of(link).games(), "admin:live_livegame_change")

    @admin.action(description=_("Revoke"), permissions=["revoke"])
    def revoke(self, request: HttpRequest, queryset: QuerySet[AccessLink]) -> HttpResponse | None:
        if "post" not in request.POST:
            return self._ask(request, queryset, "revoke", _("Revoke for good?"))
        with self.all_or_nothing(request, _("Revoked. Nobody gets in by it any more.")):
            for link in queryset:
                access_links.revoke(link)
        return None

    @admin.action(description=_("Revoke, and withdraw all that came through"), permissions=["undo"])
    def withdraw(self, request: HttpRequest, queryset: QuerySet[AccessLink]) -> HttpResponse | None:
        if "post" not in request.POST:
            return self._ask(request, queryset, "withdraw", _("Revoke and withdraw everything?"))
        with self.all_or_nothing(request, _("Revoked and withdrawn.")) as said:
            said += [str(Trail.of(link).withdraw(author(request))) for link in queryset]
        return None

    def has_revoke_permission(self, request: HttpRequest) -> bool:
        return super().has_change_permission(request)

    def has_undo_permission(self, request: HttpRequest) -> bool:
        return self.has_revoke_permission(request) and request.user.has_perm("plays.delete_play")

    def _ask(self, request: HttpRequest, chosen: QuerySet, action: str, title: Any) -> HttpResponse:
        context = {"opts": self.opts, "chosen": chosen, "action": action, "title": title}
        page = "admin/passes/confirm.html"
        return render(request, page, self.admin_site.each_context(request) | context)


def _listed(things: QuerySet, route: str) -> str:
    rows = [(reverse(route, args=[thing.pk]), thing) for thing in things[:LISTED]]
    listed = format_html_join("", '<div><a href="{}">{}</a></div>', rows)
    if len(rows) < LISTED:
        return listed or "–"
    return format_html("{}{}", listed, _("In all: %(number)d") % {"number": things.count()})
