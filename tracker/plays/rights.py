"""Whether a visitor may write a given play or live game. Every page that writes one asks here."""

from datetime import datetime
from typing import Protocol
from zoneinfo import ZoneInfo

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from tracker.clubs.access import Access
from tracker.clubs.authors import Author, Holder
from tracker.plays.drafts import PlayDraft
from tracker.plays.models import Action, Change, Kind, Play


class Game(Protocol):
    """A live game, saved or not."""

    @property
    def table(self) -> int | None: ...

    @property
    def is_finished(self) -> bool: ...

    @property
    def play(self) -> Play | None: ...


def author_of(access: Access, subject: PlayDraft | Play | Game) -> Author:
    """Whom to credit with this visitor's write to the subject, or `PermissionDenied`.

    A member may write anything. A logging link's holder may store a draft, score a game that is
    not over, and change a play that their browser logged today, or the game that it came from.
    A table's link allows the same, but only where the subject's `table` is its own.

    A correction has two subjects: ask about the play as it is, and about the draft.
    """
    if access.is_member:
        assert isinstance(access.user, User)
        return access.user
    holder = access.holder_for(subject.table)
    if not holder:
        raise PermissionDenied(access.why_not_a_logger)
    if (play := _play_at_stake(subject)) and not _logged_today(access, holder, play):
        raise PermissionDenied(
            _("With a link, you can change only what you logged today in this browser.")
        )
    return holder


def may_write(access: Access, subject: PlayDraft | Play | Game) -> bool:
    """`author_of` as a question, for deciding what a page offers."""
    try:
        author_of(access, subject)
    except PermissionDenied:
        return False
    return True


def sender_of(access: Access) -> Author:
    """Whose request keys this visitor's are. It grants nothing, so any of their links will do."""
    holder = access.holder_for(access.link.table) if access.link else None
    return holder or author_of(access, PlayDraft([]))


def creation_by(author: Author, play: Play) -> QuerySet[Change]:
    """The change that logged the play, if it is this account's or this browser's."""
    creation = Change.objects.filter(kind=Kind.PLAY, object_id=play.pk, action=Action.CREATED)
    if isinstance(author, Holder):
        return creation.filter(browser=author.browser)
    return creation.filter(user=author)


def _play_at_stake(subject: PlayDraft | Play | Game) -> Play | None:
    if isinstance(subject, PlayDraft):
        return None
    if isinstance(subject, Play):
        return subject
    return subject.play if subject.is_finished else None


def _logged_today(access: Access, holder: Holder, play: Play) -> bool:
    club = access.club
    midnight = datetime.combine(club.today(), datetime.min.time(), ZoneInfo(club.timezone))
    return creation_by(holder, play).filter(at__gte=midnight).exists()
