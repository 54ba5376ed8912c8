"""Every statistic, record and title, worked out slowly from the list of plays.

Of the product it uses only the rating step. Shares are exact fractions.
"""

from collections import Counter
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from fractions import Fraction
from math import floor, hypot

from tracker.rankings import method

TARGETS = {"standard": 3, "jumping": 3, "forced-move": 3, "four-columns": 4, "five-columns": 5}
COLUMNS = range(2, 13)


@dataclass(eq=False)
class Seat:
    name: str
    guest: bool = False
    winner: bool = False
    columns_claimed: int | None = None
    columns: list[int] | None = None
    assigned_place: int | None = None
    turn_order: int | None = None

    @property
    def who(self):
        """A guest is somebody else each time."""
        return self if self.guest else self.name


@dataclass(eq=False)
class Play:
    day: date
    variant: str
    seats: list[Seat]
    rated: bool = True
    id: int | None = None


@dataclass(frozen=True)
class Filter:
    first: date = date.min
    last: date = date.max
    variant: str | None = None
    player_count: int | None = None

    def keeps(self, play):
        return (
            self.first <= play.day <= self.last
            and self.variant in (None, play.variant)
            and self.player_count in (None, len(play.seats))
        )


def shown(number, places=0):
    """As text, with halves rounded away from zero."""
    if number is None:
        return "–"
    units = floor(abs(Fraction(number)) * 10**places + Fraction(1, 2))
    whole, part = divmod(units, 10**places)
    return "-" * (number < 0 < units) + (f"{whole}.{part:0{places}}" if places else str(whole))


def signed(number, places=0):
    text = shown(number, places)
    return text if text.startswith("-") else f"+{text}"


def percent(share):
    return "–" if share is None else f"{shown(100 * share)}%"


def listing(names):
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def mean(values):
    return Fraction(sum(values), len(values)) if values else None


def rate(outcomes):
    count = len(outcomes)
    return {
        "times": sum(outcomes),
        "plays": count,
        "rate": mean(outcomes),
        "small_sample": count < 20,
    }


def score(seats):
    wins = sum(seat.winner for seat in seats)
    expected = sum(Fraction(1, len(seat.play.seats)) for seat in seats)
    counts = [seat.columns_claimed for seat in seats if seat.columns_claimed is not None]
    return {
        "plays": len(seats),
        "wins": wins,
        "losses": len(seats) - wins,
        "win_rate": mean([seat.winner for seat in seats]),
        "expected_wins": expected,
        "wins_above_expected": wins - expected,
        "average_place": mean([seat.place for seat in seats if seat.play.has_places]),
        "average_columns": mean(counts),
    }


def streak(seats):
    """Wins in a row at the end, or losses in a row if negative."""
    run = 0
    while run < len(seats) and seats[-1 - run].winner == seats[-1].winner:
        run += 1
    return run if seats and seats[-1].winner else -run


def settle(play):
    """Fill in what follows from the result as it was stated."""
    for seat in play.seats:
        seat.play = play
        if seat.columns is not None:
            seat.columns_claimed = len(seat.columns)
        elif seat.columns_claimed == 0:
            seat.columns = []
    losers = [seat for seat in play.seats if not seat.winner]
    counted = all(seat.columns_claimed is not None for seat in losers)
    assigned = all(seat.assigned_place for seat in losers)
    play.has_places = counted or assigned or len(losers) == 1
    play.all_listed = all(seat.columns is not None for seat in play.seats)
    for seat in play.seats:
        if seat.winner:
            seat.place = 1
        elif counted:
            seat.place = 2 + sum(o.columns_claimed > seat.columns_claimed for o in losers)
        elif assigned:
            seat.place = 2 + sum(o.assigned_place < seat.assigned_place for o in losers)
        else:
            seat.place = 2
    unplaced = [seat for seat in play.seats if seat.turn_order is None]
    if len(unplaced) == 1:
        taken = [seat.turn_order for seat in play.seats]
        unplaced[0].turn_order = next(turn for turn in range(1, 5) if turn not in taken)


@dataclass
class Reference:
    plays: list[Play]
    """In the order played."""
    retired: set[str] = field(default_factory=set)

    def __post_init__(self):
        self.friendlies = [play for play in self.plays if not play.rated]
        self.plays = [play for play in self.plays if play.rated]
        self.all_seats = []
        for play in self.plays:
            settle(play)
            pasts = [[one for one in self.all_seats if one.who == s.who] for s in play.seats]
            before = [
                method.rested(past[-1].skill, (play.day - past[-1].play.day).days)
                if past
                else method.NEWCOMER
                for past in pasts
            ]
            chances, after = method.rate_play(before, play.seats, TARGETS[play.variant])
            for seat, past, chance, skill in zip(play.seats, pasts, chances, after, strict=True):
                seat.skill, seat.chance, seat.number = skill, chance, len(past) + 1
                seat.rating = 1500 + 173.7 * skill.mean
                seat.deviation = 173.7 * skill.variance**0.5
                seat.change = seat.rating - (past[-1].rating if past else 1500)
                seat.streak = streak([*past, seat])
            self.all_seats += play.seats

    def seats(self, chosen, name=None):
        kept = [seat for seat in self.all_seats if chosen.keeps(seat.play)]
        return [seat for seat in kept if name is None or seat.who == name]

    def names(self, chosen):
        return sorted({seat.name for seat in self.seats(chosen) if not seat.guest})

    def row(self, chosen, name):
        own, career = self.seats(chosen, name), self.seats(Filter(last=chosen.last), name)
        return score(own) | {
            "name": name,
            "rating": career[-1].rating,
            "deviation": career[-1].deviation,
            "provisional": len(career) < 5,
        }

    def table(self, chosen, measure, min_plays=1, with_retired=True):
        def merit(row):
            if measure == "rating":
                return not row["provisional"], round(row["rating"], 6)
            return row[measure]

        names = [name for name in self.names(chosen) if with_retired or name not in self.retired]
        rows = [self.row(chosen, name) for name in names]
        rows = [row for row in rows if row["plays"] >= min_plays]
        for row in rows:
            row["rank"] = 1 + sum(merit(other) > merit(row) for other in rows)
        return {row["name"]: row for row in sorted(rows, key=lambda row: row["rank"])}

    def latest_night(self, chosen):
        return max((seat.play.day for seat in self.seats(chosen)), default=None)

    def leaderboard(self, chosen, measure, **options):
        if not (night := self.latest_night(chosen)):
            return {}
        rows = self.table(chosen, measure, **options)
        earlier = self.table(replace(chosen, last=night - timedelta(1)), measure, **options)
        for name, row in rows.items():
            row["retired"] = name in self.retired
            row["form"] = ["win" if s.winner else "loss" for s in self.seats(chosen, name)[-5:]]
            row["movement"] = movement(earlier.get(name), row, measure)
        return rows

    def profile(self, chosen, name):
        own, career = self.seats(chosen, name), self.seats(Filter(last=chosen.last), name)
        placed = [seat for seat in own if seat.play.has_places]
        listed = [seat for seat in own if seat.columns or seat.play.all_listed]
        return self.row(chosen, name) | {
            "peak_rating": max(1500, *(seat.rating for seat in career)),
            "streak": streak(own),
            "best_streak": max(streak(own[:end]) for end in range(len(own) + 1)),
            "places": {str(p): rate([seat.place == p for seat in placed]) for p in range(1, 5)},
            "columns": {str(c): rate([c in seat.columns for seat in listed]) for c in COLUMNS},
        }

    def meeting(self, chosen, name, opponent):
        own = self.seats(chosen, name)
        pairs = [(seat, o) for seat in own for o in seat.play.seats if o.who == opponent]
        known = [(a, b) for a, b in pairs if a.play.has_places or a.winner or b.winner]
        return {
            "name": name,
            "opponent_name": opponent,
            "plays": len(pairs),
            "wins": sum(a.winner for a, _b in pairs),
            "losses": sum(b.winner for _a, b in pairs),
            "ahead": sum(a.place < b.place for a, b in known),
            "behind": sum(a.place > b.place for a, b in known),
            "level": sum(a.place == b.place for a, b in known),
            "order_unknown": len(pairs) - len(known),
        }

    def meetings(self, chosen, name):
        found = [self.meeting(chosen, name, other) for other in self.names(chosen) if other != name]
        return {one["opponent_name"]: one for one in found if one["plays"]}

    def columns(self, chosen, name):
        plays = [play for play in self.plays if chosen.keeps(play)]
        full = [play for play in plays if play.all_listed]
        seats = [seat for play in full for seat in play.seats]
        sets = [tuple(sorted(s.columns)) for s in self.seats(chosen) if s.winner and s.columns]
        started = [play for play in plays if any(seat.turn_order == 1 for seat in play.seats)]
        turns = [((len(s.play.seats), s.turn_order), s) for s in self.seats(chosen) if s.turn_order]
        return {
            "plays": len(plays),
            "plays_with_columns": len(full),
            "plays_without_columns": len(plays) - len(full),
            "plays_with_turn_order": len(started),
            "plays_without_turn_order": len(plays) - len(started),
            "columns": [
                {
                    "column": c,
                    "claimed": rate([any(c in s.columns for s in play.seats) for play in full]),
                    "claimer_won": rate([seat.winner for seat in seats if c in seat.columns]),
                    "by_average_player": rate([c in seat.columns for seat in seats]),
                    "by_player": rate([c in seat.columns for seat in seats if seat.who == name]),
                }
                for c in COLUMNS
            ],
            "winning_sets": [
                {"columns": list(one), "share": rate([other == one for other in sets])}
                for one in sorted(set(sets), key=lambda one: (-sets.count(one), one))[:8]
            ],
            "turn_order": [
                {
                    "player_count": key[0],
                    "turn_order": key[1],
                    "won": rate([seat.winner for other, seat in turns if other == key]),
                }
                for key in sorted({key for key, _seat in turns})
            ],
        }

    def title(self, season, measure, min_plays):
        """The leaders, and those who rank above them."""
        rows = list(self.table(season, measure).values())
        qualified = [row for row in rows if row["plays"] >= min_plays]
        worthy = []
        for row in qualified:
            tops_a_contest = row["rank"] == 1 and len(qualified) > 1
            if row["wins"] and (row["wins"] >= row["expected_wins"] or tops_a_contest):
                worthy.append(row)
        leaders = [row for row in worthy if all(row["rank"] <= other["rank"] for other in worthy)]
        return leaders, [row for row in rows if leaders and row["rank"] < leaders[0]["rank"]]

    def night(self, chosen, day):
        """A row for each person, by the name under which a recap lists them."""
        people = {}
        for seat in self.seats(chosen):
            if seat.play.day == day:
                people.setdefault(seat.name + " (guest)" * seat.guest, []).append(seat)
        rows = {}
        for label, own in people.items():
            totals = score(own)
            row = {key: totals[key] for key in ("plays", "wins", "wins_above_expected")}
            rows[label] = row | {"name": own[0].name}
            if not own[0].guest:
                rows[label]["rating"] = self.seats(Filter(last=day), label)[-1].rating
                rows[label]["rating_change"] = sum(seat.change for seat in own)
        return rows

    def records(self, chosen, day):
        """How many times each kind and text is due."""
        so_far = self.seats(Filter(last=day))
        wins = [seat for seat in so_far if seat.winner]
        has_a_past = any(seat.number > 5 and seat.play.day < day for seat in wins)

        def beats(seat, others, figure):
            """Their own figures of that night need only be no better, the first of equals."""
            for other in others:
                if other.who == seat.who and other.play.day == day:
                    order = so_far.index(other) < so_far.index(seat)
                    if figure(other) > figure(seat) or (order and figure(other) == figure(seat)):
                        return False
                elif int(shown(figure(other))) >= int(shown(figure(seat))):
                    return False
            return True

        found = []
        for seat in self.seats(chosen):
            if seat.play.day != day:
                continue
            name, rating, settled = seat.name, shown(seat.rating), seat.number > 5
            if seat.streak >= 3 and beats(seat, so_far, lambda s: s.streak):
                text = f"{name} set a club record of {seat.streak} wins in a row"
                found.append(("longest_streak", f"{text}, counting every play."))
            own = [other for other in so_far if other.who == seat.who]
            if settled and has_a_past and beats(seat, so_far, lambda s: s.rating):
                text = f"{name} reached {rating}, the club’s highest rating yet."
                found.append(("highest_rating", text))
            elif settled and int(rating) > 1500 and beats(seat, own, lambda s: s.rating):
                text = f"{name} reached a personal best rating of {rating}."
                found.append(("personal_best", text))
            if settled and has_a_past and seat.winner and beats(seat, wins, unlikeliness):
                text = f"{name} won with a {percent(seat.chance)} chance"
                found.append(("biggest_upset", f"{text}, the club’s biggest upset yet."))
            if seat.number in (10, 25, 50) or seat.number % 100 == 0:
                found.append(("milestone", f"{name} played their {seat.number}th game."))
        return Counter(found)

    def trophies(self):
        """Each name and trophy, with the play that first earned it."""
        found = {}
        for index, seat in enumerate(self.all_seats):
            earlier = [one for one in self.all_seats[:index] if one.play is not seat.play]
            for trophy in [] if seat.guest else trophies_due(seat, earlier):
                found.setdefault((seat.name, trophy), seat.play)
        return found

    def bests(self, figure, counts):
        """The seats of the three best players by a figure, each at the first of their own best."""
        seats = [seat for seat in self.all_seats if not seat.guest and counts(seat)]
        firsts = {}
        for seat in sorted(seats, key=figure, reverse=True):
            firsts.setdefault(seat.name, seat)
        return list(firsts.values())[:3]


def trophies_due(seat, earlier):
    def results(one):
        return "".join("LW"[past.winner] for past in earlier if past.who == one.who)

    career = [one for one in [*earlier, seat] if one.who == seat.who]
    if {column for one in career for column in one.columns or ()} == set(COLUMNS):
        yield "full-traverse"
    columns, target = set(seat.columns or ()), TARGETS[seat.play.variant]
    rivals = [one for one in seat.play.seats if one is not seat]
    counts = {one.columns_claimed for one in rivals}
    for_a_win = {
        "first-summit": True,
        "middle-way": columns >= {6, 7, 8},
        "both-edges": columns >= {2, 12},
        "off-piste": columns and not columns & {6, 7, 8},
        "all-the-odds": {column % 2 for column in columns} == {1},
        "even-keel": {column % 2 for column in columns} == {0},
        "ridge-walk": any({column + 1, column + 2} <= columns for column in columns),
        "shut-out": counts == {0},
        "photo-finish": len(rivals) >= 2 and counts == {target - 1},
        "couldnt-stop": seat.columns_claimed in (target + 1, target + 2),
        "last-on-the-rope": len(rivals) == 3 and seat.turn_order == 4,
        "expedition": seat.play.variant in ("four-columns", "five-columns"),
        "hat-trick": results(seat).endswith("WW"),
        "avalanche": any(results(one).endswith("WWW") for one in rivals),
        "second-wind": results(seat).endswith("LLLLL"),
    }
    yield from (trophy for trophy, is_due in for_a_win.items() if seat.winner and is_due)


def unlikeliness(seat):
    return -100 * seat.chance


def movement(before, now, measure):
    if before is None:
        return None
    if measure == "rating" and now["provisional"]:
        return 0
    if measure == "rating" and before["provisional"]:
        return None
    return before["rank"] - now["rank"]


def too_close_to_call(rows):
    leader = rows[0]
    close = {
        row["name"]
        for row in rows
        if row["provisional"] == leader["provisional"]
        and leader["rating"] - row["rating"] < 1.28 * hypot(leader["deviation"], row["deviation"])
    }
    return close if len(close) > 1 else set()


def edge(meeting):
    """What orders a player's match-ups."""
    compared = meeting["ahead"] + meeting["behind"] + meeting["level"]
    return Fraction(meeting["ahead"] - meeting["behind"], compared + 6)


def winners_of_night(rows):
    merits = {label: (row["wins"], row["wins_above_expected"]) for label, row in rows.items()}
    return {label for label, merit in merits.items() if merit == max(merits.values())}
