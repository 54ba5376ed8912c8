"""What single cells mean: numbers, marks, places, lists of columns and variants."""

import re
import unicodedata
from collections.abc import Collection
from functools import cache, lru_cache

from django.conf import settings
from django.utils import translation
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
YES |= {*phrases("sim, sì, tak, ano, kyllä, ○, ◯, ●")}
NO |= {*phrases("nej, nei, nie, ne, ei, nao, não")}
WON = {*phrases("w, win, wins, won, winner, victory, *, ★, ⭐, 🏆, 🥇, 👑, sieg, gewonnen")}
WON |= {*phrases("victoire, gagné, victoria, gewonnen, winst, vinst, 勝, 勝ち")}
LOST = {*phrases("l, loss, lose, lost, loser, defeat, niederlage, verloren")}
LOST |= {*phrases("défaite, perdu, derrota, verlies, förlust, 負, 負け")}
ORDINALS = {
    word: place
    for place, words in enumerate(
        ["1st, first", "2nd, second, runner-up, 🥈", "3rd, third, 🥉", "4th, fourth"], 1
    )
    for word in phrases(words)
}

_INITIALS = ["sn", "vd", "gp", "gv", "wv", "vf"]  # of winning and losing
_WHOLE = re.compile(r"\+?(\d{1,9})(?:[.,]0+)?")
_EXPONENT = re.compile(r"[0-9](\.[0-9]+)?[eE]\+0?[0-9]")
_SHARED_PLACE = re.compile(r"'?(?:=|T-?|joint |tied )?(1st|2nd|3rd|4th)=?", re.I)
_FRACTION = re.compile(r"[0-9]+\.[0-9]+")
_SCORE = re.compile(r"\(?([0-9]{1,2}(?:\s*(?:[-–—:/x×]|to)\s*[0-9]{1,2})+)\)?")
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
    if shared := _SHARED_PLACE.fullmatch(text):
        return shared[1].casefold()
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


def are_initials(cells: Collection[str]) -> bool:
    """Whether a column holds nothing but the initials of winning and losing in some language."""
    return len(cells) <= 4 and set(map(mark, cells)) in map(set, _INITIALS)


def is_flag(text: str) -> bool:
    return any(mark(text) in words for words in (YES, NO, WON, LOST))


def read_flag(text: str, heading: str, column: Collection[str] = ()) -> bool:
    """`column` has the other cells. Beside N for "Niederlage", S is a win."""
    if are_initials(column):
        return any(
            {mark(text), other} == {*pair} and mark(text) == pair[0]
            for pair in _INITIALS
            for other in map(mark, column)
        )
    if is_blank(text) or is_flag(text):
        return mark(text) in YES or mark(text) in WON
    message = _("“%(text)s” under “%(heading)s” should be yes or no.")
    raise Unclear(message, text=text, heading=heading)


def read_count(text: str, heading: str) -> int | None:
    count = 0 if mark(text) in ("nil", "zero") else whole_number(text)
    if count is None and not is_blank(text):
        message = _("“%(text)s” under “%(heading)s” should be a whole number, or blank.")
        raise Unclear(message, text=text, heading=heading)
    return count


def read_points(text: str, heading: str) -> float | None:
    if re.fullmatch(r"[-+]?[0-9]{1,9}([.,][0-9]{1,20})?", text):
        return float(text.replace(",", "."))
    return read_count(text, heading)


def read_position(text: str, heading: str) -> int | None:
    """A place or a turn: "2", "2nd", "2.", "=2", "T2", or "2.5" for one that is shared."""
    bare = text.casefold().removesuffix(" place").strip("=#.t ")
    bare = re.sub(r"(?<=[0-9])([.,]5|e|er|º|°|位)$", "", bare)
    named = ORDINALS.get(plain(text).removesuffix(" place")) or ORDINALS.get(mark(text))
    position = 1 if text == "🥇" else named or whole_number(bare)
    return read_count(text, heading) if position is None else position


def lists_several(text: str) -> bool:
    if whole_number(text) is not None or _FRACTION.fullmatch(text) or len(text) > 100:
        return False
    try:
        return len(read_columns(text)) > 1
    except UnreadableColumns:
        return False


def numbers_in(text: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"[0-9]{1,9}", text[:100])))


def is_short_list(text: str) -> bool:
    """Such as "3-1-0" or "6 7 10", which are shaped like dates too."""
    return lists_several(text) and not re.search(r"[0-9]{3}|\b0[0-9]|1[3-9]|[2-9][0-9]", text)


def lists_columns(text: str) -> bool:
    """Whether the numbers can be columns of the board, and cannot be counts or places."""
    numbers = numbers_in(text)
    return lists_several(text) and min(numbers) >= 2 and 5 < max(numbers) <= 12


@lru_cache(4096)
def split_score(text: str) -> tuple[str, tuple[int, ...]]:
    """A cell's words apart from its numbers, as in "3:1", "W 3-1" and "Ada (3-1-0)"."""
    bare = text.removeprefix("'")
    if lists_several(bare):
        return "", numbers_in(bare)
    if len(text) > 200 or not (found := _SCORE.search(bare)):
        return text, ()
    rest = f"{bare[: found.start()]} {bare[found.end() :]}"
    return " ".join(rest.split()).strip(",:;- "), numbers_in(found[1])


def read_list(text: str, heading: str) -> tuple[int, ...] | None:
    if is_blank(text):
        return None
    if mark(text) in ("0", "none", "nil", "zero", "keine", "aucune", "[]"):
        return ()
    if (column := whole_number(text)) is not None:
        return (column,)
    if lists_several(text) or re.fullmatch(r"[\[(][0-9]{1,2}[\])]|[0-9]{1,2}\.1[0-2]", text):
        return tuple(read_columns(text))
    message = _("“%(text)s” under “%(heading)s” should list columns, such as 6 7 8.")
    raise Unclear(message, text=text, heading=heading)


@cache
def _variant_names() -> dict[str, str]:
    """With the names that the pages show in any language, whatever the importer's own."""
    shown: dict[str, str] = {}
    for code, _name in settings.LANGUAGES:
        with translation.override(code):
            shown |= {plain(_(variant.name)): slug for slug, variant in VARIANTS.items()}
    return shown | _VARIANT_NAMES


@lru_cache(256)
def find_variant(text: str) -> str | None:
    name = re.sub(r" (rules|game|variant)$", "", plain(text))
    name = re.sub(r"\bcol(s|umn)?$", "columns", name)
    return STANDARD.slug if text.casefold() in NOTHING else _variant_names().get(name)


@lru_cache(256)
def variant_in_title(title: str) -> str | None:
    """The variant that a game's title stands for, or None if it is some other game."""
    found = re.fullmatch(r"can ?t ?stop(?: [0-9]{4})? ?(.*)", plain(title))
    return find_variant(found[1]) if found else None
