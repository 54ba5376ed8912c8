"""NumPy costs memory and time at every start, so only a process that analyses may load it."""

VISIT = """
import sys
from unittest import mock
from django.test import Client
from tracker.backups.upgrading import prepare_database
prepare_database()
from tests.factories import api_as, make_club, make_user
from tests.reviews.games import invented_review, play_live
from tracker.exchange.readers.sheets import workbook
from tracker.reviews import making
from tracker.work.duties import registered

owner = make_user("olive")
club = make_club("crag", owner, is_public=True)
game = play_live(club)
with mock.patch.object(making, "think", lambda book: invented_review(book.steps)):
    making.review_due_games()
for duty in registered().values():
    duty.waiting_since()
making.review_due_games()

pages = ["", f"plays/{game.play_id}/", f"live/{game.pk}/", f"players/{game.players[0].pk}/"]
paths = [f"/c/crag/{page}" for page in pages] + [f"/api/v1/clubs/crag/live/{game.pk}/review/"]
print({Client().get(path).status_code for path in paths}, "numpy" in sys.modules)
ending = [{"banked": {"7": 12}, "columns": [6, 8]}, {}]
for players in (ending[:1], ending):
    reply = api_as(owner).post("/api/v1/analysis/", {"players": players})
    print(reply.status_code, "numpy" in sys.modules)
"""


def test_only_analysing_loads_it(installation):
    output = installation.run("shell", "--command", VISIT)
    assert output.splitlines()[-3:] == ["{200} False", "400 False", "200 True"]
