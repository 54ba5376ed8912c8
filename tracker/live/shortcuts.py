"""One tap on the page, which the log may hold as two events."""

from collections.abc import Collection

from django.db import transaction

from games.events import Claim, Move, Roll
from games.logbook import Entry, Undo
from tracker.clubs.authors import Author
from tracker.clubs.membership import lock_club
from tracker.live import scoring
from tracker.live.hands import Hand
from tracker.live.models import LiveGame


@transaction.atomic
def tap(
    game: LiveGame,
    entry: Entry | scoring.AppRoll,
    version: int,
    user: Author,
    seats: Collection[int] = (),
) -> LiveGame:
    """Enter what a phone tapped. A roll's only move is made at once, and undone with it.

    `seats` are those that the phone plays, unless it plays them all.
    """
    lock_club(game.club)
    game = game.club.live_games.with_bookmarks().get(pk=game.pk)
    # A claim names its player and cannot be made twice, so it holds whatever came in between.
    if isinstance(entry, Claim):
        version = game.version
    if seats and version == game.version:
        Hand(game, game.bookmark().book, seats).check(entry)
    game = scoring.enter(game, entry, version, user)
    # Children who add the dice themselves still need to see them first.
    if game.hide_sums or not isinstance(entry, Roll | scoring.AppRoll | Undo):
        return game
    book = game.bookmark().book
    if len(moves := book.position.moves) != 1:
        return game
    if not isinstance(entry, Undo):
        return scoring.enter(game, Move(moves[0]), game.version, user)
    return scoring.enter(game, Undo(), game.version, user) if book.can_undo else game
