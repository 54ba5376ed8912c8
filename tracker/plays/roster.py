"""Which player a seat means."""

from collections.abc import Collection, Iterable, Sequence

from django.db.models import Q
from django.utils.text import get_text_list
from django.utils.translation import gettext as _

from tracker.clubs.guests import GUEST
from tracker.clubs.models import Club, Player
from tracker.clubs.text import NAME_LENGTH, clean_line, clean_name, name_key, refusal, spelling_key
from tracker.plays.drafts import SeatDraft
from tracker.plays.models import Seat


class Roster:
    """Finds a club's players, and makes unsaved ones for new names. It writes nothing."""

    def __init__(self, club: Club, players: Iterable[Player]) -> None:
        self.club = club
        self._by_id = {player.pk: player for player in players}
        self._by_key: dict[str, list[Player]] = {}
        for player in self._by_id.values():
            if not player.is_guest:
                self._by_key.setdefault(player.name_key, []).append(player)
        self._found: dict[str, Player] = {}  # a file repeats its spellings

    @classmethod
    def for_seats(cls, club: Club, seats: Collection[SeatDraft]) -> "Roster":
        ids = [seat.player for seat in seats if seat.player and 0 < seat.player < 2**63]
        keys = [name_key(seat.name) for seat in seats if _storable(seat.name)]
        named = Q(club=club, pk__in=ids) | Q(club=club, name_key__in=keys, is_guest=False)
        return cls(club, Player.objects.filter(named))

    def find(self, seat: SeatDraft, field: str, play_id: int | None = None) -> Player:
        """`field` names the seat in errors; `play_id` is the play being corrected, if any."""
        if seat.player is not None:
            return self._by_number(seat, field, play_id)
        if seat.guest:
            name = clean_line(seat.name, f"{field}.name", NAME_LENGTH) or GUEST
            return Player(club=self.club, name=name, name_key=name_key(name), is_guest=True)
        if not seat.name:
            message = _("A seat needs a name, a player's id, or to be marked as a guest.")
            raise refusal(f"{field}.name", "required", message)
        if seat.name not in self._found:
            name = clean_name(seat.name, f"{field}.name")
            player = pick(name, self.called(name), f"{field}.name")
            self._found[seat.name] = player or self.add(name)
        return self._found[seat.name]

    def called(self, name: str) -> Sequence[Player]:
        """More than one only where their apostrophes alone tell them apart."""
        return self._by_key.get(name_key(name), ())

    def add(self, name: str) -> Player:
        """A new player, of a clean name that nobody spells the same way."""
        player = self._found[name] = Player(club=self.club, name=name, name_key=name_key(name))
        self._by_key.setdefault(player.name_key, []).append(player)
        return player

    def _by_number(self, seat: SeatDraft, field: str, play_id: int | None) -> Player:
        player = self._by_id.get(seat.player or 0)
        if not player:
            message = _("This club has no player %(id)d.") % {"id": seat.player}
            raise refusal(f"{field}.player", "no_such_player", message)
        if player.is_guest:
            if Seat.objects.filter(player=player).exclude(play_id=play_id or 0).exists():
                message = _("%(name)s was a guest in another play.") % {"name": player}
                raise refusal(f"{field}.player", "guest_seated", message)
            if seat.name and seat.name != player.name:
                return self.find(SeatDraft(seat.name, guest=True), field)
        elif seat.guest:
            message = _("%(name)s is not a guest: leave out the id to seat one.") % {"name": player}
            raise refusal(f"{field}.guest", "not_a_guest", message)
        elif seat.name and name_key(seat.name) != player.name_key:
            message = _("Player %(id)d is called %(name)s: send the id or a name, not both.")
            values = {"id": player.pk, "name": player}
            raise refusal(f"{field}.name", "name_disagrees", message % values)
        return player


def spelt(name: str, namesakes: Iterable[Player]) -> Player | None:
    """The one whose apostrophes are those of the name."""
    return next((one for one in namesakes if spelling_key(one.name) == spelling_key(name)), None)


def pick(name: str, namesakes: Sequence[Player], field: str) -> Player | None:
    """Which of the players of a name is meant. Between two, only an exact spelling picks."""
    if len(namesakes) < 2:
        return namesakes[0] if namesakes else None
    if exact := spelt(name, namesakes):
        return exact
    message = _("%(name)s could be %(players)s. Use the same apostrophe as the one who played.")
    players = get_text_list([one.name for one in namesakes], _("or"))
    raise refusal(field, "ambiguous_name", message % {"name": name, "players": players})


def _storable(name: str) -> bool:
    return "\x00" not in name and name == name.encode(errors="replace").decode()
