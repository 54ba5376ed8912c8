"""Short ways to run a tournament."""

from dataclasses import replace

from tracker.plays.drafts import SeatDraft
from tracker.plays.recording import record_play
from tracker.plays.tables import find_table
from tracker.tournaments.models import Tournament
from tracker.tournaments.organising import create_tournament
from tracker.tournaments.progress import progress_of
from tracker.tournaments.rounds import seat_next_round

NAMES = ["Ada", "Ben", "Cy", "Dee", "Eve", "Fay", "Gus", "Hal", "Ivy"]


def make_tournament(club, names=NAMES[:7], **settings):
    tournament = Tournament(club=club, **{"name": "Cup", "rounds": 2, "seed": 1, **settings})
    return create_tournament(tournament, [SeatDraft(name) for name in names], None)


def first_table(club, names=NAMES[:3], **settings):
    """That of a new tournament, as its state."""
    return seat_next_round(make_tournament(club, names, **settings), None).tables[0]


def result_for(club, table, counts=(3, 2, 1, 0)):
    """A draft with these counts, in turn order."""
    draft = find_table(club, table).draft()
    pairs = zip(draft.players, counts, strict=False)
    return replace(draft, players=[replace(seat, columns_claimed=count) for seat, count in pairs])


def settle(club, state, counts=(3, 2, 1, 0)):
    return record_play(club, result_for(club, state.table.pk, counts), None)


def play_round(tournament):
    """Whoever starts wins."""
    for state in seat_next_round(tournament, None).games:
        settle(tournament.club, state)
    return progress_of(tournament).current


def points(tournament):
    return {row.entrant.player.name: row.score.points for row in progress_of(tournament).standings}
