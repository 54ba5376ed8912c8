"""The ways in which a table might say who played, for `guessing` to try."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, pairwise, takewhile

from games.board import COLUMNS
from games.variants import MAX_PLAYERS, MIN_PLAYERS, VARIANTS
from tracker.exchange.readers.sheets import words
from tracker.exchange.readers.sheets.arranging import board_column
from tracker.exchange.readers.sheets.columns import Column, Kind, names_in
from tracker.exchange.readers.sheets.headers import DETAILS, heading_words
from tracker.exchange.readers.sheets.layouts import NAMING, PERSONAL, Roles, SheetPlan
from tracker.exchange.readers.sheets.marks import is_personal
from tracker.exchange.readers.sheets.names import folded
from tracker.exchange.roles import ColumnRole as R

MOST_TRIED = 40
"""Of a wider table, the other columns are left to their headings."""
_HIGHEST_COUNT = max(variant.most_columns for variant in VARIANTS.values())
_MISTYPED = ("O", "o", "I")
_FORMULAS: list[Callable[[list[int]], int]] = [
    *(sum, len, max, min),
    lambda counts: counts[-1] - counts[-2],
    lambda counts: counts[-1] - counts[0],
]


def lineups(plan: SheetPlan, answered: Roles) -> Iterator[SheetPlan]:
    """The likeliest first."""
    plan = _with_claims(plan)
    named = naming_columns(plan)
    free = [one for one in open_columns(plan) if one.holds_names and not points_at(one, plan)]
    if named:
        yield from _with_labels(_joined_by(plan, named, free))
        senders = [
            one for one in plan.having(R.PLAYER) if not one.hint.seat and one not in answered
        ]
        if len(senders) == 1 and len(named) > 1:  # whoever filled in the form
            yield plan.with_role(senders, R.IGNORE)
        if all(one.hint.role is None for one in named) and 0 < len(free) < MAX_PLAYERS:
            yield _seated(plan, free)  # beside one that was answered
    elif together := _sharing_names(plan, free):
        yield _seated(plan, together)
        for referee in reversed(together[2:]):
            yield _seated(plan, [one for one in together if one is not referee])
    if not any(column in answered for column in named):
        yield from _people(plan.with_role(named, R.IGNORE), answered)
    if not named:
        lists = [one for one in free if one.kind is Kind.NAMES]
        for column in [*lists, *(one for one in free if one not in lists)][:MAX_PLAYERS]:
            yield from _with_labels(_seated(plan, [column]))
        if MIN_PLAYERS <= len(free) <= MAX_PLAYERS:
            yield _seated(plan, free)
        yield plan


def open_columns(plan: SheetPlan) -> list[Column]:
    return [one for one in plan.frame.columns if one not in plan.roles and one.values][:MOST_TRIED]


def naming_columns(plan: SheetPlan) -> list[Column]:
    return [
        one for one in plan.having(*NAMING, R.PLACE) if plan.roles[one] in NAMING or one.holds_words
    ]


def share_among(column: Column, others: Sequence[Column], plan: SheetPlan) -> float:
    """How often a column's name is also in one of the others, on the same row."""
    rows = [row for row in plan.frame.sample if not words.is_blank(row.at(column.index))]
    hits = sum(
        any(set(names_in(row.at(column.index))) & {*names_in(row.at(one.index))} for one in others)
        for row in rows
    )
    return hits / (len(rows) or 1)


def could_be_a_seat(column: Column, plan: SheetPlan) -> bool:
    """Whether a column names people who play, but never someone else of the same row."""
    others = [one for one in [*naming_columns(plan), *plan.having(R.WINNER)] if one.holds_words]
    known = set().union(*(one.names for one in others))
    is_apart = share_among(column, others, plan) == 0
    return column.holds_names and is_apart and len(column.names & known) >= len(column.names) / 2


def helper_evidence(column: Column, people: Sequence[Column], plan: SheetPlan) -> int:
    """On how many rows a column could be worked out, like a margin, if it can be on all."""
    rows = [
        row for row in plan.frame.sample if words.whole_number(row.at(column.index)) is not None
    ]
    own = [words.whole_number(row.at(column.index)) for row in rows]
    if not rows or len(rows) < len(plan.frame.sample) * 0.8:
        return 0
    others = [
        sorted(
            n
            for one in people
            if one is not column and (n := words.whole_number(row.at(one.index))) is not None
        )
        for row in rows
    ]
    is_derived = min(map(len, others)) > 1 and any([*map(f, others)] == own for f in _FORMULAS)
    steps = [b - a for a, b in pairwise(filter(None, own))]
    is_serial = (
        0 not in own
        and steps.count(1) > 1
        and (set(steps) <= {0, 1} or all(b in (1, (a or 0) + 1) for a, b in pairwise(own)))
    )
    return len(rows) if is_derived or (is_serial and len(people) > 2) else 0


def is_named_like_a_person(column: Column) -> bool:
    return all(word[0].isupper() or len(word) <= 3 for word in column.heading.split()[1:])


def _with_claims(plan: SheetPlan) -> SheetPlan:
    """Headings 2 to 12, over the names of who claimed each column."""
    board = [
        one
        for one in plan.frame.columns
        if board_column(one) and one.kind in (Kind.NAME, Kind.EMPTY, Kind.FLAG)
    ]
    is_board = len({board_column(one) for one in board}) >= len(COLUMNS) - 1
    return plan.with_role(board, R.COLUMNS) if is_board else plan


def points_at(column: Column, plan: SheetPlan) -> bool:
    """Whether a column picks out someone whom the row, or a heading, names anyway."""
    columns = plan.frame.columns[:MOST_TRIED]
    headings = {
        word for one in columns for word in (folded(one.heading), *heading_words(one.heading))
    }
    if column.share(lambda text: folded(text) in headings) > 0.7:
        return True
    free = [one for one in open_columns(plan) if one.holds_names]
    # Where two columns always agree, the one on the right repeats the other.
    others = [
        one for one in free if one.index < column.index or share_among(one, [column], plan) < 1
    ]
    others = [one for one in [*naming_columns(plan), *others] if one is not column]
    return (
        column.kind is Kind.NAME
        and share_among(column, others, plan) > 0.7
        and not any(_covers(one, column, plan) for one in free if one is not column)
    )


def _covers(pointer: Column, seat: Column, plan: SheetPlan) -> bool:
    """Whether a seat only seems to point, since its player mostly won."""
    rest = [one for one in open_columns(plan) if one.holds_names and one is not pointer]
    own = share_among(seat, [one for one in [*rest, pointer] if one is not seat], plan)
    return share_among(pointer, [*rest, *naming_columns(plan)], plan) > own


def _sharing_names(plan: SheetPlan, free: list[Column]) -> list[Column]:
    """The columns that name the same people as another does, or have a heading like theirs."""
    pool = [one for one in plan.frame.columns[:MOST_TRIED] if one.holds_names]
    pool = [one for one in pool if plan.roles.get(one) in (None, R.WINNER)]
    found = [one for one in free if any(one.names & o.names for o in pool if o is not one)]
    stems = {stem(one) for one in found} - {()}
    found = [one for one in free if one in found or stem(one) in stems]
    return found if len(found) > 1 or any(one.kind is Kind.NAMES for one in found) else []


def _joined_by(plan: SheetPlan, named: list[Column], free: list[Column]) -> SheetPlan:
    """Add the seats that have no telling heading, if those that do are too few for a game."""
    lists = [one for one in named if plan.roles[one] is R.PLAYERS]
    after = plan.frame.columns[named[-1].index + 1 :]
    spilt = list(takewhile(lambda one: not one.heading, after))
    if (
        plan.roles[named[-1]] is not R.PLAYER
        and spilt
        and all(not one.values or one.holds_names for one in spilt)
    ):
        return plan.with_role([one for one in spilt if one.values], plan.roles[named[-1]])
    seats = len(named) + any(one.holds_words for one in plan.having(R.WINNER))
    if lists or (seats > 1 and plan.having(R.PLAYER) != named) or len(named) > 1:
        return plan
    return _seated(plan, [one for one in free if could_be_a_seat(one, plan)])


def _seated(plan: SheetPlan, columns: list[Column]) -> SheetPlan:
    lists = [one for one in columns if one.kind is Kind.NAMES]
    return plan.with_role(columns, R.PLAYER).with_role(lists, R.PLAYERS)


def _with_labels(plan: SheetPlan) -> Iterator[SheetPlan]:
    """With a row per player, a column whose value changes from play to play numbers them."""
    if len(naming_columns(plan)) == 1 and plan.having(R.PLAYER) and not plan.having(R.PLAY):
        date = next((one.index for one in plan.having(R.DATE)), None)
        for column in open_columns(plan):
            cells, latest = [], ("", "")
            for row in plan.frame.sample:
                latest = (row.at(column.index) or latest[0], row.at(date) or latest[1])
                cells.append(latest)
            runs = [len(list(run)) for _value, run in groupby(cells)][:-1]
            is_label = column.kind is not Kind.FLAG and column.mostly(words.numbers_in)
            if is_label and runs and MIN_PLAYERS <= min(runs) <= max(runs) <= MAX_PLAYERS:
                yield plan.with_role([column], R.PLAY)
                break
    yield plan


def _people(plan: SheetPlan, answered: Roles) -> Iterator[SheetPlan]:
    """A column for each person, with their results or with their wins so far."""
    columns = plan.frame.columns
    headed = [one for one in columns if one.heading and one not in plan.roles]
    hinted = [
        one for one in plan.roles if one.hint.seat.startswith("@") and plan.roles[one] in DETAILS
    ]
    given = [
        one
        for one in answered
        if answered[one] in PERSONAL
        or (answered[one] in DETAILS and one.hint.role is None and one.holds_numbers)
    ]
    has_lists = any(any(map(words.lists_several, one.values)) for one in headed)
    people = [
        one for one in headed if _is_person(one, max(COLUMNS) if has_lists else _HIGHEST_COUNT)
    ]
    numeric = [one for one in headed if one.holds_numbers and is_named_like_a_person(one)]
    if given and answered[given[0]] is not R.PERSON:  # an answer about one person goes for all
        alike = [
            one
            for one in (people if answered[given[0]] in (R.COUNT, R.PLACE) else numeric)
            if not _is_helper(one, [*people, *given], plan)
        ]
        yield plan.with_role(alike, answered[given[0]])
        return
    if len(hinted) >= MIN_PLAYERS:
        yield plan
    everyone = [*people, *hinted, *given]
    helpers = [one for one in people if _is_helper(one, everyone, plan)]
    if len(everyone) - len(helpers) >= MIN_PLAYERS:
        yield plan.with_role(people, R.PERSON).with_role(helpers, R.IGNORE)
        # Col and Pos are names too.
        short = [
            one for one in plan.having(*DETAILS) if len(one.heading) <= 4 and one not in answered
        ]
        if short := [one for one in short if _is_person(one, _HIGHEST_COUNT)]:
            yield plan.with_role([*people, *short], R.PERSON).with_role(helpers, R.IGNORE)
    rising = [one for one in [*numeric, *hinted] if _only_rises(one, plan)]
    totals = [one for one in rising if len(rising) > 2 and _is_total(one, rising, plan)]
    if len(rising) - len(totals) >= MIN_PLAYERS and len(plan.frame.sample) > 2:
        yield plan.with_role(rising, R.TALLY).with_role(totals, R.IGNORE)
    if len(everyone) < MIN_PLAYERS <= len(numeric):
        yield plan.with_role(numeric, R.PERSON)


def _is_person(column: Column, highest: int) -> bool:
    if not column.values:
        return column.has_unknowns
    if column.mostly(lambda text: (words.whole_number(text) or 0) > highest):
        return False
    # One count is enough, so that typos in the other cells don't unseat anyone.
    counts = (text for text in column.values if words.whole_number(text) is not None)
    is_marked = column.mostly(is_personal) or any(map(is_personal, counts))
    return column.kind not in (Kind.DATE, Kind.TIME, Kind.NUMBER) and (
        is_marked or column.kind is Kind.SMALL or column.mostly(_MISTYPED.__contains__)
    )


def _is_helper(column: Column, people: Sequence[Column], plan: SheetPlan) -> bool:
    if column.hint.seat.startswith("@") and len(people) > MIN_PLAYERS:
        return True  # such as "Best score"
    if (
        max(column.numbers, default=0) > 1
        and sum(one.kind is Kind.FLAG for one in people) > len(people) / 2
    ):
        return True  # numbers, where people have marks
    return helper_evidence(column, people, plan) >= (7 if is_named_like_a_person(column) else 3)


def _only_rises(column: Column, plan: SheetPlan) -> bool:
    """Or only falls, in a sheet with the newest play first. It may start again from nothing."""
    cells = (words.whole_number(row.at(column.index)) for row in plan.frame.sample)
    numbers = [number for number in cells if number is not None]
    for run in (numbers, numbers[::-1]):
        falls = [b for a, b in pairwise(run) if b < a]
        if not falls or (len(falls) <= len(run) / 10 and max(falls) <= 1):
            return True
    return False


def _is_total(column: Column, tallies: list[Column], plan: SheetPlan) -> bool:
    def number(one: Column, row_at: Callable[[int], str]) -> int:
        return words.whole_number(row_at(one.index)) or 0

    rest = [one for one in tallies if one is not column]
    return all(
        number(column, row.at) == sum(number(one, row.at) for one in rest)
        for row in plan.frame.sample
    )


def stem(column: Column) -> tuple[str, ...]:
    """What "Runde 1" and "Runde 2" share."""
    return tuple(
        word
        for word in heading_words(column.heading)
        if not word.isdigit() and (len(word) > 1 or not word.isascii())
    )
