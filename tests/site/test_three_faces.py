from html import unescape

import pytest

from tests.factories import admin_data, form_data, log


@pytest.mark.parametrize(
    ("seats", "message"),
    [
        (
            [{"name": "Ada", "columns": [6, 7, 8]}, {"name": "Ben", "columns": [7]}],
            "Column 7 is claimed by both Ada and Ben.",
        ),
        (
            [{"name": "Ada", "columns_claimed": 6}, {"name": "Ben"}],
            "Ada won, so has 3 to 5 columns, not 6.",
        ),
        ([{"name": "Ada", "winner": True}, {"name": "ADA"}], "Ada is listed twice."),
        ([{"name": "Ada", "winner": True}], "Standard is for 2 to 4 players, not 1."),
    ],
)
def test_one_refusal_everywhere(club, web, api, admin_client, seats, message):
    replies = [
        web.post("/c/crag/plays/new/", form_data(*seats)),
        admin_client.post("/admin/plays/play/add/", admin_data(club, *seats)),
        api.post("/api/v1/clubs/crag/plays/", {"players": seats}),
    ]
    assert [message in unescape(reply.text) for reply in replies] == [True] * 3
    assert not club.players.exists()


def test_one_leaderboard_everywhere(club, web, api, admin_client):
    log(club, Ada=3, Ben=2, Cy=0)
    log(club, "Ada", "Cy")
    log(club, "Ben", "Cy")
    rows = api.get("/api/v1/clubs/crag/leaderboard/").json()["results"]
    expected = [(1, "Ada", 2, 0), (2, "Ben", 1, 1), (3, "Cy", 0, 3)]
    assert [(r["rank"], r["name"], r["wins"], r["losses"]) for r in rows] == expected
    for page in (web.get("/c/crag/"), admin_client.get("/admin/rankings/standing/?club=crag")):
        assert [(r.rank, r.name, r.wins, r.losses) for r in page.context["board"].rows] == expected
        assert page.text.index(">Ada") < page.text.index(">Ben") < page.text.index(">Cy")


def test_what_people_type_stays_text(club, web, admin_client):
    trap = '<script>alert("x")</script>'
    play = log(club, trap, "100%(name)s", location=trap, notes=trap)
    pages = ["", "plays/", f"plays/{play.pk}/", f"plays/{play.pk}/edit/", "players/"]
    replies = [web.get(f"/c/crag/{page}") for page in pages]
    replies += [
        admin_client.get(f"/admin/plays/play/{page}") for page in ("", f"{play.pk}/change/")
    ]
    for reply in replies:
        assert trap not in reply.text
        assert trap in unescape(reply.text)
