"""Follow a merge of two players, so that a file which names the first finds the second."""

from tracker.clubs.models import Player
from tracker.exchange.models import PlayerKey, own_keys


def move_player_keys(player: Player, into: Player, **_signal: object) -> None:
    player.club.player_keys.filter(player=player).update(player=into)
    if not player.is_guest:
        keys = own_keys(player.uuid, player.name)
        rows = [PlayerKey(club=player.club, key=key, player=into) for key in keys]
        PlayerKey.objects.bulk_create(rows, ignore_conflicts=True)
