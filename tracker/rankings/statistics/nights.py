"""The recap of one game night."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date

from django.http import HttpRequest
from django.urls import reverse
from django.utils.text import get_text_list
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from tracker.clubs.guests import shown_name
from tracker.clubs.text import name_key, sort_key
from tracker.rankings.filters import Selection
from tracker.rankings.models import RatedSeat
from tracker.rankings.rating.tallies import TWELFTHS, Score
from tracker.rankings.remembering import remembered
from tracker.rankings.rounding import rounded
from tracker.rankings.statistics.awards import Awarded, earned_on, in_words
from tracker.rankings.statistics.records import Record, records_broken
from tracker.web.formats import with_colon, written_date


@dataclass(kw_only=True)
class NightRow(Score):
    player: int
    name: str
    rating: float
    """At the end of the night, whatever the filter."""
    rating_change: float
    guest: bool = False
    """Then `player` is the first of their seats, and the rating means nothing."""

    @property
    def label(self) -> str:
        return _("%(name)s (guest)") % {"name": shown_name(self.name)} if self.guest else self.name

    @property
    def line(self) -> str:
        record = f"{with_colon(self.label)} {self.wins}–{self.losses}"
        if self.guest:
            return record
        return f"{record}, {rounded(self.rating)} ({rounded(self.rating_change):+})"


@dataclass(frozen=True)
class Recap:
    club_name: str
    played_on: date
    plays: int
    everyone: list[NightRow]
    """By wins, then by wins above expectation."""
    records: list[Record]
    hidden_plays: int
    """Those of the night that the filter leaves out."""
    path: str
    """Of its page, with the filter."""
    friendlies: int = 0
    """Not among `plays`, nor in any figure."""
    trophies: Sequence[Awarded] = ()

    @property
    def rows(self) -> list[NightRow]:
        return [row for row in self.everyone if not row.guest]

    @property
    def guests(self) -> list[NightRow]:
        return [row for row in self.everyone if row.guest]

    @property
    def winners(self) -> list[NightRow]:
        return [row for row in self._best if not row.guest]

    @property
    def guest_winners(self) -> list[NightRow]:
        return [row for row in self._best if row.guest]

    @property
    def _best(self) -> list[NightRow]:
        return [row for row in self.everyone if night_merit(row) == night_merit(self.everyone[0])]

    @property
    def headline(self) -> str:
        if self.friendlies and not self.plays and not self.hidden_plays:
            return _("Only friendlies that day")
        if not self.plays:
            return _("No plays match that day") if self.hidden_plays else _("No plays that day")
        names = [row.label for row in self._best]
        wording = ngettext("%(names)s won the night", "%(names)s shared the night", len(names))
        verdict = wording % {"names": get_text_list([*names], _("and"))}
        if not self.hidden_plays:
            return verdict
        values = {"verdict": verdict, "some": self.plays, "all": self.plays + self.hidden_plays}
        return _("%(verdict)s, counting %(some)d of its %(all)d plays") % values

    @property
    def friendlies_in_words(self) -> str:
        return ngettext(
            "%(count)d friendly, not counted", "%(count)d friendlies, not counted", self.friendlies
        ) % {"count": self.friendlies}

    @property
    def listed_plays(self) -> int:
        return self.plays + self.friendlies

    @property
    def text(self) -> str:
        games = ngettext("%(count)d game", "%(count)d games", self.plays) % {"count": self.plays}
        day = written_date(self.played_on, "weekday")
        lines = [f"🎲 {self.club_name}, {with_colon(day)} {games}"]
        lines += [f"🤝 {self.friendlies_in_words}"] * bool(self.friendlies)
        lines += [f"🏆 {self.headline}", "", *(row.line for row in self.everyone)]
        lines += ["", *(f"⭐ {record.text}" for record in self.records)]
        lines += [f"🏅 {sentence}" for sentence in in_words(self.trophies)]
        return "\n".join(lines).strip()

    def chat_text(self, request: HttpRequest) -> str:
        """To paste into a group chat. The link's host is the reader's, so it is not remembered."""
        return f"{self.text}\n\n{request.build_absolute_uri(self.path)}"


def recap(selection: Selection, day: date) -> Recap:
    question = ("night", selection.question, day)
    return remembered(selection.club, question, lambda: _work_out(selection, day))


def _work_out(selection: Selection, day: date) -> Recap:
    club = selection.club
    seats = list(
        selection.seats().filter(played_on=day).select_related("player").order_by("position", "pk")
    )
    night = seats
    if not selection.is_everything:
        night = list(club.rated_seats.filter(played_on=day).order_by("position", "pk"))
    ratings = {seat.player_id: seat.rating for seat in [*seats, *night]}
    rows = [night_row(own, ratings[own[0].player_id]) for own in by_person(seats)]
    plays = sum(seat.winner for seat in seats)
    return Recap(
        club.name,
        day,
        plays,
        everyone=sorted(rows, key=lambda row: (night_merit(row), sort_key(row.name))),
        records=records_broken(club, day, seats),
        hidden_plays=sum(seat.winner for seat in night) - plays,
        path=reverse("night", args=[club.slug, day]) + selection.query,
        friendlies=selection.friendlies().filter(played_on=day).count(),
        trophies=earned_on(selection, day),
    )


def by_person(seats: Sequence[RatedSeat]) -> Iterable[list[RatedSeat]]:
    """A guest is a new player in every play, so within a night their name is what joins them."""
    people = defaultdict[object, list[RatedSeat]](list)
    namesakes = Counter[tuple[int, str]]()  # at one table, they cannot be one person
    for seat in seats:
        if seat.is_guest:
            name = name_key(seat.player.name)
            namesakes[seat.play_id, name] += 1
            people[name, namesakes[seat.play_id, name]].append(seat)
        else:
            people[seat.player_id].append(seat)
    return people.values()


def night_row(seats: list[RatedSeat], rating: float) -> NightRow:
    return NightRow(
        player=seats[0].player_id,
        name=seats[0].player.name,
        guest=seats[0].is_guest,
        plays=len(seats),
        wins=sum(seat.winner for seat in seats),
        expected_twelfths=sum(TWELFTHS // seat.player_count for seat in seats),
        rating=rating,
        rating_change=sum(seat.rating_change for seat in seats),
    )


def night_merit(row: Score) -> tuple[int, float]:
    """Lower is better."""
    return -row.wins, -row.wins_above_expected
