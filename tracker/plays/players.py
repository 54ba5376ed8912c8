"""The one way to add, change, anonymise, merge and delete a player."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any
from uuid import uuid4

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db.models import F
from django.utils.translation import gettext as _

from tracker.clubs.access import Access
from tracker.clubs.models import Club, Player
from tracker.clubs.text import clean_name, name_key, refusal
from tracker.plays.bulk import batched
from tracker.plays.contents import play_content, player_content
from tracker.plays.drafts import SeatDraft
from tracker.plays.models import Action, Change, Kind, Play
from tracker.plays.writing import StaleVersion, Writer, writing


def add_player(club: Club, user: User | None, **fields: Any) -> Player:
    """`fields` are `name`, and optionally `is_retired` and `account`."""
    with writing(club, user) as writer:
        player = Player(club=club)
        _assign(player, **fields)
        _save(writer, player, Action.CREATED)
    return player


def update_player(player: Player, user: User | None, **fields: Any) -> Player:
    """Change any of `name`, `is_retired` and `account`, and leave the rest."""
    with writing(player.club, user) as writer:
        player = _current(player)
        before = player_content(player)
        _assign(player, **fields)
        if player_content(player) == before:
            player.save()  # at most the account changed, which the log does not hold
        else:
            _save(writer, player, Action.UPDATED)
    return player


def check_player(player: Player) -> None:
    """Tidy the name, and refuse a name or an account that another player has."""
    player.name = clean_name(player.name)
    others = player.club.players.regulars().exclude(pk=player.pk or 0)
    if not player.is_guest and (twin := others.filter(name_key=name_key(player.name)).first()):
        if twin.is_retired:
            message = _("%(name)s (player %(id)d) is retired: bring them back, or vary the name.")
        else:
            message = _("%(name)s (player %(id)d) is already in this club.")
        raise refusal("name", "name_taken", message % {"name": twin, "id": twin.pk})
    if player.user:
        if player.is_guest or not Access(player.club, player.user).is_member:
            message = _("Only a member's account can be linked, and not to a guest.")
            raise refusal("user", "cannot_link", message)
        if twin := others.filter(user=player.user).first():
            message = _("That account is already linked to %(name)s.") % {"name": twin}
            raise refusal("user", "account_taken", message)


def anonymise_player(player: Player, user: User | None) -> Player:
    """Replace the name for good: in history too, and for anyone merged into this player."""
    with writing(player.club, user) as writer:
        player = _current(player)
        name = _("Anonymous %(id)d") % {"id": player.pk}
        while player.club.players.filter(name_key=name_key(name)).exclude(pk=player.pk).exists():
            name += "′"
        for former in [player, *Player.with_removed.filter(merged_into=player)]:
            # A file may have supplied the UUID, and would tell whose it was.
            former.name, former.user, former.uuid = name, None, uuid4()
            former.save()
            for change in Change.objects.filter(kind=Kind.PLAYER, object_id=former.pk):
                change.content |= {"name": name, "uuid": str(former.uuid)}
                change.save()
        writer.log(Kind.PLAYER, Action.UPDATED, [player_content(player)])
    return player


def merge_players(player: Player, into: Player, user: User | None) -> Player:
    """Give all of one player's plays to another, and remove the first."""
    with writing(player.club, user) as writer:
        player, into = _current(player), _current(into)
        _check_merge(player, into)
        play_ids = list(player.seats.order_by("play").values_list("play", flat=True))
        player.seats.update(player=into)
        for batch in batched(play_ids, 500):
            plays = Play.objects.filter(pk__in=batch)
            plays.update(version=F("version") + 1)
            moved = list(plays.prefetch_related("seats"))
            writer.log(Kind.PLAY, Action.UPDATED, map(play_content, moved))
            writer.touch(min(play.moment for play in moved))
        Player.with_removed.filter(merged_into=player).update(merged_into=into)
        into.user = into.user or player.user
        player.merged_into = into
        remove(writer, [player])
        into.save()
    return into


def delete_player(player: Player, user: User | None) -> None:
    with writing(player.club, user) as writer:
        player = _current(player)
        check_deletable(player)
        remove(writer, [player])


def check_deletable(player: Player) -> None:
    if player.seats.exists():
        message = _("%(name)s has plays, so cannot be deleted. Retire or anonymise them instead.")
        raise ValidationError(message % {"name": player}, code="has_plays")


def remove(writer: Writer, players: Sequence[Player]) -> None:
    """Remove players who have no seats."""
    for player in players:
        player.is_removed, player.user = True, None
        _save(writer, player, Action.DELETED)


def reseat(seat: SeatDraft) -> SeatDraft:
    """A seat from the past, pointed at whoever its player is now."""
    player = Player.with_removed.get(pk=seat.player or 0)
    player = player.merged_into or player
    if player.is_removed:
        return replace(seat, player=None, name=player.name, guest=player.is_guest)
    return replace(seat, player=player.pk, name="", guest=False)


def _check_merge(player: Player, into: Player) -> None:
    if into == player or into.club_id != player.club_id or into.is_guest:
        raise refusal("into", "invalid", _("Choose another regular player of this club."))
    if shared := Play.objects.filter(seats__player=player).filter(seats__player=into).first():
        message = _("%(one)s and %(other)s both sat in play %(id)d of %(date)s, so are two people.")
        values = {"one": player, "other": into, "id": shared.pk, "date": shared.played_on}
        raise refusal("into", "shared_play", message % values)


def _assign(player: Player, **fields: Any) -> None:
    for name, value in fields.items():
        setattr(player, "user" if name == "account" else name, value)
    check_player(player)


def _save(writer: Writer, player: Player, action: Action) -> None:
    player.save()
    writer.log(Kind.PLAYER, action, [player_content(player)])


def _current(player: Player) -> Player:
    if current := player.club.players.filter(pk=player.pk).first():
        return current
    raise StaleVersion(_("Someone else has merged or deleted %(name)s.") % {"name": player})
