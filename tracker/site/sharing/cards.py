"""What each picture says, in the reader's language. `painting` lays it out."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from tracker.clubs.guests import is_nameless, shown_name
from tracker.clubs.models import Measure, Player
from tracker.rankings.filters import LeaderboardFilter, Selection
from tracker.rankings.leaderboard import Row, table_of
from tracker.rankings.rating.tallies import Score
from tracker.rankings.statistics.nights import NightRow, night_merit, recap
from tracker.rankings.statistics.placing import placing
from tracker.rankings.statistics.profiles import CurvePoint, profile
from tracker.site.template_tags import decimal, percent, signed, trend
from tracker.web.formats import ordinal, written_count, written_date

LINES = 7
_NAMED_WINNERS = 3


class Line(NamedTuple):
    rank: int
    player: int
    name: str
    tag: str
    record: str
    figure: str
    trend: str = ""


class Figure(NamedTuple):
    label: str
    value: str
    note: str


@dataclass(frozen=True)
class Card:
    club: str
    title: str
    notes: list[str]
    is_simulated: bool
    headings: Sequence[str] = ()
    """Over the lines' records and figures."""
    lines: Sequence[Line] = ()
    figures: Sequence[Figure] = ()
    curve: Sequence[CurvePoint] = ()
    footnote: str = ""
    """On its own, it says why there is nothing to show."""

    @property
    def description(self) -> str:
        """All that the picture says, for those who cannot see it."""
        lines = [f"{one.rank}. {one.name}: {one.record}, {one.figure}" for one in self.lines]
        figures = [f"{one.label}: {one.value}" for one in self.figures]
        parts = [self.club, self.title, *self.notes, *lines, *figures, self.footnote]
        return " · ".join(filter(None, parts))


def leaderboard_card(selection: LeaderboardFilter) -> Card:
    board, club = table_of(selection), selection.club
    notes = [_ranked_by(board.ranked_by)]
    if board.latest_night:
        notes.append(_("As of %(date)s") % {"date": written_date(board.latest_night, "long")})
    lines = [_ranked_line(row, board.ranked_by) for row in board.rows[:LINES]]
    return Card(
        club.name,
        str(selection.chosen_season or _("Leaderboard")),
        [*notes, *_filters(selection, but="season")],
        club.is_simulated,
        headings=[_("Won–lost"), _heading(board.ranked_by)],
        lines=lines,
        footnote=_more(len(board.rows) - LINES) if lines else _("Nobody to rank"),
    )


def night_card(selection: Selection, day: date) -> Card:
    night = recap(selection, day)
    merits = [night_merit(row) for row in night.everyone]
    lines = [_night_line(row, merits.index(night_merit(row)) + 1) for row in night.everyone[:LINES]]
    plays = ngettext("%(count)d game", "%(count)d games", night.plays) % {"count": night.plays}
    counts = [plays] * bool(night.plays) + [night.friendlies_in_words] * bool(night.friendlies)
    sharers = len(night.winners) + len(night.guest_winners)
    shared = ngettext(
        "%(count)d player won the night", "%(count)d players shared the night", sharers
    )
    return Card(
        night.club_name,
        night.headline if sharers <= _NAMED_WINNERS else shared % {"count": sharers},
        [written_date(day, "full"), *counts, *_filters(selection)],
        selection.club.is_simulated,
        headings=[_("Won–lost"), _("Rating")],
        lines=lines,
        footnote=_more(len(merits) - LINES) if lines else _("Nobody to rank"),
    )


def player_card(ranking: LeaderboardFilter, player: Player) -> Card:
    club, name = ranking.club, shown_name(player.name)
    if player.is_guest:
        why = _("A guest fills one seat, and stays off the leaderboard.")
        return Card(club.name, name, [], club.is_simulated, footnote=why)
    found = profile(Selection(ranking.data, club=club), player)
    notes = [*_standing(ranking, player), *_filters(ranking)]
    if not found.plays:
        return Card(club.name, name, notes, club.is_simulated, footnote=_("No plays to count"))
    rating = {"deviation": decimal(found.deviation, 0), "peak": decimal(found.peak_rating, 0)}
    rate = {"rate": percent(found.win_rate), "plays": written_count(found.plays)}
    doubt = _("provisional") if found.provisional else _("±%(deviation)s · peak %(peak)s") % rating
    figures = [
        Figure(_("Rating"), decimal(found.rating, 0), doubt),
        Figure(_("Won–lost"), _record(found), _("%(rate)s of %(plays)s") % rate),
        Figure(_("Above expected"), signed(found.wins_above_expected, 1), ""),
    ]
    return Card(club.name, name, notes, club.is_simulated, figures=figures, curve=found.curve)


def _ranked_line(row: Row, measure: Measure) -> Line:
    figure = {
        Measure.RATING: decimal(row.rating, 0),
        Measure.WINS: written_count(row.wins),
        Measure.WIN_RATE: percent(row.win_rate),
        Measure.WINS_ABOVE_EXPECTED: signed(row.wins_above_expected, 1),
    }[measure]
    tag = _("provisional") if row.provisional and measure == Measure.RATING else ""
    return Line(row.rank, row.player, shown_name(row.name), tag, _record(row), figure)


def _night_line(row: NightRow, rank: int) -> Line:
    name, change = shown_name(row.name), row.rating_change
    if row.guest:
        note = "" if is_nameless(name) else _("guest")
        return Line(rank, row.player, name, note, _record(row), decimal(None))
    return Line(rank, row.player, name, "", _record(row), signed(change), trend(change, 0))


def _ranked_by(measure: Measure) -> str:
    return {
        Measure.RATING: _("Ranked by rating"),
        Measure.WINS: _("Ranked by wins"),
        Measure.WIN_RATE: _("Ranked by win rate"),
        Measure.WINS_ABOVE_EXPECTED: _("Ranked by wins above expectation"),
    }[measure]


def _heading(measure: Measure) -> str:
    return _("Above expected") if measure == Measure.WINS_ABOVE_EXPECTED else str(measure.label)


def _standing(ranking: LeaderboardFilter, player: Player) -> list[str]:
    table = table_of(ranking)
    if not (place := placing(table, player)):
        return [_("Not ranked")]
    wording = _("Joint %(rank)s of %(players)s") if place.shared else _("%(rank)s of %(players)s")
    return [
        wording % {"rank": ordinal(place.row.rank), "players": written_count(len(table.rows))},
        _ranked_by(table.ranked_by),
    ]


def _filters(selection: Selection, but: str = "") -> list[str]:
    """A picture travels without its address, so it must say what it leaves out."""
    silent = {but, "ranked_by"}
    named = {
        name: selection.data[name] for name, _value in selection.question if name not in silent
    }
    return type(selection)(named, club=selection.club).active


def _record(score: Score) -> str:
    return f"{score.wins}–{score.losses}"


def _more(count: int) -> str:
    if count <= 0:
        return ""
    wording = ngettext("and %(count)s more player", "and %(count)s more players", count)
    return wording % {"count": written_count(count)}
