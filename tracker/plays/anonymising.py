"""Erase a person's name from a club, and tell beforehand what will remain."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from uuid import uuid4

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.dispatch import Signal

from tracker.clubs.guests import GUEST
from tracker.clubs.models import Player
from tracker.clubs.text import is_anonymous, name_key
from tracker.plays.contents import player_content
from tracker.plays.drafts import TEXTS
from tracker.plays.identity import Identity, identify
from tracker.plays.models import Action, Change, Kind
from tracker.plays.writing import Writer

anonymising = Signal()
"""Sent inside the writer's transaction, with the `identity` as it still is, the `name` that
replaces all of its own, and its `accounts`."""

SHORTEST_WORD = 3


def erase(writer: Writer, player: Player, account: User | None = None, name: str = "") -> str:
    """Replace a person's name everywhere, and return the new one.

    Guests can share one, and take `name` if it is given. `account` is one that was the
    person's, although no link says so.
    """
    identity = identify(player)
    accounts = [*identity.accounts(), *([account] if account else [])]
    if not name or not all(row.is_guest for row in identity.rows):
        name = _free_name(identity)
    anonymising.send(Player, identity=identity, name=name, accounts=accounts)
    for row in sorted(identity.rows, key=lambda row: row.pk):
        # A file may have supplied the UUID, and would tell whose it was.
        row.name, row.user, row.former_user, row.uuid = name, None, None, uuid4()
        row.save()
        for change in Change.objects.filter(kind=Kind.PLAYER, object_id=row.pk):
            change.content |= {"name": name, "uuid": str(row.uuid)}
            change.save()
        if row == player or not row.is_removed:
            action = Action.DELETED if row.is_removed else Action.UPDATED
            writer.log(Kind.PLAYER, action, [player_content(row)])
    _clear_labels(identity)
    writer.club.changes.filter(user__in=accounts).update(user=None)
    if writer.user in accounts:
        writer.user = None
    return name


def _clear_labels(identity: Identity) -> None:
    pattern = _any_word_of(identity.names)
    club = identity.player.club
    for labelled in (club.invitations, club.access_links):
        for one in labelled.exclude(label=""):
            if pattern.search(name_key(one.label)):
                one.label = ""
                one.save(update_fields=["label"])


def _free_name(identity: Identity) -> str:
    own = [row.pk for row in identity.rows]
    others = identity.player.club.players.regulars().exclude(pk__in=own)
    name = f"Anonymous {identity.player.pk}"
    while others.filter(name_key=name_key(name)).exists():
        name += "′"
    return name


@dataclass(frozen=True)
class Forecast:
    """What anonymising a player would reach, and what it would leave."""

    player: Player

    @cached_property
    def identity(self) -> Identity:
        return identify(self.player)

    @cached_property
    def names(self) -> list[str]:
        """Those that tell who it is."""
        telling = (name for name in self.identity.names if not is_anonymous(name))
        return sorted(name for name in telling if name != GUEST)

    @property
    def other_names(self) -> list[str]:
        return [name for name in self.names if name != self.player.name]

    @cached_property
    def accounts(self) -> list[User]:
        return list(self.identity.accounts())

    @cached_property
    def namesakes(self) -> QuerySet[Player]:
        keys = [name_key(name) for name in self.names]
        return self.identity.namesakes().filter(name_key__in=keys, merged_into=None).order_by("pk")

    @cached_property
    def mentions(self) -> int:
        """How many plays have a word of a name in their free text, in any version."""
        if not self.names:
            return 0
        pattern = _any_word_of(self.names)
        versions = self.player.club.changes.filter(kind=Kind.PLAY)
        written = versions.exclude(**{f"content__{name}": "" for name in TEXTS})
        return len(
            {
                play
                for play, content in written.values_list("object_id", "content").iterator()
                if pattern.search(name_key(" ".join(content.get(name, "") for name in TEXTS)))
            }
        )


def _any_word_of(names: Iterable[str]) -> re.Pattern[str]:
    keys = [name_key(name) for name in names]
    words = [word for key in keys for word in key.split() if len(word) >= SHORTEST_WORD]
    # Only Latin letters end a word, since some scripts are written without spaces.
    return re.compile(f"(?<![a-z])({'|'.join(map(re.escape, [*keys, *words]))})(?![a-z])")
