"""The computer's turns. The worker takes them, with no lock held and no request waiting."""

import logging
from contextlib import suppress
from datetime import datetime
from random import SystemRandom

from django.db import Error
from django.db.models import QuerySet
from django.utils import timezone

from games.engine.findings import Choice, RollAgain
from games.engine.scope import Level
from games.position import Phase
from tracker.plays.writing import StaleVersion
from tracker.practice.models import PracticeGame
from tracker.practice.playing import take_step
from tracker.work.standing_in import HEAD_START_SECONDS

logger = logging.getLogger(__name__)


def take_due_turns() -> None:
    """Play on in every game, until each waits for its person."""
    broken: list[int] = []
    while game := _due().exclude(pk__in=broken).first():
        try:
            _take_turn(game)
        except Error:
            raise
        except Exception:
            logger.exception("The computer could not play in practice game %s.", game.pk)
            broken.append(game.pk)


def take_overdue_turns() -> None:
    """For a server that may have no worker. One that is at work stores a step far sooner."""
    since = waiting_since()
    if since and abs(timezone.now() - since).total_seconds() >= HEAD_START_SECONDS:
        take_due_turns()


def waiting_since() -> datetime | None:
    return _due().values_list("played_at", flat=True).first()


def _due() -> QuerySet[PracticeGame]:
    return PracticeGame.objects.filter(is_computers_turn=True).order_by("played_at")


def _take_turn(game: PracticeGame) -> None:
    """Only one, so that a table of four keeps no other game waiting."""
    seat = game.book.position.seat
    with suppress(StaleVersion):  # another worker has it, or it was deleted
        while game.is_computers_turn and game.book.position.seat == seat:
            take_step(game, _think(game))


def _think(game: PracticeGame) -> Choice:
    if game.book.position.phase is Phase.ROLL:
        return RollAgain()
    from games.engine.opponents import choose  # loads NumPy

    return choose(game.book.position, Level(game.level), SystemRandom())
