"""The one way to start a live game, add to it and end it.

Each function raises `ValidationError` for what the rules forbid and `StaleVersion` when the game
has moved on, and writes all or nothing. Where a game and its play differ, the play has the last
word: see `tracker.live.verdicts`.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from random import SystemRandom

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from games.bookmarks import Bookmark, bookmarks_of, write_bookmark
from games.dice import throw
from games.events import Roll
from games.logbook import Entry, Undo, write_entry
from games.position import Phase, Position
from games.turns import IllegalEvent
from tracker.clubs.authors import Author
from tracker.clubs.models import Club, Player
from tracker.clubs.text import refusal
from tracker.live.models import MAX_EVENTS, LiveEvent, LiveGame, LiveSeat, Mode, Status
from tracker.live.names import distinct_names
from tracker.live.verdicts import Verdict
from tracker.plays.checking import check_play, check_players, find_variant
from tracker.plays.drafts import PlayDraft, SeatDraft, facts_of
from tracker.plays.models import Play, Seat
from tracker.plays.players import reseat
from tracker.plays.recording import withdraw_plays
from tracker.plays.tables import check_table, if_standing
from tracker.plays.writing import StaleVersion, Writer, writing

REBOOKMARKED = 100
"""How far back a replay leaves bookmarks, for the undos that may follow."""


@dataclass(frozen=True, slots=True)
class AppRoll:
    """Asks the server to roll."""


def start_game(
    club: Club,
    seats: Sequence[SeatDraft],
    variant: str,
    mode: str,
    user: Author | None,
    *,
    rematch_of: LiveGame | None = None,
    rated: bool = True,
    table: int | None = None,
    **display: bool,
) -> LiveGame:
    """Start a live game, with the seats in turn order.

    `display` may set `hide_odds` and `hide_sums`. If the same people already have a rematch of
    `rematch_of` in progress, that is the game. So is one in progress at this tournament `table`.
    """
    with writing(club, user) as writer:
        players = check_players(club, find_variant(variant), seats)
        check_table(club, {"table": table, "rated": rated}, players)
        if table and (begun := club.live_games.in_progress().filter(table=table).first()):
            return _reread(begun)
        _name_guests_apart(players)
        running = rematch_of and _reread(rematch_of).running_rematch
        if running and set(distinct_names(running.players)) == {player.name for player in players}:
            return _reread(running)
        game = LiveGame(club=club, variant_id=variant, mode=mode, rated=rated, **display)
        game.table, game.played_on, game.started_at = table, club.today(), timezone.now()
        game.link = writer.link
        store_game(writer, game, players, [])
        if rematch_of and not running:
            club.live_games.filter(pk=rematch_of.pk).update(rematch=game)
    return _reread(game)


def _name_guests_apart(players: Sequence[Player]) -> None:
    """So that each keeps one name in the game, its play and a rematch."""
    for player, name in zip(players, distinct_names(players), strict=True):
        if player.pk is None:
            player.name = name


def store_game(
    writer: Writer, game: LiveGame, players: Sequence[Player], entries: Sequence[Entry]
) -> None:
    """Save a new game with its players and any events so far, as for one from an export."""
    writer.add_players(players)
    game.version = len(entries) + 1
    game.save()
    if game.play and not game.play.is_deleted and not game.is_finished:
        yield_to_play(game.play)
    LiveSeat.objects.bulk_create(
        LiveSeat(game=game, number=number, player=player) for number, player in enumerate(players)
    )
    events = [
        LiveEvent(game=game, number=number, content=write_entry(entry))
        for number, entry in enumerate(entries, start=1)
    ]
    if events:
        last = bookmarks_of(game.empty_logbook(len(players)), entries)[-1]
        events[-1].bookmark = write_bookmark(last)
    LiveEvent.objects.bulk_create(events)


def enter(game: LiveGame, entry: Entry | AppRoll, version: int, user: Author | None) -> LiveGame:
    """Add one event. `version` is the one that it answers, so it can never be added twice."""
    with writing(game.club, user) as writer:
        game = _reread(game)
        _check_open(game, version, undoing=isinstance(entry, Undo))
        mark = game.bookmark()
        if game.status == Status.WON and (objection := Verdict(game, mark.book.position).objection):
            raise ValidationError(objection, code="play_changed")
        entry = _with_dice(game, entry)
        with _refusing_illegal_events():
            mark = mark.after(entry, partial(_earlier_bookmark, game))
        game.events.create(
            number=version,
            content=write_entry(entry),
            bookmark=write_bookmark(mark),
            user=writer.user,
            link=writer.link,
        )
        game.version, game.known_bookmark = version + 1, mark
        if mark.book.position.phase is Phase.OVER:
            _record(writer, game, draft_from_board(game, mark.book.position), Status.WON)
            _follow_reseating(game)
        elif game.status == Status.WON:
            withdraw_plays(writer, [game.play_id] if game.play_id else [])
            game.status = Status.PLAYING
        game.save()
    return game


def _earlier_bookmark(game: LiveGame, length: int) -> Bookmark:
    """A game from a file or from 1.0.0 begins with a bookmark at its last event only."""
    if stored := game.stored_bookmark(length):
        return stored
    marks = game.replayed_bookmarks()
    events = list(game.events.filter(number__range=(length - REBOOKMARKED, length)))
    for event in events:
        event.bookmark = write_bookmark(marks[event.number])
    LiveEvent.objects.bulk_update(events, ["bookmark"])
    return marks[length]


@contextmanager
def _refusing_illegal_events() -> Iterator[None]:
    try:
        yield
    except IllegalEvent as error:
        raise ValidationError(error.message.render(_), code="illegal_event") from None


def check_log(game: LiveGame, players: int, entries: Sequence[Entry]) -> None:
    """Refuse entries that break the rules, or whose end does not fit the game's status."""
    with _refusing_illegal_events():
        book = game.empty_logbook(players).after_all(entries)
    if (book.position.phase is Phase.OVER) != (game.status == Status.WON):
        raise ValidationError(_("The game’s status does not fit its events."))


def finish_by_hand(game: LiveGame, draft: PlayDraft, user: Author | None) -> Play:
    """Record the result that a table states. A game that has its result keeps it."""
    with writing(game.club, user) as writer:
        game = _reread(game)
        if not game.is_finished:
            _record(writer, game, draft, Status.LOGGED)
            game.save()
    assert game.play
    return game.play


def yield_to_play(play: Play, **_signal: object) -> None:
    """End the game whose undo withdrew this play, now that the play counts again."""
    unfinished = LiveGame.objects.filter(play=play, status__in=[Status.PLAYING, Status.ABANDONED])
    unfinished.update(status=Status.LOGGED)


def set_abandoned(game: LiveGame, abandoned: bool, user: Author | None) -> None:
    """Abandon an unfinished game, or take it up again."""
    with writing(game.club, user):
        if _reread(game).is_finished:
            raise ValidationError(_("The game is over."), code="game_over")
        game.status = Status.ABANDONED if abandoned else Status.PLAYING
        game.save(update_fields=["status"])


def set_display(
    game: LiveGame, hide_odds: bool | None = None, hide_sums: bool | None = None
) -> None:
    """Hide or show the odds and the sums on every screen.

    An option that is not given stays as it is stored.
    """
    options = {"hide_odds": hide_odds, "hide_sums": hide_sums}
    given = {name: value for name, value in options.items() if value is not None}
    for name, value in given.items():
        setattr(game, name, value)
    game.save(update_fields=list(given))


def draft_from_board(game: LiveGame, position: Position) -> PlayDraft:
    """The play that this position amounts to, with each player's columns and turn order."""
    seats = [
        replace(_seat_of(player), columns=position.columns_of(i), turn_order=i + 1)
        for i, player in enumerate(game.players)
    ]
    if earlier := game.play:  # withdrawn by an undo, perhaps with notes added meanwhile
        draft = replace(PlayDraft(seats, **facts_of(earlier)), variant=game.variant_id)
    else:
        draft = PlayDraft(
            seats, game.played_on, game.variant_id, rated=game.rated, table=game.table
        )
    return replace(draft, table=if_standing(game.club, draft.table))


def _seat_of(player: Player) -> SeatDraft:
    if player.merged_into_id:
        return SeatDraft(player.name, guest=True)
    return reseat(SeatDraft(player=player.pk))


def _check_open(game: LiveGame, version: int, undoing: bool) -> None:
    if version != game.version:
        message = _("The game has moved on: it is now at version %(version)d.")
        raise StaleVersion(message % {"version": game.version})
    if game.status == Status.ABANDONED:
        raise ValidationError(_("This game was abandoned."), code="abandoned")
    if game.status == Status.LOGGED or (game.status == Status.WON and not undoing):
        raise ValidationError(_("The game is over."), code="game_over")
    if game.version > MAX_EVENTS:
        message = _("A live game holds at most 5,000 events. Finish this one in the form.")
        raise ValidationError(message, code="too_many_events")


def _with_dice(game: LiveGame, entry: Entry | AppRoll) -> Entry:
    if isinstance(entry, AppRoll):
        if game.mode == Mode.TABLE:
            raise refusal("dice", "required", _("Enter the four dice that were rolled."))
        return Roll(throw(SystemRandom()))
    if isinstance(entry, Roll) and game.mode == Mode.APP:
        raise refusal("dice", "app_rolls", _("In this game the app rolls the dice."))
    return entry


def _record(writer: Writer, game: LiveGame, draft: PlayDraft, status: Status) -> None:
    checked = check_play(game.club, draft, play_id=game.play_id)
    if game.play:
        writer.replace_play(game.play, checked)
    else:
        (game.play,) = writer.add_plays([checked])
    game.status = status


def _follow_reseating(game: LiveGame) -> None:
    """Someone removed meanwhile, as an undo removes a guest, is in the play as a new player."""
    assert game.play
    in_play = Seat.objects.filter(play=game.play).select_related("player").order_by("turn_order")
    for seat, player, played in zip(game.seats.all(), game.players, in_play, strict=True):
        if player.is_removed:
            seat.player = played.player
            seat.save(update_fields=["player"])


def _reread(game: LiveGame) -> LiveGame:
    return game.club.live_games.with_bookmarks().get(pk=game.pk)
