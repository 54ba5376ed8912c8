"""The answers on an import's preview. They live in its address, so Back and reload keep them."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from tracker.clubs.text import NAME_LENGTH
from tracker.exchange.answers import Question, SheetAnswers
from tracker.exchange.importing.report import Choices, EditAnswer
from tracker.exchange.reading import DateOrder
from tracker.exchange.roles import ColumnRole
from tracker.plays.forms import variant_choices
from tracker.web.numbers import whole_number

GUEST = "~guest"
_PREFIXES = ("role:", "same:", "winner:", "edit:")
_EDITS: dict[str, EditAnswer] = {"correct": "correct", "add": "add", "leave": ""}
_UNSAID = [("", "—")]


class ChoicesForm(forms.Form):
    """Those about one column, name or play are named after it, as in `role:Score`."""

    date_order = forms.ChoiceField(
        label=_("Day and month"),
        choices=[*_UNSAID, ("dmy", _("03/04 is 3 April")), ("mdy", _("03/04 is March 4"))],
        required=False,
    )
    date = forms.DateField(
        label=_("Date of plays that have none"),
        required=False,
        widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"),
    )
    year = forms.IntegerField(
        label=_("Year of the first date"), required=False, min_value=1980, max_value=2999
    )
    me = forms.CharField(label=_("Whose log it is"), required=False, max_length=NAME_LENGTH)
    against = forms.ChoiceField(
        label=_("Who else played"),
        choices=[
            *_UNSAID,
            ("everyone", _("Everyone in the sheet")),
            ("guest", _("Someone unknown")),
        ],
        required=False,
    )
    variant = forms.ChoiceField(
        label=_("Variant of plays that state none"),
        choices=lambda: [*_UNSAID, *variant_choices()],
        required=False,
    )
    heading_row = forms.IntegerField(
        label=_("Line of the headings"),
        help_text=_("0 if there are none."),
        required=False,
        min_value=0,
        max_value=9999,
    )
    edits = forms.ChoiceField(choices=[("correct", "correct")], required=False)
    skip_invalid = forms.BooleanField(label=_("Import the rest without them"), required=False)
    skip_twins = forms.BooleanField(
        label=_("They are the same games: leave them out"), required=False
    )

    def __init__(self, *sent: QueryDict) -> None:
        """A later value replaces an earlier one, and an empty one withdraws it."""
        merged = {name: data[name] for data in sent for name in data}
        self.said = {
            name: str(value)
            for name, value in merged.items()
            if value
            and "\0" not in f"{name}{value}"
            and (name in self.base_fields or name.startswith(_PREFIXES))
        }
        super().__init__(self.said)
        self.is_valid()

    @property
    def date_order_chosen(self) -> DateOrder | None:
        return self.cleaned_data.get("date_order") or None

    def answers(self) -> SheetAnswers:
        roles = self.named("role:").items()
        columns = {name: ColumnRole(role) for name, role in roles if role in ColumnRole.values}
        return SheetAnswers.of(self.cleaned_data, columns)

    def choices(self, previewed: str = "") -> Choices:
        picked = (map(whole_number, pair) for pair in self.named("winner:").items())
        names, edits = self.named("same:"), self.named("edit:").items()
        return Choices(
            self.cleaned_data["skip_invalid"],
            {name: meant for name, meant in names.items() if meant != GUEST},
            {play: seat for play, seat in picked if play is not None and seat is not None},
            self.cleaned_data["skip_twins"],
            [name for name, meant in names.items() if meant == GUEST],
            {whole_number(play) or 0: _EDITS.get(answer, "") for play, answer in edits},
            self.cleaned_data.get("edits", ""),
            previewed,
        )

    def named(self, prefix: str) -> dict[str, str]:
        return {
            name.removeprefix(prefix): self.said[name]
            for name in self.said
            if name.startswith(prefix)
        }

    def query(self, changes: Mapping[str, Any] | None = None) -> str:
        said = self.said | dict(changes or {})
        return "?" + urlencode({name: value for name, value in said.items() if value})

    def answering(self, question: Question, answer: str) -> str:
        prefix = {"column": "role:", "name": "same:"}.get(question.topic)
        names = [prefix + one for one in question.subjects] if prefix else [question.topic]
        return self.query(dict.fromkeys(names, answer or GUEST))
