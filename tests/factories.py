"""Short ways to state clubs and plays."""

from concurrent.futures import ThreadPoolExecutor
from datetime import date
from threading import Barrier

from django.contrib.auth.models import User
from django.db import connections
from rest_framework.test import APIClient

from tracker.clubs.membership import found_club, join
from tracker.clubs.models import Club
from tracker.clubs.tokens import issue_token
from tracker.live.scoring import start_game
from tracker.plays.drafts import PlayDraft, SeatDraft
from tracker.plays.recording import record_play
from tracker.rankings.models import Season
from tracker.rankings.seasons import save_season

DAY = date(2025, 3, 14)
PASSWORD = "three white climbers"


def make_user(username, club=None, **fields):
    user = User.objects.create_user(username, password=PASSWORD, **fields)
    if club:
        join(club, user)
    return user


def make_club(slug, owner=None, **fields):
    club = Club(slug=slug, name=slug.title(), **fields)
    return found_club(club, owner or make_user(f"{slug}-owner"))


def make_season(club, name="Spring", starts_on=date(2025, 3, 1), ends_on=date(2025, 3, 31)):
    return save_season(Season(club=club, name=name, starts_on=starts_on, ends_on=ends_on), None)


def start_live(club, mode="table", names=("Ada", "Ben"), variant="standard"):
    return start_game(club, [SeatDraft(name) for name in names], variant, mode, None)


def api_as(user, **token_options):
    return APIClient(headers={"Authorization": f"Bearer {issue_token(user, **token_options)}"})


def draft(*names, on=DAY, variant="standard", location="", notes="", rated=True, **detail):
    """`draft("Ada", "Ben")` has Ada win; `draft(Ada=[6, 7, 8], Ben=2)` gives columns or counts."""
    seats = [
        name if isinstance(name, SeatDraft) else SeatDraft(name, winner=index == 0)
        for index, name in enumerate(names)
    ]
    for name, claimed in detail.items():
        field = "columns" if isinstance(claimed, list) else "columns_claimed"
        seats.append(SeatDraft(name, **{field: claimed}))
    return PlayDraft(seats, on, variant, location, notes, rated=rated)


def log(club, *names, by=None, **options):
    return record_play(club, draft(*names, **options), by)


def player(club, name):
    return club.players.get(name=name)


def store_namesakes(club, *names):
    """Players whom only an apostrophe tells apart, as 1.0.0 allowed."""
    return [club.players.create(name=name) for name in names or ("O'Dell", "O’Dell")]


def places(play):
    return {seat.player.name: seat.place for seat in play.seats.all()}


def form_data(*seats, **fields):
    """What the page's form posts, given a dictionary for each seat."""
    data = {"played_on": DAY.isoformat(), "variant": "standard", **fields}
    for number, seat in enumerate(seats):
        data |= {f"seat{number}-{name}": value for name, value in seat.items()}
    return data


def admin_data(club, *seats, **fields):
    data = {"club": club.pk, "played_on": DAY.isoformat(), "variant": "standard", "rated": "on"}
    data |= fields | {"seats-TOTAL_FORMS": len(seats), "seats-INITIAL_FORMS": 0}
    for number, seat in enumerate(seats):
        for name, value in seat.items():
            text = " ".join(map(str, value)) if isinstance(value, list) else value
            data[f"seats-{number}-{name}"] = text
    return data


def untouched(*forms):
    """What a browser posts for forms that nobody has changed."""
    values = {field.html_name: field.value() for form in forms for field in form}
    return {
        name: value for name, value in values.items() if value is not None and value is not False
    }


def at_once(*jobs):
    """Run each job in its own thread and connection, starting together."""
    barrier = Barrier(len(jobs))

    def run(job):
        try:
            barrier.wait()
            return job()
        finally:
            connections.close_all()

    with ThreadPoolExecutor(len(jobs)) as pool:
        return list(pool.map(run, jobs))
