"""Store a game whose events have all happened already, as one from an export."""

from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from games.logbook import Entry, write_entry
from games.position import Phase
from tracker.clubs.models import Player
from tracker.live.models import LiveEvent, LiveGame, LiveSeat, Status
from tracker.live.scoring import advance
from tracker.plays.storing import add_new_players
from tracker.plays.writing import Writer


def check_log(game: LiveGame, players: int, entries: Sequence[Entry]) -> None:
    book = game.empty_logbook(players)
    for entry in entries:
        book = advance(book, entry)
    if (book.position.phase is Phase.OVER) != (game.status == Status.WON):
        raise ValidationError(_("The game’s status does not fit its events."))


def store_game(
    writer: Writer, game: LiveGame, players: Sequence[Player], entries: Sequence[Entry]
) -> None:
    add_new_players(writer, players)
    game.version = len(entries) + 1
    game.save()
    LiveSeat.objects.bulk_create(
        LiveSeat(game=game, number=number, player=player) for number, player in enumerate(players)
    )
    LiveEvent.objects.bulk_create(
        LiveEvent(game=game, number=number, content=write_entry(entry))
        for number, entry in enumerate(entries, start=1)
    )
