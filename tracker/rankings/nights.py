"""The recap of one game night."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date

from django.utils.formats import date_format
from django.utils.text import get_text_list
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from tracker.rankings.filters import Selection
from tracker.rankings.models import RatedSeat
from tracker.rankings.records import Record, records_broken
from tracker.rankings.remembering import remembered
from tracker.rankings.tallies import TWELFTHS, Score


@dataclass(kw_only=True)
class NightRow(Score):
    player: int
    name: str
    rating: float
    rating_change: float


@dataclass(frozen=True)
class Recap:
    club_name: str
    played_on: date
    plays: int
    rows: list[NightRow]
    """By wins, then by wins above expectation."""
    records: list[Record]

    @property
    def winners(self) -> list[NightRow]:
        return [row for row in self.rows if row.wins and _merit(row) == _merit(self.rows[0])]

    @property
    def headline(self) -> str:
        if not self.plays:
            return _("No plays that day")
        if not (names := [row.name for row in self.winners]):
            return _("A guest won the night")
        wording = ngettext("%(names)s won the night", "%(names)s shared the night", len(names))
        return wording % {"names": get_text_list([*names], _("and"))}

    @property
    def text(self) -> str:
        """To paste into a group chat."""
        games = ngettext("%(count)d game", "%(count)d games", self.plays) % {"count": self.plays}
        lines = [f"🎲 {self.club_name}, {date_format(self.played_on, 'l j F')}: {games}"]
        lines += [f"🏆 {self.headline}", ""]
        lines += [
            f"{row.name}: {row.wins}–{row.losses}, {row.rating:.0f} ({row.rating_change:+z.0f})"
            for row in self.rows
        ]
        lines += [""] + [f"⭐ {record.text}" for record in self.records]
        return "\n".join(lines).strip()


def recap(selection: Selection, day: date) -> Recap:
    question = ("night", selection.question, day)
    return remembered(selection.club, question, lambda: _work_out(selection, day))


def _work_out(selection: Selection, day: date) -> Recap:
    night = selection.seats().filter(played_on=day).select_related("player").order_by("position")
    seats = list(night)
    regulars = [seat for seat in seats if not seat.is_guest]
    by_player = defaultdict(list)
    for seat in regulars:
        by_player[seat.player_id].append(seat)
    rows = sorted(map(_row, by_player.values()), key=lambda row: (_merit(row), row.name))
    records = records_broken(selection.club, day, regulars)
    return Recap(selection.club.name, day, sum(seat.winner for seat in seats), rows, records)


def _row(seats: list[RatedSeat]) -> NightRow:
    return NightRow(
        player=seats[0].player_id,
        name=seats[0].player.name,
        plays=len(seats),
        wins=sum(seat.winner for seat in seats),
        expected_twelfths=sum(TWELFTHS // seat.player_count for seat in seats),
        rating=seats[-1].rating,
        rating_change=sum(seat.rating_change for seat in seats),
    )


def _merit(row: NightRow) -> tuple[int, float]:
    return -row.wins, -row.wins_above_expected
