"""Reporting a table's result in the ordinary form, or with a play that is logged already."""

from dataclasses import replace
from functools import cached_property

from django.contrib import messages
from django.http import Http404, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from tracker.clubs import link_limits
from tracker.clubs.access import ClubRequest, club_view
from tracker.clubs.locking import holds_club
from tracker.clubs.models import Club, Role
from tracker.clubs.submitting import errors_as_messages
from tracker.clubs.unsent import kept_through_login
from tracker.plays import recording
from tracker.plays.drafts import PlayDraft
from tracker.plays.forms import PlayForm
from tracker.plays.models import Play
from tracker.plays.questions import Question
from tracker.plays.rights import author_of
from tracker.plays.tables import TableSettled, find_table
from tracker.plays.views.play_form import PlayFormView
from tracker.tournaments import strays
from tracker.tournaments.tables import TableState, read_table
from tracker.tournaments.views.finding import table_or_404
from tracker.web import outbox
from tracker.web.numbers import whole_number


class ReportResult(PlayFormView):
    title = _("Report the result")
    purpose = "table"

    @cached_property
    def state(self) -> TableState | None:
        return read_table(self.club, self.kwargs["pk"])

    def make_form(self, data: QueryDict | None) -> PlayForm:
        table = find_table(self.club, self.kwargs["pk"])
        # A result that waited on a phone while its round was taken back is refused in words.
        if not table and not outbox.from_outbox(self.request):
            raise Http404
        start = table.draft() if table else PlayDraft([], table=self.kwargs["pk"])
        return PlayForm(data, replace(start, played_on=self.club.today()))

    def cancel_url(self) -> str:
        return reverse("tournament-table", args=[self.club.slug, self.kwargs["pk"]])

    def store(self, form: PlayForm) -> Play:
        author = self.author_of(draft := form.draft())
        self.ask_about_names(form)
        link_limits.count_addition(author)
        try:
            return recording.record_play(self.club, draft, author)
        except TableSettled as settled:
            message = settled.messages[0]
            raise Question(
                message, conflict=message, changed_play=settled.play, is_final=True
            ) from None


report_result = kept_through_login(club_view(Role.MEMBER, or_link=True)(ReportResult.as_view()))


@club_view(Role.MEMBER, or_link=True)
@require_POST
@holds_club
def accept_play(request: ClubRequest, club: Club, pk: int) -> HttpResponse:
    state = table_or_404(club, pk)
    author_of(request.access, PlayDraft([], table=pk))
    with errors_as_messages(request):
        strays.accept(request.access, state, whole_number(request.POST.get("play")))
        messages.success(request, _("The play is now this table’s result."))
    return redirect(state.table)
