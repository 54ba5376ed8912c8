"""What the trials with real servers share. `pytest -rP` shows the figures that they print."""

from datetime import date, timedelta
from random import Random

from tests.processes import wait_for as wait_for
from tests.releases.sample import API, TOKEN

SEATS = 3


def post_play(server, label):
    """The label decides the play, and is both its location and its idempotency key."""
    random = Random(label)
    winner, *others = random.sample(["Ada", "Ben", "Cy", "Dee", "Eli", "Flo"], SEATS)
    play = {
        "played_on": str(date(2025, 5, 1) + timedelta(random.randrange(3))),  # some are backdated
        "location": f"trial {label}",
        "players": [{"name": winner, "winner": True}, *({"name": name} for name in others)],
    }
    return server.request("POST", f"{API}/plays/", play, TOKEN, {"Idempotency-Key": label})


def whole_plays(topout):
    """The labels of the stored plays, none of which may lack a part."""
    rows = topout.query(
        "SELECT location, (SELECT count(*) FROM plays_seat WHERE play_id = p.id), "
        "(SELECT count(*) FROM rankings_ratedseat WHERE play_id = p.id), "
        "(SELECT count(*) FROM plays_change WHERE kind = 'play' AND object_id = p.id) "
        "FROM plays_play p WHERE location LIKE 'trial %'"
    )
    assert [row for row in rows if row[1:] != (SEATS, SEATS, 1)] == []
    return sorted(row[0].removeprefix("trial ") for row in rows)
