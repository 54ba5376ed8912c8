"""Seeded random clubs, stored through the product and held by the reference."""

from datetime import date, timedelta
from random import Random

from tests.factories import make_season
from tests.rankings.reference import COLUMNS, TARGETS, Filter, Play, Reference, Seat
from tracker.plays import players
from tracker.plays.checking import check_play
from tracker.plays.drafts import PlayDraft, SeatDraft
from tracker.plays.recording import correct_play, delete_play, record_play
from tracker.plays.writing import writing

NAMES = ["Ada", "Ben", "Cy", "Dev", "Eve", "Flo", "Gus"]
GUESTS = ["Vic", "Wes", "Ada"]
MEASURES = ["rating", "wins_above_expected", "wins", "win_rate"]
MOST_PLAYERS = {"four-columns": 3, "five-columns": 2}
DETAILS = ["winner", "places", "counts", "lists", "mixed"]


class RandomClub:
    def __init__(self, club, seed):
        self.club, self.random = club, (random := Random(seed))
        names = NAMES[: random.randint(2, len(NAMES))]
        self.players = {name: players.add_player(club, None, name=name) for name in names}
        self.variants = ["standard"] * 3 + random.sample(sorted(TARGETS), 2)
        self.details = random.choices(DETAILS, k=random.choice([1, 3, 8]))
        self.keenness = {(name, False): random.uniform(0.2, 1) for name in names}
        self.keenness |= dict.fromkeys([(n, True) for n in GUESTS], random.choice([0.02, 0.1, 0.4]))
        days = sorted(random.sample(range(120), random.randint(1, 7)))
        self.days = [date(2025, 1, 1) + timedelta(day) for day in days]
        plays = [self.play(day) for day in self.days for _ in range(random.randint(1, 9))]
        for play in plays:
            play.rated = random.random() > 0.15
        self.store(plays)
        retired = {name for name in names if random.random() < 0.15}
        for name in sorted(retired):
            players.update_player(self.players[name], None, is_retired=True)
        self.reference = Reference(sorted(plays, key=lambda play: play.day), retired)
        self.seasons = [make_season(club, name, *self.period()) for name in ("Frost", "Thaw")]
        club.ranked_by = random.choice(["rating", "rating", *MEASURES])
        club.seasons_ranked_by = random.choice(["wins_above_expected", *MEASURES])
        club.champion_min_plays = random.choice([0, 2, 5, 5, 8])
        club.save()

    def store(self, plays):
        """Most at once; then one back-dated, one deleted and one corrected; the latest last."""
        with writing(self.club, None) as writer:
            rows = writer.add_plays([check_play(self.club, draft_of(play)) for play in plays])
        plays += [self.play(self.random.choice(self.days)), self.play(self.days[-1])]
        rows.append(record_play(self.club, draft_of(plays[-2]), None))
        mistake = self.play(self.random.choice(self.days))
        delete_play(record_play(self.club, draft_of(mistake), None), None)
        second_thought = self.random.randrange(len(rows))
        plays[second_thought].rated ^= True
        correct_play(rows[second_thought], draft_of(plays[second_thought]), None)
        self.latest = record_play(self.club, draft_of(plays[-1]), None)
        for play, row in zip(plays, [*rows, self.latest], strict=True):
            play.id = row.pk

    def play(self, day):
        random = self.random
        variant, detail = random.choice(self.variants), random.choice(self.details)
        people = sorted(self.keenness, key=lambda one: -self.keenness[one] * random.random())
        guests = {}
        for name, guest in people:  # a guest may have a regular's name, but not at their table
            guests.setdefault(name, guest)
        size = random.randint(2, MOST_PLAYERS.get(variant, 4))
        seats = [Seat(name, guest) for name, guest in list(guests.items())[:size]]
        random.shuffle(seats)
        target, free = TARGETS[variant], random.sample(COLUMNS, len(COLUMNS))
        counts = [target + random.choice([0, 0, 0, 1, 2])]
        counts += [random.randrange(target) for _ in seats[1:]]
        seats[0].winner = True
        for seat, count in zip(seats, counts, strict=True):
            columns, free = free[:count], free[count:]
            known = random.choice(["winner", "counts", "lists"]) if detail == "mixed" else detail
            if known == "lists" and (columns or random.random() < 0.5):
                seat.columns = columns
            elif known in ("counts", "lists"):
                seat.columns_claimed = len(columns)
            elif known == "places":
                seat.assigned_place = 1 if seat.winner else random.randint(2, len(seats))
        turns_known = random.choice([0, 1, 1, len(seats)])
        turns = random.sample(range(1, len(seats) + 1), turns_known)
        random.shuffle(seats)
        for seat, turn in zip(seats, turns, strict=False):
            seat.turn_order = turn
        return Play(day, variant, seats)

    def period(self):
        ends = (self.random.choice(self.days) + timedelta(shift) for shift in (-1, 1))
        return sorted(self.random.choice([end, self.random.choice(self.days)]) for end in ends)

    def selection(self):
        """Some filters as a query, and as the reference takes them."""
        random, (first, last) = self.random, self.period()
        offer = {
            "season": random.choice(self.seasons),
            "played_from": first,
            "played_to": last,
            "variant": random.choice(self.variants),
            "player_count": random.randint(2, 4),
        }
        query = {
            name: offer[name] for name in random.sample(list(offer), random.choice([1, 1, 2, 3]))
        }
        first, last = query.get("played_from", date.min), query.get("played_to", date.max)
        if season := query.get("season"):
            first, last = max(first, season.starts_on), min(last, season.ends_on)
            query["season"] = season.pk
        return query, Filter(first, last, query.get("variant"), query.get("player_count"))


def draft_of(play):
    seats = [
        SeatDraft(
            seat.name,
            guest=seat.guest,
            winner=seat.winner,
            columns_claimed=seat.columns_claimed,
            columns=seat.columns,
            place=seat.assigned_place,
            turn_order=seat.turn_order,
        )
        for seat in play.seats
    ]
    return PlayDraft(seats, play.day, play.variant, rated=play.rated)
