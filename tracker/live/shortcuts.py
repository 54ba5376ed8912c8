"""What the page does in one tap that the log holds as two events."""

from django.contrib.auth.models import User
from django.db import transaction

from games.events import Move, Roll
from games.logbook import Entry, Undo
from tracker.live import scoring
from tracker.live.models import LiveGame


@transaction.atomic
def tap(game: LiveGame, entry: Entry | scoring.AppRoll, version: int, user: User) -> LiveGame:
    """A roll's only move is made at once, and undone together with it."""
    game = scoring.enter(game, entry, version, user)
    # Children who add the dice themselves still need to see them first.
    if game.hide_sums or not isinstance(entry, Roll | scoring.AppRoll | Undo):
        return game
    book = game.logbook()
    if len(moves := book.position.moves) != 1:
        return game
    if not isinstance(entry, Undo):
        return scoring.enter(game, Move(moves[0]), game.version, user)
    return scoring.enter(game, Undo(), game.version, user) if book.can_undo else game
