"""What logging, correcting and finishing a live game share: one form, and one way to answer it.

The form arrives from a page, or from the browser's outbox. There a play may be changed or dropped
after an earlier sending has arrived unknown to the phone, so the later one amends that play.
"""

import re
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Any, ClassVar

from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.views import View

from games.variants import MIN_PLAYERS, VARIANTS
from tracker.clubs.access import ClubRequest
from tracker.clubs.authors import Author
from tracker.clubs.membership import lock_club
from tracker.clubs.models import Club
from tracker.clubs.unsent import take_unsent
from tracker.plays import lookalikes, own_notes, recording, rights
from tracker.plays.board import Board
from tracker.plays.checking import check_play
from tracker.plays.drafts import FACTS, PlayDraft
from tracker.plays.forms import PlayForm
from tracker.plays.history import HistoryStep, steps_of
from tracker.plays.models import Play
from tracker.plays.news import news_of
from tracker.plays.picking import picker
from tracker.plays.questions import Question, doubts_about_names
from tracker.plays.writing import StaleVersion
from tracker.web import outbox
from tracker.web.numbers import whole_number

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

_OUTCOME = re.compile(r"/plays/(?P<play>\d+)/\?\w+=(?P<version>\d+)$")


class PlayFormView(View):
    request: ClubRequest
    title: ClassVar["StrOrPromise"]
    purpose: ClassVar[str]
    """Tells the template and its script which form this is."""
    confirmation = "saved"
    """The parameter that makes the play's page confirm it."""

    @property
    def club(self) -> Club:
        return self.request.access.club

    def make_form(self, data: QueryDict | None) -> PlayForm:
        raise NotImplementedError

    def replaced_play(self) -> Play | None:
        """The stored play that the form starts from, if any."""
        return None

    def author_of(self, subject: PlayDraft | Play | rights.Game) -> Author:
        return rights.author_of(self.request.access, subject)

    def draft_for(self, form: PlayForm, play: Play | None) -> PlayDraft:
        """What the form says, leaving alone those texts of the play that it could not show."""
        kept: dict[str, Any] = own_notes.withheld(self.request.access, play)
        return replace(form.draft(), **kept)

    def cancel_url(self) -> str:
        return self.club.get_absolute_url()

    def store(self, form: PlayForm) -> Play:
        """Raises `Question` or `ValidationError`."""
        raise NotImplementedError

    def take_back(self, play: Play, version: int) -> None:
        """For a sending that arrived, and was then dropped on the phone."""
        raise ValidationError(_("It had already reached the server, so it was not dropped."))

    def arrived_earlier(self) -> tuple[Play, int] | None:
        """The play that an earlier sending stored, and the latest version of it that is ours."""
        outcomes = outbox.replaced_and_arrived(self.request)
        found = _OUTCOME.search(outcomes[-1]) if outcomes else None
        plays = Play.with_deleted.with_seats().filter(club=self.club)
        if found and (play := plays.filter(pk=found["play"]).first()):
            return play, int(found["version"])
        return None

    def get(self, request: ClubRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return self._page(self._form(take_unsent(request)))

    def post(self, request: ClubRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if "drop" in request.POST:
            return self.drop()
        form = self._form(request.POST)
        try:
            if form.is_valid():
                with transaction.atomic():
                    lock_club(self.club)  # so that no answer is stale by the time it is stored
                    play = self._store_or_amend(form)
                return self.saved(play)
        except Question as question:
            return self._not_saved(form, str(question), **question.context)
        except ValidationError as refusal:
            form.show_refusal(refusal)
        return self._not_saved(form, form.problems()[0])

    def saved(self, play: Play) -> HttpResponse:
        address = f"{play.get_absolute_url()}?{self.confirmation}"
        if outbox.from_outbox(self.request):
            extra = {"picker": picker(self.club), "news": news_of(play)}
            return outbox.done(f"{address}={play.version}", **extra)
        return redirect(address)

    def drop(self) -> HttpResponse:
        """The person does not want it after all, or says that it is the play named by `drop`."""
        if earlier := self.arrived_earlier():
            try:
                self.take_back(*earlier)
            except ValidationError as refusal:
                return outbox.refused(refusal.messages[0], play=earlier[0].get_absolute_url())
        twin = self.club.plays.filter(pk=whole_number(self.request.POST["drop"]) or 0).first()
        return redirect(twin or self.cancel_url())

    def ask_about_names(self, form: PlayForm, play_id: int | None = None) -> None:
        if doubts := doubts_about_names(self.club, form, play_id):
            raise Question(doubts[0].question, doubts=doubts)

    def ask_about_twin(self, draft: PlayDraft, play_id: int | None = None) -> None:
        if "rematch" in self.request.POST:
            return
        checked = check_play(self.club, draft, play_id=play_id)
        if twin := lookalikes.logged_by_another(self.club, checked, self.author_of(draft)):
            raise Question(_("Same game, or a rematch?"), twin=twin)

    def correct(self, form: PlayForm, play: Play, seen: int) -> Play:
        """Repeating what is stored overwrites nobody, whichever version it was made from."""
        guests = {seat.player_id for seat in play.seats.all()}
        for seat in form.seats:
            if seat.cleaned_data["guest_id"] not in guests:  # someone else has taken them out
                seat.cleaned_data["guest_id"] = None
        self.ask_about_names(form, play.pk)
        draft = self.draft_for(form, play).with_guests(seat.player for seat in play.seats.all())
        if recording.restates(check_play(self.club, draft, play_id=play.pk), play):
            return play
        self.author_of(play)
        try:
            return recording.correct_play(play, draft, self.author_of(draft), seen)
        except StaleVersion as conflict:
            steps = steps_of(play)
            missed = [step for step in steps if step.change.content["version"] > seen]
            theirs = _untouched_fields(form, steps, seen) | {"version": play.version}
            if not self.request.access.is_member:  # history is for members
                hidden = own_notes.withheld(self.request.access, play)
                missed, theirs = [], {name: theirs[name] for name in theirs.keys() - hidden.keys()}
            context = {"changed_play": play, "missed": missed, "seen": theirs}
            raise Question(conflict.messages[0], conflict=conflict.message, **context) from None

    def _form(self, data: QueryDict | None) -> PlayForm:
        form = self.make_form(data)
        self.author_of(form.start)
        for name in own_notes.withheld(self.request.access, self.replaced_play()):
            if field := form.fields.get(name):
                form.initial[name], field.disabled = "", True
                field.help_text = _("Someone else wrote this. It stays, and only members see it.")
        return form

    def _store_or_amend(self, form: PlayForm) -> Play:
        if earlier := self.arrived_earlier():
            play, ours = earlier
            return self.correct(form, play, max(ours, form.cleaned_data["version"] or 0))
        return self.store(form)

    def _not_saved(self, form: PlayForm, summary: str, **context: Any) -> HttpResponse:
        """`seen` holds what fields must now say, so that saving again overwrites knowingly."""
        seen = context.pop("seen", {})
        if outbox.from_outbox(self.request):
            context |= {"form": form}
            html = render_to_string("plays/form_questions.html", context, self.request)
            return outbox.refused(summary, html=html, seen=seen, faulty=sorted(form.faulty_fields))
        for name, value in seen.items():
            form.data[name] = value  # type: ignore[index]
        return self._page(form, **context)

    def _page(self, form: PlayForm, **context: Any) -> HttpResponse:
        context |= {
            "view": self,
            "form": form,
            "picker": picker(self.club),
            "board": Board(_("The board. Tap a column to give it to the chosen player.")),
            "limits": {
                "fewestPlayers": MIN_PLAYERS,
                "variants": {
                    slug: [one.target, one.most_columns] for slug, one in VARIANTS.items()
                },
            },
        }
        return render(self.request, "plays/form.html", context)


def _untouched_fields(form: PlayForm, steps: Sequence[HistoryStep], seen: int) -> dict[str, Any]:
    """The latest values of the fields that the person left as they were shown."""
    defaults = asdict(PlayDraft([]))  # an older entry lacks the newer facts
    contents = {step.change.content["version"]: defaults | step.change.content for step in steps}
    shown, latest = contents.get(seen, {}), defaults | steps[0].change.content
    shown, latest = (one and one | {"friendly": not one["rated"]} for one in (shown, latest))
    return {
        name: _as_posted(latest[name])
        for name in {*FACTS, "friendly"} & form.cleaned_data.keys() & shown.keys()
        if _as_posted(shown[name]) == _as_posted(form.cleaned_data[name])
    }


def _as_posted(value: object) -> str:
    """What a control that holds this value sends."""
    if isinstance(value, bool):
        return "on" if value else ""
    return "" if value is None else str(value).replace("\r\n", "\n")
