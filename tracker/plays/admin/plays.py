from collections.abc import Iterator
from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.html import format_html_join
from django.utils.translation import gettext_lazy as _

from games.variants import MAX_PLAYERS, MIN_PLAYERS
from tracker.clubs.guests import shown_name
from tracker.plays import recording
from tracker.plays.admin.base import ClubDataAdmin, author
from tracker.plays.admin.forms import PlayAdminForm, SeatAdminForm, SeatFormSet
from tracker.plays.drafts import FACTS, TEXTS
from tracker.plays.forms import request_key
from tracker.plays.history import recall_seats, steps_of
from tracker.plays.models import Play, Seat
from tracker.web.formats import with_colon, written_date


class SeatInline(admin.TabularInline):
    model = Seat
    form = SeatAdminForm
    formset = SeatFormSet
    fields = [
        *("name", "guest", "guest_id", "known", "winner"),
        *("columns_claimed", "columns", "turn_order", "place"),
    ]
    extra = max_num = MAX_PLAYERS

    def get_queryset(self, request: HttpRequest) -> QuerySet[Seat]:
        return Seat.objects.select_related("player", "play")

    # Whoever may change a play may change its seats; anyone else reads its result instead.
    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return True

    has_change_permission = has_delete_permission = has_add_permission


class StateFilter(admin.SimpleListFilter):
    title = _("state")
    parameter_name = "state"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [("deleted", _("Deleted"))]

    def choices(self, changelist: Any) -> Iterator[Any]:
        default, *others = super().choices(changelist)
        yield from [{**default, "display": _("Not deleted")}, *others]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Play]) -> QuerySet[Play]:
        return queryset.filter(is_deleted=self.value() == "deleted")


class PlayerCountFilter(admin.SimpleListFilter):
    title = _("number of players")
    parameter_name = "player_count"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(str(count), str(count)) for count in range(MIN_PLAYERS, MAX_PLAYERS + 1)]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Play]) -> QuerySet[Play]:
        return queryset.filter(player_count=self.value() or 0) if self.value() else queryset


@admin.register(Play)
class PlayAdmin(ClubDataAdmin):
    form = PlayAdminForm
    readonly_fields = ["result", "history"]
    list_display = ["played_on", "position", "club", "result", "variant", "rated", "location"]
    list_filter = ["club", "variant", "rated", PlayerCountFilter, "played_on", StateFilter]
    list_select_related = ["club", "variant"]
    search_fields = ["seats__player__name__holds", *TEXTS]
    ordering = ["-id"]  # latest logged first; no index orders the dates of all clubs together
    show_full_result_count = False
    actions = ["restore", "move_earlier", "move_later"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Play]:
        return Play.with_deleted.with_seats()

    def get_changelist_instance(self, request: HttpRequest) -> Any:
        listing = super().get_changelist_instance(request)
        recall_seats(listing.result_list)
        return listing

    def get_object(self, request: HttpRequest, object_id: str, from_field: Any = None) -> Any:
        if play := super().get_object(request, object_id, from_field):
            recall_seats([play])
        return play

    def get_actions(self, request: HttpRequest) -> dict[str, Any]:
        """A deleted play can only be restored, and no other can be."""
        lists_deleted = request.GET.get(StateFilter.parameter_name) == "deleted"
        actions = super().get_actions(request)
        return {name: actions[name] for name in actions if (name == "restore") == lists_deleted}

    def get_view_on_site_url(self, obj: Play | None = None) -> str | None:
        # Django's own redirect cannot find a deleted play.
        return reverse("play", args=[obj.club.slug, obj.pk]) if obj else None

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> Any:
        play = self.get_object(request, object_id) if request.method == "POST" else None
        if play and play.is_deleted and self.has_change_permission(request):
            message = _("Nothing is saved: someone else has deleted this play. Restore it first.")
            self.message_user(request, message, messages.ERROR)
            return redirect(request.get_full_path())
        return super().change_view(request, object_id, *args, **kwargs)

    def get_fields(self, request: HttpRequest, obj: Play | None = None) -> Any:
        fields = ["club", *FACTS]
        hidden = ["seen_version", "submission"] if self._can_edit(request, obj) else []
        return [*fields, *(self.readonly_fields if obj else []), *hidden]

    def get_inlines(self, request: HttpRequest, obj: Play | None) -> Any:
        return [SeatInline] if self._can_edit(request, obj) else []

    def _can_edit(self, request: HttpRequest, obj: Play | None) -> bool:
        return obj is None or self.has_change_permission(request, obj)

    def has_change_permission(self, request: HttpRequest, obj: Play | None = None) -> bool:
        return super().has_change_permission(request, obj) and not (obj and obj.is_deleted)

    def has_delete_permission(self, request: HttpRequest, obj: Play | None = None) -> bool:
        return super().has_delete_permission(request, obj) and not (obj and obj.is_deleted)

    @admin.display(description=_("result"))
    def result(self, play: Play) -> str:
        seats = [(seat.place, seat.player.name, seat.columns_claimed) for seat in play.seats.all()]
        if play.is_deleted:
            seats = [(s["place"], s["name"], s["columns_claimed"]) for s in play.former_seats]
        lines = (
            (place, shown_name(name), "" if count is None else f"({count})")
            for place, name, count in seats
        )
        return format_html_join("", '<div class="nowrap">{}. {} {}</div>', lines)

    @admin.display(description=_("history"))
    def history(self, play: Play) -> str:
        lines = (
            (
                with_colon(f"{written_date(s.change.at, 'numeric')} {s.change.at:%H:%M} UTC"),
                s.change.get_action_display(),
                s.change.author,
                "; ".join(s.differences),
            )
            for s in steps_of(play)
        )
        return format_html_join("", "<div>{} {} {} {}</div>", lines)

    def save_model(self, request: HttpRequest, obj: Play, form: Any, change: bool) -> None:
        """The play is stored together with its seats, in `save_related`."""

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        play, draft = form.instance, formsets[0].draft()
        if change:
            recording.correct_play(play, draft, author(request))
        else:
            key = request_key(form.cleaned_data["submission"], draft)
            play.pk = recording.record_play(play.club, draft, author(request), key).pk
        play.refresh_from_db()

    def construct_change_message(
        self, request: HttpRequest, form: Any, formsets: Any, add: bool = False
    ) -> Any:
        return super().construct_change_message(request, form, [], add)

    def delete_model(self, request: HttpRequest, obj: Play) -> None:
        if not obj.is_deleted:
            recording.delete_play(obj, author(request))

    @admin.action(description=_("Restore deleted plays"), permissions=["change"])
    def restore(self, request: HttpRequest, queryset: QuerySet[Play]) -> None:
        with self.all_or_nothing(request, _("The plays are back.")) as said:
            for play in queryset:
                said.append(recording.restoring_notice(play))
                recording.restore_play(play, author(request))

    @admin.action(description=_("Move earlier in the day"), permissions=["change"])
    def move_earlier(self, request: HttpRequest, queryset: QuerySet[Play]) -> None:
        with self.all_or_nothing(request):
            for play in queryset.order_by("position"):
                recording.move_play(play, "earlier", author(request))

    @admin.action(description=_("Move later in the day"), permissions=["change"])
    def move_later(self, request: HttpRequest, queryset: QuerySet[Play]) -> None:
        with self.all_or_nothing(request):
            for play in queryset.order_by("-position"):
                recording.move_play(play, "later", author(request))
