"""Which of the club's players each person in a file is."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import count

from tracker.clubs.models import Club, Player
from tracker.clubs.similar import NameMatcher
from tracker.clubs.text import NAME_LENGTH, clean_name, name_key
from tracker.exchange.importing.report import NewPlayer
from tracker.exchange.models import Import, PlayerKey, digest
from tracker.exchange.reading import Person
from tracker.plays.drafts import SeatDraft
from tracker.plays.roster import Roster

NEAR_MATCHES = 200


class Cast:
    def __init__(self, club: Club, people: Sequence[Person], same_as: Mapping[str, str]) -> None:
        self.club = club
        everyone = list(Player.with_removed.filter(club=club, is_guest=False))
        present = {player.pk: player for player in everyone if not player.is_removed}
        now = {p.pk: present.get(p.merged_into_id or p.pk) for p in everyone}
        self.roster = Roster(club, present.values())
        self._by_name = {player.name_key: player for player in present.values()}
        self._existing_names = [player.name for player in present.values()]
        self._known = {digest(f"uuid:{p.uuid}"): now[p.pk] for p in everyone}
        self._known |= {digest(f"name:{p.name_key}"): now[p.pk] for p in everyone if now[p.pk]}
        self._known |= {k: now.get(pk) for k, pk in club.player_keys.values_list("key", "player")}
        self._meant = {name_key(typed): meant for typed, meant in same_as.items()}
        self._uuids = set(Player.with_removed.filter(club=club).values_list("uuid", flat=True))
        self._cast: dict[Person, Player] = {}
        self._identities = {
            id(player): person.identity
            for person in people
            if (player := self._known.get(digest(person.identity)))
        }
        self._new: dict[int, Player] = {}
        self._seats: Counter[int] = Counter()

    def seat(self, seat: SeatDraft, person: Person | None) -> SeatDraft:
        """The seat, under the name that the roster knows its player by."""
        if seat.guest or not seat.name:
            return seat
        name = self.player(person or Person(seat.name)).name
        return seat if name == seat.name else replace(seat, name=name)

    def player(self, person: Person) -> Player:
        """Unsaved, if new."""
        if person not in self._cast:
            player = self._cast[person] = self._find(person) or self._invent(person)
            if person.identity:
                self._identities.setdefault(id(player), person.identity)
        return self._cast[person]

    def admit(self, players: Iterable[Player]) -> None:
        """Note that these are in something that is added. Call it before they are saved."""
        for player in players:
            if player.pk is None and not player.is_guest:
                self._new[id(player)] = player
            if id(player) in self._new:
                self._seats[id(player)] += 1

    @property
    def newcomers(self) -> list[Player]:
        return list(self._new.values())

    def describe_newcomers(self) -> list[NewPlayer]:
        """A rare new name may also be a slip for a commoner one in the same file."""
        matcher, near = NameMatcher(self._existing_names), {}
        for key, _seats in self._seats.most_common(NEAR_MATCHES):
            near[key] = matcher.closest(self._new[key].name)
            if not near[key] and key not in self._identities:
                matcher.add(self._new[key].name)
        return [NewPlayer(player.name, near.get(key)) for key, player in self._new.items()]

    def remember(self, origin: Import) -> None:
        keys = {_key(person): player for person, player in self._cast.items() if player.pk}
        PlayerKey.objects.bulk_create(
            [PlayerKey(club=self.club, key=k, player=p, origin=origin) for k, p in keys.items()],
            update_conflicts=True,
            unique_fields=["club", "key"],
            update_fields=["player"],
        )

    def _find(self, person: Person) -> Player | None:
        if person.identity and (known := self._known.get(_key(person))):
            return known
        key = name_key(self._name_of(person))
        player = self._by_name.get(key) or self._known.get(digest(f"name:{key}"))
        taken_by = self._identities.get(id(player), person.identity)
        return None if person.identity and taken_by != person.identity else player

    def _invent(self, person: Person) -> Player:
        name = stem = clean_name(self._name_of(person))
        for number in count(2):
            if name_key(name) not in self._by_name:
                break
            name = f"{stem[: NAME_LENGTH - 8]} ({number})"
        player = self._by_name[name_key(name)] = self.roster.find(SeatDraft(name), "players")
        player.is_retired = person.retired
        if person.uuid and person.uuid not in self._uuids:
            self._uuids.add(person.uuid)
            player.uuid = person.uuid
        if person.identity:
            self._known[_key(person)] = player
        return player

    def _name_of(self, person: Person) -> str:
        return self._meant.get(name_key(person.name), person.name)


def _key(person: Person) -> str:
    return digest(person.identity or f"name:{name_key(person.name)}")
