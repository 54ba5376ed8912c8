"""What a heading hints at. It is only a hint: `guessing` holds it against the cells."""

import re
from functools import lru_cache
from typing import NamedTuple

from tracker.exchange.readers.sheets.words import ORDINALS, phrases, plain
from tracker.exchange.roles import ColumnRole as R

DETAILS = {R.WINNER, R.RESULT, R.COUNT, R.POINTS, R.COLUMNS, R.PLACE, R.TURN, R.GUEST, R.RETIRED}
"""The roles that can be about one seat."""

_COUNTS = """column count, number of columns, no of columns, num columns, columns count, no columns,
    count, score, scores, final score, points, pts, punkte, punten, puntos, pontos, punti, poang,
    poeng, pisteet, punkty"""
_COUNTS_OR_LISTS = """columns claimed, claimed columns, columns won, columns completed, columns,
    completed columns, columns topped, columns taken, cols claimed, cols, col, claimed, tops,
    spalten, colonnes, columnas, colunas, colonne, kolommen, kolumner, kolumny"""
_STARTERS = """start player, starting player, starter, who started, started, started by, went first,
    who went first, first to play, first turn, startspieler"""
# Of two columns with one role, the one that is named earlier here is read.
_SYNONYMS = {
    R.UUID: "play uuid, uuid",
    R.PLAY: """play id, game id, match id, play no, game no, match no, play number, game number,
        match number, game nr, game num, play, match, partie, round, no, nr, number, id""",
    R.GAME: "game, game name, game title, board game, title, spiel, jeu",
    R.DATE: """date, played on, date played, play date, game date, match date, date of play,
        date time, date and time, when, played at, datum, fecha, data, day, played, game night,
        night, evening, session date, timestamp""",
    R.YEAR: "year, jahr, annee",
    R.MONTH: "month, monat, mois",
    R.TIME: "start time, time of day, time, started at, uhrzeit",
    R.VARIANT: "variant, variation, rules, ruleset, game variant, mode, variante",
    R.LOCATION: "location, where, venue, ort, lieu, lugar",
    R.NOTES: """notes, note, comments, comment, remarks, remark, memo, notizen, kommentar,
        bemerkung, commentaire, notas, bemerkungen, commentaires, remarques, remarque""",
    R.PLAYER: "player, player name, name, person, participant, who, member, spieler, joueur",
    R.PLAYERS: """players, player names, who played, participants, names, people, played by,
        all players, player list, attendees, present, playing, lineup, joueurs, teilnehmer""",
    R.WINNER: """winner, who won, won by, winner name, winning player, is winner, won, win, winners,
        victor, champion, wins, sieger, gewinner, gagnant, ganador, vainqueur, winnaar, vincitore,
        vencedor, vinnare, vinder, vinner, voittaja, zwyciezca, победитель, 勝者, gewonnen, w""",
    R.RESULT: "result, outcome, w l, win loss, won lost, win lose, results, ergebnis",
    R.COUNT: f"{_COUNTS_OR_LISTS}, {_COUNTS}",
    R.COLUMNS: "which columns, column list, columns list, column numbers, which cols, which",
    R.PLACE: """place, rank, placing, placement, finish, finishing position, final position,
        ranking, finished, position, pos, platz, finishing order, finish order""",
    R.TURN: f"""turn order, play order, player order, start order, start position,
        starting position, seat, seat order, order, turn, {_STARTERS}""",
    R.GUEST: "guest, is guest",
    R.RETIRED: "retired",
    R.RATED: "rated, is rated, gewertet",
    R.FRIENDLY: "friendly, is friendly, friendly game, unrated, freundschaftsspiel, partie amicale",
    R.IGNORE: """duration, length, minutes, mins, turns, rounds, rolls, busts, week, weekday,
        season, session, table, event, row, index, number of players, no of players, num players,
        no players, player count, margin, colour, color, rating, team, host, checked, verified,
        paid, games""",
}
_ROLES = {
    phrase.replace(" ", ""): (role, rank)
    for role, synonyms in _SYNONYMS.items()
    for rank, phrase in enumerate(phrases(" ".join(synonyms.split())))
}
_MAY_LIST = {"".join(phrase.split()) for phrase in phrases(_COUNTS_OR_LISTS)}
_STARTS = {"".join(phrase.split()) for phrase in phrases(_STARTERS)}
_SEAT_NUMBERS = {
    word: str(number)
    for number, words in enumerate(["a one i", "b two ii", "c three iii", "d four iv", "e five"], 1)
    for word in words.split()
}
_SEAT_WORDS = {*phrases("player, p, name, spieler, joueur, person, participant")}
_WINNERS = {*phrases("winner, winners, winning, sieger, gewinner, gagnant, ganador")}
_LOSERS = """loser, losers, losing, lost, l, beat, beaten, defeated, verlierer, verloren, perdant,
    perdedor, verliezer"""
_RIVALS = "opponent, opponents, opp, against, vs, versus, other, others, gegner, adversaire"
_OTHERS = dict.fromkeys(phrases(_LOSERS), "loser") | dict.fromkeys(phrases(_RIVALS), "rival")
_SIDES = {"home": "player 1", "my": "player 1", "away": "player 2", "their": "opponent"}
_HAN_DIGITS = str.maketrans("一二三四", "1234")
_PLACE_HEADING = re.compile(
    r"([1-4])(?:\.? ?[º°ª位名등]|\.|e|er|re|ère|ème|o|ste|de|:[ae]"
    r"|\S{0,3} (?:platz|plaats|lugar|puesto|posto|plats|place|miejsce|místo|место))(?: \w+)?",
    re.I,
)
_NOT_A_PERSON = re.compile(
    r"\b(totals?|sum|average|avg|running|cumulative|unnamed|extra|length|duration|minutes|mins|time"
    r"|rounds|turns|rolls|busts|table|week|season|rating|id|elo|margin|diff|streak|e ?mail|referee"
    r"|arbitre|arbitro|schiedsrichter"
    r"|scorer|scorekeeper|(recorded|entered|submitted|logged|reported) by)\b"
)


class Hint(NamedTuple):
    role: R | None = None
    seat: str = ""
    """Whom it is about: "2", "place 2", "winner", "loser", "rival 2", or "@Ada" for a person."""
    rank: int = 0
    may_list: bool = False
    """Such as "Columns", which holds counts unless some cell lists several."""
    starts: bool = False
    """Such as "Who started", as against "Order"."""


@lru_cache(1024)
def hint_of(heading: str) -> Hint:
    if place := _PLACE_HEADING.fullmatch(heading.lstrip("第").translate(_HAN_DIGITS)):
        return Hint(R.PLACE, f"place {place[1]}")
    spaced = _spaced(heading).replace("(s)", "s").replace("#", " no ").replace("№", " no ")
    for words in (plain(spaced), plain(re.sub(r"[(\[].*", "", spaced))):
        if (known := _known(words)).role:
            return known
        if _NOT_A_PERSON.search(words) or re.search("[€$£%]", heading):
            return Hint(R.IGNORE)
        spelt_out = " ".join(_SIDES.get(word, word) for word in words.split())
        spelt_out = words if words == "my" else spelt_out  # alone, it is someone's name
        if seated := _seat_hint(spelt_out.replace("runner up", "2nd place").split()):
            return seated
    return _personal_hint(heading[:200]) or _personal_hint(_spaced(heading)) or Hint()


def heading_words(heading: str) -> list[str]:
    return plain(_spaced(heading)).split()


def mentions(heading: str, role: R) -> bool:
    """Whether any one word of a longer heading, such as "Total points", hints at the role."""
    return any(_known(word).role is role for word in heading_words(heading) if len(word) > 2)


def _spaced(heading: str) -> str:
    return re.sub(r"(?<=[^\W\dA-Z_][^\WA-Z_]|[A-Z][a-z])(?=[A-Z])", " ", heading[:200])


def _known(words: str) -> Hint:
    key = words.replace(" ", "")
    role, rank = _ROLES.get(key, (None, 0))
    return Hint(role, "", rank, key in _MAY_LIST, key in _STARTS)


def _seat_hint(words: list[str]) -> Hint | None:
    """For headings such as "P2", "Score B", "3rd place" and "Loser's columns"."""
    side, number, rest = "", "", []
    for word in words:
        if not number and (word.isdigit() or word in _SEAT_NUMBERS):
            number = _SEAT_NUMBERS.get(word, word.lstrip("0"))
        elif not number and word in ORDINALS:
            side, number = "" if "player" in words else "place", str(ORDINALS[word])
        elif word in _OTHERS and (len(word) > 1 or len(words) == 1):
            side = _OTHERS[word]
        elif word not in _SEAT_WORDS and word not in ("no", "of", "for", "players", "names"):
            rest.append(word)
    if side == "place" and rest[:1] == ["place"]:
        del rest[0]
    if not side and not number and (won := _WINNERS.intersection(rest)):
        side, rest = "winner", [word for word in rest if word not in won]
    seat = f"{side} {number}".strip()
    if not seat:
        return None
    if not rest:
        roles = {"loser": R.LOSER, "rival": R.OPPONENT, "place": R.PLACE, "winner": R.WINNER}
        named = side or _SEAT_WORDS.intersection(words)
        return Hint(roles.get(side, R.PLAYER), seat) if named else None
    detail = _known("".join(rest))
    return detail._replace(seat=seat) if detail.role in DETAILS else None


def _personal_hint(heading: str) -> Hint | None:
    """For headings such as "Ada's score" and "Columns (Ada)"."""
    words = re.sub(r"['’]s\b|[_:()\[\]?]|\s[-–]\s", " ", heading).split()
    for cut in range(1, len(words)):
        for name, rest in ((words[:cut], words[cut:]), (words[cut:], words[:cut])):
            detail = _known(plain(" ".join(rest)))
            is_flag = detail.role is R.WINNER and plain(" ".join(rest)) in ("won", "win", "wins")
            if is_flag or detail.role in (R.COUNT, R.COLUMNS, R.PLACE, R.RESULT):
                return detail._replace(seat=f"@{' '.join(name)}")
    return None
