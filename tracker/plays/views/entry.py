"""Logging a play, and correcting one."""

from dataclasses import replace
from functools import cached_property
from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse, JsonResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from tracker.clubs import link_limits
from tracker.clubs.access import ClubRequest, club_view
from tracker.clubs.models import Club, Role
from tracker.clubs.unsent import kept_through_login
from tracker.plays import own_notes, recording, rights
from tracker.plays.checking import check_play
from tracker.plays.drafts import PlayDraft, SeatDraft
from tracker.plays.forms import PlayForm, request_key
from tracker.plays.models import Play
from tracker.plays.news import news_of
from tracker.plays.views.play_form import PlayFormView
from tracker.web import outbox
from tracker.web.formats import ordinal
from tracker.web.marks import repeatable
from tracker.web.numbers import whole_number


class LogPlay(PlayFormView):
    title = _("Log a play")
    purpose = "log"

    @property
    def is_for_today(self) -> bool:
        return "after" not in self.request.GET

    def make_form(self, data: QueryDict | None) -> PlayForm:
        return PlayForm(data, self._starting_point())

    def store(self, form: PlayForm) -> Play:
        draft = form.draft()
        key = self._outbox_key() or request_key(form.cleaned_data["submission"], draft)
        author = self.author_of(draft)
        if earlier := recording.recorded_under(self.club, author, key):
            return earlier
        self.ask_about_names(form)
        self.ask_about_twin(draft)
        link_limits.count_addition(author)
        return recording.record_play(self.club, draft, author, key)

    def arrived_earlier(self) -> tuple[Play, int] | None:
        """Receipts are kept for a month, but a play's own key for good."""
        if earlier := super().arrived_earlier():
            return earlier
        sender = rights.sender_of(self.request.access)
        play = recording.recorded_under(self.club, sender, self._outbox_key())
        return (play, 1) if play else None

    def take_back(self, play: Play, version: int) -> None:
        if play.is_deleted:
            return
        if play.version != version:
            raise ValidationError(_("It had arrived, and has since been changed, so it was kept."))
        if not rights.may_write(self.request.access, play):
            raise ValidationError(_("It had arrived, and only a member can delete it now."))
        recording.delete_play(play, self.author_of(play), version)

    def saved(self, play: Play) -> HttpResponse:
        if "another" not in self.request.POST:
            return super().saved(play)
        messages.success(self.request, _("Saved. Here is a fresh form for the same night."))
        for line in news_of(play):
            messages.info(self.request, line)
        return redirect(reverse("log-play", args=[self.club.slug], query={"after": play.pk}))

    def _outbox_key(self) -> str:
        """The same for a waiting play however it is changed, unlike a page's key."""
        return self.request.POST.get("submission", "") if outbox.from_outbox(self.request) else ""

    def _starting_point(self) -> PlayDraft:
        """An empty form, the next play of an earlier one's night, or its rematch today."""
        query, today = self.request.GET, self.club.today()
        number = whole_number(query.get("rematch") or query.get("after"))
        if not (earlier := self.club.plays.with_seats().filter(pk=number or 0).first()):
            return PlayDraft([], today)
        place = own_notes.visible_facts(self.request.access, earlier).get("location", "")
        night = PlayDraft([], earlier.played_on, earlier.variant_id, place)
        night = replace(night, rated=earlier.rated)
        if "rematch" not in query:
            return night
        location = night.location if (today - earlier.played_on).days <= 1 else ""
        seats = [SeatDraft.again(seat.player) for seat in earlier.seats.all()]
        return replace(night, players=seats, played_on=today, location=location)


class CorrectPlay(PlayFormView):
    title = _("Correct a play")
    purpose = "correct"
    confirmation = "corrected"

    @cached_property
    def play(self) -> Play:
        return self._read_play()

    def get(self, request: ClubRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return redirect(self.play) if self.play.is_deleted else super().get(request)

    def make_form(self, data: QueryDict | None) -> PlayForm:
        return PlayForm(data, PlayDraft.of(self.play), self.play.version)

    def replaced_play(self) -> Play:
        return self.play

    def cancel_url(self) -> str:
        return self.play.get_absolute_url()

    def store(self, form: PlayForm) -> Play:
        return self.correct(form, self._read_play(), form.cleaned_data["version"] or 0)

    def saved(self, play: Play) -> HttpResponse:
        if outbox.from_outbox(self.request):
            return super().saved(play)
        messages.success(self.request, _("The play is corrected."))
        return redirect(play)

    def _read_play(self) -> Play:
        plays = Play.with_deleted.with_seats()
        play = get_object_or_404(plays, club=self.club, pk=self.kwargs["pk"])
        self.author_of(play)
        return play


log_play = kept_through_login(club_view(Role.MEMBER, or_link=True)(LogPlay.as_view()))
edit_play = kept_through_login(club_view(Role.MEMBER, or_link=True)(CorrectPlay.as_view()))


@repeatable
@club_view(Role.MEMBER, or_link=True)
@require_POST
def preview_places(request: ClubRequest, club: Club) -> HttpResponse:
    """Tell the form's script the places so far, so that it need not know the rules."""
    form = PlayForm(request.POST, PlayDraft([]))
    if not form.is_valid():
        return JsonResponse({"places": {}, "problem": form.problems()[0]})
    draft = form.draft()
    by_name = replace(draft, players=[replace(seat, player=None) for seat in draft.players])
    try:
        finishes = check_play(club, by_name).result.finishes
    except ValidationError as refusal:
        return JsonResponse({"places": {}, "problem": refusal.messages[0]})
    seats = zip(form.taken_seats, finishes, strict=True)
    places = {seat.prefix: ordinal(finish.place) for seat, finish in seats}
    return JsonResponse({"places": places, "problem": ""})
