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
    book = game.logbook()
    moves = book.position.moves
    # Children who add the dice themselves still need to see them first.
    if len(moves) != 1 or game.hide_sums:
        return game
    if isinstance(entry, Roll | scoring.AppRoll):
        return scoring.enter(game, Move(moves[0]), game.version, user)
    if isinstance(entry, Undo) and book.can_undo:
        return scoring.enter(game, Undo(), game.version, user)
    return game
