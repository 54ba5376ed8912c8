"""The one way to add, change, anonymise, merge and delete a player."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypedDict, Unpack

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.dispatch import Signal
from django.utils.translation import gettext as _

from tracker.clubs.access import Access
from tracker.clubs.models import Club, Player
from tracker.clubs.text import clashes, clean_name, name_key, refusal
from tracker.plays.anonymising import erase
from tracker.plays.contents import player_content
from tracker.plays.drafts import SeatDraft
from tracker.plays.models import Action, Play
from tracker.plays.roster import spelt
from tracker.plays.writing import StaleVersion, Writer, players_merged, writing
from tracker.web.formats import written_date

deleting_player = Signal()
"""Sent with a `player` who is about to be deleted. A receiver may raise `ValidationError`."""

# Beyond `PlayerFields`, since programs written for 1.0.0 could set any column.
_COLUMNS = {name for field in Player._meta.fields for name in (field.name, field.attname)}


class PlayerFields(TypedDict, total=False):
    name: str
    is_retired: bool
    account: User | None


def add_player(club: Club, user: User | None, **fields: Unpack[PlayerFields]) -> Player:
    """Add a regular player, given a `name`, and optionally `is_retired` and `account`."""
    with writing(club, user) as writer:
        player = Player(club=club)
        _assign(player, fields)
        writer.save_player(player, Action.CREATED)
    return player


def update_player(player: Player, user: User | None, **fields: Unpack[PlayerFields]) -> Player:
    """Change any of `name`, `is_retired` and `account`, and leave the rest."""
    with writing(player.club, user) as writer:
        player = _current(player)
        before = player_content(player)
        _assign(player, fields)
        if player_content(player) == before:
            player.save()  # at most the account changed, which the log does not hold
        else:
            writer.save_player(player, Action.UPDATED)
    return player


def check_player(player: Player) -> None:
    """Tidy the name, and refuse a name or an account that another player has."""
    player.name = clean_name(player.name)
    others = player.club.players.regulars().exclude(pk=player.pk or 0)
    if not player.is_guest and (twin := name_holder(player)):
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


def name_holder(player: Player) -> Player | None:
    """Who keeps this player from having the name that they have been given."""
    namesakes = player.club.players.regulars().filter(name_key=name_key(player.name))
    formerly = next((one.name for one in namesakes if one.pk == player.pk), "")
    others = [one for one in namesakes if one.pk != player.pk]
    holders = [one for one in others if clashes(player.name, one.name, formerly)]
    return spelt(player.name, holders) or next(iter(holders), None)


def anonymise_player(
    player: Player, user: User | None, *, also: Sequence[Player] = (), account: User | None = None
) -> Player:
    """Replace the name for good, wherever it stood for this person. Doing it again is harmless.

    `also` and `account` are namesakes and an account that the caller knows to be the same person.
    The player may be a removed one, such as the guest of a deleted play.
    """
    everyone = Player.with_removed.filter(club=player.club, merged_into=None)
    with writing(player.club, user) as writer:
        name = ""
        for one in (player, *also):
            stored = everyone.filter(pk=one.pk).first() or _current(one)
            given = erase(writer, stored, account, name)
            name = name or given
        return everyone.get(pk=player.pk)


def merge_players(player: Player, into: Player, user: User | None) -> Player:
    """Give all of one player's plays to another, and remove the first."""
    with writing(player.club, user) as writer:
        player, into = _current(player), _current(into)
        check_merge(player, into)
        writer.move_seats(player, into)
        Player.with_removed.filter(merged_into=player).update(merged_into=into)
        into.user = into.user or player.user
        player.merged_into = into
        remove(writer, [player])
        into.save()
        players_merged.send(Player, player=player, into=into, writer=writer)
    return into


def delete_player(player: Player, user: User | None) -> None:
    """Remove a player who has no plays."""
    with writing(player.club, user) as writer:
        player = _current(player)
        check_deletable(player)
        remove(writer, [player])


def check_deletable(player: Player) -> None:
    """Refuse a player who has plays, or whom another part needs."""
    if player.seats.exists():
        message = _("%(name)s has plays, so cannot be deleted. Retire or anonymise them instead.")
        raise ValidationError(message % {"name": player}, code="has_plays")
    deleting_player.send(Player, player=player)


def remove(writer: Writer, players: Sequence[Player]) -> None:
    """Remove players who have no seats."""
    for player in players:
        player.is_removed = True
        _link(player, None)
        writer.save_player(player, Action.DELETED)


def reseat(seat: SeatDraft) -> SeatDraft:
    """A seat from the past, pointed at whoever its player is now."""
    player = Player.with_removed.get(pk=seat.player or 0)
    player = player.merged_into or player
    if player.is_removed:
        return replace(seat, player=None, name=player.name, guest=player.is_guest)
    return replace(seat, player=player.pk, name="", guest=False)


def reseat_table(seats: Sequence[SeatDraft]) -> list[SeatDraft]:
    """`reseat` a whole play. Where two seats now mean one player, the other is a guest's."""
    players = Player.with_removed.in_bulk([seat.player for seat in seats])
    pairs = [(was, was.merged_into or was) for was in (players[seat.player] for seat in seats)]
    table, seated = list(seats), list[Player]()
    for number in sorted(range(len(seats)), key=lambda n: [one.is_removed for one in pairs[n]]):
        (was, now), seat = pairs[number], seats[number]
        # A deleted player comes back by name, and so as whoever has that name now.
        is_taken = now.is_removed and any(now.name_key == one.name_key for one in seated)
        if not now.is_guest and (now in seated or is_taken):
            table[number] = replace(seat, player=None, name=was.name, guest=True)
        else:
            table[number] = reseat(seat)
            seated += [] if now.is_guest else [now]
    return table


def check_merge(player: Player, into: Player) -> None:
    """Refuse a merge into a guest, into another club, or of two who sat in one play."""
    if into == player or into.club_id != player.club_id or into.is_guest:
        raise refusal("into", "invalid", _("Choose another regular player of this club."))
    if shared := Play.objects.filter(seats__player=player).filter(seats__player=into).first():
        message = _("%(one)s and %(other)s both sat in play %(id)d of %(date)s, so are two people.")
        day = written_date(shared.played_on, "numeric")
        values = {"one": player, "other": into, "id": shared.pk, "date": day}
        raise refusal("into", "shared_play", message % values)


def _assign(player: Player, fields: PlayerFields) -> None:
    for name, value in fields.items():
        if name == "account":
            _link(player, fields["account"])
        elif name in _COLUMNS:
            setattr(player, name, value)
        else:
            raise TypeError(f"A player has no {name!r}: give name, is_retired or account.")
    check_player(player)


def _link(player: Player, account: User | None) -> None:
    """Linking another account says that the last one was a mistake, so that is not kept."""
    if account != player.user:
        player.user, player.former_user = account, None if account else player.user


def _current(player: Player) -> Player:
    if current := player.club.players.filter(pk=player.pk).first():
        return current
    raise StaleVersion(_("Someone else has merged or deleted %(name)s.") % {"name": player})
