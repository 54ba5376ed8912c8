"""Pasting a class list: a look at what would be added, and then adding it."""

from collections import defaultdict

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from tracker.clubs.access import ClubRequest, club_view
from tracker.clubs.models import Club, Role
from tracker.clubs.submitting import errors_into, posted
from tracker.plays import class_lists
from tracker.plays.class_lists import MOST_NAMES, Entry


class ClassListForm(forms.Form):
    names = forms.CharField(
        label=_("Names, one to a line"),
        max_length=MOST_NAMES * 200,
        strip=False,
        widget=forms.Textarea({"rows": 12, "autocapitalize": "words", "spellcheck": "false"}),
        help_text=_("Up to 500. Numbering and e-mail addresses are left out."),
    )


@club_view(Role.MEMBER)
def paste_class_list(request: ClubRequest, club: Club) -> HttpResponse:
    form = ClassListForm(posted(request))
    groups: dict[str, list[Entry]] = defaultdict(list)
    if form.is_valid():
        with errors_into(form):
            if "confirmed" in request.POST:
                if chosen := request.POST.getlist("add"):
                    return _add(request, club, chosen)
                form.add_error(None, _("Nobody is ticked, so nobody was added."))
            entries = class_lists.read_names(request.POST["names"])
            class_lists.compare(club, entries)
            for entry in entries:
                groups[entry.standing].append(entry)
            if not entries:
                form.add_error("names", _("There is no name in that."))
    return render(request, "plays/class_list.html", {"form": form, "groups": dict(groups)})


def _add(request: ClubRequest, club: Club, names: list[str]) -> HttpResponse:
    number = len(class_lists.add_names(club, names, request.user))
    message = ngettext("%(number)d player is added.", "%(number)d players are added.", number)
    messages.success(request, message % {"number": number})
    return redirect("players", club.slug)
