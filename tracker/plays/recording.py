"""The one way to record, correct, reorder, delete and restore a play.

Each function takes the account to credit, raises `ValidationError` for a bad draft and
`StaleVersion` when a given version is no longer current, and writes all or nothing.
"""

import hashlib
from collections.abc import Iterable
from dataclasses import replace
from typing import Literal

from django.contrib.auth.models import User
from django.db.models import F
from django.utils.translation import gettext as _

from games.results import Finish
from tracker.clubs.models import Club, Player
from tracker.plays import players
from tracker.plays.checking import CheckedPlay, check_play
from tracker.plays.contents import play_content
from tracker.plays.drafts import PlayDraft
from tracker.plays.models import Action, Change, Kind, Play, Seat
from tracker.plays.storing import add_plays, replace_play
from tracker.plays.writing import StaleVersion, Writer, play_restored, writing
from tracker.storage.bulk import batched


def record_play(club: Club, draft: PlayDraft, user: User | None, request_key: str = "") -> Play:
    """Repeating a `request_key` returns the play that it first recorded."""
    with writing(club, user) as writer:
        if earlier := recorded_under(club, user, request_key):
            return earlier
        (play,) = add_plays(writer, [check_play(club, draft)], _digest(user, request_key))
    return play


def recorded_under(club: Club, user: User | None, request_key: str) -> Play | None:
    if not request_key:
        return None
    # The second condition is the partial index's own; SQLite will not infer it.
    keyed = Play.with_deleted.filter(request_key=_digest(user, request_key), request_key__gt="")
    return next(iter(keyed.filter(club=club)), None)


def correct_play(
    play: Play, draft: PlayDraft, user: User | None, version: int | None = None
) -> Play:
    """A draft that says what the play already says changes nothing, not even the version."""
    with writing(play.club, user) as writer:
        play = _current(play, version)
        checked = check_play(play.club, draft, play_id=play.pk)
        if not restates(checked, play):
            guests = [seat.player for seat in play.seats.all() if seat.player.is_guest]
            replace_play(writer, play, checked, Action.UPDATED)
            players.remove(writer, [guest for guest in guests if guest not in checked.players])
    return _reread(play)


def move_play(
    play: Play,
    direction: Literal["earlier", "later"],
    user: User | None,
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
            day.filter(pk=play.pk).update(position=0)  # out of the way of the unique constraint
            play.position, neighbour.position = neighbour.position, play.position
            for moved in (neighbour, play):
                moved.version += 1
                moved.save()
                writer.touch(moved.moment)
                writer.log(Kind.PLAY, Action.UPDATED, [play_content(moved)])
    return play


def delete_play(play: Play, user: User | None, version: int | None = None) -> None:
    with writing(play.club, user) as writer:
        withdraw_plays(writer, [_current(play, version).pk])


def withdraw_plays(writer: Writer, ids: Iterable[int]) -> None:
    """Delete those of the club's plays that are not deleted yet."""
    for batch in batched(ids, 500):
        plays = list(writer.club.plays.filter(pk__in=batch).with_seats())
        for play in plays:
            play.is_deleted = True
            play.version += 1
            writer.touch(play.moment)
        writer.log(Kind.PLAY, Action.DELETED, map(play_content, plays))
        guests = [s.player for play in plays for s in play.seats.all() if s.player.is_guest]
        Seat.objects.filter(play__in=plays).delete()
        Play.objects.filter(pk__in=[play.pk for play in plays]).update(
            is_deleted=True, version=F("version") + 1
        )
        players.remove(writer, guests)


def restore_play(play: Play, user: User | None) -> Play:
    with writing(play.club, user) as writer:
        play = _reread(play)
        if play.is_deleted:
            draft = _as_deleted(play)
            seats = players.reseat_table(draft.players)
            checked = check_play(play.club, replace(draft, players=seats), play_id=play.pk)
            replace_play(writer, play, checked, Action.RESTORED)
            play_restored.send(Play, play=play)
    return _reread(play)


def restoring_notice(play: Play) -> str:
    """Ask before restoring: what will differ from the play as it was deleted, if anything."""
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

    def facts(finish: Finish) -> Finish:
        return finish._replace(columns=finish.columns or None)  # a count of 0 implies no columns

    return (
        (checked.played_on, checked.variant, checked.location, checked.notes)
        == (play.played_on, play.variant_id, play.location, play.notes)
        and checked.result.places_assigned == play.places_assigned
        and {player: facts(finish) for player, finish in checked.seats()}
        == {seat.player_id: facts(seat.finish) for seat in play.seats.all()}
    )


def check_version(play: Play, version: int | None) -> None:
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


def _digest(user: User | None, request_key: str) -> str:
    """Keys are kept apart by account, so two clients that both count from 1 never collide."""
    if not request_key:
        return ""
    return hashlib.sha256(f"{user.pk if user else ''}:{request_key}".encode()).hexdigest()
