"""What to ask about a guess: which column is in doubt, and what it might be instead."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from django.utils.translation import gettext as _

from games.variants import VARIANTS
from tracker.exchange.answers import Question
from tracker.exchange.readers.sheets import words
from tracker.exchange.readers.sheets.columns import Column, Kind
from tracker.exchange.readers.sheets.guessing import Doubt, Group, Guess, Guesser, groups_of
from tracker.exchange.readers.sheets.headers import DETAILS
from tracker.exchange.readers.sheets.layouts import NAMING, PERSONAL
from tracker.exchange.readers.sheets.lineups import (
    MOST_TRIED,
    could_be_a_seat,
    helper_evidence,
    is_named_like_a_person,
    naming_columns,
    open_columns,
)
from tracker.exchange.readers.sheets.tables import shorten
from tracker.exchange.readers.sheets.trials import Trial, try_out
from tracker.exchange.roles import ColumnRole as R

_FOR_WORDS = [R.WINNER, R.LOSER, R.PLAYER, R.PLACE, R.TURN, R.IGNORE]
_FOR_NUMBERS = [
    R.COUNT,
    R.LOSER_COUNT,
    R.PLACE,
    R.TURN,
    R.COLUMNS,
    R.POINTS,
    R.TALLY,
    R.WINS,
    R.IGNORE,
]
_OPTIONS = {
    Kind.NAME: _FOR_WORDS,
    Kind.NAMES: [R.PLAYERS, R.PLACE, R.LOSER, R.IGNORE],
    Kind.TEXT: [R.RESULT, R.PLAYERS, R.NOTES, R.IGNORE],
    Kind.FLAG: [R.WINNER, R.RESULT, R.PERSON, R.IGNORE],
    Kind.NUMBERS: [R.RESULT, R.PLACE, R.COLUMNS, R.LOSER_COUNT, R.TURN, R.IGNORE],
    Kind.SMALL: _FOR_NUMBERS,
    Kind.NUMBER: [R.POINTS, R.TALLY, R.IGNORE],
}
_MOST_ROWS_TRIED = 6000
"""Over all of the search for a better role, so that a hopeless sheet is refused soon."""


def doubts_about(
    guess: Guess, guesser: Guesser, settled: Sequence[Column]
) -> list[Doubt | Question]:
    """`settled` are the columns that the person has just answered for."""
    trial = guess.trial
    found: list[Doubt | Question] = [
        doubt
        for doubt in (*guess.doubts, *_ambiguities(trial), *_spare_columns(trial))
        if not {*doubt.columns} & {*guesser.answered}
    ]
    winner = trial.layout.winner.column
    if winner and winner.hint.role is R.WINNER and trial.nicknames > trial.failed / 2:
        return found  # the names are asked about instead
    if trial.alone > trial.valid + trial.failed and not trial.layout.row_per_player:
        return found or [_better_role(trial, guesser, settled) or _lone_winners(trial)]
    cure = (
        None if found else _other_variant(trial, guesser) or _better_role(trial, guesser, settled)
    )
    cure = cure or (None if found else _last_resort(trial, settled))
    return [*found, *([cure] if cure else [])]


def _ambiguities(trial: Trial) -> Iterator[Doubt]:
    plan = trial.plan
    if trial.is_unsure_of_numbers:
        reason = _("1, 2 and 3 could be places or columns claimed, and no play shows which.")
        yield Doubt(plan.having(R.PERSON), reason, [R.COUNT, R.PLACE])
    for read, other in trial.layout.clashes:
        reason = _("It seems to mean the same as “%(other)s”, but their cells differ.")
        yield Doubt([other], reason % {"other": read.title}, [R.IGNORE, plan.roles[other]])
    for column in plan.having(R.GAME):
        if column.values and not any(map(words.variant_in_title, column.values)):
            reason = _("It has “%(text)s”, but never Can't Stop.")
            text = shorten(next(iter(column.values)))
            yield Doubt([column], reason % {"text": text}, [R.PLAY, R.IGNORE, R.GAME])


def _spare_columns(trial: Trial) -> Iterator[Doubt]:
    """A person who may be none, or a column of names that may be one more seat."""
    plan, people = trial.plan, trial.plan.having(R.PERSON)
    for column in people if len(people) > 2 and trial.is_healthy else ():
        is_always_there = column.values.total() >= len(plan.frame.sample) > 2
        never_won = (
            column.kind is Kind.SMALL
            and max(column.numbers, default=0) < 3
            and any(3 in one.numbers for one in people)
        )
        is_odd = not is_named_like_a_person(column) and is_always_there and never_won
        if is_odd or helper_evidence(column, people, plan) >= 4:
            reason = _("It may be a player, or a number that is worked out from the others.")
            yield Doubt([column], reason, [R.PERSON, R.IGNORE])
    if trial.is_healthy and naming_columns(plan) and not trial.layout.row_per_player:
        named = [*naming_columns(plan), *plan.having(R.WINNER)]
        for column in reversed(plan.having(R.PLAYER)):
            is_apart = all(column.names.isdisjoint(one.names) for one in named if one is not column)
            recurs = 1 < len(column.values) < column.values.total()
            if column.hint.role is None and is_apart and recurs and len(named) > 1:
                reason = _("Its names never stand in another column, as a player’s would.")
                yield Doubt([column], reason, [R.PLAYER, R.LOCATION, R.IGNORE])
                break
        for column in open_columns(plan):
            if could_be_a_seat(column, plan) and trial.valid > 1:
                reason = _("It names people who play, but nobody else of the same row.")
                yield Doubt(
                    [column],
                    reason,
                    [R.PLAYERS if column.kind is Kind.NAMES else R.PLAYER, R.IGNORE],
                )


def _lone_winners(trial: Trial) -> Question:
    options = [("everyone", _("Everyone in the sheet")), ("guest", _("Someone unknown"))]
    winner = trial.layout.winner.column
    text = (
        _("“%(heading)s” names only the winner. Who else played?") % {"heading": winner.title}
        if winner
        else _("Each row has only the winner. Who else played?")
    )
    return Question("against", text, options=options)


def _other_variant(trial: Trial, guesser: Guesser) -> Question | None:
    if guesser.answers.variant or trial.failed < max(2, trial.valid):
        return None
    options = [
        (variant.slug, _(variant.name))
        for variant in VARIANTS.values()
        if variant.target > 3
        and not try_out(
            trial.plan, replace(guesser.answers, variant=variant.slug), guesser.source
        ).failed
    ]
    text = _("The counts do not fit a game to three columns. Which variant was played?")
    return Question("variant", text, options=options) if options else None


def _better_role(trial: Trial, guesser: Guesser, settled: Sequence[Column]) -> Doubt | None:
    """The column under which many plays fail, if another role for it would mend nearly all."""
    failing = trial.failed + trial.alone
    has_result = _has_result(trial)
    if has_result and (failing < 2 or failing < trial.valid / 3):
        return None
    budget, best = _MOST_ROWS_TRIED, None
    for group in _suspects(trial, settled):
        cures: dict[R, float] = {}
        for role in _options(group):
            if role is trial.plan.roles.get(group[0], R.IGNORE) or budget < 0:
                continue
            budget -= len(trial.plan.frame.sample)
            cured = guesser.change(trial, group, role)
            if cured and cured.valid and 1 - cured.share <= (1 - trial.share) / 4:
                cures[role] = cured.share
        # Ignoring a column mends its typos too, which are better told line by line.
        if (
            [*cures] == [R.IGNORE]
            and trial.share > 0.4
            and trial.plan.roles[group[0]] is not R.PERSON
        ):
            continue
        if R.IGNORE in cures:
            cures.pop(R.POINTS, None)  # the winner is known without it
        if cures and (not best or max(cures.values()) > best[0]):
            best = max(cures.values()), group, [*cures]
    if not best:
        return None
    _share, group, options = best
    reason = _("Read as it seems, it gives mistakes. %(example)s") % {"example": trial.first_fault}
    if not has_result or not trial.first_fault:
        reason = _("Nothing says plainly who won.")
    current = [trial.plan.roles[group[0]]] if trial.valid and group[0] in trial.plan.roles else []
    return Doubt(group, reason, [*options, *current])


def _last_resort(trial: Trial, settled: Sequence[Column]) -> Doubt | None:
    """No play is valid, and no single change would help."""
    is_same_throughout = len(trial.faults) == 1 and trial.failed > 2
    if trial.valid or not trial.plan.frame.sample:
        return None
    if _has_result(trial) and trial.layout.slots and not is_same_throughout:
        return None
    groups = _suspects(trial, settled)
    if _has_result(trial) and trial.layout.slots:
        groups = [group for group in groups if group[0] in trial.layout.used]
        reason = _("Every play has the same mistake. %(example)s") % {"example": trial.first_fault}
    else:
        groups = [group for group in groups if group[0] not in trial.layout.used] or groups
        groups = groups or [(column,) for column in trial.plan.frame.columns if column.values]
        reason = _("Nothing says plainly who played and who won.")
    return Doubt(groups[0], reason, _options(groups[0])) if groups else None


def _has_result(trial: Trial) -> bool:
    roles = {trial.plan.roles[column] for column in trial.layout.used}
    return bool(roles & {*PERSONAL, *DETAILS} - {R.TURN, R.GUEST, R.RETIRED}) or bool(trial.valid)


def _suspects(trial: Trial, settled: Sequence[Column]) -> list[Group]:
    """Results before open columns, and those before names."""
    plan, groups = trial.plan, list[Group]()
    columns = [one for one in plan.frame.columns if one.kind in _OPTIONS and one not in settled]
    for role in (
        R.PLACE,
        R.COUNT,
        R.COLUMNS,
        R.TURN,
        R.RESULT,
        *PERSONAL,
        R.VARIANT,
        None,
        R.WINNER,
        *NAMING,
    ):
        alike = [one for one in columns[:MOST_TRIED] if plan.roles.get(one) is role]
        if role in NAMING:
            groups += [(one,) for one in alike]
        else:
            for is_words in (False, True):
                groups += groups_of([one for one in alike if one.holds_words == is_words], plan)
    return groups


def _options(group: Sequence[Column]) -> list[R]:
    kind = Kind.SMALL if any(one.kind is Kind.SMALL for one in group) else group[0].kind
    return _OPTIONS.get(kind, [R.DATE, R.IGNORE])
