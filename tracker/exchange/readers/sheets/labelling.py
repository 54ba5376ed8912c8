"""The roles that need no trial: a heading's hint where the cells bear it out, and the dates."""

import re
from itertools import pairwise

from tracker.exchange.readers.sheets import words
from tracker.exchange.readers.sheets.columns import Column, Kind
from tracker.exchange.readers.sheets.dates import lacks_year, spell, split_time
from tracker.exchange.readers.sheets.framing import Frame
from tracker.exchange.readers.sheets.layouts import NAMING, Roles
from tracker.exchange.readers.sheets.names import read_names
from tracker.exchange.roles import ColumnRole as R

_EARLIEST_START = 8 * 60 * 60


def label(frame: Frame, answered: Roles) -> Roles:
    """A column that gets no role here is open to `guessing`."""
    aside = _standings_beside(frame)
    roles = dict.fromkeys(aside, R.IGNORE)
    for column in frame.columns:
        if column not in aside and (role := _by_heading(column, frame) or _by_cells(column)):
            roles[column] = role
    _settle_dates(frame, roles, answered)
    _settle_lists(roles)
    _settle_lone_names(roles)
    _settle_lone_person(roles)
    return roles | answered


def _by_heading(column: Column, frame: Frame) -> R | None:
    role, seat = column.hint.role, column.hint.seat
    if not column.values:
        return R.PLAY if role is R.GAME else role
    match role:
        case R.GAME | R.PLAY:
            return _game_or_number(column)
        case R.TIME:
            return role if all(map(_is_time_of_day, column.values)) else R.IGNORE  # how long
        case R.PLAYER if column.holds_numbers:
            return None if seat else role  # people may go by numbers, or be called "Player 1"
        case R.PLAYERS if column.holds_numbers:
            return R.IGNORE  # how many played
        case R.LOSER | R.OPPONENT | R.PLAYERS | R.PLAYER if not column.holds_words:
            return None
        case R.WINNER if not column.holds_words:
            is_named = any(one.holds_words and one.hint.role in NAMING for one in frame.columns)
            is_mark = column.kind is Kind.FLAG or max(column.numbers, default=9) <= 4
            return role if is_mark and (is_named or not _is_also_a_name(column)) else None
        case R.RESULT if column.mostly(_tells_all) and not _has_other_names(column, frame):
            return R.PLAYERS
        case R.RESULT if column.holds_numbers:
            if column.mostly(lambda text: words.plain(text) in words.ORDINALS):
                return R.PLACE
            return role if max(column.numbers, default=0) <= 1 else None
        case R.COUNT if column.kind is Kind.NUMBERS and not seat:
            return (
                role
                if column.mostly(words.lists_columns) or not column.mostly(_is_score)
                else R.RESULT
            )
        case R.COUNT | R.COLUMNS if column.holds_words or column.kind is Kind.DATE:
            return R.RESULT if column.mostly(lambda text: words.split_score(text)[1]) else None
        case R.PLACE if column.holds_words and not seat:
            return (
                role
                if words.plain(column.heading) != "place" and column.kind is Kind.NAMES
                else R.LOCATION
            )
        case R.PLACE if column.holds_numbers and seat.startswith("place"):
            return None
        case R.TURN if column.holds_words and not column.hint.starts:
            return role if column.kind is Kind.NAMES and _has_other_names(column, frame) else None
        case R.GUEST if column.holds_words or not _has_other_names(column, frame):
            return None  # a column for whoever was the guest
        case R.RATED | R.FRIENDLY if _holds_verdicts(column):
            return R.IGNORE
    return role


def _by_cells(column: Column) -> R | None:
    if column.values and any(map(_is_our_title, column.values)):
        return R.GAME if column.share(_is_our_title) > 0.1 else None
    if column.holds_words and column.share(words.find_variant) == 1:
        return R.VARIANT
    return None


def _game_or_number(column: Column) -> R | None:
    if column.holds_words and column.mostly(lambda text: len(read_names(text)) > 1):
        return _by_cells(column)
    if any(map(_is_our_title, column.values)):
        return R.GAME
    if column.hint.role is R.PLAY or column.mostly(_is_label):
        return R.PLAY
    return R.VARIANT if column.mostly(words.find_variant) else R.GAME


def _settle_dates(frame: Frame, roles: Roles, answered: Roles) -> None:
    """One column gives the date. An online form's timestamp is only the time of sending."""
    hinted = [column for column in frame.columns if roles.get(column) is R.DATE]
    is_split = R.MONTH in roles.values() or R.YEAR in roles.values()
    real = [one for one in hinted if one.mostly(_is_day) or (is_split and one.holds_numbers)]
    others = [
        column
        for column in frame.columns
        if column.kind is Kind.DATE and column not in hinted and roles.get(column) is not R.NOTES
    ]
    is_stamp = all(words.plain(column.heading) == "timestamp" for column in real)
    unnamed = [one for one in others if one.hint.role is None or not real]
    unnamed = [one for one in unnamed if not one.mostly(str.isdigit)] or unnamed
    untimed = [one for one in unnamed if not one.mostly(lambda text: split_time(text)[1])]
    chosen = (
        (is_stamp and (untimed or unnamed)[:1]) or real or [c for c in hinted if not c.hint.rank]
    )
    if R.DATE in answered.values():
        chosen = []
    for column in hinted:
        del roles[column]
    roles |= {column: R.IGNORE for column in [*real, *others] if column not in roles}
    roles |= dict.fromkeys(chosen, R.DATE)


def _settle_lists(roles: Roles) -> None:
    """Under "Columns", one list anywhere makes a lone 2 the name of a column."""
    either = [one for one in roles if roles[one] is R.COUNT]
    named = [one for one in either if one.hint.may_list]
    stated = {one.hint.seat for one in roles if roles[one] is R.COLUMNS}
    has_lists = any(
        any(map(words.lists_several, one.values)) and not one.mostly(_lists_counts) for one in named
    )
    lists = named if has_lists else []
    if any(
        one.mostly(words.lists_columns) or one.share(words.lists_columns) > 0.2 for one in either
    ):
        lists += [one for one in either if any(map(words.lists_several, one.values))]
    roles |= {one: R.COLUMNS for one in lists if one.hint.seat not in stated}


def _settle_lone_names(roles: Roles) -> None:
    """Headings for names that mean one thing alone and another in company."""
    seats = {one.hint.seat for one in roles if roles[one] in (*NAMING, R.PLACE)}
    bare = [one for one in roles if roles[one] is R.PLAYER and not one.hint.seat]
    lists = [one for one in roles if roles[one] is R.PLAYERS]
    marks = [one for one in roles if roles[one] in (R.WINNER, R.RESULT)]
    is_flagged = any(one.values and one.mostly(words.is_flag) for one in marks)
    has_second = 2 in map(_ordinal, roles) or seats & {"place 2", "loser", "rival"}
    for one in roles:
        if _ordinal(one) == 1 and one.holds_words and not has_second:
            roles[one] = R.WINNER if "place" in one.heading.lower() else R.TURN
    for one in bare:
        is_numbered = seats & {"1", "place 1"} and seats & {"2", "place 2"}
        if one.hint.rank > min(other.hint.rank for other in bare) or is_numbered or lists:
            roles[one] = R.IGNORE  # such as who filled in the form
        elif len(bare) == 1 and one.kind is Kind.NAMES and not is_flagged:
            roles[one] = R.PLAYERS
    if (
        len(lists) == 1
        and seats == {""}
        and lists[0].kind is Kind.NAME
        and (is_flagged or not marks)
    ):
        roles[lists[0]] = R.PLAYER


def _settle_lone_person(roles: Roles) -> None:
    """With no other heading like it, "Best score" is no one's name and score."""
    personal = [
        one
        for one in roles
        if one.hint.seat.startswith("@") and roles[one] in (R.COUNT, R.COLUMNS, R.PLACE, R.WINNER)
    ]
    if len({one.hint.seat for one in personal}) == 1 and personal[0].hint.seat not in ("@W", "@L"):
        for column in personal:
            del roles[column]


def _standings_beside(frame: Frame) -> list[Column]:
    """A table of totals to the right of the plays: after an empty column, each name once."""
    columns = frame.columns
    for gap, first in pairwise(columns[2:]):
        if gap.values or gap.heading or not (first.values or first.heading):
            continue
        rest = columns[first.index :]
        names = next((one for one in rest[:2] if one.kind is Kind.NAME), None)
        is_listing = names and max(names.values.values()) == 1 and not names.hint.seat
        if is_listing and any(one.holds_numbers for one in rest):
            return rest
    return []


def _ordinal(column: Column) -> int | None:
    return words.ORDINALS.get(words.plain(column.heading).partition(" ")[0])


def _has_other_names(column: Column, frame: Frame) -> bool:
    return any(one.hint.role in NAMING and one is not column for one in frame.columns)


def _holds_verdicts(column: Column) -> bool:
    """Marks or words for how much it was enjoyed, as against yes or no with the odd slip."""
    has_marks = column.holds_numbers and max(column.numbers, default=0) > 1
    return has_marks or (len(column.values) > 1 and not any(map(words.is_flag, column.values)))


def _is_also_a_name(column: Column) -> bool:
    return words.plain(column.heading) in ("victor", "w", "won", "win")


def _is_our_title(text: str) -> bool:
    return not text.isdigit() and bool(words.variant_in_title(text))


def _is_day(text: str) -> bool:
    return bool(spell(text)) or lacks_year(text)


def _tells_all(text: str) -> bool:
    """Such as "Ada beat Ben 3-1"."""
    return len(seats := read_names(text)) > 1 and any(s.winner or s.columns_claimed for s in seats)


def _lists_counts(text: str) -> bool:
    return words.lists_several(text) and min(words.numbers_in(text)) < 2


def _is_score(text: str) -> bool:
    return bool(re.fullmatch(r"'?[0-9]{1,2}(\s*[-–—:/x×]\s*[0-9]{1,2})+", text))


def _is_time_of_day(text: str) -> bool:
    rest, seconds = split_time(text)
    return not rest and seconds is not None and _EARLIEST_START <= seconds < 24 * 60 * 60


def _is_label(text: str) -> bool:
    return len(text) <= 2 or (bool(re.search(r"[0-9]", text)) and not words.find_variant(text))
