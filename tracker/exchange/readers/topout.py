"""Read Topout's own JSON, of this version or any earlier one."""

import pickle
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import fields
from datetime import date
from typing import Any, TypeVar
from uuid import UUID

from django.db import models
from django.utils.translation import gettext as _

from games.logbook import ENTRY_TYPES, Entry, read_entry
from games.variants import VARIANTS
from tracker.clubs.models import Measure
from tracker.exchange.readers.json_files import Sections
from tracker.exchange.reading import (
    Found,
    FoundLiveGame,
    FoundSeason,
    FoundTable,
    FoundTournament,
    Item,
    Mistake,
    Person,
    Reading,
    UnreadableFile,
)
from tracker.exchange.writers.topout import VERSION
from tracker.live.models import MAX_EVENTS, Mode, Status
from tracker.plays.drafts import FACTS, PlayDraft, SeatDraft
from tracker.plays.models import NOTES_LENGTH
from tracker.tournaments.models import MAX_ENTRANTS, Attendance, Format

Value = TypeVar("Value")
People = dict[str, Person]
_UNSAID = PlayDraft([])

_REQUIRED: Any = object()
# Far past what the rules allow, so that they word the usual mistakes. These only bound memory.
_LONGEST_TEXT = 300
_LONGEST_LIST = 20
_LONGER = {"notes": 5 * NOTES_LENGTH, "events": MAX_EVENTS}
_LONGER |= dict.fromkeys(["entrants", "seating", "tables"], 2 * MAX_ENTRANTS)


class BadField(Exception):
    def __init__(self, name: str) -> None:
        super().__init__(
            _("“%(name)s” is missing, or has a value it cannot have.") % {"name": name}
        )


class _PackedLog(Sequence[Entry]):
    """Compressed until it is gone through, since the importer holds many games at a time."""

    def __init__(self, entries: list[Entry]) -> None:
        self._length, self._packed = len(entries), zlib.compress(pickle.dumps(entries), 1)

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[Entry]:
        yield from pickle.loads(zlib.decompress(self._packed))

    def __getitem__(self, index: Any) -> Any:
        return list(self)[index]


def read_topout(section: Sections) -> Reading:
    version = section("version")
    if type(version) not in (int, float) or not 1 <= version < 1000:
        raise UnreadableFile(_("This Topout export is damaged: it has no version."))
    if version > VERSION:
        message = _("This export is of version %(version)d, from a newer Topout. Upgrade first.")
        raise UnreadableFile(message % {"version": version}, "newer_version")
    try:
        settings = _settings(section("club") or {})
        people = {str(one.uuid): one for one in map(_person, _records(section, "players"))}
    except BadField as fault:
        message = _("The export’s club or players are damaged: %(fault)s") % {"fault": fault}
        raise UnreadableFile(message) from None
    return Reading(
        _("Topout export"),
        _items(section, people),
        people=list(people.values()),
        adds_everyone=True,
        club_settings=settings,
    )


def _items(section: Sections, people: People) -> Iterator[Item]:
    kinds: list[tuple[str, str, Callable[[str, Any, People], Item]]] = [
        ("seasons", _("Season %(number)d"), _season),
        ("plays", _("Play %(number)d"), _play),
        ("live_games", _("Live game %(number)d"), _live_game),
    ]
    if section("tournaments") is not None:  # 1.0.0 had none
        kinds.append(("tournaments", _("Tournament %(number)d"), _tournament))
    for key, label, read in kinds:
        for number, record in enumerate(_records(section, key), start=1):
            where = label % {"number": number}
            try:
                yield read(where, record, people)
            except BadField as fault:
                yield Mistake(where, str(fault))


def _records(section: Sections, key: str) -> Any:
    if isinstance(records := section(key), list | Iterator):
        return records
    raise UnreadableFile(_("The export has no list of “%(key)s”.") % {"key": key})


def _get(record: Any, name: str, kind: type, default: Any = _REQUIRED) -> Any:
    value = record.get(name) if type(record) is dict else _REQUIRED
    if type(value) is kind:
        if isinstance(value, str | list):
            usual = _LONGEST_TEXT if kind is str else _LONGEST_LIST
            if len(value) > _LONGER.get(name, usual):
                raise BadField(name)
        return value
    if kind is int and type(value) is float and value.is_integer():
        return int(value)
    if value is None and default is not _REQUIRED:
        return default
    raise BadField(name)


def _parsed(record: Any, name: str, parse: Callable[[str], Value]) -> Value:
    try:
        return parse(_get(record, name, str))
    except (ValueError, KeyError):
        raise BadField(name) from None


def _numbers(record: Any, name: str) -> list[int] | None:
    values = _get(record, name, list, None)
    return None if values is None else [_get({name: value}, name, int) for value in values]


def _settings(club: Any) -> dict[str, Any]:
    if not club:
        return {}
    fewest = _get(club, "champion_min_plays", int)
    if not 0 <= fewest < 2**15:
        raise BadField("champion_min_plays")
    measures = {name: _parsed(club, name, Measure) for name in ("ranked_by", "seasons_ranked_by")}
    return {"champion_min_plays": fewest, **measures}


def _person(record: Any) -> Person:
    uuid = _parsed(record, "uuid", UUID)
    return Person(
        _get(record, "name", str), f"uuid:{uuid}", uuid, _get(record, "retired", bool, False)
    )


def _who(seat: Any, people: People) -> Person | str:
    if _get(seat, "guest", bool, False):
        name: str = _get(seat, "name", str, "")
        return name
    return _parsed(seat, "player", lambda uuid: people[uuid.lower()])


def _season(where: str, record: Any, people: People) -> FoundSeason:
    days = (_parsed(record, name, date.fromisoformat) for name in ("starts_on", "ends_on"))
    return FoundSeason(_get(record, "name", str), *days)


def _play(where: str, record: Any, people: People) -> Found:
    assigned = _get(record, "places_assigned", bool, False)
    seated = [(seat, _who(seat, people)) for seat in _get(record, "players", list)]
    seats = [
        SeatDraft(
            name=who if isinstance(who, str) else who.name,
            guest=isinstance(who, str),
            winner=_get(seat, "winner", bool, False),
            columns_claimed=_get(seat, "columns_claimed", int, None),
            columns=_numbers(seat, "columns"),
            place=_get(seat, "place", int, None) if assigned else None,
            turn_order=_get(seat, "turn_order", int, None),
        )
        for seat, who in seated
    ]
    facts = {name: _fact(record, name) for name in FACTS if name != "table"}
    draft = PlayDraft(seats, uuid=_parsed(record, "uuid", UUID), **facts)
    return Found(where, draft, people=[None if isinstance(p, str) else p for _seat, p in seated])


def _fact(record: Any, name: str) -> Any:
    """A file from before a fact existed gives its default."""
    field = FACTS[name]
    if isinstance(field, models.DateField):
        return _parsed(record, name, date.fromisoformat)
    kinds = [(models.BooleanField, bool), (models.IntegerField, int)]
    kind = next((kind for base, kind in kinds if isinstance(field, base)), str)
    return _get(record, name, kind, getattr(_UNSAID, name))


def _live_game(where: str, record: Any, people: People) -> FoundLiveGame:
    settings = {
        "played_on": _parsed(record, "played_on", date.fromisoformat),
        "variant_id": _parsed(record, "variant", VARIANTS.__getitem__).slug,
        "mode": _parsed(record, "mode", Mode),
        "rated": _get(record, "rated", bool, True),
        "status": _parsed(record, "status", Status),
        "hide_odds": _get(record, "hide_odds", bool, False),
        "hide_sums": _get(record, "hide_sums", bool, False),
    }
    return FoundLiveGame(
        where,
        _parsed(record, "uuid", UUID),
        settings,
        [_who(seat, people) for seat in _get(record, "players", list)],
        _parsed(record, "play", UUID) if record.get("play") else None,
        _PackedLog([_entry(event) for event in _get(record, "events", list)]),
    )


def _tournament(where: str, record: Any, people: People) -> FoundTournament:
    def person(uuid: Any) -> Person:
        return _parsed({"player": uuid}, "player", lambda text: people[text.lower()])

    def table(said: Any) -> FoundTable:
        players = [person(uuid) for uuid in _get(said, "players", list)]
        uuids = (
            _parsed(said, key, UUID) if said.get(key) else None for key in ("play", "live_game")
        )
        return FoundTable(players, *uuids)

    settings = {
        "name": _get(record, "name", str),
        "format": _parsed(record, "format", Format),
        "rounds": _get(record, "rounds", int, None),
        "table_size": _get(record, "table_size", int),
        "variant_id": _parsed(record, "variant", VARIANTS.__getitem__).slug,
        "final": _get(record, "final", bool, False),
        "created_on": _parsed(record, "created_on", date.fromisoformat),
    }
    entrants = {
        person(_get(one, "player", str)): _parsed(one, "status", Attendance)
        for one in _get(record, "entrants", list)
    }
    seating = [[*map(table, _get(one, "tables", list))] for one in _get(record, "seating", list)]
    return FoundTournament(where, _parsed(record, "uuid", UUID), settings, entrants, seating)


def _entry(event: Any) -> Entry:
    record = {"type": _get(event, "type", str)}
    for field in fields(_parsed(event, "type", ENTRY_TYPES.__getitem__)):
        name = field.name
        record[name] = _get(event, name, int) if field.type is int else _numbers(event, name) or []
    return read_entry(record)
