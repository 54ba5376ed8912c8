"""Who holds which trophy, and what a play or a night has earned."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from typing import Any, NamedTuple

from django.db.models import Count, QuerySet
from django.utils.text import get_text_list
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from games.board import COLUMNS
from tracker.clubs.guests import shown_name
from tracker.clubs.models import Club, Player
from tracker.plays.models import Play
from tracker.rankings.filters import Selection
from tracker.rankings.models import Award, Standing
from tracker.rankings.rating.updating import is_unrated
from tracker.rankings.remembering import remembered
from tracker.rankings.trophies import FULL_TRAVERSE, TROPHIES, Trophy

HOLDERS_NAMED = 3

_PLACES = {slug: place for place, slug in enumerate(TROPHIES)}


class Awarded(NamedTuple):
    played_on: date
    position: int
    slug: str
    player: int
    name: str
    play: int

    @property
    def trophy(self) -> Trophy:
        return TROPHIES[self.slug]


class Holders(NamedTuple):
    slug: str
    total: int
    first: list[Awarded]

    @property
    def trophy(self) -> Trophy:
        return TROPHIES[self.slug]

    @property
    def unnamed(self) -> int:
        return self.total - len(self.first)


class Shelf(NamedTuple):
    """One player's trophies."""

    earned: list[Awarded]
    to_earn: list[tuple[Trophy, list[int]]]
    """Each with the columns that are still wanted for it, if it takes several plays."""


def earned_in(play: Play) -> list[Awarded]:
    """Nothing while the play waits to be rated, since what is stored is of an earlier version."""
    return [] if is_unrated(play) else _read(Award.objects.filter(play=play))


def earned_on(selection: Selection, day: date) -> list[Awarded]:
    plays = selection.seats().filter(played_on=day).values("play")
    return _read(Award.objects.filter(play__in=plays))


def earned_by(player: Player) -> list[Awarded]:
    return _read(Award.objects.filter(player=player))


def shelf_of(player: Player) -> Shelf:
    earned = earned_by(player)
    held = {award.slug for award in earned}
    claims = Standing.objects.filter(pk=player.pk).values_list("columns", flat=True).first() or []
    wanted = [column for column, times in zip(COLUMNS, claims, strict=False) if not times]
    to_earn = (trophy for slug, trophy in TROPHIES.items() if slug not in held)
    return Shelf(earned, [(one, wanted if one is FULL_TRAVERSE else []) for one in to_earn])


def holders(club: Club) -> list[Holders]:
    """Of every trophy: how many there are, and the first few."""

    def work_out() -> list[Holders]:
        totals = dict(club.awards.values_list("trophy").annotate(Count("pk")))
        earliest = club.awards.order_by("played_on", "position", "player_id")
        return [
            Holders(slug, totals[slug], _read(earliest.filter(trophy=slug)[:HOLDERS_NAMED]))
            if slug in totals
            else Holders(slug, 0, [])
            for slug in TROPHIES
        ]

    return remembered(club, "holders", work_out)


def in_words(awards: Iterable[Awarded]) -> list[str]:
    """A sentence for each player."""
    by_player = defaultdict[tuple[int, str], list[Any]](list)
    for award in awards:
        by_player[award.player, award.name].append(award.trophy.name)
    return [
        ngettext(
            "%(name)s earned a trophy: %(trophies)s.",
            "%(name)s earned trophies: %(trophies)s.",
            len(trophies),
        )
        % {"name": shown_name(name), "trophies": get_text_list(trophies, _("and"))}
        for (_player, name), trophies in by_player.items()
    ]


def announce(play: Play, **signal: Any) -> list[str]:
    return in_words(earned_in(play))


def _read(awards: QuerySet[Award]) -> list[Awarded]:
    """In the order earned."""
    rows = awards.values_list("played_on", "position", "trophy", "player", "player__name", "play")
    found = map(Awarded._make, rows)
    return sorted(found, key=lambda one: (one[:2], one.player, _PLACES[one.slug]))
