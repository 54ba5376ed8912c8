"""The API and the pages against the reference. For more clubs: REFERENCE_CLUBS=1-500."""

import csv
import os
import re
from collections import Counter
from copy import deepcopy
from fractions import Fraction
from html import unescape
from itertools import permutations

import pytest
from django.urls import reverse

from tests.rankings import reference
from tests.rankings.reference import Filter, listing, percent, shown, signed
from tests.rankings.reference_clubs import MEASURES, RandomClub

FIRST, _dash, LAST = os.environ.get("REFERENCE_CLUBS", "1-3").partition("-")


def text_of(markup):
    words = unescape(re.sub(r"<[^>]*>", " ", markup)).replace("−", "-")
    return " ".join(words.split())


def says(text, *phrases):
    for phrase in phrases:
        assert re.search(rf"(?<![\w.]){re.escape(phrase)}(?!\w|\.\d)", text), (phrase, text)


def agrees(found, expected, where=()):
    """In everything that the reference states."""
    if isinstance(expected, dict):
        for key, value in expected.items():
            agrees(found[key], value, (*where, key))
    elif isinstance(expected, list):
        assert len(found) == len(expected), (where, found, expected)
        for index, value in enumerate(expected):
            agrees(found[index], value, (*where, index))
    elif isinstance(expected, float | Fraction):
        assert abs(found - expected) < 1e-7, (where, found, expected)
    else:
        assert found == expected, where


def agree_by(key, rows, expected):
    assert sorted(row[key] for row in rows) == sorted(expected)
    agrees({row[key]: row for row in rows}, expected)


def rate_text(rate):
    star = " *" * (0 < rate["plays"] < 20)
    return f"{percent(rate['rate'])}{star} {rate['times']} of {rate['plays']}"


def arrow(places):
    return "new" if places is None else f"{'▲' if places > 0 else '▼'}{abs(places)}" * bool(places)


def arrow_in(text):
    return "".join(re.findall(r"[▲▼]\d+|\bnew\b", text))


class Reader:
    """Reads one club under one choice of plays."""

    def __init__(self, made, web, query, chosen):
        self.made, self.web, self.query, self.chosen = made, web, query, chosen
        self.truth, self.random = made.reference, made.random
        self.ids = {name: player.pk for name, player in made.players.items()}

    def get(self, url, options):
        reply = self.web.get(url, self.query | options)
        assert reply.status_code == 200, url
        return reply

    def api(self, path, **options):
        return self.get(f"/api/v1/clubs/crag/{path}", options).json()

    def markup(self, path, **options):
        return self.get(f"/c/crag/{path}", options).text.partition("<main")[2]

    def page(self, path, **options):
        return text_of(self.markup(path, **options))

    def leaderboard(self, **options):
        club, in_season = self.made.club, "season" in self.query
        measure = options.get("ranked_by", club.seasons_ranked_by if in_season else club.ranked_by)
        rows = self.truth.leaderboard(
            self.chosen,
            measure,
            min_plays=options.get("min_plays", 1),
            with_retired=options.get("retired", str(in_season).lower()) == "true",
        )
        board = self.api("leaderboard/", **options)
        agree_by("name", board["results"], rows)
        night = self.truth.latest_night(self.chosen)
        assert (board["ranked_by"], board["latest_night"]) == (measure, night and str(night))
        by = options.get("sort", "rank")
        values = [row[by] for row in board["results"]]
        known = [value for value in values if value is not None]
        best_first = sorted(known, reverse=by not in ("rank", "average_place"))
        assert values == best_first + [None] * values.count(None)
        if measure == "rating" and rows:
            close = reference.too_close_to_call(list(rows.values()))
            assert set(board["too_close_to_call"]) == {self.ids[name] for name in close}
        else:
            assert board["too_close_to_call"] == []
        return rows

    def leaderboard_page(self, rows):
        body = self.markup("").partition("<tbody")[2].partition("</tbody")[0]
        lines = [text_of(line) for line in re.findall(r"<tr>.*?</tr>", body, re.S)]
        assert len(lines) == len(rows)
        for name, row in rows.items():
            (line,) = (line for line in lines if name in line.split())
            assert (line.split()[0], arrow_in(line)) == (str(row["rank"]), arrow(row["movement"]))
            assert ("provisional" in line) == row["provisional"]
            says(line, shown(row["rating"]), f"±{shown(row['deviation'])}")
            says(line, f"{row['wins']}–{row['losses']}", percent(row["win_rate"]))
            says(line, signed(row["wins_above_expected"], 1))
            says(line, f"{shown(row['average_place'], 1)} {shown(row['average_columns'], 1)}")

    def download(self, rows):
        reply = self.get(reverse("leaderboard-csv", args=["crag"]), {})
        lines = list(csv.DictReader(reply.getvalue().decode("utf-8-sig").splitlines()))
        assert sorted(line["name"] for line in lines) == sorted(rows)
        for line in lines:
            for key in ("rating", "win_rate", "wins_above_expected", "average_columns"):
                value = rows[line["name"]][key]
                assert line[key] == ("" if value is None else str(float(shown(value, 3))))

    def player(self, name):
        path, stats = f"players/{self.ids[name]}/", self.truth.profile(self.chosen, name)
        agrees(found := self.api(f"{path}stats/"), stats)
        meetings = self.truth.meetings(self.chosen, name)
        for key, sign in (("best_matchups", 1), ("worst_matchups", -1)):
            edges = sorted((sign * reference.edge(one) for one in meetings.values()), reverse=True)
            assert [sign * reference.edge(one) for one in found[key]] == [
                edge for edge in edges[:3] if edge > 0
            ]
            agrees(found[key], [meetings[one["opponent_name"]] for one in found[key]])
        own = self.truth.seats(self.chosen, name)
        history = [
            {
                "number": s.number,
                "rating": s.rating,
                "win_chance": s.chance,
                "rating_change": s.change,
            }
            for s in own
        ]
        agrees(self.api(f"{path}ratings/")["results"], history)
        markup = self.markup(path)
        page, run = text_of(markup), stats["streak"]
        says(page, shown(stats["rating"]), f"peak {shown(stats['peak_rating'])}")
        says(page, f"{stats['wins']}–{stats['losses']}", percent(stats["win_rate"]))
        says(page, signed(stats["wins_above_expected"], 1), shown(stats["expected_wins"], 1))
        says(page, f"{abs(run)} {'won' if run > 0 else 'lost'}", f"best: {stats['best_streak']}")
        says(markup, f"to {shown(own[-1].rating)} on", f"give or take {shown(own[-1].deviation)}")
        if stats["average_place"]:
            says(page, *map(rate_text, stats["places"].values()), shown(stats["average_place"], 1))
        if stats["columns"]["7"]["plays"]:
            says(
                markup, ", ".join(f"{c}: {percent(r['rate'])}" for c, r in stats["columns"].items())
            )

    def head_to_head(self, name):
        meetings, player = self.truth.meetings(self.chosen, name), self.ids[name]
        agree_by("opponent_name", self.api("head-to-head/", player=player)["results"], meetings)
        active = [one for one in self.truth.names(self.chosen) if one not in self.truth.retired]
        pairs = (self.truth.meeting(self.chosen, *pair) for pair in permutations(active, 2))
        grid = self.api("head-to-head/")["results"]
        grid.sort(key=lambda one: (one["name"], one["opponent_name"]))
        agrees(grid, [one for one in pairs if one["plays"]])
        if not meetings:
            return
        page = self.page("head-to-head/", player=player)
        for other, one in meetings.items():
            rate = reference.rate([True] * one["ahead"] + [False] * (one["behind"] + one["level"]))
            unknown = f"{one['order_unknown']} left out: order unknown " * bool(
                one["order_unknown"]
            )
            record = f"{one['ahead']} ahead, {one['behind']} behind"
            says(page, f"{other} {record} {unknown}{rate_text(rate)}")
        other, one = self.random.choice(list(meetings.items()))
        page = self.page("head-to-head/", player=player, opponent=self.ids[other])
        says(page, f"{one['ahead']}–{one['behind']}", f"Finished level {one['level']}")
        says(page, f"Won by {name} {one['wins']}", f"Won by {other} {one['losses']}")
        assert (f"order unknown in {one['order_unknown']}" in page) == bool(one["order_unknown"])

    def columns(self, name):
        truth = self.truth.columns(self.chosen, name)
        agrees(self.api("columns/", player=self.ids[name]), truth)
        options, keys = self.random.choice(
            [
                ({}, ["claimed", "claimer_won"]),
                ({"player": self.ids[name]}, ["by_player", "by_average_player"]),
            ]
        )
        page = self.page("columns/", **options)
        for row in truth["columns"] if truth["plays_with_columns"] else []:
            says(page, " ".join([str(row["column"]), *(rate_text(row[key]) for key in keys)]))
        for one in truth["winning_sets"]:
            says(page, " ".join([*map(str, one["columns"]), rate_text(one["share"])]))
        says(page, *(rate_text(row["won"]) for row in truth["turn_order"]))

    def night(self, day, *, on_page):
        rows, found = self.truth.night(self.chosen, day), self.api(f"nights/{day}/")
        guests = [row | {"name": f"{row['name']} (guest)"} for row in found["guests"]]
        labelled = {label: row | {"name": label} for label, row in rows.items()}
        agree_by("name", found["players"] + guests, labelled)
        winners = reference.winners_of_night(rows)
        guest_winners = {f"{row['name']} (guest)" for row in found["guest_winners"]}
        assert {row["name"] for row in found["winners"]} | guest_winners == winners
        records = self.truth.records(self.chosen, day)
        assert Counter((one["kind"], one["text"]) for one in found["records"]) == records
        plays = [play for play in self.truth.plays if play.day == day]
        kept = sum(map(self.chosen.keeps, plays))
        assert (found["plays"], found["hidden_plays"]) == (kept, len(plays) - kept)
        friendlies = [play for play in self.truth.friendlies if play.day == day]
        assert found["friendlies"] == sum(map(self.chosen.keeps, friendlies))
        due = self.truth.trophies().items()
        earned = {(*key, play.id) for key, play in due if play in plays and self.chosen.keeps(play)}
        assert {(one["name"], one["trophy"], one["play"]) for one in found["trophies"]} == earned
        if not kept:
            return
        verdict = "won" if len(winners) == 1 else "shared"
        names, _verb, condition = found["headline"].partition(f" {verdict} the night")
        assert set(re.split(", | and ", names)) == winners
        assert condition == f", counting {kept} of its {len(plays)} plays" * (kept < len(plays))
        claims = [found["headline"], *(text for _kind, text in records)]
        says(found["text"], *claims)
        cells = []
        for label, row in rows.items():
            record = f"{row['wins']}–{row['plays'] - row['wins']}"
            if "rating" in row:
                rating, change = shown(row["rating"]), signed(row["rating_change"])
                says(found["text"], f"{label}: {record}, {rating} ({change})")
                cells.append(f"{label} {record} {rating} {change}")
            else:
                says(found["text"], f"{label}: {record}")
                cells.append(f"{row['name']} guest {record}")
        if on_page:
            page = self.page(f"nights/{day}/")
            says(page, *cells, *claims, " ".join(found["text"].split()))

    def seasons(self):
        club = self.made.club
        found = {one["name"]: one for one in self.api("seasons/")["results"]}
        cards = [
            text_of(card) for card in re.findall(r"<li\b.*?</li>", self.markup("seasons/"), re.S)
        ]
        for season in self.made.seasons:
            period = Filter(season.starts_on, season.ends_on)
            leaders, above = self.truth.title(
                period, club.seasons_ranked_by, club.champion_min_plays
            )
            expected = {row["name"]: {k: row[k] for k in row if k != "rank"} for row in leaders}
            agree_by("name", found[season.name]["champions"], expected)
            note = found[season.name]["title_note"]
            assert bool(note) == bool(above or not leaders)
            if len(above) <= 3:
                assert {name for name in self.ids if name in note} == {r["name"] for r in above}
            (card,) = (card for card in cards if card.startswith(season.name))
            assert note in card
            assert ("hampion" in card) == bool(leaders)
            if leaders:
                says(card, listing([row["name"] for row in found[season.name]["champions"]]))

    def trophies(self):
        due = self.truth.trophies()
        for name, player in self.ids.items():
            own = {trophy: play.id for (who, trophy), play in due.items() if who == name}
            found = self.api(f"players/{player}/trophies/")["results"]
            assert {one["trophy"]: one["play"] for one in found} == own
        shelf = self.markup(f"players/{player}/").partition('class="shelf')[2].partition("</ul")[0]
        assert sorted(map(int, re.findall(r"/plays/(\d+)/", shelf))) == sorted(own.values())
        for row in self.api("records/")["trophies"]:
            plays = [play.id for (_who, trophy), play in due.items() if trophy == row["trophy"]]
            assert row["holders"] == len(plays)
            assert [one["play"] for one in row["first_holders"]] == plays[:3]

    def club_records(self):
        found, page, bests = self.api("records/"), self.page("records/"), self.truth.bests
        streaks = bests(lambda seat: seat.streak, lambda seat: seat.streak > 1)
        ratings = bests(lambda seat: seat.rating, lambda seat: seat.number > 5)
        upsets = bests(reference.unlikeliness, lambda seat: seat.number > 5 and seat.winner)
        for record, key, written, figures in (
            ("longest_streak", "wins", shown, {seat: seat.streak for seat in streaks}),
            ("highest_rating", "rating", shown, {seat: seat.rating for seat in ratings}),
            ("biggest_upset", "win_chance", percent, {seat: seat.chance for seat in upsets}),
        ):
            texts = [*map(written, figures.values())]
            rows = [
                {"name": seat.name, "play": seat.play.id, key: one, "rank": texts.index(text) + 1}
                for (seat, one), text in zip(figures.items(), texts, strict=True)
            ]
            agrees(found[record], rows)
            for seat, text in zip(figures, texts, strict=True):
                says(page, f"{seat.name} {seat.play.day.day} {seat.play.day:%b %Y} {text}")
        seasons = {one["name"]: one["champions"] for one in self.api("seasons/")["results"]}
        assert {
            one["name"]: [row["name"] for row in one["champions"]]
            for one in found["season_champions"]
        } == {name: [row["name"] for row in rows] for name, rows in seasons.items() if rows}

    def after_saving(self):
        measure, (*earlier, latest) = self.made.club.ranked_by, self.truth.plays
        now = self.truth.table(Filter(), measure, with_retired=False)
        before = reference.Reference(deepcopy(earlier), self.truth.retired)
        before = before.table(Filter(), measure, with_retired=False)
        result, _heading, rest = self.markup(f"plays/{self.made.latest.pk}/", saved="").partition(
            "On the leaderboard"
        )
        lines = [
            text_of(line) for line in re.findall(r"<li\b.*?</li>", rest.split("</ul")[0], re.S)
        ]
        for seat in latest.seats:
            says(text_of(result), f"{percent(seat.chance)} chance")
            if row := now.get(seat.who):
                says(text_of(result), signed(seat.change, 1))
                (line,) = (line for line in lines if line.startswith(f"{row['rank']} {seat.name} "))
                assert arrow_in(line) == arrow(
                    reference.movement(before.get(seat.who), row, measure)
                )


@pytest.mark.parametrize("seed", range(int(FIRST), int(LAST or FIRST) + 1))
@pytest.mark.slow
def test_every_figure_agrees_with_the_reference(club, web, seed):
    made = RandomClub(club, seed)
    random = made.random
    everything = Reader(made, web, {}, Filter())
    everything.seasons()
    everything.after_saving()
    everything.trophies()
    everything.club_records()
    for reader in (everything, Reader(made, web, *made.selection())):
        rows = reader.leaderboard()
        reader.leaderboard_page(rows)
        reader.download(rows)
        reader.leaderboard(
            ranked_by=random.choice(["rating", *MEASURES]),
            min_plays=random.choice([1, 2, 5]),
            retired=random.choice(["true", "false"]),
            sort=random.choice(["rating", "wins", "win_rate", "average_place", "average_columns"]),
        )
        on_page = random.choice(made.days)
        for day in made.days:
            reader.night(day, on_page=day == on_page)
        if names := made.reference.names(reader.chosen):
            name = random.choice(names)
            reader.player(name)
            reader.head_to_head(name)
            reader.columns(name)
