"""A few kind words on the person's latest decision. Asked only by a GET, which holds no lock."""

from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from django.utils.translation import gettext as _

from games.engine.findings import Analysis, Choice, Decision, RollAgain
from games.events import Move, Stop
from games.logbook import Step
from games.odds import bust_chance
from games.position import Phase, Position
from tracker.practice.models import PracticeGame
from tracker.rankings.rounding import percentage
from tracker.reviews.wording import choice_in_words


class Tone(StrEnum):
    BEST = "best"
    CLOSE = "close"
    TIP = "tip"


class Comment(NamedTuple):
    tone: Tone
    verdict: str
    chances: str


def latest_decision(game: PracticeGame) -> int | None:
    """The index of the step to comment on. A turn's first roll and an only move are no decision."""
    steps, index = game.book.steps, game.answered - 1
    if index >= 0 and len(steps[index].before.moves) == 1:
        index -= 1
    return index if index >= 0 and steps[index].before.phase is not Phase.ROLL else None


def comment_on(game: PracticeGame, index: int) -> Comment:
    step = game.book.steps[index]
    options = _analysis(step.before).options
    choice = step.event if isinstance(step.event, Move | Stop) else RollAgain()
    chosen = [option.event for option in options].index(choice)
    cost = options[0].win_chance - options[chosen].win_chance
    return _comment(step, Decision(index, game.seat, options, chosen, cost))


@lru_cache(maxsize=512)
def _analysis(position: Position) -> Analysis:
    """Kept, since a comment stays on the screen while the computer plays."""
    from games.engine.analysis import analyse  # loads NumPy

    return analyse(position)


def _comment(step: Step, decision: Decision) -> Comment:
    best, chosen = decision.options[0], decision.options[decision.chosen]
    values = {"best": percentage(best.win_chance, 0), "chosen": percentage(chosen.win_chance, 0)}
    if decision.is_mistake:
        chances = _("To win: %(best)s that way, %(chosen)s your way.") % values
        return Comment(Tone.TIP, _tip(step, best.event), chances)
    # In the past tense, since a comment stays on the screen after a bust and the rivals' turns.
    chances = _("Your chance to win was then %(chosen)s.") % values
    if decision.chosen:
        return Comment(Tone.CLOSE, _("A close call, and your choice is fine."), chances)
    return Comment(Tone.BEST, _praise(step), chances)


def _praise(step: Step) -> str:
    match step.event:
        case Move() as move:
            return _("Yes, “%(move)s” was best.") % {"move": choice_in_words(move)}
        case Stop():
            return _("A good time to stop.")
    if step.after.just_busted:
        return _("Rolling was right. Just bad luck!")
    return _("Rolling again was right.")


def _tip(step: Step, best: Choice) -> str:
    match best:
        case Move():
            return _("“%(move)s” was stronger.") % {"move": choice_in_words(best)}
        case RollAgain() if not bust_chance(step.before):
            return _("One more roll had no risk at all.")
        case RollAgain():
            return _("One more roll was worth the risk.")
    if step.after.just_busted:
        return _("Bad luck. Stopping was better there.")
    return _("That worked! Stopping was better, though.")
