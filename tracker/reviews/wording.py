"""The engine's findings in words. Children read them, so they judge a choice, never a person."""

from django.utils.translation import gettext as _
from django.utils.translation import ngettext, pgettext

from games.engine.findings import Choice, SeatReview
from games.events import Move, Stop
from tracker.rankings.rounding import rounded


def choice_in_words(choice: Choice) -> str:
    """Such as "Stop", "Roll again" or "Move on 6 and 8"."""
    match choice:
        case Move((column,)):
            return _("Move on %(column)d") % {"column": column}
        case Move((first, second)) if first == second:
            return _("Move twice on %(column)d") % {"column": first}
        case Move((first, second)):
            return _("Move on %(first)d and %(second)d") % {"first": first, "second": second}
        case Stop():
            return pgettext("a choice in a turn", "Stop")
    return pgettext("a choice in a turn", "Roll again")


def points(chance: float) -> int:
    """A winning chance, or a change in one, in whole percentage points."""
    return int(rounded(100 * chance))


def seat_in_words(name: str, seat: SeatReview) -> str:
    """One sentence: what the dice gave, and what the player's decisions cost."""
    luck, cost = points(seat.luck), points(seat.error)
    if luck > 0 and cost:
        wording = ngettext(
            "The dice gave %(luck)d point to %(name)s, and decisions cost %(cost)d.",
            "The dice gave %(luck)d points to %(name)s, and decisions cost %(cost)d.",
            luck,
        )
    elif luck > 0:
        wording = ngettext(
            "The dice gave %(luck)d point to %(name)s, and decisions cost next to nothing.",
            "The dice gave %(luck)d points to %(name)s, and decisions cost next to nothing.",
            luck,
        )
    elif luck < 0 and cost:
        wording = ngettext(
            "The dice took %(luck)d point from %(name)s, and decisions cost %(cost)d.",
            "The dice took %(luck)d points from %(name)s, and decisions cost %(cost)d.",
            -luck,
        )
    elif luck < 0:
        wording = ngettext(
            "The dice took %(luck)d point from %(name)s, and decisions cost next to nothing.",
            "The dice took %(luck)d points from %(name)s, and decisions cost next to nothing.",
            -luck,
        )
    elif cost:
        wording = ngettext(
            "The dice were even for %(name)s, and decisions cost %(cost)d point.",
            "The dice were even for %(name)s, and decisions cost %(cost)d points.",
            cost,
        )
    else:
        wording = _("The dice were even for %(name)s, and decisions cost next to nothing.")
    return wording % {"name": name, "luck": abs(luck), "cost": cost}
