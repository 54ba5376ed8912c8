"""What live games know of a person who is being anonymised."""

from collections.abc import Collection

from django.contrib.auth.models import User
from django.db.models import Q

from tracker.clubs.models import Player
from tracker.live.lineup import lineup_at_table
from tracker.live.models import LiveEvent, LiveGame, LiveSeat
from tracker.plays.identity import Identity


def trace_guests(players: set[Player], **_signal: object) -> set[Player]:
    return _in_rematches(players) | _replaced_in_the_result(players)


def forget_accounts(identity: Identity, accounts: Collection[User], **_signal: object) -> None:
    LiveEvent.objects.filter(game__club=identity.player.club, user__in=accounts).update(user=None)


def _in_rematches(players: set[Player]) -> set[Player]:
    """A rematch seats each guest anew, under the same name."""
    found: set[Player] = set()
    # A guest who was merged has handed their seat on, but the rematch still has their name.
    names = {player.name_key for player in players if player.is_guest}
    seats = LiveSeat.objects.filter(player__in=players if names else [])
    for game in seats.values_list("game", flat=True):
        beside = Q(game__rematch=game) | Q(game__rematch_of=game)
        alike = LiveSeat.objects.filter(beside, player__is_guest=True, player__name_key__in=names)
        found.update(other.player for other in alike.select_related("player"))
    return found


def _replaced_in_the_result(players: set[Player]) -> set[Player]:
    """Guests at a table whose seat, in the result entered by hand, went to one of the players."""
    found = set()
    games = LiveGame.objects.filter(play__seats__player__in=players, seats__player__is_guest=True)
    for game in games.distinct().with_seats():
        assert game.play
        table, finishers = game.players, {seat.player for seat in game.play.seats.all()}
        if not (absent := {one for one in table if one.is_guest} - finishers):
            continue
        lineup = lineup_at_table(game.play, game, game.bookmark().book.position)
        vacant = set(table) - {table[one.number] for one in lineup if one.number < len(table)}
        newcomers = [one for one in lineup if one.number >= len(table)]
        for seat, number, _name in lineup:
            if seat.player in players and number < len(table):
                found |= absent & {table[number]}
            elif seat.player in players and len(vacant) == len(newcomers) == 1:
                found |= absent & vacant
    return found
