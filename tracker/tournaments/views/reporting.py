"""Reporting a table's result in the ordinary form, with its players seated."""

from dataclasses import replace
from functools import cached_property

from django.http import Http404, QueryDict
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from tracker.clubs import link_limits
from tracker.clubs.access import club_view
from tracker.clubs.models import Role
from tracker.clubs.unsent import kept_through_login
from tracker.plays import recording
from tracker.plays.drafts import PlayDraft
from tracker.plays.forms import PlayForm
from tracker.plays.models import Play
from tracker.plays.questions import Question
from tracker.plays.tables import TableSettled, find_table
from tracker.plays.views.play_form import PlayFormView
from tracker.tournaments.tables import TableState, read_table
from tracker.web import outbox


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
