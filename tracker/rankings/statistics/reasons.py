"""Why a leaderboard puts one player above another whose record looks better."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from django.db.models import Avg, F, Q, Sum
from django.utils.text import get_text_list
from django.utils.translation import gettext as _

from tracker.clubs.models import Measure
from tracker.rankings.filters import LeaderboardFilter
from tracker.rankings.leaderboard import Row, Table
from tracker.rankings.method import BASE_RATING, POINTS, PROVISIONAL_PLAYS
from tracker.rankings.remembering import remembered

NEARBY_ROWS = 10
"""How far down the table a reader's eye compares records."""
SURPRISE = 0.05
"""A win rate that is better by less than this raises no eyebrow."""
EXAMINED_PLAYS = 200
"""Longer careers are explained from their totals, so that a large club's table stays quick."""

# The least differences that are worth naming as a cause.
EVEN_SHARE_GAP = 0.02
OPPONENTS_GAP = 10
COLUMNS_GAP = 0.15
PLACE_GAP = 0.15
PLAYS_RATIO = 1.5


@dataclass
class Career:
    """What a row's totals do not say about the selected plays."""

    points: float
    columns_in_defeat: float | None
    place_in_defeat: float | None
    opponents: float = 0
    """Their average rating when met, above a newcomer's."""


def reasons(selection: LeaderboardFilter, board: Table, players: Sequence[int]) -> dict[int, str]:
    """A sentence for each of these players whose rank would puzzle a reader."""
    question = ("reasons", selection.question, players)
    return remembered(selection.club, question, lambda: _work_out(selection, board, set(players)))


def _work_out(selection: LeaderboardFilter, board: Table, players: set[int]) -> dict[int, str]:
    if board.ranked_by not in (Measure.RATING, Measure.WINS_ABOVE_EXPECTED):
        return {}  # the record itself is what is ranked
    ranked = _worth_comparing(board, players)
    if board.ranked_by == Measure.WINS_ABOVE_EXPECTED:
        return {
            row.player: _above(other, [_why_more_above_expected(row, other)])
            for row, other in _upsets(ranked, players)
        }
    settled = [row for row in ranked if not row.provisional]
    provisional = [row for row in ranked if row.provisional]
    upsets = [*_upsets(settled, players), *_upsets(provisional, players)]
    careers = _careers(selection, [row for pair in upsets for row in pair])
    found = {
        row.player: _above(other, _why_rated_higher(row, other, careers)) for row, other in upsets
    }
    waiting = _("Listed after the rest until they have %(plays)d plays.")
    for row in provisional:
        if row.player in players and any(
            row.rating > other.rating or _looks_better(row, other)
            for other in settled[-NEARBY_ROWS:]
        ):
            sentences = [waiting % {"plays": PROVISIONAL_PLAYS}, found.get(row.player)]
            found[row.player] = " ".join(filter(None, sentences))
    return found


def _worth_comparing(board: Table, players: set[int]) -> list[Row]:
    """By rank: these players, those a little below each, and the last of the settled."""
    ranking = board.ranking
    own = set(ranking.places_of(players))
    by_rank = sorted(board.rows.places, key=ranking.merits.__getitem__)
    starts = [index for index, place in enumerate(by_rank) if place in own]
    wanted = {index for start in starts for index in range(start, start + NEARBY_ROWS + 1)}
    if board.ranked_by == Measure.RATING and any(map(ranking.is_provisional, own)):
        settled = bisect_left(by_rank, True, key=ranking.is_provisional)
        wanted.update(range(max(settled - NEARBY_ROWS, 0), settled))
    return board.rows_at([by_rank[index] for index in sorted(wanted) if index < len(by_rank)])


def _upsets(ranked: Sequence[Row], players: set[int]) -> Iterator[tuple[Row, Row]]:
    """Each of these players, with the best record a little below them if it beats their own."""
    for index, row in enumerate(ranked, start=1):
        if row.player in players:
            below = ranked[index : index + NEARBY_ROWS]
            if better := [one for one in below if one.rank > row.rank and _looks_better(one, row)]:
                yield row, max(better, key=lambda one: one.win_rate or 0)


def _looks_better(row: Row, other: Row) -> bool:
    return (row.win_rate or 0) - (other.win_rate or 0) >= SURPRISE


def _above(other: Row, causes: Sequence[str]) -> str:
    return _("Above %(name)s (%(wins)d–%(losses)d): %(causes)s.") % {
        "name": other.name,
        "wins": other.wins,
        "losses": other.losses,
        "causes": get_text_list([*causes], _("and")),
    }


def _why_more_above_expected(row: Row, other: Row) -> str:
    """The measure is a margin per play times the plays, so one of the two is the cause."""
    if row.wins_above_expected / row.plays >= other.wins_above_expected / other.plays:
        return _("larger tables, where wins are rarer")
    if row.plays > other.plays:
        return _("a lead kept up over more plays")
    return _("fewer plays to fall behind in")


def _why_rated_higher(row: Row, other: Row, careers: dict[int, Career]) -> list[str]:
    mine, theirs = careers.get(row.player), careers.get(other.player)
    counts_more = row.rated_plays > row.plays or other.rated_plays > other.plays
    if counts_more and not (mine and theirs):
        return [_("ratings also count plays that are not shown here")]
    if counts_more and mine and theirs and mine.points <= theirs.points:
        return [_("the lead comes from plays that are not shown here")]
    causes = []
    if other.expected_wins / other.plays - row.expected_wins / row.plays >= EVEN_SHARE_GAP:
        causes.append(_("larger tables"))
    if mine and theirs:
        causes += _advantages(mine, theirs)
    if other.rating > BASE_RATING and row.plays >= PLAYS_RATIO * other.plays:
        causes.append(_("more plays to prove it"))
    if row.rating < BASE_RATING and other.plays >= PLAYS_RATIO * row.plays:
        causes.append(_("fewer plays to fall behind in"))
    return causes or [_("ratings weigh how and when each play went, not only who won")]


def _advantages(mine: Career, theirs: Career) -> Iterator[str]:
    if _exceeds(mine.opponents, theirs.opponents, OPPONENTS_GAP):
        yield _("stronger opponents")
    if _exceeds(mine.columns_in_defeat, theirs.columns_in_defeat, COLUMNS_GAP):
        yield _("more columns in defeat")
    elif _exceeds(theirs.place_in_defeat, mine.place_in_defeat, PLACE_GAP):
        yield _("better places in defeat")


def _exceeds(one: float | None, other: float | None, gap: float) -> bool:
    return one is not None and other is not None and one - other >= gap


def _careers(selection: LeaderboardFilter, rows: Sequence[Row]) -> dict[int, Career]:
    seats = selection.seats_of(*{row.player for row in rows if row.plays <= EXAMINED_PLAYS})
    own = seats.values_list("player").annotate(
        points=Sum("rating_change"),
        columns=Avg("columns_claimed", filter=Q(winner=False)),
        # As a share of the table, since second of two is last.
        standing=Avg(
            (F("place") - 1.0) / (F("player_count") - 1.0),
            filter=Q(winner=False, places_known=True),
        ),
    )
    careers = {player: Career(*facts) for player, *facts in own}
    met = seats.alias(opponent=F("play__rated_seats__player")).exclude(opponent=F("player"))
    before = F("play__rated_seats__mean") * POINTS - F("play__rated_seats__rating_change")
    for player, opponents in met.values_list("player").annotate(opponents=Avg(before)):
        if player in careers:  # a write may come between the two reads
            careers[player].opponents = opponents
    return careers
