"""Which of the club's players each person in a file is."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations, count

from django.utils.translation import gettext as _

from tracker.clubs.models import Club, Player
from tracker.clubs.similar import NameMatcher
from tracker.clubs.text import (
    APOSTROPHES,
    NAME_LENGTH,
    clean_name,
    name_key,
    sort_key,
    spelling_key,
)
from tracker.exchange.answers import NameAnswers
from tracker.exchange.importing.report import NameUse, NewPlayer
from tracker.exchange.models import Import, PlayerKey, digest, own_keys
from tracker.exchange.reading import Person, Reading, UnreadableFile
from tracker.exchange.sealing import PlayersByKey
from tracker.plays.drafts import SeatDraft
from tracker.plays.roster import Roster, pick, spelt

NEAR_MATCHES = 200
LISTED_NAMES = 300
MAX_PEOPLE = 100_000
_MOST_PAIRS = 200_000


class Cast:
    def __init__(self, club: Club, reading: Reading, names: NameAnswers) -> None:
        self.club, self.names = club, names
        present = {player.pk: player for player in club.players.regulars()}
        self.roster = Roster(club, present.values())
        self._existing_names = [player.name for player in present.values()]
        self._known = PlayersByKey(
            {key: one for one in present.values() for key in own_keys(one.uuid, one.name)}
        )
        stored = club.player_keys.values_list("key", "player")
        self._known |= {key: present.get(pk) for key, pk in stored}
        listed = [*reading.distinct_names, *(person.name for person in reading.people)]
        self._distinct = set(map(spelling_key, listed))
        self._uuids = set(Player.with_removed.filter(club=club).values_list("uuid", flat=True))
        self._cast: dict[Person, Player] = {}
        self._identities = {
            id(player): person.identity
            for person in reading.people
            if (player := self._known.get(digest(person.identity)))
        }
        self._new: dict[int, Player] = {}
        self._seats: Counter[int] = Counter()
        self._headings = {column.heading for table in reading.tables for column in table.columns}
        self._met: set[frozenset[str]] = set()
        self._uses: dict[str, NameUse] = {}
        self._namesakes: Counter[str] = Counter()

    def seat(self, seat: SeatDraft, person: Person | None) -> SeatDraft:
        """The seat, under the name that the roster knows its player by."""
        seat = self.names.seat(seat)
        player = None if seat.guest or not seat.name else self.player(person or Person(seat.name))
        name = player.name if player else seat.name
        if seat.name and seat.name not in self._uses and len(self._uses) < LISTED_NAMES:
            is_new = bool(player) and name not in self._existing_names
            self._uses[seat.name] = NameUse(seat.name, name, is_new, seat.guest)
        return seat if name == seat.name else replace(seat, name=name)

    @property
    def uses(self) -> list[NameUse]:
        return sorted(self._uses.values(), key=lambda use: (not use.is_new, sort_key(use.name)))

    def player(self, person: Person) -> Player:
        """Unsaved, if new."""
        if person not in self._cast:
            if len(self._cast) == MAX_PEOPLE:
                raise UnreadableFile(_("The file is over the limit of 100,000 names."), "too_large")
            player = self._cast[person] = self._find(person) or self._invent(person)
            if person.identity:
                self._identities.setdefault(id(player), person.identity)
        return self._cast[person]

    def admit(self, players: Sequence[Player]) -> None:
        """Note that these sit at a table that is stored. Call it before they are saved."""
        is_new = any(one.pk is None or id(one) in self._new for one in players)
        if is_new and len(self._met) < _MOST_PAIRS:
            self._met.update(map(frozenset, combinations([one.name for one in players], 2)))
        for player in players:
            if player.pk is None and not player.is_guest:
                self._new[id(player)] = player
            if id(player) in self._new:
                self._seats[id(player)] += 1

    @property
    def newcomers(self) -> list[Player]:
        return list(self._new.values())

    def describe_newcomers(self) -> list[NewPlayer]:
        """A rare new name may be a slip for a commoner one, unless the two have met."""
        matcher, near = NameMatcher(self._existing_names), {}
        for key, _seats in self._seats.most_common(NEAR_MATCHES):
            name = self._new[key].name
            strangers = (one for one in matcher.resembling(name) if {one, name} not in self._met)
            strangers = (one for one in strangers if not {one, name} <= self._headings)
            near[key] = None if self.names.is_answered(name) else next(strangers, None)
            if not near[key] and key not in self._identities:
                matcher.add(name)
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
        player = self._named(self._name_of(person))
        taken_by = self._identities.get(id(player), person.identity)
        return None if person.identity and taken_by != person.identity else player

    def _named(self, name: str) -> Player | None:
        """By the exact spelling, now or in an earlier file, before any other apostrophe."""
        namesakes = self.roster.called(name)
        if exact := spelt(name, namesakes) or self._known.get(_key(Person(name))):
            return exact
        if namesakes:
            return pick(name, [p for p in namesakes if self._may_be(name, p.name)], "players")
        earlier = (self._known.get(_key(Person(other))) for other in self._respellings(name))
        return next(filter(None, earlier), None)

    def _respellings(self, name: str) -> list[str]:
        """Stored keys are digests, so the only way to find another apostrophe is to try it."""
        others = (spelling_key(name_key(name).replace("'", mark)) for mark in APOSTROPHES)
        return [one for one in others if self._may_be(name, one)] if "'" in name_key(name) else []

    def _may_be(self, name: str, other: str) -> bool:
        """False for two spellings that the file itself holds to be two players."""
        return not {spelling_key(name), spelling_key(other)} <= self._distinct

    def _invent(self, person: Person) -> Player:
        name = stem = clean_name(self._name_of(person))
        for number in count(2 + self._namesakes[stem]):
            namesakes = self.roster.called(name)
            is_mistakable = any(self._may_be(name, one.name) for one in namesakes)
            if not is_mistakable and not spelt(name, namesakes):
                break
            name = f"{stem[: NAME_LENGTH - 8]} ({number})"
            self._namesakes[stem] = number - 2
        player = self.roster.add(name)
        player.is_retired = person.retired
        if person.uuid and person.uuid not in self._uuids:
            self._uuids.add(person.uuid)
            player.uuid = person.uuid
        if person.identity:
            self._known[_key(person)] = player
        return player

    def _name_of(self, person: Person) -> str:
        spellings = [person.name, *self._respellings(person.name)]
        return self.names.meant(next(filter(self.names.is_answered, spellings), person.name))


def _key(person: Person) -> str:
    return digest(person.identity or f"name:{spelling_key(person.name)}")
