"""Apply the cells that are about a whole play to its seats: the winner, a score, who began."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from django.utils.translation import gettext as _

from tracker.clubs.similar import NameMatcher
from tracker.clubs.text import spelling_key
from tracker.exchange.readers.sheets import words
from tracker.exchange.readers.sheets.columns import names_in
from tracker.exchange.readers.sheets.names import folded, read_name, read_names, split_names
from tracker.exchange.readers.sheets.seats import MYSELF, Seated, SeatReader
from tracker.exchange.readers.sheets.tables import SheetRow, Unclear
from tracker.exchange.roles import ColumnRole as R
from tracker.plays.drafts import SeatDraft

NO_WINNER = re.compile(
    r"(draw|tied?|none|nobody|no one|no winner|unfinished|abandoned|cancell?ed|dnf|tbd|no games?"
    r"|not (played|finished)|postponed|to play|scheduled|upcoming|"
    r"abgebrochen|ausgefallen|annulee?)\b"
)
_SEAT_NUMBER = re.compile(r"(?:(?:player|p) )?([1-9a-d])")
_spelling = lru_cache(4096)(spelling_key)
_LISTED = {R.COUNT: "columns_claimed", R.PLACE: "place", R.TURN: "turn_order"}


class UnknownWinner(Unclear):
    def __init__(self, name: str, players: Sequence[str]) -> None:
        super().__init__(_("The winner, “%(name)s”, is not one of the players."), name=name)
        self.name, self.players = name, players


class ResultReader:
    def __init__(self, seats: SeatReader, sample: Sequence[SheetRow], against: str = "") -> None:
        self.seats, self.layout, self.against = seats, seats.layout, against
        if not against and [slot.role for slot in self.layout.slots] == [R.PERSON] * 2:
            self.against = "everyone" if seats.marks.tick_wins else ""  # there is no one else
        lists = [s.column for s in self.layout.slots if s.column and s.role is R.PLAYERS]
        self._listed = set().union(*(column.names for column in lists))
        winner = self.layout.winner.column
        self._lists_winner = Counter(
            bool({*names_in(row.at(winner.index))} & {*names_in(row.at(column.index))})
            for row in sample
            for column in lists
            if winner and row.at(winner.index)
        )

    def in_play(self, rows: Sequence[SheetRow], cells: dict[R, str]) -> list[Seated]:
        """`cells` are those about the play as a whole."""
        table = [one for row in rows for one in self.seats.in_row(row)]
        if len(table) == 1 and table[0].slot is self.layout.me:
            return []
        self._fold_losers(table)
        if self.layout.claims:
            self._give_claims(table, rows[0])
        score: tuple[int, ...] = ()
        for role in (R.WINNER, R.RESULT):
            if text := cells.get(role):
                score = self._read_outcome(table, self.seats.tidy(text), role, rows[0]) or score
        if len(table) == 1 and not self.layout.row_per_player:
            if not self.against:
                return table
            table = self._with_others(table[0])
        self._infer_winner(table)
        if score:
            self._share_score(table, score, cells)
        for role in (R.COUNT, R.LOSER_COUNT, R.COLUMNS, R.PLACE, R.TURN):
            if not words.is_blank(text := cells.get(role, "")):
                self._share(table, role, text)
        _place_the_rest(table)
        if not self.seats.literal and any(one.seat.columns for one in table):
            return [self._with_lone_column(one) for one in table]
        return table

    def _read_outcome(
        self, table: list[Seated], text: str, role: R, row: SheetRow
    ) -> tuple[int, ...]:
        """Mark the winner that a cell names, and return the score that it gives."""
        if self._find(table, text) is not None and not (role is R.RESULT and text in "01"):
            self._mark_winner(table, text, row)
            return ()
        rest, score = words.split_score(text)
        rest = re.sub(r"(?i) (won|wins?)!?$", "", rest)
        told = read_names(text)
        if len(told) > 1 and any(one.winner or one.columns_claimed for one in told):
            for seat in told:
                self._tell(table, seat)
            return ()
        column = self.layout.play.get(role)
        cells = column.values if column else ()
        is_flag = words.is_flag(rest) or words.are_initials(cells)
        if is_flag and table and self._find(table, rest, by_number=False) is None:
            won = words.read_flag(rest, "", cells)
            table[0] = table[0]._replace(seat=replace(table[0].seat, winner=won), has_lost=not won)
        elif not words.is_blank(rest) and not NO_WINNER.fullmatch(words.plain(rest)):
            self._mark_winner(table, rest, row)
        return score

    def _mark_winner(self, table: list[Seated], text: str, row: SheetRow) -> None:
        slot = self.layout.winner
        stated = self.seats.details(slot, [row.at(one.index) for one in slot.details.values()])
        stated = {name: stated[name] for name in stated if hasattr(SeatDraft, name)}
        whole = self._find(table, text) is not None or not self.layout.adds_winner
        for name in [text] if whole else split_names(text):
            winner = self.seats.person(read_name(name))
            if (at := self._find(table, name)) is None:
                at = self._find(table, winner.name)
            if at is None:
                at = self._seat_winner(table, winner)
            if len(table) == 1 and table[0].slot.role is R.LOSER:
                raise Unclear(_("%(name)s is both the winner and the loser."), name=winner.name)
            own = {"columns_claimed": winner.columns_claimed, "columns": winner.columns}
            _state(table, at, **(own | stated | {"winner": True}))

    def _seat_winner(self, table: list[Seated], winner: SeatDraft) -> int:
        """Find the seat of a winner who is not plainly one of the players, or add one."""
        names = [one.seat.name for one in table]
        if not self.layout.adds_winner or words.whole_number(winner.name) is not None:
            guests = [at for at, one in enumerate(table) if one.seat.guest and winner.guest]
            short = [at for at, name in enumerate(names) if _is_short_for(winner.name, name)]
            is_own_name = folded(winner.name) in self.layout.names
            if len(found := guests or ([] if is_own_name else short)) == 1:
                return found[0]
            raise UnknownWinner(winner.name, names)
        listed = [one.seat.name for one in table if one.slot.role is R.PLAYERS]
        if listed and self._may_be_misspelt(winner, listed):
            raise UnknownWinner(winner.name, listed)
        table.insert(0, Seated(winner, self.layout.winner))
        return 0

    def _may_be_misspelt(self, winner: SeatDraft, listed: list[str]) -> bool:
        if winner.guest or self.seats.names.is_answered(winner.name):
            return False
        own = f" {words.plain(winner.name)} "
        others = [f" {words.plain(name)} " for name in listed]
        if own.strip() and any(own in other or other in own for other in others):
            return True
        is_usual = self._lists_winner[True] > self._lists_winner[False]
        if folded(winner.name) in self._listed:
            return is_usual and bool(NameMatcher(listed).closest(winner.name))
        is_habit_known = self._lists_winner[False] > max(2, self._lists_winner[True])
        return is_usual or (not is_habit_known and bool(NameMatcher(listed).closest(winner.name)))

    def _tell(self, table: list[Seated], seat: SeatDraft) -> None:
        if (at := self._find(table, seat.name)) is None:
            if not self.layout.adds_winner:
                raise Unclear(_("“%(name)s” is not one of the players."), name=seat.name)
            table.append(Seated(self.seats.person(seat), self.layout.winner))
        else:
            _state(table, at, winner=seat.winner or None, columns_claimed=seat.columns_claimed)

    def _fold_losers(self, table: list[Seated]) -> None:
        """A loser who is also among the players is marked there, not seated twice."""
        for loser in [one for one in table if one.slot.role is R.LOSER]:
            players = [one for one in table if one.slot.role is not R.LOSER]
            if not loser.seat.guest and (at := self._find(players, loser.seat.name)) is not None:
                table.remove(loser)
                table[table.index(players[at])] = players[at]._replace(has_lost=True)

    def _give_claims(self, table: list[Seated], row: SheetRow) -> None:
        claimed: dict[int, list[int]] = {at: [] for at in range(len(table))}
        for number, column in self.layout.claims.items():
            if words.is_blank(name := row.at(column.index)):
                continue
            if (at := self._find(table, name)) is None:
                short = [n for n, one in enumerate(table) if _is_short_for(name, one.seat.name)]
                if self.layout.slots and len(short) == 1:
                    at = short[0]
                else:
                    at = len(table)
                    table.append(Seated(self.seats.person(read_name(name)), self.layout.winner))
            claimed.setdefault(at, []).append(number)
        for at, columns in claimed.items():
            _state(table, at, columns=tuple(columns))

    def _infer_winner(self, table: list[Seated]) -> None:
        """The one with the most points, or the other of two when one has lost."""
        if _winner(table) is not None:
            return
        lost = [
            one.has_lost
            or one.slot.role is R.LOSER
            or (one.seat.place == 2 and one.slot is self.layout.me)
            for one in table
        ]
        points = [one.points for one in table if one.points is not None]
        for at, one in enumerate(table):
            is_best = bool(points) and one.points == max(points)
            is_left = lost == [other != at for other in (0, 1)]
            if is_best or (is_left and not self.layout.row_per_player):
                _state(table, at, winner=True)

    def _share_score(
        self, table: list[Seated], score: tuple[int, ...], cells: dict[R, str]
    ) -> None:
        if len(table) == 2 and score[2:] == (0,) and ":" in cells.get(R.RESULT, ""):
            score = score[:2]  # a spreadsheet took 3:1 for a time, and added the seconds
        if len(score) != len(table):
            message = _("The score “%(text)s” does not have a number for each player.")
            raise Unclear(message, text=cells.get(R.RESULT) or cells[R.WINNER])
        winner = _winner(table)
        if (
            winner is not None
            and score[winner] != max(score)
            and (len(score) == 2 or score[0] == max(score))
        ):
            rest = list(score)
            rest.remove(max(score))
            score = (*rest[:winner], max(score), *rest[winner:])  # written from the winner's side
        if sorted(score)[-2:] == [0, 1]:  # as in chess
            _state(table, score.index(1), winner=True)
            return
        for at, count in enumerate(score):
            _state(table, at, columns_claimed=count)

    def _share(self, table: list[Seated], role: R, text: str) -> None:
        """One cell for everyone: a value for each in turn, or one that can only be one's."""
        heading, winner = self.layout.play[role].title, _winner(table)
        if role is R.TURN and not words.lists_several(text):
            self._give_turns(table, text)
            return
        numbers = words.read_list(text, heading) or (0,)
        losers = [at for at in range(len(table)) if at != winner]
        if role is R.COLUMNS and winner is not None:
            _state(table, winner, columns=numbers)
        elif role is R.COUNT and len(numbers) == 1 and winner is not None:
            _state(table, winner, columns_claimed=numbers[0])
        elif role is R.COUNT and len(numbers) == len(table):
            self._share_score(table, numbers, {R.RESULT: text})
        elif role is R.LOSER_COUNT and winner is not None and len(numbers) == len(losers):
            for at, count in zip(losers, numbers, strict=True):
                _state(table, at, columns_claimed=count)
        elif role in _LISTED and len(numbers) == len(table):
            for at, number in enumerate(numbers):
                _state(table, at, **{_LISTED[role]: number})
        else:
            message = _("It is unclear whose “%(text)s” under “%(heading)s” is.")
            raise Unclear(message, text=text, heading=heading)

    def _give_turns(self, table: list[Seated], text: str) -> None:
        names = [text] if self._find(table, text) is not None else split_names(text)
        for turn, name in enumerate(names, 1):
            if (at := self._find(table, name)) is None:
                raise Unclear(_("“%(name)s” started, but is not one of the players."), name=name)
            _state(table, at, turn_order=turn)

    def _with_others(self, winner: Seated) -> list[Seated]:
        if winner.slot.role not in (R.WINNER, R.PERSON) or winner.seat.columns_claimed in (0, 1, 2):
            return [winner]  # it is the winner who is missing
        winner = winner._replace(seat=replace(winner.seat, winner=True))
        if self.against == "guest":
            return [winner, Seated(SeatDraft("Guest", guest=True), winner.slot)]
        column = self.layout.winner.column
        everyone = [slot.person for slot in self.layout.slots] or (column and column.values) or []
        others = {self._key(name): read_name(name) for name in everyone}
        others.pop(self._key(winner.seat.name), None)
        return [winner, *(Seated(self.seats.person(one), winner.slot) for one in others.values())]

    def _with_lone_column(self, one: Seated) -> Seated:
        """Beside "Ada (6 7 8)", "Ben (2)" is column 2 and not a count."""
        count, play = one.seat.columns_claimed, self.layout.play
        counted = (
            R.COUNT in one.slot.details
            or {R.COUNT, R.COLUMNS, R.RESULT, R.LOSER_COUNT} & play.keys()
        )
        if counted or one.seat.columns is not None or count is None or count < 2:
            return one
        return one._replace(seat=replace(one.seat, columns=(count,), columns_claimed=None))

    def _key(self, name: str) -> str:
        return folded(
            self.seats.names.meant(
                self.seats.me if self.seats.me and name.casefold() in MYSELF else name
            )
        )

    def _find(self, table: list[Seated], text: str, by_number: bool = True) -> int | None:
        """The seat that a name refers to, or a label such as "Player 2" or "Red"."""
        for at, one in enumerate(table):
            if _spelling(one.seat.name) == _spelling(text):
                return at
        key = self._key(text)
        for at, one in enumerate(table):
            # Listed as the loser, O’Dell is someone other than the winner O'Dell.
            if self._key(one.seat.name) == key and one.slot.role is not R.LOSER:
                return at
        label = words.plain(text)
        number = _SEAT_NUMBER.fullmatch(words.plain(words.mark(text))) if by_number else None
        tag = number[1].translate(str.maketrans("abcd", "1234")) if number else None
        for at, (_seat, slot, *_rest) in enumerate(table):
            is_heading = label and slot.column and words.plain(slot.column.heading) == label
            if not self.layout.row_per_player and (slot.tag == tag or is_heading):
                return at
        return 0 if self.layout.me and table and label in ("me", "i") else None


def _place_the_rest(table: list[Seated]) -> None:
    """In "Winner, Runner-up, Others", the others share the next place."""
    if placed := [one.seat.place for one in table if one.slot.role is R.PLACE and one.seat.place]:
        for at, one in enumerate(table):
            if one.slot.role in (R.LOSER, R.OPPONENT) and not one.seat.place:
                _state(table, at, place=max(placed) + 1)


def _is_short_for(short: str, name: str) -> bool:
    """Such as "Theo", "T." or "TB" for Theodora Bell."""
    short, name = words.plain(short).replace(" ", ""), words.plain(name)
    initials = "".join(word[0] for word in name.split())
    starts = (name.replace(" ", ""), *name.split())
    return short.isalpha() and (short == initials or any(one.startswith(short) for one in starts))


def _winner(table: list[Seated]) -> int | None:
    return next((at for at, one in enumerate(table) if one.seat.winner), None)


def _state(table: list[Seated], at: int, **values: Any) -> None:
    seat = table[at].seat
    values = {name: value for name, value in values.items() if value is not None}
    if any(getattr(seat, f) not in (None, v) for f, v in values.items() if f != "winner"):
        raise Unclear(_("The row gives %(name)s two different results."), name=seat.name)
    table[at] = table[at]._replace(seat=replace(seat, **values))
