"""Which rows make one play, in a sheet with a row per player."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from games.variants import MAX_PLAYERS, MIN_PLAYERS, STANDARD, VARIANTS
from tracker.clubs.text import name_key, spelling_key
from tracker.exchange.readers.sheets import words
from tracker.exchange.readers.sheets.dates import day_of, spell
from tracker.exchange.readers.sheets.seats import SeatReader
from tracker.exchange.readers.sheets.tables import SheetRow, Unclear
from tracker.exchange.reading import DateOrder
from tracker.exchange.roles import ColumnRole


class Block(NamedTuple):
    rows: list[SheetRow]
    divisible: bool = True
    """False for the rows of several plays that could be told apart in more than one way."""

    @property
    def when(self) -> str:
        return next((row.when for row in self.rows if row.when), "")

    def on(self, day: str) -> "Block":
        """The same, with this date unless it has its own."""
        first, *rest = self.rows
        return self if self.when else self._replace(rows=[first._replace(when=day), *rest])


class _Entry(NamedTuple):
    name: str
    won: bool
    turn: int | None


class Grouper:
    def __init__(self, seats: SeatReader, order: DateOrder) -> None:
        self.seats, self.order = seats, order
        self.column = seats.layout.index
        self.player = seats.layout.slots[0].index
        self.winner = seats.layout.winner.index

    def blocks(self, rows: Sequence[SheetRow]) -> Iterator[Block]:
        labels = [
            c for role in (ColumnRole.UUID, ColumnRole.PLAY) if (c := self.column(role)) is not None
        ]
        labels = [column for column in labels if _labels_plays([r.at(column) for r in rows])]
        if labels:
            yield from map(Block, self._by_label(rows, labels))
        else:
            for stretch in self._stretches(rows):
                for piece in _at_gaps(stretch):
                    yield from self._by_names(piece)

    def _by_label(self, rows: Sequence[SheetRow], labels: list[int]) -> list[list[SheetRow]]:
        """A label may restart each night, stand on a play's first row only, or be scattered."""
        plays: list[list[SheetRow]] = []
        latest: dict[object, list[SheetRow]] = {}
        for key, run in self._runs(rows, labels):
            earlier = latest.get(key)
            if earlier and not (self._is_whole(earlier) and self._is_whole(run)):
                earlier += run
            else:
                plays.append(run)
                latest[key] = run
        return plays

    def _runs(
        self, rows: Sequence[SheetRow], labels: list[int]
    ) -> Iterator[tuple[object, list[SheetRow]]]:
        run: list[SheetRow] = []
        label = key = written = ""
        day: object = None
        for row in rows:
            own_label = row.at(labels[0]) or row.at(labels[-1]) or label
            own_day = day
            if (text := row.when) and text != written:
                own_day, written = day_of(text, self.order) or text, text
            own_key = key if own_label == label else words.mark(own_label)
            if run and (own_key != key or own_day != day):
                yield (day, key), run
                run = []
            run.append(row)
            label, key, day = own_label, own_key, own_day
        if run:
            yield (day, key), run

    def _is_whole(self, rows: list[SheetRow]) -> bool:
        entries = (self._entry(row, name_key) for row in rows[:MAX_PLAYERS])
        return len(rows) >= MIN_PLAYERS and any(entry.won for entry in entries)

    def _stretches(self, rows: Sequence[SheetRow]) -> Iterator[list[SheetRow]]:
        """Rows that no change of date, time or game sets apart."""
        times, games = self.column(ColumnRole.TIME), self.column(ColumnRole.GAME)
        # A form stamps each player's row with its own time, which then marks no new play.
        timed = _labels_plays([row.when for row in rows])
        times = times if _labels_plays([row.at(times) for row in rows]) else None
        stretch: list[SheetRow] = []
        current: Sequence[object] = ()
        for row, following in zip(rows, [*rows[1:], None], strict=False):
            text = row.when
            when = spell(text) if timed else day_of(text, self.order)
            own = (when or text, row.at(times), row.at(games))
            dated_once = text and following and not following.when
            if (
                not stretch
                or dated_once
                or any(a and a != b for a, b in zip(own, current, strict=True))
            ):
                if stretch:
                    yield stretch
                stretch, current = [], own
            stretch.append(row)
        if stretch:
            yield stretch

    def _by_names(self, rows: list[SheetRow]) -> Iterator[Block]:
        seated = [index for index, row in enumerate(rows) if row.at(self.player)]
        if not words.variant_in_title(rows[0].at(self.column(ColumnRole.GAME)) or "Can't Stop"):
            yield Block(rows)
            return
        starts = self._starts([rows[index] for index in seated])
        if starts is None:
            yield Block(rows, divisible=False)
            return
        cuts = [0, *(seated[start] for start in starts[1:]), len(rows)]
        yield from (Block(rows[start:end]) for start, end in pairwise(cuts))

    def _starts(self, rows: list[SheetRow]) -> list[int] | None:
        """Names as spelt come first: O'Dell and O’Dell may be two, and sit at one table."""
        entries = [self._entry(row, spelling_key) for row in rows]
        starts = _find_starts(entries)
        if starts and all(_is_play(entries[a:b]) for a, b in pairwise([*starts, None])):
            return starts
        return _find_starts([self._entry(row, name_key) for row in rows])

    def _entry(self, row: SheetRow, fold: Callable[[str], str]) -> _Entry:
        name = fold(row.at(self.player))
        try:
            seat = self.seats.in_row(row)[0].seat
        except (Unclear, IndexError):
            return _Entry(name, False, None)
        variant = VARIANTS[
            words.find_variant(row.at(self.column(ColumnRole.VARIANT))) or STANDARD.slug
        ]
        count = seat.columns_claimed or len(seat.columns or ())
        if named := row.at(self.winner):
            won = fold(named) == name
        else:
            won = seat.winner or seat.place == 1 or count >= variant.target
        return _Entry(f"guest {row.line}" if seat.guest else name, won, seat.turn_order)


def _labels_plays(cells: Sequence[str]) -> bool:
    """False for a column that is empty, or that numbers the rows themselves."""
    return any(cells) and len(set(cells)) < len(cells)


def _at_gaps(rows: list[SheetRow]) -> list[list[SheetRow]]:
    cuts = [0, *(index for index, row in enumerate(rows) if index and row.after_gap), len(rows)]
    pieces = [rows[start:end] for start, end in pairwise(cuts)]
    return pieces if all(len(piece) >= MIN_PLAYERS for piece in pieces) else [rows]


def _find_starts(entries: list[_Entry]) -> list[int] | None:
    """Where each play begins, or None if that is open to doubt."""
    repeats, seen = [0], set[str]()
    for index, entry in enumerate(entries):
        if entry.name in seen:
            repeats.append(index)
            seen.clear()
        seen.add(entry.name)
    ways, starts = _divisions(entries)
    if ways <= 1:
        return starts if ways else repeats  # the rules will say what is wrong with these
    winners = [index for index, entry in enumerate(entries) if entry.won]
    same_lead = len({entries[start].name for start in repeats}) == 1
    tables = {frozenset(e.name for e in entries[a:b]) for a, b in pairwise([*repeats, None])}
    for habit in (winners, repeats if same_lead or len(tables) == 1 else []):
        if habit[:1] == [0] and all(_is_play(entries[a:b]) for a, b in pairwise([*habit, None])):
            return habit
    return None


def _divisions(entries: list[_Entry]) -> tuple[int, list[int]]:
    """In how many ways (0, 1, or 2 for more) the entries divide into plays, and one of them."""
    ways, previous = [1] + [0] * len(entries), [0] * (len(entries) + 1)
    for end in range(MIN_PLAYERS, len(entries) + 1):
        for start in range(max(0, end - MAX_PLAYERS), end - MIN_PLAYERS + 1):
            if ways[start] and _is_play(entries[start:end]):
                ways[end], previous[end] = min(2, ways[end] + ways[start]), start
    starts, end = [], len(entries)
    while end:
        starts.append(end := previous[end])
    return ways[-1], starts[::-1]


def _is_play(entries: list[_Entry]) -> bool:
    names, won, turns = zip(*entries, strict=True)
    known = [turn for turn in turns if turn]
    return (
        sum(won) == 1
        and MIN_PLAYERS <= len(set(names)) == len(names) <= MAX_PLAYERS
        and len(set(known)) == len(known)
        and max(known, default=0) <= len(names)
    )
