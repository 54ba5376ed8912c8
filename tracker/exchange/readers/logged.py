"""Plays as general board game trackers log them: flags and free text, made into drafts."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import pairwise
from typing import NamedTuple
from uuid import UUID

from django.utils.translation import gettext as _

from games.results import InvalidResult, Report, Result, settle
from games.variants import MAX_PLAYERS, MIN_PLAYERS, STANDARD, Variant
from tracker.clubs.text import NAME_LENGTH, UNSTORABLE, clean_line, clean_text
from tracker.exchange.readers.sheets.words import ORDINALS
from tracker.exchange.reading import Found, LeftOut, Person, UnreadableFile
from tracker.plays.drafts import PlayDraft, SeatDraft
from tracker.plays.models import LOCATION_LENGTH, NOTES_LENGTH

BGG_GAME_ID = 41
LONGEST_TEXT = 5 * NOTES_LENGTH
"""Readers cut what they keep of any one text to this."""
_HOPELESS = 1000

# With a terminal's colour codes, of which only the first character is a control.
_CONTROLS = re.compile(rf"\x1b\[[0-9;]*m|{UNSTORABLE.pattern}")
_WHOLE_NUMBER = re.compile(r"([+-]?\d{1,18})(?:[.,]0{1,2})?")
_TERM = re.compile(r"[+-]?\s*\d{1,3}")
_SUM = re.compile(r"[+-]?\s*\d{1,3}(?:\s*[+-]\s*\d{1,3}){0,20}\s*[+-]?")
_DAY = re.compile(r"(\d{4})[-/.]?(\d\d?)[-/.]?(\d\d?)(?!\d)")
_NO_SCORE = {"", "-", "–", "—", "?"}


class LoggedSeat(NamedTuple):
    name: str
    guest: bool = False
    person: Person | None = None
    winner: bool = False
    score: str = ""
    rank: int | None = None
    position: str = ""
    started: bool = False


@dataclass(frozen=True, slots=True)
class LoggedPlay:
    number: int
    """In file order, counting the plays of every game."""
    played_on: date | None
    seats: Sequence[LoggedSeat]
    location: str = ""
    notes: str = ""
    variant: Variant = STANDARD
    uuid: UUID | None = None
    keys: Sequence[str] = ()
    excluded: str = ""
    """Why the tracker itself does not count it."""
    rated: bool = True

    @property
    def where(self) -> str:
        if not self.played_on:
            return _("Play %(number)d") % {"number": self.number}
        return _("Play %(number)d (%(date)s)") % {"number": self.number, "date": self.played_on}


def check_is_history(plays: int, without_game: int) -> None:
    """Refuse a file whose first thousand plays all lack a game, which no tracker writes."""
    if plays == without_game == _HOPELESS:
        message = _("The file is damaged: none of its first 1,000 plays says which game it was.")
        raise UnreadableFile(message, "damaged")


def interpret(play: LoggedPlay) -> Found | LeftOut:
    """Keep each detail that fits a valid result, and drop the others."""
    if reason := _reason_to_leave_out(play):
        return LeftOut(play.where, reason)
    turns = _turn_order(play)
    seats = [
        SeatDraft(seat.name, guest=seat.guest, turn_order=turn)
        for seat, turn in zip(play.seats, turns, strict=True)
    ]
    if result := _result(play):
        seats = [
            SeatDraft(
                seat.name,
                guest=seat.guest,
                winner=finish.winner,
                columns_claimed=finish.columns_claimed,
                place=finish.place if result.places_assigned else None,
                turn_order=seat.turn_order,
            )
            for seat, finish in zip(seats, result.finishes, strict=True)
        ]
        missing_winner = ""
    elif any(seat.winner for seat in play.seats):
        missing_winner = _("Several players are marked as the winner.")
    else:
        missing_winner = _("Nobody is marked as the winner.")
    location, notes = fit_line(play.location, LOCATION_LENGTH), _fit_notes(play.notes)
    draft = PlayDraft(
        seats, play.played_on, play.variant.slug, location, notes, play.uuid, play.rated
    )
    people = [seat.person for seat in play.seats]
    return Found(play.where, draft, play.keys, people, missing_winner)


def _reason_to_leave_out(play: LoggedPlay) -> str:
    if play.excluded:
        return play.excluded
    if not play.seats:
        return _("It lists no players.")
    if len(play.seats) < MIN_PLAYERS:
        return _("It lists only one player.")
    if len(play.seats) > MAX_PLAYERS:
        return _("It lists more than %(most)d players.") % {"most": MAX_PLAYERS}
    return "" if play.played_on else _("It has no date in the form YYYY-MM-DD.")


def _settled(variant: Variant, reports: Sequence[Report]) -> Result | None:
    try:
        return settle(variant, reports)
    except InvalidResult:
        return None


def _result(play: LoggedPlay) -> Result | None:
    marked = [seat.winner for seat in play.seats]
    scored = _scored(play)
    if scored and (not any(marked) or marked[[f.winner for f in scored.finishes].index(True)]):
        result = scored
    elif sum(marked) == 1:
        result = settle(play.variant, [Report("", won) for won in marked])
    else:
        return None
    # Ranks only order the losers: these trackers give rank 1 to players who did not win.
    if not any(seat.rank for seat in play.seats):
        return result
    ranked = [
        Report("", finish.winner, finish.columns_claimed, place=seat.rank or None)
        for seat, finish in zip(play.seats, result.finishes, strict=True)
    ]
    return _settled(play.variant, ranked) or result


def _scored(play: LoggedPlay) -> Result | None:
    """The result with scores as columns. One score that is no count discredits them all."""
    one_winner = sum(seat.winner for seat in play.seats) == 1
    reports = []
    for seat in play.seats:
        score = seat.score.strip()
        count = _total(score)
        if count is None and score not in _NO_SCORE:
            return None
        reports.append(Report("", one_winner and seat.winner, count))
    return _settled(play.variant, reports)


def _total(score: str) -> int | None:
    """BG Stats keeps a score as it was typed, such as "2+1" or an unfinished "2+"."""
    if (number := whole_number(score)) is not None or not _SUM.fullmatch(score):
        return number
    return sum(int("".join(term.split())) for term in _TERM.findall(score))


def _turn_order(play: LoggedPlay) -> Sequence[int | None]:
    positions = [_position(seat.position) for seat in play.seats]
    starter = [1 if seat.started else None for seat in play.seats]
    both = [position or first for position, first in zip(positions, starter, strict=True)]
    for turns in (both, positions, starter):
        # Any winner will do: only the turn order is in question.
        reports = [Report("", seat == 0, turn_order=turn) for seat, turn in enumerate(turns)]
        if any(turns) and _settled(play.variant, reports):
            return turns
    return [None] * len(play.seats)


def _position(text: str) -> int | None:
    word = text.strip().rstrip(".").lower()
    return ORDINALS.get(word) or whole_number(word)


def whole_number(text: str) -> int | None:
    match = _WHOLE_NUMBER.fullmatch(text.strip())
    return int(match[1]) if match else None


def is_set(flag: str) -> bool:
    return flag.strip().lower() in {"1", "1.0", "true", "yes", "y"}


def day_of(text: str) -> date | None:
    """Both trackers write the year first; any other order would be a guess."""
    match = _DAY.match(text.strip())
    try:
        return date(*map(int, match.groups())) if match else None
    except ValueError:
        return None


def bgg_keys(play_id: int | None) -> list[str]:
    return [f"bgg:{play_id}"] if play_id else []


def direction(days: Iterable[date | None], usual: int) -> int:
    """1 if a file lists its oldest plays first, -1 if its newest, `usual` if it does not show."""
    trend = sum((a < b) - (a > b) for a, b in pairwise(filter(None, days)))
    return (trend > 0) - (trend < 0) or usual


def fit_line(text: str, limit: int = NAME_LENGTH) -> str:
    """Other trackers have other limits, and no play should be lost to that."""
    text = _CONTROLS.sub(" ", text[:LONGEST_TEXT])
    # Normalising can make a text three times as long.
    return _shorten(clean_line(text, "text", 3 * len(text)), limit)


def _fit_notes(text: str) -> str:
    return _shorten(clean_text(_CONTROLS.sub(" ", text), "notes", len(text)), NOTES_LENGTH)


def _shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"
