"""The one way to record, correct, reorder, delete and restore a play.

Each function takes the author to credit, raises `ValidationError` for a bad draft and
`StaleVersion` when a given version is no longer current, and writes all or nothing.
"""

import hashlib
from collections.abc import Iterable
from dataclasses import replace
from typing import Literal

from django.utils.translation import gettext as _

from tracker.clubs.authors import Author, Holder
from tracker.clubs.models import Club, Player
from tracker.plays import players
from tracker.plays.checking import CheckedPlay, check_play
from tracker.plays.drafts import PlayDraft, facts_of
from tracker.plays.models import Change, Kind, Play
from tracker.plays.tables import TableSettled, if_standing
from tracker.plays.writing import StaleVersion, Writer, play_restored, writing
from tracker.storage.bulk import batched


def record_play(club: Club, draft: PlayDraft, user: Author | None, request_key: str = "") -> Play:
    """Check and store a play.

    Repeating a `request_key` returns the play that it first recorded. So does repeating the result
    of a tournament table.
    """
    with writing(club, user) as writer:
        if earlier := recorded_under(club, user, request_key):
            return earlier
        try:
            checked = check_play(club, draft)
        except TableSettled as settled:
            if settled.is_repeat:
                return settled.play
            raise
        (play,) = writer.add_plays([checked], _digest(user, request_key))
    return play


def recorded_under(club: Club, user: Author | None, request_key: str) -> Play | None:
    """The play that this author recorded under the key, if any, even if since deleted."""
    if not request_key:
        return None
    # The second condition is the partial index's own; SQLite will not infer it.
    keyed = Play.with_deleted.filter(request_key=_digest(user, request_key), request_key__gt="")
    return next(iter(keyed.filter(club=club)), None)


def correct_play(
    play: Play, draft: PlayDraft, user: Author | None, version: int | None = None
) -> Play:
    """Make a play say what the draft says. If it does already, not even its version changes."""
    with writing(play.club, user) as writer:
        play = _current(play, version)
        amend(writer, play, check_play(play.club, draft, play_id=play.pk))
    return _reread(play)


def amend(writer: Writer, play: Play, checked: CheckedPlay) -> None:
    """`correct_play`, for a caller that holds the writer and has checked the draft."""
    if not restates(checked, play):
        guests = [seat.player for seat in play.seats.all() if seat.player.is_guest]
        writer.replace_play(play, checked)
        players.remove(writer, [guest for guest in guests if guest not in checked.players])


def move_play(
    play: Play,
    direction: Literal["earlier", "later"],
    user: Author | None,
    version: int | None = None,
) -> Play:
    """Swap a play with its neighbour in the day, if it has one on that side."""
    with writing(play.club, user) as writer:
        play = _current(play, version)
        day = play.club.plays.filter(played_on=play.played_on).order_by("position")
        if direction == "earlier":
            neighbour = day.filter(position__lt=play.position).last()
        else:
            neighbour = day.filter(position__gt=play.position).first()
        if neighbour:
            writer.swap_plays(play, neighbour)
    return play


def delete_play(play: Play, user: Author | None, version: int | None = None) -> None:
    """Take a play out of the results. `restore_play` brings it back."""
    with writing(play.club, user) as writer:
        withdraw_plays(writer, [_current(play, version).pk])


def withdraw_plays(writer: Writer, ids: Iterable[int]) -> None:
    """Delete those of the club's plays that are not deleted yet."""
    for batch in batched(ids, 500):
        if guests := writer.delete_plays(batch):
            writer.remove_guests(guests)


def restore_play(play: Play, user: Author | None) -> Play:
    """Bring a deleted play back, in its old place and with its players as they are now."""
    with writing(play.club, user) as writer:
        play = _reread(play)
        if play.is_deleted:
            draft = _as_deleted(play)
            seats = players.reseat_table(draft.players)
            draft = replace(draft, players=seats, table=if_standing(play.club, draft.table))
            checked = check_play(play.club, draft, play_id=play.pk)
            writer.replace_play(play, checked)
            play_restored.send(Play, play=play)
    return _reread(play)


def restoring_notice(play: Play) -> str:
    """What restoring would change from the play as it was deleted, in words; empty if nothing."""
    if not play.is_deleted:
        return ""
    before = _as_deleted(play).players
    regulars = Player.with_removed.filter(is_guest=False).in_bulk([one.player for one in before])
    message = _("%(name)s is seated as a guest, being now the same player as another in this play.")
    return " ".join(
        message % {"name": now.name}
        for was, now in zip(before, players.reseat_table(before), strict=True)
        if now.guest and was.player in regulars
    )


def _as_deleted(play: Play) -> PlayDraft:
    last = Change.objects.filter(kind=Kind.PLAY, object_id=play.pk).latest("number")
    return PlayDraft.from_content(last.content)


def restates(checked: CheckedPlay, play: Play) -> bool:
    """Whether the checked play says just what the stored one does."""
    return checked.facts == facts_of(play) and checked.has_result_of(play)


def check_version(play: Play, version: int | None) -> None:
    """Raise `StaleVersion` if the play is deleted, or a version is given that is not its own."""
    if play.is_deleted:
        raise StaleVersion(_("Someone else has deleted this play."))
    if version is not None and version != play.version:
        message = _("Someone else has changed this play: it is now at version %(version)d.")
        raise StaleVersion(message % {"version": play.version})


def _current(play: Play, version: int | None) -> Play:
    play = _reread(play)
    check_version(play, version)
    return play


def _reread(play: Play) -> Play:
    fresh = Play.with_deleted.with_seats().get(pk=play.pk)
    fresh.club = play.club
    return fresh


def _digest(user: Author | None, request_key: str) -> str:
    """Keys are kept apart by account or browser, so two that both count from 1 never collide."""
    if not request_key:
        return ""
    sender = user.browser if isinstance(user, Holder) else user.pk if user else ""
    return hashlib.sha256(f"{sender}:{request_key}".encode()).hexdigest()
