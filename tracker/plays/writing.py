"""The one door to a club's plays: one transaction, one writer, every change logged."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Max
from django.dispatch import Signal
from django.utils import timezone

from tracker.clubs.authors import Author, Holder
from tracker.clubs.membership import lock_club
from tracker.clubs.models import Club, Player
from tracker.clubs.revisions import renew_revision
from tracker.plays import storing
from tracker.plays.checking import CheckedPlay
from tracker.plays.contents import player_content
from tracker.plays.models import Action, Change, Kind, Moment, Play
from tracker.storage.bulk import insert_rows

history_changed = Signal()
"""Sent inside the writer's transaction, with `club`, `since`, the earliest changed moment, and
`plays`, the ids of those that changed, or None if any from then on may have.

A receiver may return a function, which is called once the outermost writer has committed.
"""

changes_logged = Signal()
"""Sent at the end of the writer's transaction, with the `club` whose log has grown."""

play_restored = Signal()
"""Sent inside the writer's transaction, with the `play` that someone has brought back."""

players_merged = Signal()
"""Sent inside the writer's transaction, with that `writer` and the `player` who is now `into`."""

_afterwards: ContextVar[list[Callable[[], None]] | None] = ContextVar("afterwards", default=None)


class StaleVersion(ValidationError):
    """Someone else changed the thing since the caller read it."""

    def __init__(self, message: str, code: str = "stale_version", params: Any = None) -> None:
        super().__init__(message, code, params)


class Writer:
    """Stores plays and players, and logs each change. `writing` makes one."""

    def __init__(self, club: Club, user: Author | None) -> None:
        self.club = club
        self.user = None if isinstance(user, Holder) else user
        self.link = user.link if isinstance(user, Holder) else None
        self.browser = user.browser if isinstance(user, Holder) else None
        self.has_written = False
        self.earliest: Moment | None = None
        self.changed: set[int] | None = set()

    def add_plays(self, checked: Sequence[CheckedPlay], request_key: str = "") -> list[Play]:
        """Add plays, and their new players, after any already on their days, in the order given."""
        return storing.add_plays(self, checked, request_key)

    def replace_play(self, play: Play, checked: CheckedPlay) -> None:
        """Make a play say something else. A deleted one comes back."""
        action = Action.RESTORED if play.is_deleted else Action.UPDATED
        storing.replace_play(self, play, checked, action)

    def swap_plays(self, play: Play, other: Play) -> None:
        """Exchange the places of two plays of one day."""
        storing.swap_plays(self, play, other)

    def delete_plays(self, ids: Sequence[int]) -> list[int]:
        """Mark plays as deleted, and return their guests. Seats live on in the change log."""
        return storing.delete_plays(self, ids)

    def release_uuids(self, ids: Iterable[int]) -> None:
        """Give deleted plays new UUIDs, so that a file can bring the old ones in again."""
        storing.release_uuids(self, ids)

    def add_players(self, players: Iterable[Player]) -> None:
        """Save those of the players who are not saved yet."""
        storing.add_new_players(self, players)

    def save_player(self, player: Player, action: Action) -> None:
        """Save one player, and log it as that action."""
        player.save()
        self.log(Kind.PLAYER, action, [player_content(player)])

    def remove_guests(self, ids: Sequence[int]) -> None:
        """Remove guests who have no seat."""
        storing.remove_guests(self, ids)

    def move_seats(self, player: Player, into: Player) -> None:
        """Give all of one player's seats to another."""
        storing.move_seats(self, player, into)

    def log(self, kind: Kind, action: Action, contents: Iterable[dict[str, Any]]) -> None:
        """Add a change to the club's log for each of the contents."""
        last = self.club.changes.aggregate(last=Max("number"))["last"] or 0
        credit = (self.user and self.user.pk, self.link and self.link.pk, self.browser)
        now = timezone.now()
        rows = [
            (self.club.pk, number, kind.value, content["id"], action.value, now, content, *credit)
            for number, content in enumerate(contents, start=last + 1)
        ]
        names = ["club", "number", "kind", "object_id", "action", "at", "content"]
        insert_rows(Change, [*names, "user", "link", "browser"], rows)
        self.has_written |= bool(rows)

    def touch(self, moment: Moment, plays: Iterable[int] | None = None) -> None:
        """Note that results differ from this moment on: in these plays, if they are known."""
        if plays is None:
            self.changed = None
        elif self.changed is not None:
            self.changed.update(plays)
        self.earliest = min(moment, self.earliest or moment)
        self.has_written = True


@contextmanager
def writing(club: Club, user: Author | None) -> Iterator[Writer]:
    """Lock the club and give its writer. On leaving, ratings follow and all is committed."""
    outer = _afterwards.get()
    token = _afterwards.set(afterwards := [] if outer is None else outer)
    try:
        with transaction.atomic():
            lock_club(club)
            if isinstance(user, Holder):
                user.check_link()
            writer = Writer(club, user)
            yield writer
            if writer.earliest:
                changes = {"club": club, "since": writer.earliest, "plays": writer.changed}
                replies: list[Any] = history_changed.send(Writer, **changes)
                afterwards += [reply for _receiver, reply in replies if callable(reply)]
            if writer.has_written:
                renew_revision(club)
                changes_logged.send(Writer, club=club)
    finally:
        _afterwards.reset(token)
    for finish in afterwards if outer is None else ():
        finish()
