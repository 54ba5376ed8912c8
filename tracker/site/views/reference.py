"""The game itself: its rules, its odds and things to print. No account is needed."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from games.board import HEIGHTS
from games.variants import MAX_PLAYERS, MIN_PLAYERS, VARIANTS
from tracker.live.odds import Odds, read_odds
from tracker.plays.board import empty_board


class PaperForm(forms.Form):
    paper = forms.ChoiceField(
        label=_("Paper"),
        choices=[("a4", "A4"), ("letter", _("Letter"))],
        initial="a4",
        required=False,
        widget=forms.RadioSelect,
    )

    def clean_paper(self) -> str:
        return str(self.cleaned_data["paper"] or self.fields["paper"].initial)


class BoardForm(PaperForm):
    field_order = ["players", "paper"]

    players = forms.TypedChoiceField(
        label=_("Players"),
        choices=[(number, number) for number in range(MIN_PLAYERS, MAX_PLAYERS + 1)],
        coerce=int,
        initial=MAX_PLAYERS,
        widget=forms.RadioSelect,
    )


def rules(request: HttpRequest) -> HttpResponse:
    typed = request.GET.getlist("columns") if "explore" in request.GET else ["6", "7", "8"]
    context: dict[str, Any] = {
        "variants": VARIANTS.values(),
        "board": empty_board(),
        "columns": [(column, height, Odds([column])) for column, height in HEIGHTS.items()],
    }
    try:
        odds = read_odds(typed)
    except ValidationError as refusal:
        chosen = [column for column in HEIGHTS if str(column) in typed]
        context |= {"problem": refusal.messages[0], "chosen": chosen}
    else:
        context |= {"odds": odds, "chosen": odds.columns}  # also for an address with "6,7,8"
    return render(request, "site/rules.html", context)


def print_board(request: HttpRequest) -> HttpResponse:
    form = BoardForm(request.GET if "players" in request.GET else None, auto_id=False)
    if not form.is_valid():
        return _print_page(request, board_form=form)
    from games.printing import printable_board  # ReportLab is large, and seldom needed

    players, paper = form.cleaned_data["players"], form.cleaned_data["paper"]
    return _pdf(printable_board(players, paper, gettext), f"board-{players}-players-{paper}")


def print_score_sheet(request: HttpRequest) -> HttpResponse:
    form = PaperForm(request.GET, auto_id=False)
    if not form.is_valid():
        return _print_page(request, sheet_form=form)
    from games.printing import printable_score_sheet

    paper = form.cleaned_data["paper"]
    return _pdf(printable_score_sheet(paper, gettext), f"score-sheet-{paper}")


def _print_page(request: HttpRequest, **sent: forms.Form) -> HttpResponse:
    blank = {"board_form": BoardForm(auto_id=False), "sheet_form": PaperForm(auto_id=False)}
    status = 400 if any(form.errors for form in sent.values()) else 200
    context = {**blank, **sent, "board": empty_board()}
    return render(request, "site/print.html", context, status=status)


def _pdf(content: bytes, name: str) -> HttpResponse:
    disposition = content_disposition_header(False, f"topout-{name}.pdf")
    return HttpResponse(content, "application/pdf", headers={"Content-Disposition": disposition})
