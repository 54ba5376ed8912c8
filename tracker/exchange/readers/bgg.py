"""Saved replies of BoardGameGeek's XML API `plays`: one page, or several joined."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import groupby
from typing import Any, NamedTuple
from xml.sax import ContentHandler, SAXParseException

from defusedxml.expatreader import create_parser
from django.utils.translation import gettext as _

from games.variants import MAX_PLAYERS
from tracker.clubs.text import name_key, spelling_key
from tracker.exchange.readers.logged import (
    BGG_GAME_ID,
    LoggedPlay,
    LoggedSeat,
    bgg_keys,
    day_of,
    direction,
    fit_line,
    interpret,
    is_set,
    whole_number,
)
from tracker.exchange.readers.xml_pages import joined_text
from tracker.exchange.reading import (
    Found,
    LeftOut,
    Person,
    Reading,
    Source,
    UnreadableFile,
    check_play_count,
)
from tracker.web.nesting import MAX_NESTING, too_deep_message

# Past these, the repeats of a play are listed as one entry.
REPEATS_LISTED_PER_PLAY = 20
REPEATS_LISTED_PER_FILE = 10_000

Attributes = dict[str, str]

# The format has no mark for these. BG Stats posts its anonymous player in the user's language.
_NOBODY_IN_PARTICULAR = re.compile(
    r"((player|joueur|jugador|jogador|giocatore|gracz) )?an[oóô]n[yi]e?m\w{0,3}"
    r"( (player|spieler|speler|spelare|spiller|gracz))?( ?#?\d+)?"
    r"|(anon|guest|unknown|bot|automa|\?+)( player)?( ?#?\d+)?"
)
_DOCTYPE = re.compile(r"\s*(?:<!--(?:[^-]|-(?!->))*+-->\s*)*+<!DOCTYPE\s+(html)?", re.IGNORECASE)


class _Entry(NamedTuple):
    play: LoggedPlay
    id: int
    page: int
    quantity: int


@dataclass
class _OpenPlay:
    attributes: Attributes
    item: Attributes | None = None
    players: list[Attributes] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)


def read_bgg(source: Source) -> Reading:
    source.check_size()
    pages = _parse(source.file.read())
    return Reading(
        _("BoardGameGeek XML"),
        _items(pages.entries, pages.people),
        strict=False,
        people=list(pages.people.values()),
        distinct_names=_namesakes_at_one_table(pages.entries),
        other_games=pages.count - len(pages.entries),
    )


def _parse(data: bytes) -> "_Pages":
    pages = _Pages()
    parser = create_parser(forbid_dtd=True)
    parser.setContentHandler(pages)
    try:
        # One root around all the documents. No entity can be declared inside an element.
        parser.feed("<pages>")
        for text in joined_text(data, "plays"):
            if not pages.path[1:] and (doctype := _DOCTYPE.match(text)):
                raise _wrong_document("html" if doctype[1] else "!doctype")
            parser.feed(text)
        # A newer Expat may hold back the last piece until it is told that no more will come.
        getattr(parser, "flush", lambda: None)()
        if pages.path[1:]:
            raise UnreadableFile(_("The XML stops in the middle of a page. Save it again."))
        parser.feed("</pages>")
        parser.close()
    except SAXParseException as error:
        message = _("The XML is damaged at line %(line)d: %(cause)s.")
        values = {"line": error.getLineNumber(), "cause": error.getMessage()}
        raise UnreadableFile(message % values) from None
    if pages.page is None:
        raise UnreadableFile(_("This XML has no <plays> element, so it is not a list of plays."))
    return pages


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


class _Pages(ContentHandler):
    """Keeps the plays of Can't Stop as the parser passes them, and builds no tree."""

    def __init__(self) -> None:
        super().__init__()
        self.path: list[str] = []
        self.page: int | None = None
        self.count = 0
        self.entries: list[_Entry] = []
        self.people: dict[str, Person] = {}
        self._play = _OpenPlay({})

    def startElement(self, name: str, attrs: Any) -> None:  # noqa: N802
        self.path.append(name.rpartition(":")[2].lower())
        match self.path[1:]:
            case ["plays"]:
                self.page = whole_number(attrs.get("page", "")) or 0
            case [root]:
                raise _wrong_document(root)
            case ["plays", "play"]:
                self.count += 1
                check_play_count(self.count)
                self._play = _OpenPlay(dict(attrs.items()))
            case ["plays", "play", "item"]:
                self._play.item = dict(attrs.items())
            case ["plays", "play", "players", "player"] if len(self._play.players) <= MAX_PLAYERS:
                self._play.players.append(dict(attrs.items()))
            case ["plays", *_between, "plays" | "play"]:
                raise UnreadableFile(_("The XML stops in the middle of a page. Save it again."))
            case path if len(path) > MAX_NESTING:
                raise UnreadableFile(too_deep_message(), "too_deep")

    def characters(self, content: str) -> None:
        if self.path[3:4] == ["comments"]:
            self._play.comments.append(content)

    def endElement(self, name: str) -> None:  # noqa: N802
        if self.path[1:] == ["plays", "play"] and not _is_another_game(self._play.item):
            self.entries.append(self._entry(self._play))
        self.path.pop()

    def _entry(self, play: _OpenPlay) -> _Entry:
        values = play.attributes
        play_id = whole_number(values.get("id", ""))
        logged = LoggedPlay(
            self.count,
            day_of(values.get("date", "")),
            [self._seat(player) for player in play.players],
            location=values.get("location", ""),
            notes="".join(play.comments),
            keys=bgg_keys(play_id),
            excluded=_exclusion(play),
        )
        quantity = whole_number(values.get("quantity", "")) or 1
        return _Entry(logged, play_id or 0, self.page or 0, quantity)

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


def _items(entries: list[_Entry], people: dict[str, Person]) -> Iterator[Found | LeftOut]:
    room = REPEATS_LISTED_PER_FILE
    for entry in _in_order_played(entries):
        yield interpret(replace(entry.play, seats=_told_apart(entry.play.seats, people)))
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


def _namesakes_at_one_table(entries: list[_Entry]) -> set[str]:
    """O'Dell and O’Dell are two people if they sat in one play."""
    names: set[str] = set()
    for entry in entries:
        seated = [(name_key(seat.name), seat.name) for seat in entry.play.seats if not seat.guest]
        keys = [key for key, _name in seated]
        names.update(name for key, name in seated if keys.count(key) > 1)
    return names


def _in_order_played(entries: list[_Entry]) -> Iterator[_Entry]:
    """There is no time of day, but ids rise as plays are logged. Hand-made files lack them."""

    def day(entry: _Entry) -> date:
        return entry.play.played_on or date.min

    by_page = sorted(entries, key=lambda entry: entry.page)
    step = direction((entry.play.played_on for entry in by_page), usual=-1)
    for _day, group in groupby(sorted(by_page[::step], key=day), day):
        plays = list(group)
        if all(entry.id > 0 for entry in plays):
            plays.sort(key=lambda entry: entry.id)
        yield from plays


def _repeats(entry: _Entry, most: int) -> Iterator[LeftOut]:
    if entry.quantity - 1 > max(most, 1):
        reason = _("%(count)d repeats: the file has one result for all these games.")
        yield LeftOut(entry.play.where, reason % {"count": entry.quantity - 1})
        return
    for game in range(2, entry.quantity + 1):
        reason = _("A repeat, game %(game)d of %(quantity)d: the file has one result for them all.")
        yield LeftOut(entry.play.where, reason % {"game": game, "quantity": entry.quantity})
