"""Names in cells: alone or in lists, perhaps with a score or a star beside them."""

import re
from collections.abc import Collection
from dataclasses import replace
from functools import lru_cache

from tracker.clubs.text import name_key
from tracker.exchange.readers.sheets import words
from tracker.exchange.readers.sheets.conventions import unguard
from tracker.plays.drafts import SeatDraft

_BRACKETS = r"\([^()]{0,60}\)|\[[^\[\]]{0,60}\]"
_JOINS = r"[,;&+/|\n\r•·>、，]|\s(?:and|und|et|en|y|e|och|og|ja|i|és|и|vs?\.?|versus|-|–)\s"
_ANY_JOIN = re.compile(rf"{_BRACKETS}|({_JOINS})")
_STRONG_JOIN = re.compile(rf"{_BRACKETS}|([;|\n\r])")
_SURNAME_FIRST = re.compile(r"[^,;|\n]+,[^,;|\n]+([;|\n][^,;|\n]+,[^,;|\n]+)+")
_ANNOTATED = re.compile(r"(.+?)\s*(?:[(\[]([^()\[\]]+)[)\]]|[:=]\s*([0-9][0-9 ]*)|([*★🏆👑]))")
_UNKNOWN_PEOPLE = """guest, anonymous, anon, visitor, unknown, stranger, random, randomer, rando,
    someone, somebody, passer-by, passerby, newcomer, outsider, non-member, no name, unnamed,
    plus one, +1, walk-in, walk in, drop-in, drop in, n.n., n. n., n.n, nn, gast, unbekannt,
    fremder, invité, invitée, inconnu, inconnue, invitado, invitada, desconocido, desconocida,
    convidado, convidada, visitante, ospite, sconosciuto, onbekend, gäst, gæst, gjest, okänd,
    ukendt, ukjent, vieras, gość, vendég, misafir, гость, гість, ゲスト, 게스트, 손님, 客人, tamu"""
_ANONYMOUS = re.compile(
    rf"(an? |some )?({'|'.join(map(re.escape, words.phrases(_UNKNOWN_PEOPLE)))}|\?+)"
    r"( (player|person|guy|opponent))?( ?#?[0-9])?( \(.*\))?",
    re.I,
)
_BEAT = re.compile(r"\s(?:beats?|def\.?|defeat(?:ed|s)|won against|schlägt|bat)\s|>")
_SCORE_BETWEEN = re.compile(r"(\D+?)\s+([0-7])\s*[-–:]\s*([0-7])\s+(\D+)")
_TRAILING_COUNT = re.compile(r"(.*\D)\s([0-7])")
_LONGEST = 400

folded = lru_cache(8192)(name_key)


def split_names(text: str) -> list[str]:
    if len(text) > _LONGEST:
        return [text]
    text = re.sub(r"[^\S\n\r]+", " ", text).replace(" AND ", " and ").replace(" And ", " and ")
    text = _BEAT.sub("," if "," in text else ";", text)
    join = _STRONG_JOIN if _SURNAME_FIRST.fullmatch(text) else _ANY_JOIN
    names = join.sub(lambda found: "\0" if found[1] else found[0], text).split("\0")
    return [name.strip() for name in names if name.strip().casefold() not in words.NOTHING]


def read_names(text: str) -> list[SeatDraft]:
    """Such as "Ada, Ben", "Ada 3, Ben 1", "Ada 3-1 Ben", "Ada beat Ben 3-1" or "1. Ada 2. Ben"."""
    if len(text) > _LONGEST:
        return [read_name(text)]
    if found := _SCORE_BETWEEN.fullmatch(text):
        text = f"{found[1]} ({found[2]}); {found[4]} ({found[3]})"
    if re.match(r"1[.)]\s*[^\W\d]", text):
        _nothing, *parts = re.split(r"(?:^|[\s,;]+)([1-4])[.)]\s*", text)
        pairs = zip(parts[::2], parts[1::2], strict=True)
        return [replace(one, place=int(n)) for n, names in pairs for one in _listed(names)]
    rest, score = words.split_score(text)
    if is_scored := len(score) == len(seats := _listed(rest)) > 1:
        seats = [replace(one, columns_claimed=n) for one, n in zip(seats, score, strict=True)]
    seats = seats if is_scored else _listed(text)
    if len(seats) > 1 and _BEAT.search(text):
        seats[0] = replace(seats[0], winner=True)
    return seats


def _listed(text: str) -> list[SeatDraft]:
    names = split_names(text)
    counted = [found for name in names if (found := _TRAILING_COUNT.fullmatch(name[:_LONGEST]))]
    if len({found[1] for found in counted}) == len(names) > 1:  # "Ada 3, Ben 1", not "Bot 1, Bot 2"
        names = [f"{found[1].rstrip(':=')} ({found[2]})" for found in counted]
    return [read_name(name) for name in names]


def without_count(text: str) -> str:
    """Such as "Ada" for "Ada 3"."""
    found = _TRAILING_COUNT.fullmatch(text[:_LONGEST])
    return found[1] if found else text


def have_counts(cells: Collection[str]) -> bool:
    """Whether the names go "Ada 3" and "Ada 1", as against "Bot 1" and "Bot 2"."""
    counted = [cell for cell in cells if without_count(cell) != cell]
    people = set(map(without_count, counted))
    has_winners = any(cell[-1] > "2" for cell in counted)
    return len(counted) > 0.9 * len(cells) and 1 < len(people) < len({*counted}) and has_winners


def read_name(text: str) -> SeatDraft:
    """Such as "Ada", "Ada (3)", "Ada (6 7 8)", "Ada*" or "Kim (guest)"."""
    text = re.sub(r"^([*★🏆👑])\s*([^*]+)$", r"\2\1", text)
    found = _ANNOTATED.fullmatch(text) if len(text) < _LONGEST else None
    if found:
        note = (found[2] or found[3] or found[4]).strip()
        if (count := words.whole_number(note)) is not None and count <= 12:
            return replace(read_name(found[1]), columns_claimed=count)
        if words.lists_several(note):
            return replace(read_name(found[1]), columns=words.read_list(note, text))
        if words.mark(note) in words.WON:
            return replace(read_name(found[1]), winner=True)
        if _ANONYMOUS.fullmatch(note) and note != "?":
            return replace(read_name(found[1]), guest=True)
        if note == "?":
            return read_name(found[1])
    return SeatDraft(unguard(text), guest=bool(_ANONYMOUS.fullmatch(text)))
