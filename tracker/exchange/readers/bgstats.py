"""BG Stats exports and .bgsplay files. Any value may be missing or of the wrong type."""

import json
import re
from array import array
from collections import Counter
from collections.abc import Iterator
from datetime import date
from typing import Any, NamedTuple
from uuid import UUID

from django.utils.translation import gettext as _

from games.variants import MAX_PLAYERS, STANDARD, VARIANTS, Variant
from tracker.clubs.text import name_key
from tracker.exchange.readers.json_files import Sections
from tracker.exchange.readers.logged import (
    BGG_GAME_ID,
    LONGEST_TEXT,
    LoggedPlay,
    LoggedSeat,
    bgg_keys,
    check_is_history,
    day_of,
    direction,
    fit_line,
    interpret,
    is_set,
    whole_number,
)
from tracker.exchange.readers.shelf import Shelf
from tracker.exchange.reading import (
    Found,
    LeftOut,
    Person,
    Reading,
    UnreadableFile,
    check_play_count,
)
from tracker.plays.models import LOCATION_LENGTH

Record = dict[str, Any]

BOARD_SEPARATOR = "／"
_TIME = re.compile(r"(\d\d?):(\d\d)(?::(\d\d))?")
_DIGITS_AS_WORDS = str.maketrans({"4": "four", "5": "five"})


class _Listed(NamedTuple):
    name: str
    seat: LoggedSeat


def read_bgstats(document: Sections | Record) -> Reading:
    section: Sections = document.get if isinstance(document, dict) else document
    for name in ("games", "plays"):
        if not isinstance(section(name), list | Iterator):
            message = _("This BG Stats file is damaged: “%(name)s” is not a list.")
            raise UnreadableFile(message % {"name": name})
    is_ours = {key: _is_cant_stop(game) for key, game in _by_id(section, "games")}
    listed = {key: _listed(record) for key, record in _by_id(section, "players")}
    locations = {
        key: fit_line(_text(place, "name"), LOCATION_LENGTH)
        for key, place in _by_id(section, "locations")
    }
    plays: Shelf[tuple[int, Record]] = Shelf()
    moments: list[str] = []
    days: list[date | None] = []
    seated: set[str] = set()
    unknown = array("L")
    count = 0
    for count, play in enumerate(map(_record, section("plays")), 1):
        check_play_count(count)
        game = _reference(play, "gameRefId")
        if game not in is_ours:
            unknown.append(count)
            check_is_history(count, len(unknown))
        elif is_ours[game]:
            plays.append((count, play))
            moments.append(_moment(play))
            days.append(day_of(_text(play, "playDate")))
            seated |= {_reference(seat, "playerRefId") for seat in _seats(play)} & listed.keys()
    players = _players({key: one for key, one in listed.items() if key in seated})
    step = direction(days, usual=1)
    order = array("L", sorted(range(len(plays))[::step], key=moments.__getitem__))

    def items() -> Iterator[Found | LeftOut]:
        for number in unknown:
            yield LeftOut(LoggedPlay(number, None, []).where, _("Its game is not in the file."))
        for index in order:
            yield interpret(_play(*plays[index], players, locations))

    return Reading(
        "BG Stats",
        items(),
        strict=False,
        people=list(dict.fromkeys(seat.person for seat in players.values() if seat.person)),
        other_games=count - len(plays) - len(unknown),
    )


def _is_cant_stop(game: Record) -> bool:
    if linked := _number(game, "bggId"):
        return linked == BGG_GAME_ID
    return _letters(_text(game, "name")) == "cantstop"


def _moment(play: Record) -> str:
    """Many plays share a placeholder time, and then the order of entry decides."""
    played, entered = _text(play, "playDate"), _text(play, "entryDate")
    day = day_of(played) or day_of(_text(play, "playDateYmd"))
    return f"{day} {_time_of(played)} {day_of(entered) or day} {_time_of(entered or played)}"


def _time_of(text: str) -> str:
    match = _TIME.search(text)
    return "".join(part.zfill(2) for part in match.groups("")) if match else ""


def _listed(record: Record) -> _Listed:
    """A bare seat for one of the file's players, before it is known who has a namesake."""
    name = fit_line(_text(record, "name"))
    if _flag(record, "isAnonymous"):
        return _Listed(name, LoggedSeat("", guest=True))
    if _is_bot(record) or not name:
        return _Listed(name, LoggedSeat(name, guest=True))
    uuid = _uuid(record)
    person = Person(name, f"uuid:{uuid}", uuid) if uuid else None
    return _Listed(name, LoggedSeat(name, person=person))


def _players(seated: dict[str, _Listed]) -> dict[str, LoggedSeat]:
    """A bare seat for each of these players, in the file's order."""
    namesakes = Counter(name_key(one.name) for one in seated.values())
    players = {}
    for key, (name, seat) in seated.items():
        if not seat.guest and not seat.person and namesakes[name_key(name)] > 1:
            # A file's own numbers do not last, so they serve only to tell namesakes apart.
            identity = f"bgstats-player:{fit_line(key, 20)}:{name.lower()}"
            seat = LoggedSeat(name, person=Person(name, identity))
        players[key] = seat
    return players


def _play(
    number: int, play: Record, players: dict[str, LoggedSeat], locations: dict[str, str]
) -> LoggedPlay:
    seats = [_seat(seat, players) for seat in _seats(play)[: MAX_PLAYERS + 1]]
    variant, board = _variant(_text(play, "board"), len(seats))
    uuid, keys = _uuid(play), bgg_keys(_number(play, "bggId"))
    if not uuid and (label := fit_line(_text(play, "uuid"))).strip("0-"):
        keys.append(f"bgstats:{label.lower()}")
    return LoggedPlay(
        number,
        day_of(_text(play, "playDate")) or day_of(_text(play, "playDateYmd")),
        seats,
        location=locations.get(_reference(play, "locationRefId"), ""),
        notes=f"{board}\n{_text(play, 'comments')}",
        variant=variant,
        uuid=uuid,
        keys=keys,
        rated=not _flag(play, "ignored"),
    )


def _seat(seat: Record, players: dict[str, LoggedSeat]) -> LoggedSeat:
    player = players.get(_reference(seat, "playerRefId")) or LoggedSeat("", guest=True)
    guest = player.guest or _is_bot(seat)
    return LoggedSeat(
        player.name or fit_line(_text(seat, "anonymousName")),
        guest,
        None if guest else player.person,
        winner=_flag(seat, "winner"),
        score=_text(seat, "score"),
        rank=_number(seat, "rank"),
        position=_text(seat, "startPosition"),
        started=_flag(seat, "startPlayer"),
    )


def _variant(board: str, player_count: int) -> tuple[Variant, str]:
    """The first variant that `board` names and so many can play, and the rest of `board`."""
    parts = [part.strip() for part in board.split(BOARD_SEPARATOR) if part.strip()]
    if not parts:
        return STANDARD, ""
    known = {
        _letters(name): variant
        for variant in VARIANTS.values()
        for name in (variant.slug, variant.name, _(variant.name))
        if player_count <= variant.max_players
    }
    named = [(part, known[key]) for part in parts if (key := _letters(part)) in known]
    # "Standard" beside "Jumping" is the standard board with the jumping rule.
    part, variant = min(named, key=lambda pair: pair[1] is STANDARD, default=("", STANDARD))
    return variant, ", ".join(other for other in parts if other != part)


def _letters(name: str) -> str:
    return re.sub(r"[\W_ʼ]", "", name_key(name).translate(_DIGITS_AS_WORDS))


def _is_bot(record: Record) -> bool:
    details = record.get("metaData")
    if isinstance(details, str) and "isNpc" in details:
        try:
            details = json.loads(details)
        except (ValueError, RecursionError):
            return False
    return _flag(_record(details), "isNpc")


def _record(value: Any) -> Record:
    return value if isinstance(value, dict) else {}


def _records(values: Any) -> Iterator[Record]:
    if isinstance(values, list | Iterator):
        yield from (value for value in values if isinstance(value, dict))


def _seats(play: Record) -> list[Record]:
    return list(_records(play.get("playerScores")))


def _by_id(section: Sections, name: str) -> Iterator[tuple[str, Record]]:
    return (
        (key, record) for record in _records(section(name)) if (key := _reference(record, "id"))
    )


def _reference(record: Record, name: str) -> str:
    return _text(record, name).strip().removesuffix(".0")[:50]


def _text(record: Record, name: str) -> str:
    value = record.get(name)
    return (
        "" if value is None or isinstance(value, bool | list | dict) else str(value)[:LONGEST_TEXT]
    )


def _number(record: Record, name: str) -> int | None:
    return whole_number(_text(record, name))


def _flag(record: Record, name: str) -> bool:
    return record.get(name) is True or is_set(_text(record, name))


def _uuid(record: Record) -> UUID | None:
    try:
        uuid = UUID(_text(record, "uuid").strip())
    except ValueError:
        return None
    return uuid if uuid.int else None
