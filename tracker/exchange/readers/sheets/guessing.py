"""Give each column a role: by its heading, by its cells, and by which plays come out valid."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from django.utils.translation import gettext as _

from games.variants import MAX_PLAYERS
from tracker.exchange.answers import SheetAnswers
from tracker.exchange.readers.sheets import words
from tracker.exchange.readers.sheets.arranging import arrange
from tracker.exchange.readers.sheets.columns import Column, Kind
from tracker.exchange.readers.sheets.framing import Frame
from tracker.exchange.readers.sheets.headers import heading_words, mentions
from tracker.exchange.readers.sheets.labelling import label
from tracker.exchange.readers.sheets.layouts import Roles, SheetPlan
from tracker.exchange.readers.sheets.lineups import (
    lineups,
    naming_columns,
    open_columns,
    points_at,
    stem,
)
from tracker.exchange.readers.sheets.trials import Trial, try_out
from tracker.exchange.reading import Source
from tracker.exchange.roles import ColumnRole as R

Group = tuple[Column, ...]
"""Columns that would have one role, such as a score for each seat."""


class Doubt(NamedTuple):
    columns: Sequence[Column]
    reason: str
    options: Sequence[R]


class Guess(NamedTuple):
    trial: Trial
    doubts: Sequence[Doubt] = ()


class Guesser:
    def __init__(
        self, frame: Frame, answered: Roles, answers: SheetAnswers, source: Source
    ) -> None:
        self.frame, self.answered, self.answers, self.source = frame, answered, answers, source

    def guess(self) -> Guess:
        """Of two lineups that give as many valid plays, the likelier is kept."""
        best: Guess | None = None
        for plan in lineups(SheetPlan(self.frame, label(self.frame, self.answered)), self.answered):
            guess = self._complete(self._tidy(plan))
            if not best or guess.trial.share > best.trial.share + 0.2:
                best = guess
            if best.trial.share == 1:
                break
        assert best
        return best

    def attempt(self, plan: SheetPlan) -> Trial:
        return try_out(plan, self.answers, self.source)

    def change(self, trial: Trial, group: Sequence[Column], role: R) -> Trial | None:
        """None if the role would not be read there, or would put another column out of use."""
        changed = self.attempt(trial.plan.with_role(group, role))
        used, filled = changed.layout.used, {column for column in group if column.values}
        is_read = role is R.IGNORE or filled <= used
        is_clash = len(changed.layout.clashes) > len(trial.layout.clashes)
        return (
            changed if is_read and not is_clash and trial.layout.used - {*group} <= used else None
        )

    def _tidy(self, plan: SheetPlan) -> Trial:
        """Drop what only a heading suggested, where the layout shows it to mean another thing."""
        trial = self.attempt(plan)
        layout, dropped = trial.layout, []
        for role in (R.PLACE, R.TURN):
            column = layout.play.get(role)
            is_single = column and column.kind is not Kind.NUMBERS and not column.holds_words
            if column and is_single and not column.hint.starts:
                dropped.append(column)  # such as the order of the night's games
        counts = [
            s.details[R.COUNT] for s in [*layout.slots, layout.winner] if R.COUNT in s.details
        ]
        is_won_or_lost = len(counts) + layout.row_per_player > 1 and set().union(
            *(one.numbers for one in counts)
        ) == {0, 1}
        plan = plan.with_role(dropped, R.IGNORE).with_role(counts * is_won_or_lost, R.POINTS)
        plan = SheetPlan(plan.frame, plan.roles | self.answered)
        return trial if plan == trial.plan else self.attempt(plan)

    def _complete(self, trial: Trial) -> Guess:
        """Find the result among the open columns, and then whatever agrees with it."""
        doubts: list[Doubt] = []
        if not trial.is_healthy:
            tried = [
                (group, role, self.change(trial, group, role)) for group, role in _openings(trial)
            ]
            fits = [(g, role, one) for g, role, one in tried if one and one.is_healthy]
            best = max((one.share for _group, _role, one in fits), default=0)
            if fits := [fit for fit in fits if fit[2].share >= best - 0.1]:
                group, role, trial = fits[0]
                for other, other_role, rival in fits[1:]:
                    # Only a true column of counts obeys the rules by more than chance.
                    is_weaker = _is_counted(group, role) and other != group
                    if not doubts and not is_weaker and rival.contradicts(trial):
                        doubts.append(_rivalry(group, role, other, other_role))
        for group, role in list(_openings(trial)):
            is_free = all(trial.plan.roles.get(one, R.IGNORE) is R.IGNORE for one in group)
            if is_free and trial.valid and _is_proof(group, role, trial):
                more = self.change(trial, group, role)
                if more and more.valid >= trial.valid and not more.contradicts(trial):
                    trial = more
        return Guess(trial, [doubt for doubt in doubts if not {*doubt.columns} & {*self.answered}])


def groups_of(columns: Sequence[Column], plan: SheetPlan) -> list[Group]:
    """Those with like headings, those that stand alike beside names, all of them, and each."""
    names = [*naming_columns(plan), *(one for one in plan.having(R.WINNER) if one.holds_words)]
    seat_words = {word for one in names for word in heading_words(one.heading)}
    found: defaultdict[object, list[Column]] = defaultdict(list)
    for column in columns:
        found[tuple(word for word in stem(column) if word not in seat_words)].append(column)
    for column in columns:
        found[
            min((column.index - n.index for n in names if n.index < column.index), default=0)
        ].append(column)
    several = [tuple(group) for group in [*found.values(), columns] if len(group) > 1]
    return list(dict.fromkeys([*several, *((column,) for column in columns)]))


def _openings(trial: Trial) -> Iterator[tuple[Group, R]]:
    """The roles worth trying for the open columns, the most telling first."""
    plan, layout = trial.plan, trial.layout
    free = open_columns(plan)
    # "Total points" is a helper beside people's columns, but the count beside a name.
    totals = [
        one
        for one in plan.having(R.IGNORE)
        if one.hint.role is R.IGNORE and mentions(one.heading, R.COUNT)
    ]
    numeric = [one for one in [*free, *totals] if one.kind in (Kind.SMALL, Kind.NUMBERS)]
    numeric.sort(key=lambda column: column.index)
    flags = [
        one
        for one in free
        if one.kind is Kind.FLAG
        or (one in numeric and one.numbers <= {0, 1} and one.kind is Kind.SMALL)
    ]
    is_named = bool(naming_columns(plan))

    def of_seats(columns: list[Column]) -> list[Group]:
        groups = groups_of(columns, plan) if is_named else []
        return [group for group in groups if (len(group) == 1) == layout.row_per_player]

    for group in of_seats(numeric):
        has_lists = any(any(map(words.lists_columns, one.values)) for one in group)
        yield group, R.COLUMNS if has_lists else R.COUNT
    single = [] if layout.row_per_player else numeric
    for column in (one for one in single if one.kind is Kind.NUMBERS):
        is_list = column.mostly(words.lists_columns)
        yield from (((column,), role) for role in ([R.COLUMNS] if is_list else [R.RESULT, R.PLACE]))
    for column in (one for one in reversed(free) if one.holds_words):
        # Any name at all could be seated as the winner, so that would prove nothing.
        if not arrange(plan.with_role([column], R.WINNER)).adds_winner or points_at(column, plan):
            yield (column,), R.WINNER
    yield from ((group, R.WINNER) for group in of_seats(flags))
    yield from ((group, R.PLACE) for group in of_seats(numeric))
    for column in flags if is_named and not layout.row_per_player else ():
        yield (column,), R.RESULT
    for column in (
        one for one in single if is_named and one.kind is Kind.SMALL and one not in flags
    ):
        if column.numbers and max(column.numbers) <= MAX_PLAYERS:
            yield (column,), R.WINNER  # the number of the winner's seat


def _is_proof(group: Group, role: R, trial: Trial) -> bool:
    """Whether agreeing with a result that is known already would be more than chance."""
    if role is R.PLACE:
        return trial.valid >= 4 and max(max(one.numbers, default=3) for one in group) > 2
    return _is_counted(group, role)


def _is_counted(group: Group, role: R) -> bool:
    return role in (R.COUNT, R.COLUMNS) or (role is R.RESULT and group[0].kind is Kind.NUMBERS)


def _rivalry(group: Group, role: R, other: Group, other_role: R) -> Doubt:
    if other == group:
        reason = _("The numbers could be places or columns claimed, and no play shows which.")
        return Doubt(group, reason, [role, other_role])
    reason = _("It could give the winner, but so could “%(other)s”.") % {"other": other[0].title}
    return Doubt(group, reason, [role, R.TURN, R.IGNORE])
