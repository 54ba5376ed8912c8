"""Saved replies of BoardGameGeek's XML API `plays`: one page, or several joined."""

import re
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import groupby
from typing import NamedTuple
from xml.parsers.expat import ErrorString, ExpatError

from django.utils.translation import gettext as _

from games.variants import MAX_PLAYERS
from tracker.clubs.text import name_key, spelling_key
from tracker.exchange.readers.bgg_refusals import check_is_no_refusal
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
from tracker.exchange.readers.xml_pages import joined_text
from tracker.exchange.readers.xml_parsing import Attributes, XmlParser
from tracker.exchange.reading import (
    Found,
    LeftOut,
    Person,
    Reading,
    Source,
    UnreadableFile,
    check_play_count,
)
from tracker.web.nesting import MAX_NESTING

# Past these, the repeats of a play are listed as one entry.
REPEATS_LISTED_PER_PLAY = 20
REPEATS_LISTED_PER_FILE = 10_000
MAX_NAMES = 100_000
_MOST_TAGS_PER_PLAY = 10_000

# The format has no mark for these. BG Stats posts its anonymous player in the user's language.
_NOBODY_IN_PARTICULAR = re.compile(
    r"((player|joueur|jugador|jogador|giocatore|gracz) )?an[oóô]n[yi]e?m\w{0,3}"
    r"( (player|spieler|speler|spelare|spiller|gracz))?( ?#?\d+)?"
    r"|(anon|guest|unknown|bot|automa|\?+)( player)?( ?#?\d+)?"
)
_DOCTYPE = re.compile(r"\s*(?:<!--(?:[^-]|-(?!->))*+-->\s*)*+<!DOCTYPE\s+(html)?", re.IGNORECASE)


class _Entry(NamedTuple):
    play: LoggedPlay
    quantity: int


class _Places:
    """What puts the entries in order, kept as plain numbers."""

    def __init__(self) -> None:
        self._ids, self._pages, self._days = array("q"), array("q"), array("l")

    def add(self, play_id: int, page: int, day: date | None) -> None:
        self._ids.append(play_id)
        self._pages.append(page)
        self._days.append(day.toordinal() if day else 0)

    def in_order_played(self) -> Sequence[int]:
        """There is no time of day, but ids rise as plays are logged. Hand-made files lack them."""
        day = self._days.__getitem__
        indexes = sorted(range(len(self._ids)), key=self._pages.__getitem__)
        step = direction(map(date.fromordinal, filter(None, map(day, indexes))), usual=-1)
        order = array("L")
        for _day, group in groupby(sorted(indexes[::step], key=day), day):
            plays = list(group)
            if all(self._ids[index] > 0 for index in plays):
                plays.sort(key=self._ids.__getitem__)
            order.extend(plays)
        return order


@dataclass
class _OpenPlay:
    attributes: Attributes
    item: Attributes | None = None
    players: list[Attributes] = field(default_factory=list)
    comments: str = ""


def read_bgg(source: Source) -> Reading:
    source.check_size()
    pages = _parse(source.file.read())
    return Reading(
        _("BoardGameGeek XML"),
        _items(pages),
        strict=False,
        people=list(pages.people.values()),
        distinct_names=pages.namesakes,
        other_games=pages.count - len(pages.entries),
    )


def _parse(data: bytes) -> "_Pages":
    _check_at_a_glance(data)
    pages = _Pages()
    parser = XmlParser(pages.start, pages.end, pages.text, deepest=MAX_NESTING + 1)
    try:
        # One root around all the documents. No entity can be declared inside an element.
        parser.feed(b"<pages>")
        for text in joined_text(data, "plays"):
            if not pages.path[1:] and (doctype := _DOCTYPE.match(text)):
                raise _wrong_document("html" if doctype[1] else "!doctype")
            parser.feed(text.encode(errors="replace"))
        if pages.path[1:]:
            raise _cut_short()
        parser.feed(b"</pages>")
        parser.close()
    except ExpatError as error:
        message = _("The XML is damaged at line %(line)d: %(cause)s.")
        values = {"line": error.lineno, "cause": ErrorString(error.code)}
        raise UnreadableFile(message % values) from None
    if pages.page is None:
        raise UnreadableFile(_("This XML has no <plays> element, so it is not a list of plays."))
    return pages


def _check_at_a_glance(data: bytes) -> None:
    """Two faults that parsing would find only at the end of a long file."""
    check_play_count(data.count(b"<play ") + data.count(b"<play>"))
    if data.rfind(b"<play ") > data.rfind(b"</plays") and b"<plays" in data:
        raise _cut_short()


def _cut_short() -> UnreadableFile:
    return UnreadableFile(_("The XML stops in the middle of a page. Save it again."))


def _wrong_document(root: str) -> UnreadableFile:
    if root == "!doctype":
        message = _(
            "The XML has a DOCTYPE, which could declare entities. BoardGameGeek's has none."
        )
    elif root in {"html", "head", "body", "meta"}:
        message = _("This is a web page. Save the XML reply of BoardGameGeek's API instead.")
    elif root in {"div", "error", "errors", "message"}:
        message = _(
            "The file holds an error message from BoardGameGeek in place of plays. "
            "Check the username and save the page again."
        )
    else:
        message = _(
            "This XML starts with <%(root)s>, but BoardGameGeek's plays start with <plays>."
        )
        message %= {"root": fit_line(root)}
    return UnreadableFile(message)


class _Pages:
    """Keeps the plays of Can't Stop as the parser passes them, and builds no tree."""

    def __init__(self) -> None:
        self.path: list[str] = []
        self.page: int | None = None
        self.count = 0
        self.entries: Shelf[_Entry] = Shelf()
        self.places = _Places()
        self.people: dict[str, Person] = {}
        self.namesakes: set[str] = set()
        self._names: set[str] = set()
        self._play = _OpenPlay({})
        self._without_game = self._tags = 0

    def start(self, name: str, values: Attributes) -> None:
        self.path.append(name.lower())
        self._tags += 1
        match self.path[1:]:
            case ["plays", "play", "players", "player"] if len(self._play.players) <= MAX_PLAYERS:
                self._play.players.append(values)
            case ["plays", "play"]:
                self.count += 1
                check_play_count(self.count)
                self._play, self._tags = _OpenPlay(values), 0
            case ["plays", "play", "item"]:
                self._play.item = values
            case ["plays"]:
                self.page = whole_number(values.get("page", "")) or 0
            case [root]:
                raise _wrong_document(root)
            case ["plays", *_between, "plays" | "play"]:
                raise _cut_short()
        if self._tags > _MOST_TAGS_PER_PLAY:
            raise UnreadableFile(_("The XML is damaged: 10,000 tags in a row hold no new play."))

    def text(self, content: str) -> None:
        if len(self.path) == 1:
            check_is_no_refusal(content[:1000])
        elif self.path[3:4] == ["comments"] and len(self._play.comments) < LONGEST_TEXT:
            self._play.comments = (self._play.comments + content)[:LONGEST_TEXT]

    def end(self, _name: str) -> None:
        if len(self.path) == 3 and self.path[2] == "play":
            self._without_game += self._play.item is None
            check_is_history(self.count, self._without_game)
            if not _is_another_game(self._play.item):
                self._keep(self._play)
        self.path.pop()

    def _keep(self, play: _OpenPlay) -> None:
        values = play.attributes
        play_id = whole_number(values.get("id", ""))
        logged = LoggedPlay(
            self.count,
            day_of(values.get("date", "")),
            [self._seat(player) for player in play.players],
            location=values.get("location", ""),
            notes=play.comments,
            keys=bgg_keys(play_id),
            excluded=_exclusion(play),
        )
        self.entries.append(_Entry(logged, whole_number(values.get("quantity", "")) or 1))
        self.places.add(play_id or 0, self.page or 0, logged.played_on)
        self.namesakes.update(_namesakes(logged.seats))
        self._names.update(seat.name for seat in logged.seats)
        if max(len(self._names), len(self.people)) > MAX_NAMES:
            raise UnreadableFile(
                _("The file is over the limit of 100,000 players."), "too_many_entries"
            )

    def _seat(self, player: Attributes) -> LoggedSeat:
        name, username = fit_line(player.get("name", "")), fit_line(player.get("username", ""))
        nobody = not name or bool(_NOBODY_IN_PARTICULAR.fullmatch(name_key(name)))
        if nobody and username:
            name, nobody = username, False
        person = None
        if (member := whole_number(player.get("userid", "")) or 0) > 0 and not nobody:
            identity = f"bgg-user:{member}"
            known = self.people.get(identity)
            if not known or known.name == username:
                known = self.people[identity] = Person(name, identity)
            person = known
        return LoggedSeat(
            name,
            nobody,
            person,
            winner=is_set(player.get("win", "")),
            score=player.get("score", ""),
            position=player.get("startposition", ""),
        )


def _is_another_game(item: Attributes | None) -> bool:
    if item is None:
        return False
    kind = item.get("objecttype", "thing").strip().lower()
    return (kind, whole_number(item.get("objectid", ""))) != ("thing", BGG_GAME_ID)


def _exclusion(play: _OpenPlay) -> str:
    if play.item is None:
        return _("It does not say which game was played.")
    if is_set(play.attributes.get("incomplete", "")):
        return _("It is marked as unfinished.")
    if is_set(play.attributes.get("nowinstats", "")):
        return _("It is marked as excluded from win statistics.")
    return ""


def _items(pages: _Pages) -> Iterator[Found | LeftOut]:
    room = REPEATS_LISTED_PER_FILE
    for index in pages.places.in_order_played():
        entry = pages.entries[index]
        yield interpret(replace(entry.play, seats=_told_apart(entry.play.seats, pages.people)))
        repeats = list(_repeats(entry, min(room, REPEATS_LISTED_PER_PLAY)))
        room -= len(repeats)
        yield from repeats


def _told_apart(logged: Sequence[LoggedSeat], people: dict[str, Person]) -> list[LoggedSeat]:
    """A member has one name throughout. A second seat with only the same name is a guest."""
    taken = {spelling_key(people[seat.person.identity].name) for seat in logged if seat.person}
    seats = []
    for seat in logged:
        if seat.person:
            person = people[seat.person.identity]
            seats.append(seat._replace(name=person.name, person=person))
        elif (key := spelling_key(seat.name)) in taken:
            seats.append(seat._replace(guest=True))
        else:
            seats.append(seat)
            taken.add(key)
    return seats


def _namesakes(seats: Sequence[LoggedSeat]) -> list[str]:
    """O'Dell and O’Dell are two people if they sat in one play."""
    seated = [(name_key(seat.name), seat.name) for seat in seats if not seat.guest]
    keys = [key for key, _name in seated]
    return [name for key, name in seated if keys.count(key) > 1]


def _repeats(entry: _Entry, most: int) -> Iterator[LeftOut]:
    if entry.quantity - 1 > max(most, 1):
        reason = _("%(count)d repeats: the file has one result for all these games.")
        yield LeftOut(entry.play.where, reason % {"count": entry.quantity - 1})
        return
    for game in range(2, entry.quantity + 1):
        reason = _("A repeat, game %(game)d of %(quantity)d: the file has one result for them all.")
        yield LeftOut(entry.play.where, reason % {"game": game, "quantity": entry.quantity})
