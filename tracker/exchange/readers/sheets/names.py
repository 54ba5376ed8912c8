"""Names in cells: alone or in lists, perhaps with a score or a star beside them."""

import re
from dataclasses import replace

from tracker.exchange.readers.sheets import words
from tracker.exchange.readers.sheets.conventions import unguard
from tracker.plays.drafts import SeatDraft

_BRACKETS = r"\([^()]{0,60}\)|\[[^\[\]]{0,60}\]"
_JOINS = r"[,;&+/|\n\r•·>、，]|\s(?:and|und|et|vs?\.?|versus|beat|beats|-|–)\s"
_ANY_JOIN = re.compile(rf"{_BRACKETS}|({_JOINS})")
_STRONG_JOIN = re.compile(rf"{_BRACKETS}|([;|\n\r])")
_SURNAME_FIRST = re.compile(r"[^,;|\n]+,[^,;|\n]+([;|\n][^,;|\n]+,[^,;|\n]+)+")
_ANNOTATED = re.compile(r"(.+?)\s*(?:[(\[]([^()\[\]]+)[)\]]|[:=]\s*([0-9][0-9 ]*)|([*★🏆👑]))")
_ANONYMOUS = re.compile(r"(guest|anonymous( player)?|anon|visitor|unknown|\?+)( ?[0-9])?", re.I)
_TRAILING_COUNT = re.compile(r"(.*\D)\s([0-7])")
_LONGEST = 400


def split_names(text: str) -> list[str]:
    if len(text) > _LONGEST:
        return [text]
    text = re.sub(r"[^\S\n\r]+", " ", text).replace(" AND ", " and ").replace(" And ", " and ")
    join = _STRONG_JOIN if _SURNAME_FIRST.fullmatch(text) else _ANY_JOIN
    names = join.sub(lambda found: "\0" if found[1] else found[0], text).split("\0")
    return [name.strip() for name in names if name.strip().casefold() not in words.NOTHING]


def read_names(text: str) -> list[SeatDraft]:
    names = split_names(text)
    counted = [found for name in names if (found := _TRAILING_COUNT.fullmatch(name[:_LONGEST]))]
    if len({found[1] for found in counted}) == len(names) > 1:  # "Ada 3, Ben 1", not "Bot 1, Bot 2"
        names = [f"{found[1].rstrip(':=')} ({found[2]})" for found in counted]
    return [read_name(name) for name in names]


def read_name(text: str) -> SeatDraft:
    """Such as "Ada", "Ada (3)", "Ada (6 7 8)", "Ada*" or "Kim (guest)"."""
    found = _ANNOTATED.fullmatch(text) if len(text) < _LONGEST else None
    if found:
        note = (found[2] or found[3] or found[4]).strip()
        if (count := words.whole_number(note)) is not None and count <= 12:
            return replace(read_name(found[1]), columns_claimed=count)
        if words.lists_several(note):
            return replace(read_name(found[1]), columns=words.read_list(note, text))
        if words.mark(note) in words.WON:
            return replace(read_name(found[1]), winner=True)
        if note.casefold() == "guest":
            return replace(read_name(found[1]), guest=True)
        if note == "?":
            return read_name(found[1])
    return SeatDraft(unguard(text), guest=bool(_ANONYMOUS.fullmatch(text)))
