"""What a finished game may look like, and the places that follow from it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from math import inf
from typing import NamedTuple

from games.board import COLUMNS
from games.messages import Message, Term
from games.messages import gettext_noop as _
from games.places import places_by
from games.variants import Variant


class Report(NamedTuple):
    """What is remembered of one player's game. `None` means unknown."""

    name: str
    winner: bool = False
    columns_claimed: int | None = None
    columns: Sequence[int] | None = None
    place: int | None = None
    turn_order: int | None = None

    @property
    def known_count(self) -> int | None:
        return self.columns_claimed if self.columns is None else len(self.columns)


class Finish(NamedTuple):
    """One player's part in a checked result."""

    winner: bool
    place: int
    columns_claimed: int | None
    columns: tuple[int, ...] | None
    turn_order: int | None


@dataclass(frozen=True, slots=True)
class Result:
    finishes: tuple[Finish, ...]
    """In the order of the reports."""
    places_assigned: bool


@dataclass(frozen=True, slots=True)
class Fault:
    code: str
    message: Message
    seat: int | None = None
    field: str | None = None


class InvalidResult(ValueError):
    def __init__(self, faults: Sequence[Fault]) -> None:
        super().__init__(" ".join(str(fault.message) for fault in faults))
        self.faults = faults

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.faults,), vars(self)  # by default it is rebuilt from its text


def settle(variant: Variant, reports: Sequence[Report]) -> Result:
    """Check a result and derive its places. Raises `InvalidResult` if no game could end so."""
    check_player_count(variant, len(reports))
    _refuse(*_column_faults(reports), *_turn_order_faults(reports))
    winner = _find_winner(variant, reports)
    _refuse(*_count_faults(variant, reports, winner))
    _refuse(*_place_faults(reports, winner))
    places, assigned = _derive_places(reports, winner)
    finishes = (
        Finish(
            winner=seat == winner,
            place=places[seat],
            columns_claimed=report.known_count,
            columns=None if report.columns is None else tuple(sorted(report.columns)),
            turn_order=report.turn_order,
        )
        for seat, report in enumerate(reports)
    )
    return Result(tuple(finishes), assigned)


def places_known(finishes: Sequence[Finish], places_assigned: bool) -> bool:
    """Whether the losers' places are real, and not a shared second for want of knowing better."""
    return (
        places_assigned
        or len(finishes) == 2
        or all(finish.winner or finish.columns_claimed is not None for finish in finishes)
    )


def check_player_count(variant: Variant, count: int) -> None:
    """Refuse, with `InvalidResult`, a number of players that the variant does not allow."""
    if variant.min_players <= count <= variant.max_players:
        return
    if variant.min_players == variant.max_players:
        wording = _("%(variant)s is for %(most)d players, not %(count)d.")
    else:
        wording = _("%(variant)s is for %(fewest)d to %(most)d players, not %(count)d.")
    message = Message(
        wording,
        variant=Term(variant.name),
        fewest=variant.min_players,
        most=variant.max_players,
        count=count,
    )
    _refuse(Fault("player_count", message))


def _refuse(*faults: Fault) -> None:
    if faults:
        raise InvalidResult(faults)


def _column_faults(reports: Sequence[Report]) -> Iterator[Fault]:
    owners: dict[int, int] = {}
    for seat, report in enumerate(reports):
        if report.columns is None:
            continue
        for column in report.columns:
            owner = owners.get(column)
            if column not in COLUMNS:
                code = "no_such_column"
                wording = _("%(name)s cannot claim column %(column)d: columns run from 2 to 12.")
            elif owner is None:
                owners[column] = seat
                continue
            elif owner == seat:
                code = "column_repeated"
                wording = _("Column %(column)d is listed twice for %(name)s.")
            else:
                code = "column_shared"
                wording = _("Column %(column)d is claimed by both %(other)s and %(name)s.")
            other = None if owner is None else reports[owner].name
            message = Message(wording, name=report.name, column=column, other=other)
            yield Fault(code, message, seat, "columns")
        if report.columns_claimed not in (None, len(report.columns)):
            message = Message(
                _("The count for %(name)s is %(count)d, but the list of columns has %(listed)d."),
                name=report.name,
                count=report.columns_claimed,
                listed=len(report.columns),
            )
            yield Fault("count_disagrees", message, seat, "columns_claimed")


def _turn_order_faults(reports: Sequence[Report]) -> Iterator[Fault]:
    taken: dict[int, str] = {}
    for seat, report in enumerate(reports):
        position = report.turn_order
        if position is None:
            continue
        if not 1 <= position <= len(reports):
            wording = _("The turn order of %(name)s must be from 1 to %(most)d, not %(position)d.")
        elif position in taken:
            wording = _("%(other)s and %(name)s cannot both be number %(position)d in turn order.")
        else:
            taken[position] = report.name
            continue
        message = Message(
            wording,
            name=report.name,
            other=taken.get(position),
            position=position,
            most=len(reports),
        )
        yield Fault("turn_order", message, seat, "turn_order")


def _find_winner(variant: Variant, reports: Sequence[Report]) -> int:
    seats = range(len(reports))
    winners = (
        [seat for seat in seats if reports[seat].winner]
        or [seat for seat in seats if (reports[seat].known_count or 0) >= variant.target]
        or [seat for seat in seats if reports[seat].place == 1]
    )
    if not winners:
        message = Message(
            _("Nobody won: mark the winner, or give one player at least %(target)d columns."),
            target=variant.target,
        )
        _refuse(Fault("no_winner", message))
    if len(winners) > 1:
        message = Message(
            _("%(other)s and %(name)s cannot both have won: a game has one winner."),
            other=reports[winners[0]].name,
            name=reports[winners[1]].name,
        )
        _refuse(Fault("several_winners", message, winners[1], "winner"))
    return winners[0]


def _count_faults(variant: Variant, reports: Sequence[Report], winner: int) -> Iterator[Fault]:
    total = 0
    for seat, report in enumerate(reports):
        count = report.known_count
        if count is None:
            continue
        if seat == winner:
            code, fewest, most = "winner_count", variant.target, variant.most_columns
            wording = _("%(name)s won, so has %(fewest)d to %(most)d columns, not %(count)d.")
        else:
            code, fewest, most = "loser_count", 0, variant.target - 1
            wording = _("%(name)s lost, so has %(fewest)d to %(most)d columns, not %(count)d.")
        if fewest <= count <= most:
            total += count
        else:
            message = Message(wording, name=report.name, fewest=fewest, most=most, count=count)
            yield Fault(code, message, seat, "columns_claimed")
    if total > len(COLUMNS):
        wording = _("The players claim %(total)d columns in all, but the board has 11.")
        yield Fault("too_many_columns", Message(wording, total=total))


def _place_faults(reports: Sequence[Report], winner: int) -> Iterator[Fault]:
    losers = [(seat, report) for seat, report in enumerate(reports) if seat != winner]
    by_hand = _placed_by_hand([report for _seat, report in losers])
    for seat, report in enumerate(reports):
        if report.place is None:
            if seat == winner or not by_hand:
                continue
            wording = _("%(name)s has no place: give every player one, or nobody.")
        elif seat == winner and report.place != 1:
            wording = _("%(name)s won, so is in place 1, not %(place)d.")
        elif seat != winner and len(reports) == 2 and report.place != 2:
            wording = _("%(name)s lost, so is in place 2, not %(place)d.")
        elif seat != winner and not 2 <= report.place <= len(reports):
            wording = _("%(name)s lost, so has a place from 2 to %(last)d, not %(place)d.")
        else:
            continue
        message = Message(wording, name=report.name, place=report.place, last=len(reports))
        yield Fault("place", message, seat, "place")
    for (_seat, first), (seat, second) in combinations(losers, 2):
        if _places_contradict_counts(first, second):
            message = Message(
                _("The places of %(other)s and %(name)s contradict the columns they claimed."),
                other=first.name,
                name=second.name,
            )
            yield Fault("place_contradicts_counts", message, seat, "place")


def _places_contradict_counts(first: Report, second: Report) -> bool:
    if first.place is None or second.place is None:
        return False
    if first.known_count is None or second.known_count is None:
        return False
    by_counts = places_by([first.known_count, second.known_count])
    return by_counts != places_by([-first.place, -second.place])


def _placed_by_hand(losers: Sequence[Report]) -> bool:
    return any(loser.known_count is None for loser in losers) and any(
        loser.place is not None for loser in losers
    )


def _derive_places(reports: Sequence[Report], winner: int) -> tuple[list[int], bool]:
    losers = [report for seat, report in enumerate(reports) if seat != winner]
    assigned = _placed_by_hand(losers)
    scores: list[float]
    if assigned:
        scores = [-(report.place or 0) for report in reports]
    elif any(loser.known_count is None for loser in losers):
        scores = [0] * len(reports)
    else:
        scores = [report.known_count or 0 for report in reports]
    scores[winner] = inf
    return places_by(scores), assigned
