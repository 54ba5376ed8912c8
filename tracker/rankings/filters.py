"""Which plays are counted. Pages and the API share these filters."""

import re
from collections.abc import Container, Sequence
from datetime import date
from typing import Any, cast
from unicodedata import normalize

import django_filters as filters
from django import forms
from django.db.models import Exists, F, OuterRef, QuerySet
from django.db.models.lookups import GreaterThan
from django.utils.html import avoid_wrapping
from django.utils.http import urlencode
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from drf_spectacular.utils import extend_schema_field

from games.board import COLUMNS, to_mask
from games.results import InvalidResult, check_player_count
from games.variants import MAX_PLAYERS, MIN_PLAYERS, VARIANTS
from tracker.clubs.models import Club, Measure, Player
from tracker.clubs.text import APOSTROPHE
from tracker.clubs.widgets import LISTED_PLAYERS, LongSelect
from tracker.plays.forms import variant_choices
from tracker.plays.models import LOCATION_LENGTH, Play, Seat
from tracker.rankings.models import RatedSeat, Season
from tracker.web.formats import with_colon, written_date


class ClubFilterSet(filters.FilterSet):
    """Its choices of players and seasons are one club's."""

    leading: Sequence[str] = ()
    """The filters that a page shows outside its fold."""
    for_members: Sequence[str] = ()
    """The filters whose answers would tell a stranger something private."""

    def __init__(
        self,
        data: Any = None,
        queryset: Any = None,
        *,
        club: Club,
        is_member: bool = False,
        **kwargs: Any,
    ):
        super().__init__(data or {}, club.plays.all() if queryset is None else queryset, **kwargs)
        self.club = club
        for name in () if is_member else self.for_members:
            del self.filters[name]
        for one in self.filters.values():
            if isinstance(one, filters.ModelChoiceFilter):
                one.queryset = one.queryset.filter(club=club)

    def value(self, name: str) -> Any:
        """A filter's cleaned value; None if it is absent or invalid."""
        self.is_valid()
        value = self.form.cleaned_data.get(name)
        return None if value == "" else value

    @property
    def question(self) -> list[tuple[str, Any]]:
        """The filters in force, in a form that is equal for two sets that ask the same."""
        values = ((name, self.value(name)) for name in self.filters)
        return [(name, getattr(value, "pk", value)) for name, value in values if value is not None]

    def query_of(self, names: Container[str]) -> str:
        chosen = [pair for pair in self.question if pair[0] in names]
        return f"?{urlencode(chosen)}" if chosen else ""

    @property
    def cleared_query(self) -> str:
        """The query without the folded filters. The leading ones say what the page is about."""
        kept = {name: self.data[name] for name in self.leading if name in self.data}
        return f"?{urlencode(kept)}" if kept else ""

    @property
    def leading_fields(self) -> list[forms.BoundField]:
        return [self.form[name] for name in self.leading]

    @property
    def folded_fields(self) -> list[forms.BoundField]:
        return [field for field in self.form if field.name not in self.leading]

    @property
    def active(self) -> list[str]:
        """The folded filters in force, in words."""
        fields = ((bound.field, self.value(bound.name)) for bound in self.folded_fields)
        return [
            f"{with_colon(field.label)} {_label_of(field, value)}"
            for field, value in fields
            if value is not None
        ]


def _label_of(field: Any, value: Any) -> Any:
    if isinstance(field, forms.ChoiceField) and isinstance(value, str | bool):
        return {str(key): label for key, label in cast(Any, field.choices)}.get(
            str(value).lower(), value
        )
    return avoid_wrapping(written_date(value, "short")) if isinstance(value, date) else value


@extend_schema_field(int)
class ByIdFilter(filters.ModelChoiceFilter):
    pass


@extend_schema_field(bool)
class FlagFilter(filters.TypedChoiceFilter):
    """Unlike the stock boolean filter, refuses a value that is neither true nor false."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        choices = [("", "–"), ("true", _("Yes")), ("false", _("No"))]
        super().__init__(*args, choices=choices, coerce="true".__eq__, **kwargs)


@extend_schema_field(int)
class CountFilter(filters.Filter):
    field_class = forms.IntegerField


def player_filter(label: Any, **options: Any) -> ByIdFilter:
    return ByIdFilter(queryset=Player.objects.all(), label=label, widget=LongSelect, **options)


def offer_players(filterset: ClubFilterSet, *names: str) -> None:
    """Fill these selects with one query, and with a bounded number of options."""
    players = filterset.club.players.regulars().order_by("sort_key")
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
    """Narrows plays, or rated seats, which have the same fields."""

    season = ByIdFilter(
        queryset=Season.objects.all(), label=_("Season"), empty_label=_("Any"), method="in_season"
    )
    played_from = _date_filter(_("From"), "gte")
    played_to = _date_filter(_("To"), "lte")
    variant = filters.ChoiceFilter(
        label=_("Variant"), choices=variant_choices, empty_label=_("Any")
    )
    player_count = _number_filter(_("Players"), range(MIN_PLAYERS, MAX_PLAYERS + 1))

    def in_season(self, rows: QuerySet, name: str, season: Season) -> QuerySet:
        return rows.filter(played_on__range=(season.starts_on, season.ends_on))

    def as_an_option(self, rows: QuerySet, name: str, value: Any) -> QuerySet:
        """Leave the plays alone, for a parameter that only shapes the answer."""
        return rows

    @property
    def is_everything(self) -> bool:
        """Whether no filter leaves a play out, so that the stored totals are the answer."""
        return all(self.value(name) is None for name in Selection.base_filters)

    @property
    def query(self) -> str:
        """Carries the choice of plays over to another page."""
        return self.query_of(Selection.base_filters)

    @property
    def chosen_season(self) -> Season | None:
        season: Season | None = self.value("season")
        return season

    @property
    def narrowing(self) -> list[str]:
        """The names of the filters in force that leave plays out."""
        return [
            name for name, _value in self.question if self.filters[name].method != "as_an_option"
        ]

    @property
    def kind_of_play(self) -> dict[str, Any]:
        """The filters in force that leave plays out for something other than their date."""
        kinds = Selection.base_filters.keys() - {"season", "played_from", "played_to"}
        return {name: value for name, value in self.question if name in kinds}

    @property
    def season_alone(self) -> Season | None:
        return self.chosen_season if self.narrowing == ["season"] else None

    @property
    def is_all_time(self) -> bool:
        return not (self.value("played_from") or self.last_day)

    @property
    def dates_reversed(self) -> bool:
        first, last = self.value("played_from"), self.value("played_to")
        return bool(first and last and first > last)

    @property
    def contradiction(self) -> str:
        """Why no play could ever match. Not an error, since the API answers with nothing."""
        if self.dates_reversed:
            return gettext("“From” is after “To”, so no play can match.")
        season, first, last = map(self.value, ("season", "played_from", "played_to"))
        if season and ((first and first > season.ends_on) or (last and last < season.starts_on)):
            return gettext("These dates are outside %(season)s, so no play can match.") % {
                "season": season
            }
        if (variant := self.value("variant")) and (count := self.value("player_count")):
            try:
                check_player_count(VARIANTS[variant], int(count))
            except InvalidResult as refusal:
                return refusal.faults[0].message.render(gettext)
        return ""

    @property
    def last_day(self) -> date | None:
        season = self.value("season")
        return min(filter(None, [season and season.ends_on, self.value("played_to")]), default=None)

    def narrow(self, rows: QuerySet) -> QuerySet:
        self.is_valid()
        narrowed: QuerySet = self.filter_queryset(rows)
        return narrowed

    def seats(self) -> QuerySet[RatedSeat]:
        return self.narrow(self.club.rated_seats.all())

    def friendlies(self) -> QuerySet[Play]:
        """The selected plays that are listed, but have no rated seats."""
        return self.narrow(self.club.plays.filter(rated=False))

    def friendlies_of(self, player: Player) -> QuerySet[Play]:
        return self.friendlies().filter(_seats(player=player))

    def seats_on(self, day: date) -> QuerySet[RatedSeat]:
        """The selected seats of a day within the period.

        Given the period as well, SQLite would read all of it to find the day.
        """
        return self.club.rated_seats.filter(played_on=day, **self.kind_of_play)

    def seats_of_regulars(self) -> QuerySet[RatedSeat]:
        """The regular players' selected seats, in an order that makes grouping by player cheap."""
        return self.narrow(RatedSeat.objects.filter(player__in=self.club.standings.values("pk")))

    def seats_of(self, *players: Any) -> QuerySet[RatedSeat]:
        # Naming the club as well would tempt the database to use the wrong index.
        return self.narrow(RatedSeat.objects.filter(player__in=players))


SORTS = {
    "rating": _("Rating"),
    "wins": _("Wins"),
    "win_rate": _("Win rate"),
    "wins_above_expected": _("Wins above expectation"),
    "average_place": _("Average place"),
    "average_columns": _("Average columns"),
    "plays": _("Plays"),
    "name": _("Name"),
}


class LeaderboardFilter(Selection):
    min_plays = CountFilter(label=_("Fewest plays"), min_value=0, method="as_an_option")
    retired = FlagFilter(label=_("Retired too"), method="as_an_option")
    ranked_by = filters.ChoiceFilter(
        label=_("Rank by"), choices=Measure.choices, empty_label=_("Usual"), method="as_an_option"
    )
    sort = filters.ChoiceFilter(
        label=_("Sort by"), choices=[*SORTS.items()], empty_label=_("Rank"), method="as_an_option"
    )

    @property
    def ranking_query(self) -> str:
        """Carries over all that decides a rank."""
        return self.query_of(self.filters.keys() - {"sort"})

    @property
    def with_retired(self) -> bool:
        """Whether retired players are listed: as asked, or else only for a season.

        A season's table is history, which retiring afterwards does not change.
        """
        asked = self.value("retired")
        return bool(self.value("season") if asked is None else asked)

    @property
    def measure(self) -> Measure:
        usual = self.club.seasons_ranked_by if self.value("season") else self.club.ranked_by
        return Measure(self.value("ranked_by") or usual)


class ColumnsFilter(Selection):
    leading = ["player"]
    player = player_filter(_("Compare a player"), method="as_an_option")


class RivalsFilter(Selection):
    leading = ["player", "opponent"]
    player = player_filter(_("Player"), method="as_an_option")
    opponent = player_filter(_("Against"), method="as_an_option")

    @property
    def rivals(self) -> list[Player]:
        """Two different players, one, or none."""
        return list(dict.fromkeys(filter(None, [self.value("player"), self.value("opponent")])))


class PlayFilter(Selection):
    for_members = ["location"]
    player = player_filter(_("With"), method="with_player")
    winner = player_filter(_("Won by"), method="won_by")
    column = _number_filter(_("Column claimed"), COLUMNS, method="with_column")
    rated = FlagFilter(label=_("Rated"))
    location = filters.CharFilter(
        label=_("Location"), max_length=LOCATION_LENGTH, method="at_location"
    )

    def with_player(self, plays: QuerySet[Play], name: str, player: Player) -> QuerySet[Play]:
        return self._seating(plays, player=player)

    def won_by(self, plays: QuerySet[Play], name: str, player: Player) -> QuerySet[Play]:
        return self._seating(plays, player=player, winner=True)

    def with_column(self, plays: QuerySet[Play], name: str, column: str) -> QuerySet[Play]:
        claimed = GreaterThan(F("column_mask").bitand(to_mask([int(column)])), 0)
        return plays.filter(_seats(claimed))

    def at_location(self, plays: QuerySet[Play], name: str, text: str) -> QuerySet[Play]:
        """Any part of the location, whatever its case or apostrophes."""
        text = " ".join(normalize("NFC", text).split())
        if text.isascii() and not APOSTROPHE.search(text):
            return plays.filter(location__icontains=text)
        # Slower, but SQLite's LIKE knows the case of ASCII letters only.
        pattern = APOSTROPHE.pattern.join(map(re.escape, APOSTROPHE.split(text)))
        return plays.filter(location__iregex=pattern)

    def _seating(self, plays: QuerySet[Play], **seat: Any) -> QuerySet[Play]:
        """Rated seats are in order of date, but will not do for someone with friendlies."""
        has_friendlies = self.club.plays.filter(_seats(**seat), rated=False).exists()
        relation = "seats" if has_friendlies else "rated_seats"
        found = plays.filter(**{f"{relation}__{name}": value for name, value in seat.items()})
        return found if has_friendlies else _in_order_of_seats(found)


def _seats(*conditions: Any, **values: Any) -> Exists:
    return Exists(Seat.objects.filter(*conditions, play=OuterRef("pk"), **values))


def _in_order_of_seats(plays: QuerySet[Play]) -> QuerySet[Play]:
    """Newest first as ever, but by the player's own index, so that a rare player is quick too."""
    return plays.annotate(seated_on=F("rated_seats__played_on")).order_by("-seated_on", "-position")
