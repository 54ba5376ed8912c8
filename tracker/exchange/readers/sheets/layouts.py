"""Which layout a sheet has, and which column holds what. The cells settle what headings don't."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from games.board import COLUMNS
from games.variants import VARIANTS
from tracker.exchange.readers.sheets import words
from tracker.exchange.readers.sheets.dates import spell, split_time
from tracker.exchange.readers.sheets.headers import DETAILS, ColumnRole, Header, Heading
from tracker.exchange.readers.sheets.marks import is_personal
from tracker.exchange.readers.sheets.names import split_names
from tracker.exchange.readers.sheets.tables import SheetRow, shorten
from tracker.exchange.reading import UnreadableFile

Columns = dict[ColumnRole, Heading]

_SCORELINE = re.compile(r"[0-9]{1,2}(\s*[-–:/]\s*[0-9]{1,2})+")
_ANNOTATED_COUNT = re.compile(r"[0-7]\s*[*?!(].*|[OoIl]")
_HIGHEST_COUNT = max(variant.most_columns for variant in VARIANTS.values())
_EARLIEST_START = 8 * 60 * 60


@dataclass
class Layout:
    play: Columns = field(default_factory=dict)
    """The columns about the play as a whole."""
    seats: dict[str, Columns] = field(default_factory=dict)
    """By `Heading.seat`. With a row per player there is one, under ""."""
    unread: list[Heading] = field(default_factory=list)
    """Columns that stand among people's, but hold something else."""

    @property
    def row_per_player(self) -> bool:
        return ColumnRole.PLAYER in self.seats.get("", ())

    @property
    def column_per_person(self) -> bool:
        return any(seat.startswith("@") for seat in self.seats)

    @property
    def description(self) -> str:
        if self.row_per_player:
            return _("a row per player")
        if self.column_per_person:
            return _("a column per person")
        if any(ColumnRole.PLAYERS in columns for columns in self.seats.values()):
            return _("a winner and a list of players")
        return _("numbered player columns")

    def column(self, role: ColumnRole) -> int | None:
        return self.play[role].column if role in self.play else None


def find_layout(header: Header, rows: Sequence[SheetRow]) -> Layout | None:
    return _Survey(header, rows).layout()


class _Survey:
    def __init__(self, header: Header, rows: Sequence[SheetRow]) -> None:
        self.header, self.rows = header, rows
        self._values: dict[int, Counter[str]] = {}

    def values(self, heading: Heading) -> Counter[str]:
        if (column := heading.column) not in self._values:
            cells = Counter(row.cells[column] for row in self.rows if column < len(row.cells))
            filled = {text: n for text, n in cells.items() if not words.is_blank(text)}
            self._values[column] = Counter(filled)
        return self._values[column]

    def mostly(self, heading: Heading, test: Callable[[str], object]) -> bool:
        commonest = self.values(heading).most_common(200)
        return sum(n if test(text) else -n for text, n in commonest) > 0

    def layout(self) -> Layout | None:
        headings = [h._replace(role=self._role(h)) for h in self.header.headings]
        headings = self._with_seats(headings)
        named = [h for h in headings if h.role in (ColumnRole.PLAYER, ColumnRole.PLAYERS)]
        known = [h for h in headings if h.role is not ColumnRole.UNKNOWN]
        layout = Layout()
        if len(named) == 1 and named[0].role is ColumnRole.PLAYER and not named[0].seat:
            self._fill_by_player(layout, known)
        elif named:
            self._fill_by_play(layout, known, named)
        else:
            self._fill_by_person(layout, headings)
        self._settle_bare_columns(layout)
        return layout if layout.seats and ColumnRole.DATE in layout.play else None

    def _role(self, heading: Heading) -> ColumnRole:
        role, name = heading.role, words.plain(heading.text)
        if role is ColumnRole.GAME or (role is ColumnRole.PLAY and name == "play"):
            return self._game_role(heading)
        if role is ColumnRole.UNKNOWN and self._outdates_timestamp(heading):
            return ColumnRole.DATE
        if (
            role is ColumnRole.WINNER
            and heading.may_be_a_person
            and self.mostly(heading, is_personal)
        ):
            named = any(
                h.role in (ColumnRole.PLAYER, ColumnRole.PLAYERS) for h in self.header.headings
            )
            return role if named else ColumnRole.UNKNOWN
        if role is ColumnRole.DATE and heading.rank and not self.mostly(heading, spell):
            dates = [h for h in self.header.headings if h.role is ColumnRole.DATE]
            return role if len(dates) == 1 else ColumnRole.IGNORED
        if role is ColumnRole.TIME and not all(map(_is_time_of_day, self.values(heading))):
            return ColumnRole.IGNORED  # how long it took
        if role in (ColumnRole.PLAYERS, ColumnRole.PLAYER) and self.mostly(
            heading, words.whole_number
        ):
            return ColumnRole.IGNORED if role is ColumnRole.PLAYERS else role  # how many played
        if role is ColumnRole.PLACE and not heading.seat and self.mostly(heading, _is_location):
            return ColumnRole.LOCATION
        if role is ColumnRole.RESULT:
            if self.mostly(heading, _SCORELINE.fullmatch):
                return ColumnRole.COUNT
            if self.mostly(heading, lambda text: words.plain(text) in words.ORDINALS):
                return ColumnRole.PLACE
        return role

    def _outdates_timestamp(self, heading: Heading) -> bool:
        """An online form stamps each answer with the time of sending, which is not the play's."""
        dates = {words.plain(h.text) for h in self.header.headings if h.role is ColumnRole.DATE}
        return dates == {"timestamp"} and self.mostly(heading, spell)

    def _game_role(self, heading: Heading) -> ColumnRole:
        values = self.values(heading)
        if any(words.variant_in_title(text) for text in values if not text.isdigit()):
            return ColumnRole.GAME
        if heading.role is ColumnRole.PLAY or not values or self.mostly(heading, _is_label):
            return ColumnRole.PLAY
        if self.mostly(heading, words.find_variant):
            return ColumnRole.VARIANT
        message = _(
            "Line %(line)d: the column “%(heading)s” has “%(text)s”, but never Can't Stop. "
            "If it labels plays and not games, call it Play."
        )
        found = {"heading": shorten(heading.text), "text": shorten(next(iter(values)))}
        raise UnreadableFile(message % {"line": self.header.row.line, **found}, "other_games")

    def _with_seats(self, headings: list[Heading]) -> list[Heading]:
        """Settle the headings for names that mean one thing alone and another in company."""
        seats = {h.seat for h in headings if h.role in (ColumnRole.PLAYER, ColumnRole.PLAYERS)}
        bare = [h for h in headings if h.role is ColumnRole.PLAYER and not h.seat]
        best = [h for h in bare if h.rank == min(other.rank for other in bare)]
        flagged = any(
            self.mostly(h, words.is_flag)
            for h in headings
            if h.role in (ColumnRole.WINNER, ColumnRole.RESULT)
        )
        listed = any(h.role is ColumnRole.PLAYERS and not h.seat for h in headings)
        has_second = any(
            _ordinal(h) == 2 or h.seat in ("place 2", "loser", "rival") for h in headings
        )

        def settled(heading: Heading) -> Heading:
            role = heading.role
            if role is ColumnRole.PLAYER and _ordinal(heading) == 1 and not has_second:
                meant = ColumnRole.WINNER if "place" in heading.text.lower() else ColumnRole.STARTER
                return heading._replace(role=meant, seat="", rank=99)
            if heading in bare:
                if heading not in best or (seats & {"1", "place 1"} and seats & {"2", "place 2"}):
                    return heading._replace(role=ColumnRole.IGNORED)
                if len(best) > 1 or seats - {"", "1", "place 1"}:
                    return heading._replace(seat=str(best.index(heading) + 1))
                if listed or (not flagged and self.mostly(heading, _several_names)):
                    return heading._replace(
                        role=ColumnRole.IGNORED if listed else ColumnRole.PLAYERS
                    )
            if (
                role is ColumnRole.PLAYERS
                and seats == {""}
                and not self.mostly(heading, _several_names)
            ):
                winner = any(h.role in (ColumnRole.WINNER, ColumnRole.RESULT) for h in headings)
                if self.values(heading) and (flagged or not winner):
                    return heading._replace(role=ColumnRole.PLAYER)
            return heading

        return [settled(heading) for heading in headings]

    def _fill_by_player(self, layout: Layout, headings: list[Heading]) -> None:
        seat = layout.seats[""] = {}
        for heading in headings:
            if not heading.seat:
                own = heading.role is ColumnRole.PLAYER or heading.role in DETAILS
                if heading.role in (ColumnRole.WINNER, ColumnRole.STARTER) and self.values(heading):
                    own = not self.mostly(heading, _is_name)
                self._add(seat if own else layout.play, heading)

    def _fill_by_play(self, layout: Layout, headings: list[Heading], named: list[Heading]) -> None:
        seats = {heading.seat for heading in named} | {"winner"}
        repeated = Counter((h.role, h.rank) for h in headings if not h.seat)
        latest = ""
        for heading in headings:
            role, seat = heading.role, heading.seat
            if heading in named or (role is ColumnRole.WINNER and self.mostly(heading, _is_name)):
                latest = seat if heading in named else "winner"
            elif role in DETAILS and not seat and latest:
                # "Player 1, Score, Player 2, Score", or "Player, Opponent, Result"
                if repeated[role, heading.rank] > 1:
                    seat = latest
                elif any(h.seat.startswith("rival") for h in named) and "1" in seats:
                    seat = "" if self.mostly(heading, _SCORELINE.fullmatch) else "1"
            if seat in seats and (seat or heading in named):
                self._add(layout.seats.setdefault(seat, {}), heading)
            elif not seat:
                self._add(layout.play, heading)
            elif not seat.startswith("@") and self.values(heading):
                layout.unread.append(heading)

    def _fill_by_person(self, layout: Layout, headings: list[Heading]) -> None:
        cells = (text for h in headings if h.role is ColumnRole.UNKNOWN for text in self.values(h))
        highest = max(COLUMNS) if any(map(words.lists_several, cells)) else _HIGHEST_COUNT
        for heading in headings:
            if heading.role is ColumnRole.UNKNOWN:
                if self._is_person(heading, highest):
                    self._add(layout.seats.setdefault(f"@{heading.text}", {}), heading)
                elif self.values(heading):
                    layout.unread.append(heading)
            elif heading.seat.startswith("@"):
                self._add(layout.seats.setdefault(heading.seat, {}), heading)
            elif not heading.seat:
                self._add(layout.play, heading)
        if len(layout.seats) < 2 and self.rows:
            layout.seats.clear()
        elif not self.rows:
            layout.seats["@"] = {}

    def _is_person(self, heading: Heading, highest: int) -> bool:
        if self.mostly(heading, lambda text: (words.whole_number(text) or 0) > highest):
            return False
        if not (cells := self.values(heading)):
            return any(row.at(heading.column) in words.UNKNOWN for row in self.rows)
        # One count is enough, so that typos in the other cells don't unseat anyone.
        counts = (text for text in cells if words.whole_number(text) is not None)
        return (
            self.mostly(heading, is_personal)
            or any(map(is_personal, counts))
            or self.mostly(heading, _ANNOTATED_COUNT.fullmatch)
        )

    def _add(self, columns: Columns, heading: Heading) -> None:
        role = heading.role
        if role is ColumnRole.IGNORED:
            return
        other = columns.setdefault(role, heading)
        if other is heading or not self.values(heading):
            return
        if heading.rank < other.rank or not self.values(other):
            columns[role] = heading
        elif heading.rank == other.rank and self._disagree(heading, other):
            message = _(
                "Line %(line)d: the columns “%(one)s” and “%(other)s” mean the same, but their "
                "cells differ. Rename or remove one."
            )
            names = {"one": shorten(other.text), "other": shorten(heading.text)}
            raise UnreadableFile(message % {"line": self.header.row.line, **names}, "two_columns")

    def _disagree(self, one: Heading, other: Heading) -> bool:
        return any(row.at(one.column) != row.at(other.column) for row in self.rows)

    def _settle_bare_columns(self, layout: Layout) -> None:
        groups = [layout.play, *layout.seats.values()]
        lists = any(map(words.lists_several, self._bare_cells(groups)))
        for columns in groups:
            if heading := columns.pop(ColumnRole.COLUMNS, None):
                role = (
                    ColumnRole.LIST
                    if lists and ColumnRole.LIST not in columns
                    else ColumnRole.COUNT
                )
                if role not in columns or self.values(heading):
                    columns[role] = heading

    def _bare_cells(self, groups: list[Columns]) -> Iterator[str]:
        for columns in groups:
            if ColumnRole.COLUMNS in columns:
                cells = self.values(columns[ColumnRole.COLUMNS])
                whole_play = columns is groups[0]
                yield from (c for c in cells if not (whole_play and _SCORELINE.fullmatch(c)))


def _ordinal(heading: Heading) -> int | None:
    return words.ORDINALS.get(words.plain(heading.text).partition(" ")[0])


def _is_time_of_day(text: str) -> bool:
    rest, seconds = split_time(text)
    return not rest and seconds is not None and _EARLIEST_START <= seconds < 24 * 60 * 60


def _is_label(text: str) -> bool:
    return len(text) <= 2 or (bool(re.search(r"[0-9]", text)) and not words.find_variant(text))


def _is_name(text: str) -> bool:
    return not words.is_flag(text) and words.whole_number(text) is None


def _is_location(text: str) -> bool:
    return _is_name(text) and not re.search(
        r"[0-9]|^(first|second|third|fourth|last)", text.lower()
    )


def _several_names(text: str) -> bool:
    return len(split_names(text)) > 1
