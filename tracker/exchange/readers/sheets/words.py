"""What single cells mean: numbers, marks, places, lists of columns and variants."""

import re
import unicodedata
from functools import lru_cache

from django.utils.translation import gettext as _

from games.notation import UnreadableColumns, read_columns
from games.variants import STANDARD, VARIANTS
from tracker.exchange.readers.sheets.tables import Unclear


def phrases(text: str) -> list[str]:
    return [phrase.strip() for phrase in text.split(",")]


NOTHING = {"", *phrases("-, --, ---, –, —, ., n/a, #n/a, na, null, nan, \\n")}
UNKNOWN = {"?", "??", "???", "unknown"}
YES = {*phrases("yes, y, true, t, 1, x, ✓, ✔, ☑, ✅, √, ja, j, oui, si, sí, wahr, vrai, on")}
NO = {*phrases("no, n, false, f, 0, ✗, ✘, ☐, ❌, nein, nee, non, falsch, faux, off")}
WON = {*phrases("w, win, wins, won, winner, victory, *, ★, ⭐, 🏆, 🥇, 👑, sieg, gewonnen")}
LOST = {*phrases("l, loss, lose, lost, loser, defeat, niederlage, verloren")}
ORDINALS = {
    word: place
    for place, words in enumerate(["1st, first", "2nd, second", "3rd, third", "4th, fourth"], 1)
    for word in phrases(words)
}

_WHOLE = re.compile(r"\+?(\d{1,9})(?:[.,]0+)?")
_EXPONENT = re.compile(r"[0-9](\.[0-9]+)?[eE]\+0?[0-9]")
_FRACTION = re.compile(r"[0-9]+\.[0-9]+")
_VARIANT_NAMES = {
    **dict.fromkeys(
        phrases(", std, normal, classic, base, basic, regular, default"), STANDARD.slug
    ),
    **{slug.replace("-", " "): slug for slug in VARIANTS},
    **{f"{v.target} columns": v.slug for v in reversed(VARIANTS.values())},
    "jump": "jumping",
    "forced": "forced-move",
}


@lru_cache(4096)
def plain(text: str) -> str:
    """Lower-case words and numbers, without accents or punctuation."""
    text = re.sub(r"['’‘`´\u0300-\u036f]", "", unicodedata.normalize("NFKD", text[:200]))
    return " ".join(re.findall(r"[0-9]+(?:st|nd|rd|th)\b|[0-9]+|[^\W\d_]+", text.casefold()))


@lru_cache(4096)
def mark(text: str) -> str:
    """The form in which a cell is looked up in the sets above."""
    number = whole_number(text)
    return text.casefold().rstrip("\ufe0f!") if number is None else str(number)


@lru_cache(4096)
def whole_number(text: str) -> int | None:
    if found := _WHOLE.fullmatch(text.removeprefix("'")):
        return int(found[1])
    if _EXPONENT.fullmatch(text) and float(text).is_integer():
        return int(float(text))
    return None


def is_blank(text: str) -> bool:
    return text.casefold() in NOTHING or text.casefold() in UNKNOWN


def is_flag(text: str) -> bool:
    return any(mark(text) in words for words in (YES, NO, WON, LOST))


def read_flag(text: str, heading: str) -> bool:
    if is_blank(text) or is_flag(text):
        return mark(text) in YES or mark(text) in WON
    message = _("“%(text)s” under “%(heading)s” should be yes or no.")
    raise Unclear(message, text=text, heading=heading)


def read_count(text: str, heading: str) -> int | None:
    count = whole_number(text)
    if count is None and not is_blank(text):
        message = _("“%(text)s” under “%(heading)s” should be a whole number, or blank.")
        raise Unclear(message, text=text, heading=heading)
    return count


def read_position(text: str, heading: str) -> int | None:
    """A place or a turn: "2", "2nd", "2.", "=2" or "T2"."""
    bare = text.casefold().removesuffix(" place").strip("=#.t ")
    position = ORDINALS.get(plain(text).removesuffix(" place")) or whole_number(bare)
    return read_count(text, heading) if position is None else position


def lists_several(text: str) -> bool:
    if whole_number(text) is not None or _FRACTION.fullmatch(text) or len(text) > 100:
        return False
    try:
        return len(read_columns(text)) > 1
    except UnreadableColumns:
        return False


def read_list(text: str, heading: str) -> tuple[int, ...] | None:
    if is_blank(text):
        return None
    if mark(text) in ("0", "none", "[]"):
        return ()
    if (column := whole_number(text)) is not None:
        return (column,)
    if lists_several(text) or re.fullmatch(r"[\[(][0-9]{1,2}[\])]|[0-9]{1,2}\.1[0-2]", text):
        return tuple(read_columns(text))
    message = _("“%(text)s” under “%(heading)s” should list columns, such as 6 7 8.")
    raise Unclear(message, text=text, heading=heading)


@lru_cache(256)
def find_variant(text: str) -> str | None:
    name = re.sub(r" (rules|game|variant)$", "", plain(text))
    name = re.sub(r"\bcol(s|umn)?$", "columns", name)
    return STANDARD.slug if text.casefold() in NOTHING else _VARIANT_NAMES.get(name)


@lru_cache(256)
def variant_in_title(title: str) -> str | None:
    """The variant that a game's title stands for, or None if it is some other game."""
    found = re.fullmatch(r"can ?t ?stop(?: [0-9]{4})? ?(.*)", plain(title))
    return find_variant(found[1]) if found else None
