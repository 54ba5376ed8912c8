"""The admin's play form and seat inline, which together make one draft."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from games.notation import UnreadableColumns, read_columns, write_columns
from tracker.clubs.membership import lock_club
from tracker.plays.checking import check_play
from tracker.plays.drafts import PlayDraft, SeatDraft, facts_of
from tracker.plays.forms import SeatFields, seat_initial, submission_field
from tracker.plays.models import Play, Seat
from tracker.plays.questions import changed_players
from tracker.plays.recording import check_version
from tracker.plays.writing import StaleVersion


class PlayAdminForm(forms.ModelForm):
    seen_version = forms.IntegerField(required=False, widget=forms.HiddenInput)
    submission = submission_field()

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["seen_version"] = self.instance.version
        if "played_on" in self.fields:
            self.fields["played_on"].required = False
            self.fields["played_on"].help_text = _("Leave blank for today in the club's time zone.")

    def clean(self) -> None:
        play = self.instance
        if play.pk:
            lock_club(play.club)  # held until the admin's transaction ends
            stored = Play.with_deleted.get(pk=play.pk)
            try:
                check_version(stored, self.cleaned_data.get("seen_version"))
            except StaleVersion as conflict:
                # A link, since the browser's own reload would send the stale form again.
                advice = _("Nothing is saved: reload the play, and make your change again.")
                address = reverse("admin:plays_play_change", args=[play.pk])
                message = format_html('{} <a href="{}">{}</a>', conflict.message, address, advice)
                raise StaleVersion(message) from None

    def validate_constraints(self) -> None:
        """The draft's check covers these, in better words."""


class SeatAdminForm(SeatFields, forms.ModelForm):
    columns = forms.CharField(
        label=_("Which columns"),
        required=False,
        widget=forms.TextInput({"size": 12, "placeholder": "6 7 8"}),
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for field in self.fields.values():
            if field.label:  # the admin's table of seats has headings, but no labels
                field.widget.attrs["aria-label"] = field.label
        if self.instance.pk:
            seat = SeatDraft.of(self.instance)
            self.initial = seat_initial(seat) | {"columns": write_columns(seat.columns)}

    def clean_columns(self) -> list[int]:
        text = self.cleaned_data["columns"]
        try:
            return read_columns(text) if text else []
        except UnreadableColumns:
            raise ValidationError(_("Write the columns as numbers, such as 6 7 8.")) from None

    def _post_clean(self) -> None:
        """A seat is checked with its whole play and stored with it, never as a row of its own."""


class SeatFormSet(forms.BaseInlineFormSet):
    def draft(self) -> PlayDraft:
        seats = [seat for form in self._kept_forms() if (seat := form.draft())]
        return PlayDraft(seats, **facts_of(self.instance))

    def clean(self) -> None:
        if any(self.errors) or not self.instance.club_id:
            return
        if changed_players(self.instance.club, self._kept_forms()):
            message = _("A player has since been renamed, merged or removed: reload this page.")
            raise ValidationError(message, code="stale_version")
        try:
            check_play(self.instance.club, self.draft(), play_id=self.instance.pk)
        except ValidationError as refusal:
            raise ValidationError(refusal.messages) from None

    def _kept_forms(self) -> list[Any]:
        return [form for form in self.forms if not form.cleaned_data.get("DELETE")]

    def _existing_object(self, pk: Any) -> Any:
        # A correction replaces the seats' rows, so a stale form names some that are gone.
        return self.get_queryset().filter(pk=pk).first() or Seat()
