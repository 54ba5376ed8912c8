"""A simulated club, so that a new installation has something to show."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date, timedelta
from itertools import combinations, pairwise
from random import Random

from django.contrib.auth.models import User
from django.db import transaction

from games.simulation import SimulatedPlayer, final_position, play_out
from games.variants import STANDARD, VARIANTS
from tracker.clubs.models import Club, Membership, Role
from tracker.live.models import LiveGame, Mode
from tracker.live.scoring import enter, store_game
from tracker.plays.checking import check_play
from tracker.plays.drafts import PlayDraft, SeatDraft
from tracker.plays.roster import Roster
from tracker.plays.writing import writing
from tracker.rankings.models import Season
from tracker.rankings.seasons import save_season
from tracker.tournaments.models import Tournament
from tracker.tournaments.organising import create_tournament
from tracker.tournaments.rounds import seat_next_round
from tracker.tournaments.tables import TableState

SLUG = "demo"
WEEKS = 52

# Name: how they play, and the share of game nights they come to.
_REGULARS = {
    "Marisol": (SimulatedPlayer(28, 0.0), 0.85),
    "Tomasz": (SimulatedPlayer(32, 0.1), 0.8),
    "Priya": (SimulatedPlayer(25, 0.1), 0.8),
    "Ingrid": (SimulatedPlayer(16, 0.2), 0.7),
    "Kwame": (SimulatedPlayer(42, 0.2), 0.75),
    "Noor": (SimulatedPlayer(27, 0.5), 0.6),
    "Felix": (SimulatedPlayer(58, 0.4), 0.65),
    "Yuki": (SimulatedPlayer(24, 0.3), 0.45),
}
_NEWCOMER = "Otto"
_QUARTERS = ["Winter", "Spring", "Summer", "Autumn"]
_GUEST = "Visiting cousin"
# Weeks ago: why that night began with a friendly.
_LESSONS = {0: "A warm-up.", 2: "Teaching Otto the rules.", 20: "Trying out the new board."}
_LOCATIONS = ["The Belay Café", "Priya's kitchen", "Library back room"]


@transaction.atomic
def create_demo() -> Club:
    club = Club.objects.create(
        slug=SLUG, name="Thursday Climbers", is_public=True, is_simulated=True
    )
    roster = Roster(club, [])
    drafts = _a_year_of_nights(club.today(), Random(1980))
    with writing(club, None) as writer:
        writer.add_plays([check_play(club, draft, roster=roster) for draft in drafts])
    _score_games_live(club)
    _hold_tournament(club, Random(28))
    for season in _quarters(club):
        save_season(season, None)
    hand_demo_to_administrators()
    return club


def hand_demo_to_administrators() -> None:
    for club in Club.objects.filter(slug=SLUG, is_simulated=True):
        for user in User.objects.filter(is_superuser=True):
            Membership.objects.get_or_create(club=club, user=user, defaults={"role": Role.OWNER})


def _score_games_live(club: Club) -> None:
    """Enough for five regulars to have an accuracy, once the worker has reviewed them."""
    tables, random = list(combinations(list(_REGULARS)[:5], 3)), Random(37)
    for weeks_ago, table in reversed(list(enumerate(random.sample(tables, len(tables))))):
        night = _last_thursday(club.today()) - timedelta(weeks=weeks_ago)
        _score_live(club, random.sample(table, 3), night, random, finished=True)
    for random, finished in [(Random(7), True), (Random(12), False)]:
        _score_live(club, random.sample(list(_REGULARS), 3), club.today(), random, finished)


def _score_live(club: Club, names: list[str], day: date, random: Random, finished: bool) -> None:
    events = [event for event, _position in play_out([_REGULARS[n][0] for n in names], random)]
    *earlier, last = events if finished else events[: len(events) * 2 // 3]
    game = LiveGame(club=club, variant_id=STANDARD.slug, mode=Mode.TABLE, played_on=day)
    with writing(club, None) as writer:
        store_game(writer, game, [club.players.get(name=name) for name in names], earlier)
    enter(game, last, game.version, None)


def _hold_tournament(club: Club, random: Random) -> None:
    """On the Saturday before the latest night: three rounds and a final."""
    day = _last_thursday(club.today()) - timedelta(days=5)
    cup = Tournament(club=club, name="Summit Cup", rounds=3, final=True, seed=1980)
    create_tournament(cup, [SeatDraft(name) for name in _REGULARS], None)
    for _round in range(4):
        drafts = [_at_table(state, day, random) for state in seat_next_round(cup, None).tables]
        with writing(club, None) as writer:
            writer.add_plays([check_play(club, draft) for draft in drafts])
    club.tournaments.update(created_on=day, seated_at=None)


def _at_table(state: TableState, day: date, random: Random) -> PlayDraft:
    end = final_position([_REGULARS[player.name][0] for player in state.players], random)
    seats = [
        SeatDraft(player.name, columns=end.columns_of(seat), turn_order=seat + 1)
        for seat, player in enumerate(state.players)
    ]
    return PlayDraft(seats, day, location=_LOCATIONS[0], table=state.table.pk)


def _quarters(club: Club) -> Iterator[Season]:
    """The quarter that is running, and the three before it."""
    today = club.today()
    running = today.year * 4 + (today.month - 1) // 3
    starts = [date(q // 4, q % 4 * 3 + 1, 1) for q in range(running - 3, running + 2)]
    for start, following in pairwise(starts):
        name = f"{_QUARTERS[start.month // 3]} {start.year}"
        yield Season(club=club, name=name, starts_on=start, ends_on=following - timedelta(days=1))


def _last_thursday(today: date) -> date:
    return today - timedelta(days=(today.weekday() - 4) % 7 + 1)


def _a_year_of_nights(today: date, random: Random) -> Iterator[PlayDraft]:
    last_thursday = _last_thursday(today)
    for weeks_ago in reversed(range(WEEKS)):
        present = [name for name, (_style, share) in _REGULARS.items() if random.random() < share]
        present += [_GUEST] * (weeks_ago % 11 == 3)
        location = random.choice(_LOCATIONS)
        for game in range(random.randint(3, 5) if len(present) > 1 else 0):
            table = random.sample(present, min(len(present), random.choice([2, 3, 3, 4, 4])))
            if weeks_ago < 3 and game == 0:
                table[-1] = _NEWCOMER
            night = last_thursday - timedelta(weeks=weeks_ago)
            play = replace(_play(table, random), played_on=night, location=location)
            if weeks_ago in _LESSONS and game == 0:
                play = replace(play, rated=False, notes=_LESSONS[weeks_ago])
            yield play


def _play(names: list[str], random: Random) -> PlayDraft:
    possible = [variant for variant in VARIANTS.values() if len(names) <= variant.max_players]
    variant = STANDARD if random.random() < 0.75 else random.choice(possible)
    styles = [_REGULARS[n][0] if n in _REGULARS else SimulatedPlayer(22, 0.4) for n in names]
    end = final_position(styles, random, variant)
    remembered = random.random()  # people recall different amounts
    seats = [
        SeatDraft(
            name,
            guest=name == _GUEST,
            winner=seat == end.seat,
            columns_claimed=len(end.columns_of(seat)) if remembered > 0.08 else None,
            columns=end.columns_of(seat) if remembered > 0.25 else None,
            turn_order=seat + 1 if remembered > 0.15 else None,
        )
        for seat, name in enumerate(names)
    ]
    return PlayDraft(seats, variant=variant.slug)
