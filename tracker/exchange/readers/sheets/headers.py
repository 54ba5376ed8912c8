"""Find the header row, and what each of its headings stands for."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from tracker.exchange.readers.sheets.dates import spell
from tracker.exchange.readers.sheets.tables import SheetRow
from tracker.exchange.readers.sheets.words import ORDINALS, phrases, plain

SEARCHED_ROWS = 60


class ColumnRole(Enum):
    UUID = auto()
    PLAY = auto()
    GAME = auto()
    """A play's number or a game's title: only the cells tell."""
    DATE = auto()
    YEAR = auto()
    MONTH = auto()
    TIME = auto()
    VARIANT = auto()
    LOCATION = auto()
    NOTES = auto()
    STARTER = auto()
    PLAYER = auto()
    PLAYERS = auto()
    WINNER = auto()
    RESULT = auto()
    COUNT = auto()
    COLUMNS = auto()
    """Counts, unless some cell lists several."""
    LIST = auto()
    PLACE = auto()
    TURN = auto()
    GUEST = auto()
    RETIRED = auto()
    IGNORED = auto()
    UNKNOWN = auto()
    """Perhaps a person."""

    __hash__ = object.__hash__  # looked up for every cell, and Enum's own is slow


DETAILS = {
    *(ColumnRole.WINNER, ColumnRole.RESULT, ColumnRole.COUNT, ColumnRole.COLUMNS, ColumnRole.LIST),
    *(ColumnRole.PLACE, ColumnRole.TURN, ColumnRole.GUEST, ColumnRole.RETIRED, ColumnRole.STARTER),
}

# Of two columns with one role, the one that is named earlier here is read.
_SYNONYMS = {
    ColumnRole.UUID: "play uuid, uuid",
    ColumnRole.PLAY: """play id, game id, match id, play no, game no, match no, play number, game
        number, match number, game nr, game num, play, match, partie, round, no, nr, number, id""",
    ColumnRole.GAME: "game, game name, game title, board game, title, spiel, jeu",
    ColumnRole.DATE: """date, played on, date played, play date, game date, match date, date of
        play, date time, date and time, when, played at, datum, fecha, data, day, played, game
        night, night, evening, session date, timestamp""",
    ColumnRole.YEAR: "year",
    ColumnRole.MONTH: "month",
    ColumnRole.TIME: "start time, time of day, time, started at, uhrzeit",
    ColumnRole.VARIANT: "variant, variation, rules, ruleset, game variant, mode, variante",
    ColumnRole.LOCATION: "location, where, venue, ort, lieu",
    ColumnRole.NOTES: "notes, note, comments, comment, remarks, remark, memo, notizen, kommentar",
    ColumnRole.STARTER: """start player, starting player, starter, who started, started, started by,
        went first, who went first, first to play, first turn""",
    ColumnRole.PLAYER: """player, player name, name, person, participant, who, member, spieler,
        joueur""",
    ColumnRole.PLAYERS: """players, player names, who played, participants, names, people, played
        by, all players, player list, attendees, present, playing, lineup, joueurs, teilnehmer""",
    ColumnRole.WINNER: """winner, who won, won by, winner name, winning player, is winner, won, win,
        winners, victor, champion, wins, sieger, gewinner, gagnant, ganador""",
    ColumnRole.RESULT: "result, outcome, w l, win loss, won lost, win lose, results, ergebnis",
    ColumnRole.COUNT: """column count, number of columns, no of columns, num columns, columns count,
        no columns, count, score, scores, final score, points, pts, punkte""",
    ColumnRole.COLUMNS: """columns claimed, claimed columns, columns won, columns completed,
        columns, completed columns, columns topped, columns taken, cols claimed, cols, col, claimed,
        tops""",
    ColumnRole.LIST: "which columns, column list, columns list, column numbers, which cols, which",
    ColumnRole.PLACE: """place, rank, placing, placement, finish, finishing position, final
        position, ranking, finished, position, pos, platz""",
    ColumnRole.TURN: """turn order, play order, player order, start order, start position,
        starting position, seat, seat order, order, turn""",
    ColumnRole.GUEST: "guest, is guest",
    ColumnRole.RETIRED: "retired",
    ColumnRole.IGNORED: """duration, length, minutes, mins, turns, rounds, rolls, busts, week,
        weekday, season, session, table, event, row, index, number of players, no of players, num
        players, player count, margin, colour, color, rating, team, host, checked, verified, paid,
        games""",
}
_ROLES = {
    phrase.replace(" ", ""): (role, rank)
    for role, synonyms in _SYNONYMS.items()
    for rank, phrase in enumerate(phrases(synonyms))
}
_SEAT_NUMBERS = {
    word: str(number)
    for number, words in enumerate(["a one i", "b two ii", "c three iii", "d four iv", "e five"], 1)
    for word in words.split()
}
_SEAT_WORDS = {*phrases("player, p, name, spieler, joueur, person, participant")}
_WINNERS = {*phrases("winner, winners, winning")}
_OTHERS = {
    **dict.fromkeys(phrases("loser, losers, losing, beat, beaten, defeated, verlierer"), "loser"),
    **dict.fromkeys(
        phrases("opponent, opponents, opp, against, vs, versus, other, others"), "rival"
    ),
}
_SIDES = {"home": "player 1", "my": "player 1", "away": "player 2", "their": "opponent"}
_NOT_A_PERSON = re.compile(
    r"\b(totals?|sum|average|avg|running|cumulative|unnamed|extra|length|duration|minutes|mins"
    r"|time|rounds|turns|rolls|busts|table|week|season|rating|id)\b"
)


class Heading(NamedTuple):
    column: int
    text: str
    role: ColumnRole
    seat: str = ""
    """Whom it is about: "2", "place 2", "winner", "loser", "rival 2", or "@Ada" for a person."""
    rank: int = 0

    @property
    def may_be_a_person(self) -> bool:
        return self.role is ColumnRole.UNKNOWN or plain(self.text) == "victor"


@dataclass(frozen=True)
class Header:
    row: SheetRow
    headings: Sequence[Heading]

    @property
    def width(self) -> int:
        return len(self.row.cells)

    @property
    def understood(self) -> int:
        return sum(heading.role is not ColumnRole.UNKNOWN for heading in self.headings)


def find_header(top: Sequence[SheetRow]) -> Header | None:
    """The first row that has headings for a date and for players. Titles may stand above it."""
    doubtful = None
    for position, row in enumerate(top):
        if any(spell(cell) for cell in row.cells):
            continue
        headings = [Heading(i, text, *_meaning(text)) for i, text in enumerate(row.cells) if text]
        below = top[position + 1 : position + 4]
        dated = next((i for r in below for i, cell in enumerate(r.cells) if _is_date(cell)), None)
        if any(heading.role is ColumnRole.DATE for heading in headings):
            if _has_players(headings) and (dated is not None or not doubtful):
                header = Header(row, headings)
                if dated is not None:
                    return header
                doubtful = header
        elif dated is not None and _is_date(below[0].at(dated)) and not doubtful:
            others = [heading for heading in headings if heading.column != dated]
            if _has_players(others) and _meaning(row.at(dated))[0] in (
                ColumnRole.UNKNOWN,
                ColumnRole.IGNORED,
            ):
                return Header(row, [Heading(dated, row.at(dated), ColumnRole.DATE), *others])
    return doubtful


def _is_date(text: str) -> bool:
    return spell(text) is not None


def _has_players(headings: Sequence[Heading]) -> bool:
    people = [h for h in headings if h.may_be_a_person or h.seat.startswith("@")]
    return len(people) >= 2 or any(
        h.role in (ColumnRole.PLAYER, ColumnRole.PLAYERS) for h in headings
    )


@lru_cache(1024)
def _meaning(text: str) -> tuple[ColumnRole, str, int]:
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", text[:200])
    spaced = spaced.replace("(s)", "s").replace("#", " no ").replace("№", " no ")
    for words in (plain(spaced), plain(re.sub(r"[(\[].*", "", spaced))):
        if known := _ROLES.get(words.replace(" ", "")):
            return known[0], "", known[1]
        if words == "no players" or _NOT_A_PERSON.search(words):
            return ColumnRole.IGNORED, "", 0
        spelt_out = " ".join(_SIDES.get(word, word) for word in words.split())
        spelt_out = words if words == "my" else spelt_out  # alone, it is someone's name
        if seated := _seat_meaning(spelt_out.replace("runner up", "2nd place").split()):
            return seated
    if personal := _personal_meaning(text[:200]):
        return personal
    return ColumnRole.UNKNOWN if plain(text) else ColumnRole.IGNORED, "", 0


def _seat_meaning(words: list[str]) -> tuple[ColumnRole, str, int] | None:
    """For headings such as "P2", "Score B", "3rd place" and "Loser's columns"."""
    side, number, rest = "", "", []
    for word in words:
        if not number and (word.isdigit() or word in _SEAT_NUMBERS):
            number = _SEAT_NUMBERS.get(word, word.lstrip("0"))
        elif not number and word in ORDINALS:
            side, number = "" if "player" in words else "place", str(ORDINALS[word])
        elif word in _OTHERS:
            side = _OTHERS[word]
        elif word not in _SEAT_WORDS and word not in ("no", "of", "for", "players", "names"):
            rest.append(word)
    if side == "place" and rest[:1] == ["place"]:
        del rest[0]
    if not side and not number and rest[:1] and rest[0] in _WINNERS:
        side, rest = "winner", rest[1:]
    seat = f"{side} {number}".strip()
    if not seat:
        return None
    if not rest:
        named = side or _SEAT_WORDS.intersection(words)
        role = ColumnRole.PLAYERS if side in ("loser", "rival") else ColumnRole.PLAYER
        return (role, seat, 0) if named else None
    role, rank = _ROLES.get("".join(rest), (ColumnRole.UNKNOWN, 0))
    return (role, seat, rank) if role in DETAILS else None


def _personal_meaning(text: str) -> tuple[ColumnRole, str, int] | None:
    """For headings such as "Ada's score" and "Columns (Ada)"."""
    words = re.sub(r"['’]s\b|[_:()\[\]]|\s[-–]\s", " ", text).split()
    for cut in range(1, len(words)):
        for name, detail in ((words[:cut], words[cut:]), (words[cut:], words[:cut])):
            role, rank = _ROLES.get(
                plain(" ".join(detail)).replace(" ", ""), (ColumnRole.UNKNOWN, 0)
            )
            if role in (
                ColumnRole.COUNT,
                ColumnRole.COLUMNS,
                ColumnRole.LIST,
                ColumnRole.PLACE,
                ColumnRole.RESULT,
            ):
                return role, f"@{' '.join(name)}", rank
    return None
