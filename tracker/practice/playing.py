"""The one way to start a practice game and add to it, for the person and the computer alike.

Nothing here thinks. Each step answers one version of the game, so none is taken twice.
"""

from random import SystemRandom

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from games.dice import throw
from games.engine.findings import Choice, RollAgain
from games.events import Move, Roll
from games.logbook import Logbook, write_entry
from games.position import Phase
from games.turns import IllegalEvent
from games.variants import VARIANTS
from tracker.clubs.text import refusal
from tracker.plays.writing import StaleVersion
from tracker.practice import limits
from tracker.practice.models import PracticeGame, PracticeReview
from tracker.work.duties import nudge

TURNS_DUTY = "practice-turns"
REVIEWS_DUTY = "practice-reviews"


@transaction.atomic
def start_game(
    account: User, *, level: str, opponents: int, variant: str, has_coach: bool
) -> PracticeGame:
    """Start a game, and let the account's oldest go if it has too many.

    The account starts its first game, and moves one seat on with each game after that.
    """
    _check_opponents(variant, opponents)
    limits.count_start(account)
    # So that two starts at once cannot both find room.
    list(User.objects.filter(pk=account.pk).select_for_update(no_key=True).values("pk"))
    games = PracticeGame.objects.filter(account=account)
    previous = games.order_by("pk").values_list("seat", flat=True).last()
    surplus = games.order_by("-played_at", "-pk")[limits.MOST_GAMES - 1 :]
    games.filter(pk__in=list(surplus.values_list("pk", flat=True))).delete()
    seat = 0 if previous is None else (previous + 1) % (opponents + 1)
    game = games.create(
        account=account,
        level=level,
        variant=variant,
        opponents=opponents,
        seat=seat,
        has_coach=has_coach,
        claimed=[0] * (opponents + 1),
        is_computers_turn=seat != 0,
    )
    if game.is_computers_turn:
        nudge(TURNS_DUTY)
    return game


def _check_opponents(variant: str, opponents: int) -> None:
    rules = VARIANTS[variant]
    most = rules.max_players - 1
    if not 1 <= opponents <= most:
        message = ngettext(
            "%(variant)s is played against %(most)d opponent.",
            "%(variant)s is played against at most %(most)d opponents.",
            most,
        )
        raise refusal("opponents", "count", message % {"variant": _(rules.name), "most": most})


def tap(game: PracticeGame, choice: Choice, version: int) -> None:
    """Take the person's step, or raise `StaleVersion` or `ValidationError`."""
    limits.count_tap(game.account)
    if version != game.version:
        raise StaleVersion(_("The game had already moved on."))
    if game.is_computers_turn:
        raise ValidationError(_("It is the computer’s turn."), code="not_your_turn")
    with transaction.atomic():
        take_step(game, choice)
        if game.is_computers_turn:
            nudge(TURNS_DUTY)


def take_step(game: PracticeGame, choice: Choice) -> None:
    """Carry out the mover's choice, whoever that is. A roll's only move is made at once.

    The dice are thrown after the choice is made, and nobody sees them unless they are stored.
    Raises `StaleVersion` if the game has moved on since it was read, or is gone.
    """
    event = Roll(throw(SystemRandom())) if isinstance(choice, RollAgain) else choice
    try:
        book = game.book.after(event)
    except IllegalEvent as error:
        raise ValidationError(error.message.render(_), code="illegal_event") from None
    if len(moves := book.position.moves) == 1:
        book = book.after(Move(moves[0]))
    changes = _columns_for(game, book)
    with transaction.atomic():
        if not PracticeGame.objects.filter(pk=game.pk, length=game.length).update(**changes):
            raise StaleVersion(_("The game had already moved on."))
        if book.position.phase is Phase.OVER:
            PracticeReview.objects.create(game=game)
            nudge(REVIEWS_DUTY)
    for name, value in changes.items():
        setattr(game, name, value)
    game.book = book


def _columns_for(game: PracticeGame, book: Logbook) -> dict[str, object]:
    position, length = book.position, len(book.steps)
    is_over = position.phase is Phase.OVER
    return {
        "log": [*game.log, *(write_entry(step.event) for step in book.steps[game.length :])],
        "length": length,
        "answered": game.answered if game.is_computers_turn else length,
        "claimed": [len(position.columns_of(seat)) for seat in range(position.players)],
        "winner": position.seat if is_over else None,
        "is_computers_turn": position.seat != game.seat and not is_over,
        "played_at": timezone.now(),
    }
