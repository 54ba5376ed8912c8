"""Columns that the admin's lists of clubs and of players share."""

from django.contrib import admin
from django.utils.translation import gettext_lazy as _

from tracker.clubs.models import Club, Player


@admin.display(description=_("name"), ordering="sort_key")
def sortable_name(named: Club | Player) -> str:
    return named.name
