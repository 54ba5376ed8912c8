"""What imports hold of a person who is being anonymised."""

from collections.abc import Collection

from django.contrib.auth.models import User

from tracker.exchange import sealing
from tracker.exchange.models import PlayerKey, digest
from tracker.plays.identity import Identity
from tracker.storage.bulk import batched


def forget_person(identity: Identity, accounts: Collection[User], **_signal: object) -> None:
    club = identity.player.club
    # There is no searching a workbook or an archive, and a file is easily chosen again.
    club.uploads.filter(is_imported=False).delete()
    club.imports.update(answers={})  # headings, nicknames and checksums of rows may all tell
    club.imports.filter(user__in=accounts).update(user=None)
    # Earlier exports know the person by these UUIDs, which are about to change.
    PlayerKey.objects.bulk_create(
        [
            PlayerKey(club=club, key=digest(f"uuid:{row.uuid}"), player=identity.player)
            for row in identity.rows
        ],
        ignore_conflicts=True,
    )
    sealing.seal(club.player_keys.filter(player__in=identity.rows))
    for plays in batched(identity.plays, 500):
        sealing.seal(club.play_keys.filter(play__in=plays))
