"""Which plays are counted. Pages and the API share these filters."""

from typing import Any

import django_filters as filters
from django import forms
from django.db.models import Exists, F, OuterRef, QuerySet
from django.db.models.lookups import GreaterThan
from django.utils.translation import gettext_lazy as _
from drf_spectacular.utils import extend_schema_field

from games.board import COLUMNS, to_mask
from games.variants import MAX_PLAYERS, MIN_PLAYERS
from tracker.clubs.models import Club, Player
from tracker.clubs.widgets import LongSelect
from tracker.plays.forms import variant_choices
from tracker.plays.models import Play, Seat

LISTED_PLAYERS = 500


class ClubFilterSet(filters.FilterSet):
    """Its choices of players and seasons are one club's."""

    def __init__(self, data: Any = None, queryset: Any = None, *, club: Club, **kwargs: Any):
        super().__init__(data or {}, queryset, **kwargs)
        self.club = club
        for one in self.filters.values():
            if isinstance(one, filters.ModelChoiceFilter):
                one.queryset = one.queryset.filter(club=club)

    def value(self, name: str) -> Any:
        """A filter's cleaned value; None if it is absent or invalid."""
        self.is_valid()
        value = self.form.cleaned_data.get(name)
        return None if value == "" else value

    @property
    def active(self) -> list[str]:
        """The filters in force, in words."""
        fields = ((field, self.value(name)) for name, field in self.form.fields.items())
        return [
            f"{field.label}: {_label_of(field, value)}"
            for field, value in fields
            if value is not None
        ]


def _label_of(field: Any, value: Any) -> Any:
    if isinstance(value, str):
        return {str(key): label for key, label in field.choices}.get(str(value), value)
    return value


@extend_schema_field(int)
class ByIdFilter(filters.ModelChoiceFilter):
    pass


def player_filter(label: Any, **options: Any) -> ByIdFilter:
    return ByIdFilter(queryset=Player.objects.all(), label=label, widget=LongSelect, **options)


def offer_players(filterset: ClubFilterSet, *names: str) -> None:
    """Fill these selects with one query, and with a bounded number of options."""
    players = filterset.club.players.regulars().order_by("name_key")
    listed = dict(players.values_list("pk", "name")[:LISTED_PLAYERS])
    for name in names:
        chosen = {player.pk: player.name} if (player := filterset.value(name)) else {}
        filterset.form.fields[name].widget.choices = [("", _("Anyone")), *(listed | chosen).items()]


def _date_filter(label: Any, lookup: str) -> filters.DateFilter:
    widget = forms.DateInput({"type": "date"})
    return filters.DateFilter(
        "played_on", lookup, label=label, widget=widget, input_formats=["%Y-%m-%d"]
    )


def _number_filter(label: Any, numbers: Any, **options: Any) -> filters.ChoiceFilter:
    choices = [(str(number), str(number)) for number in numbers]
    return filters.ChoiceFilter(label=label, choices=choices, empty_label=_("Any"), **options)


class Selection(ClubFilterSet):
    played_from = _date_filter(_("From"), "gte")
    played_to = _date_filter(_("To"), "lte")
    variant = filters.ChoiceFilter(
        label=_("Variant"), choices=variant_choices, empty_label=_("Any")
    )
    player_count = _number_filter(_("Players"), range(MIN_PLAYERS, MAX_PLAYERS + 1))


class PlayFilter(Selection):
    player = player_filter(_("With"), method="with_player")
    winner = player_filter(_("Won by"), method="won_by")
    column = _number_filter(_("Column claimed"), COLUMNS, method="with_column")

    def with_player(self, plays: QuerySet[Play], name: str, player: Player) -> QuerySet[Play]:
        return _with_seat(plays, player=player)

    def won_by(self, plays: QuerySet[Play], name: str, player: Player) -> QuerySet[Play]:
        return _with_seat(plays, player=player, winner=True)

    def with_column(self, plays: QuerySet[Play], name: str, column: str) -> QuerySet[Play]:
        return _with_seat(plays, GreaterThan(F("column_mask").bitand(to_mask([int(column)])), 0))


def _with_seat(plays: QuerySet[Play], *conditions: Any, **lookups: Any) -> QuerySet[Play]:
    return plays.filter(Exists(Seat.objects.filter(*conditions, play=OuterRef("pk"), **lookups)))
