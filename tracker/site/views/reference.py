"""The game itself: its rules, its odds and a board to print. No account is needed."""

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


class PrintForm(forms.Form):
    players = forms.TypedChoiceField(
        label=_("Players"),
        choices=[(number, number) for number in range(MIN_PLAYERS, MAX_PLAYERS + 1)],
        coerce=int,
        initial=MAX_PLAYERS,
        widget=forms.RadioSelect,
    )
    paper = forms.ChoiceField(
        label=_("Paper"),
        choices=[("a4", "A4"), ("letter", _("Letter"))],
        initial="a4",
        required=False,
        widget=forms.RadioSelect,
    )


def rules(request: HttpRequest) -> HttpResponse:
    chosen = request.GET.getlist("columns") if "explore" in request.GET else ["6", "7", "8"]
    context: dict[str, Any] = {
        "variants": VARIANTS.values(),
        "board": empty_board(),
        "chosen": chosen,
        "columns": [(column, height, Odds([column])) for column, height in HEIGHTS.items()],
    }
    try:
        context["odds"] = read_odds(chosen)
    except ValidationError as refusal:
        context["problem"] = refusal.messages[0]
    return render(request, "site/rules.html", context)


def print_board(request: HttpRequest) -> HttpResponse:
    form = PrintForm(request.GET if "players" in request.GET else None)
    if not form.is_valid():
        context = {"form": form, "board": empty_board()}
        return render(request, "site/print.html", context, status=400 if form.errors else 200)
    from games.printing import printable_board  # ReportLab is large, and seldom needed

    players, paper = form.cleaned_data["players"], form.cleaned_data["paper"] or "a4"
    name = content_disposition_header(False, f"topout-board-{players}-players-{paper}.pdf")
    return HttpResponse(
        printable_board(players, paper, gettext),
        "application/pdf",
        headers={"Content-Disposition": name},
    )
