"""A merged player is gone, but a program that still has their id is told whom they became."""

from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from tracker.clubs.models import Club, Player


class PlayerMerged(Http404):
    def __init__(self, into: Player) -> None:
        wording = _("This player was merged into %(name)s, whose id is %(id)d.")
        super().__init__(wording % {"name": into.name, "id": into.pk})
        self.into = into


def find_player(club: Club, pk: int) -> Player:
    try:
        return get_object_or_404(club.players, pk=pk)
    except Http404:
        refuse_if_merged(club, pk)
        raise


def refuse_if_merged(club: Club, pk: int) -> None:
    former = Player.with_removed.filter(club=club, pk=pk).values("merged_into")
    if into := club.players.filter(pk__in=former).first():
        raise PlayerMerged(into)
