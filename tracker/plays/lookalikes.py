"""Slips worth a question before a play is saved: a mistyped name, or a game logged twice."""

from django.contrib.auth.models import User

from tracker.clubs.models import Club
from tracker.clubs.similar import NameMatcher
from tracker.plays.checking import CheckedPlay
from tracker.plays.models import Action, Change, Kind, Play


def near_names(club: Club, checked: CheckedPlay) -> dict[int, str]:
    """Seat → the existing name that its new one resembles."""
    new = {i: p for i, p in enumerate(checked.players) if p.pk is None and not p.is_guest}
    if not new:
        return {}
    absent = club.players.regulars().exclude(pk__in=[p.pk for p in checked.players if p.pk])
    matcher = NameMatcher(absent.values_list("name", flat=True))
    return {seat: name for seat, player in new.items() if (name := matcher.closest(player.name))}


def logged_by_another(club: Club, checked: CheckedPlay, user: User) -> Play | None:
    """A play of the same date, players and winner that someone else has logged."""
    regulars = [
        (player, finish.winner)
        for player, finish in zip(checked.players, checked.result.finishes, strict=True)
        if not player.is_guest
    ]
    if not regulars or any(player.pk is None for player, _won in regulars):
        return None
    plays = club.plays.filter(played_on=checked.played_on, player_count=len(checked.players))
    for player, won in regulars:
        plays = plays.filter(seats__player=player, seats__winner=won)
    for play in plays.newest_first().with_seats():
        creation = Change.objects.filter(kind=Kind.PLAY, object_id=play.pk, action=Action.CREATED)
        same_table = sum(not seat.player.is_guest for seat in play.seats.all()) == len(regulars)
        if same_table and not creation.filter(user=user).exists():
            return play
    return None
