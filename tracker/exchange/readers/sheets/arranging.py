"""From the columns' roles to the seats of a play: whose name, and whose count, stands where."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from games.board import COLUMNS
from tracker.clubs.text import spelling_key
from tracker.exchange.readers.sheets import words
from tracker.exchange.readers.sheets.columns import Column, Kind, names_in
from tracker.exchange.readers.sheets.headers import DETAILS, heading_words
from tracker.exchange.readers.sheets.layouts import NAMING, PERSONAL, Layout, SheetPlan, Slot
from tracker.exchange.readers.sheets.names import folded
from tracker.exchange.roles import ColumnRole as R

_NOT_OF_A_PLAY = (*PERSONAL, R.POINTS, R.GUEST, R.RETIRED)
_STUCK_WORDS = [
    r"(?P<name>.+?)(?P<word>_.+|(?<=[a-z])[A-Z]\w{2,}| [a-zà-ÿ]{3,}| \(\D+\))",
    r"(?P<word>.+?(_|: | [\[(]))(?P<name>.+?)[\])]?",
    r"(?P<word>(?!Team|Uncle|Aunt|Grand|Miss|Herr|Frau|Tante|Onkel|Cousin)\w{5,} )(?P<name>\D{2,})",
]


def arrange(plan: SheetPlan, me: str = "") -> Layout:
    """A column whose role fits nowhere is left out of the layout."""
    layout = Layout()
    layout.slots = list(_named_slots(plan)) or _personal_slots(plan)
    winner = next((one for one in plan.having(R.WINNER) if one.holds_words), None)
    _settle_shape(layout, plan, winner, me)
    unplaced: defaultdict[R, list[Column]] = defaultdict(list)
    naming = layout.used
    if winner:
        layout.play[R.WINNER] = winner
    for column in plan.frame.columns:
        role = plan.roles.get(column, R.IGNORE)
        if role is R.IGNORE or column in naming:
            continue
        if role is R.COLUMNS and _is_claim(column) and (number := board_column(column)):
            layout.claims[number] = column
        elif role is R.LOSER_COUNT or (role in DETAILS and not _is_about_everyone(column, role)):
            unplaced[role].append(column)
        else:
            _add(layout, layout.play, role, column)
    for role, columns in unplaced.items():
        _place_details(layout, role, columns)
    return layout


def _named_slots(plan: SheetPlan) -> Iterator[Slot]:
    places = [one for one in plan.having(R.PLACE) if one.holds_words or _is_empty_place(one)]
    columns = sorted([*plan.having(*NAMING), *places], key=lambda column: column.index)
    players = plan.having(R.PLAYER)
    is_numbered = len({column.hint.seat for column in players} - {""}) == len(players)
    first_place = 1 + any(one.holds_words for one in plan.having(R.WINNER))
    slots = []
    for column in columns:
        role, tag = plan.roles[column], column.hint.seat
        if role is R.PLAYER and not is_numbered:
            tag = str(players.index(column) + 1)
        elif role is R.PLACE and not tag.startswith("place"):
            is_order = len(places) == 1 and column.kind is Kind.NAMES and first_place == 1
            tag = "" if is_order else f"place {first_place + places.index(column)}"
        elif role in (R.LOSER, R.OPPONENT) and not tag:
            tag = "loser" if role is R.LOSER else "rival"
        slots.append(Slot(role, column, tag))
    if all(slot.tag.isdigit() for slot in slots):
        slots.sort(key=lambda slot: slot.tag)
    yield from slots


def _is_empty_place(column: Column) -> bool:
    return not column.values and column.hint.seat.startswith("place")


def _personal_slots(plan: SheetPlan) -> list[Slot]:
    """People whose names are headings. A count or a place under a name is theirs too."""
    own = [
        column
        for column in plan.having(*PERSONAL, *DETAILS)
        if plan.roles[column] in PERSONAL
        or (column.hint.seat.startswith("@") and not column.holds_words)
        or (
            column.hint.role is None
            and not board_column(column)
            and not _is_about_everyone(column, plan.roles[column])
        )
    ]
    slots: dict[str, Slot] = {}
    for column, name in zip(own, _people(own), strict=True):
        slot = slots.setdefault(spelling_key(name), Slot(R.PERSON, person=name, tag=f"@{name}"))
        if plan.roles[column] in PERSONAL:
            slot.column = slot.column or column
        else:
            slot.details.setdefault(plan.roles[column], column)
    return list(slots.values())


def _people(columns: Sequence[Column]) -> list[str]:
    """The names in the headings, without a word that is stuck to all, as in "AdaPunten"."""
    names = [c.hint.seat[1:] if c.hint.seat.startswith("@") else c.heading for c in columns]
    for pattern in _STUCK_WORDS:
        found = [match for name in names if (match := re.fullmatch(pattern, name))]
        if len(found) == len(names) > 1 and len({match["word"] for match in found}) == 1:
            return [match["name"] for match in found]
    return [name or column.title for name, column in zip(names, columns, strict=True)]


def _settle_shape(layout: Layout, plan: SheetPlan, winner: Column | None, me: str) -> None:
    slots, sample = layout.slots, plan.frame.sample
    named = [slot.column.index for slot in slots if slot.column and slot.role is not R.PERSON]
    is_among = winner and any(
        set(names_in(row.at(winner.index))) & {n for at in named for n in names_in(row.at(at))}
        for row in sample
    )
    roles = {slot.role for slot in slots}
    only = slots[0].column if len(slots) == 1 else None
    is_own_log = bool(only and me and only.holds_names and folded(me) not in only.names)
    if (roles == {R.OPPONENT} or is_own_log) and (not winner or (is_among and _never_both(plan))):
        layout.me = Slot(R.PERSON, tag="1", person=me or "\N{EM DASH}")
        slots.insert(0, layout.me)
    elif only and roles == {R.PLAYER} and (is_among or not winner or not sample):
        layout.row_per_player = True
    is_fixed = any(
        slot.tag == "place 1"
        or (slot.role is R.PLAYER and slot.column and (is_among or slot.column.hint.seat == "1"))
        for slot in slots
    )
    is_closed = layout.row_per_player or any(slot.role is R.PERSON for slot in slots)
    layout.adds_winner = not is_closed and not is_fixed
    layout.winner.column = winner


def _never_both(plan: SheetPlan) -> bool:
    """Whether the one winner who is never an opponent could be the keeper of the log."""
    (winner, *_rest), others = plan.having(R.WINNER), plan.having(*NAMING)
    return len(winner.names.difference(*(column.names for column in others))) <= 1


def _is_about_everyone(column: Column, role: R) -> bool:
    """A name says itself whom it is about, and a score such as 3:1 covers all."""
    if role is R.RESULT and not column.hint.seat:
        return column.holds_words or column.kind is Kind.NUMBERS
    return role in (R.WINNER, R.TURN) and column.holds_words


def _is_claim(column: Column) -> bool:
    return (
        not column.holds_numbers and column.kind is not Kind.NUMBERS and column.hint.role is None
    ) or column.holds_names


def board_column(column: Column) -> int | None:
    numbers = words.numbers_in(column.heading)
    return numbers[0] if len(numbers) == 1 and numbers[0] in COLUMNS else None


def _place_details(layout: Layout, role: R, columns: list[Column]) -> None:
    if layout.row_per_player:
        for column in columns:
            if role is not R.LOSER_COUNT:
                _add(layout, layout.slots[0].details, role, column)
        return
    slots = list(layout.slots)
    if role is R.LOSER_COUNT:
        slots = [slot for slot in slots if slot.role in (R.LOSER, R.OPPONENT)]
    elif layout.adds_winner and layout.winner.column:
        slots = sorted([layout.winner, *slots], key=_position)
    seated_role = R.COUNT if role is R.LOSER_COUNT else role
    loose = []
    for column in columns:
        if slot := _slot_in_heading(column, [*slots, layout.winner], role):
            _add(layout, slot.details, seated_role, column)
        elif column.hint.seat.startswith("loser") and role is R.COUNT and len(columns) <= 2:
            _add(layout, layout.play, R.LOSER_COUNT, column)
        elif column.hint.role is not role or not column.hint.seat[:1].isdigit():
            loose.append(column)
    free = [slot for slot in slots if seated_role not in slot.details]
    for column, slot in _by_position(layout, loose, free, role):
        _add(layout, slot.details if slot else layout.play, seated_role if slot else role, column)


def _slot_in_heading(column: Column, slots: Sequence[Slot], role: R) -> Slot | None:
    """The slot that a heading names, as "Score 2" does, or "Red points" beside "Red"."""
    if role is R.LOSER_COUNT and column.hint.seat == "winner":
        return None
    tag = column.hint.seat
    tag = {"@w": "winner", "@l": "loser"}.get(tag.casefold(), tag)
    if tagged := next((slot for slot in slots if tag and slot.tag == tag), None):
        return tagged
    own = set(heading_words(column.heading))
    shared = {s: len(own & set(heading_words(s.column.heading))) for s in slots if s.column}
    best = [slot for slot, count in shared.items() if count and count == max(shared.values())]
    return best[0] if len(best) == 1 and best[0].role is not R.PLAYERS else None


def _by_position(
    layout: Layout, columns: list[Column], free: list[Slot], role: R
) -> Iterator[tuple[Column, Slot | None]]:
    """Columns that do not say whose they are. With no slot, one is about the whole play."""
    single = [slot for slot in free if not (slot.column and slot.column.kind is Kind.NAMES)]
    is_seen_from_one_side = layout.me or any(slot.role is R.OPPONENT for slot in layout.slots)
    own = next((slot for slot in free if slot.tag == "1"), None) if is_seen_from_one_side else None
    if len(columns) == len(single) and (len(columns) > 1 or role is R.LOSER_COUNT):
        yield from zip(columns, single, strict=True)
    elif len(columns) > 1 and len({_slot_before(one, single) for one in columns}) == len(columns):
        yield from ((column, _slot_before(column, single)) for column in columns)
    else:
        yield from ((one, None if one.kind is Kind.NUMBERS else own) for one in columns)


def _position(slot: Slot) -> int:
    return slot.column.index if slot.column else -1


def _slot_before(column: Column, slots: Sequence[Slot]) -> Slot | None:
    return max((s for s in slots if _position(s) < column.index), key=_position, default=None)


def _add(layout: Layout, columns: dict[R, Column], role: R, column: Column) -> None:
    if columns is layout.play and role in _NOT_OF_A_PLAY:
        return
    other = columns.setdefault(role, column)
    if other is column or not column.values:
        return
    if _claim(column, role) < _claim(other, role):
        columns[role] = column
    elif _claim(column, role) == _claim(other, role) and column.values != other.values:
        layout.clashes.append((other, column))


def _claim(column: Column, role: R) -> tuple[bool, int]:
    """Lower is stronger. A role that the heading does not suggest was chosen on purpose."""
    return not column.values, column.hint.rank if column.hint.role is role else -1
