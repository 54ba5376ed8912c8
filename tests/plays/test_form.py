import pytest

from tests.factories import DAY, draft, form_data, log, places, untouched
from tracker.plays import recording
from tracker.plays.drafts import SeatDraft

NEW = "/c/crag/plays/new/"
ADA_WINS = [{"name": "Ada", "columns_claimed": 3}, {"name": "Ben", "columns_claimed": 1}]


def edit_form(web, play):
    form = web.get(f"/c/crag/plays/{play.pk}/edit/").context["form"]
    return untouched(form, *form.seats)


def test_saving_twice_stores_one_play_and_a_rematch_another(club, web):
    for submission in ("first", "first", "second"):
        assert web.post(NEW, form_data(*ADA_WINS, submission=submission)).status_code == 302
    assert club.plays.count() == 2


def test_going_back_and_entering_another_result_is_another_play(club, web):
    web.post(NEW, form_data(*ADA_WINS, submission="same"))
    web.post(NEW, form_data(ADA_WINS[0], {"name": "Cy"}, submission="same"))
    assert club.plays.count() == 2


def test_a_failed_save_keeps_what_was_typed_and_marks_the_seat(web):
    seats = [{"name": "Ada", "columns": [6, 7, 8]}, {}, {"name": "Ben", "columns": [7]}]
    page = web.post(NEW, form_data(*seats, notes="What a night"))
    assert "claimed by both" in page.context["form"].seats[2].non_field_errors()[0]
    assert "What a night" in page.text
    assert 'value="Ben"' in page.text


@pytest.mark.parametrize(
    "stored",
    [
        draft("Ada", "Ben", "Cy", notes="Two\nlines"),
        draft(Ada=[6, 7, 8], Ben=0, Cy=None, Di=[]),
        draft("Ada", SeatDraft("Ben", place=3, turn_order=1), SeatDraft("Vi", guest=True, place=2)),
    ],
)
def test_saving_an_untouched_form_changes_nothing(club, web, stored):
    play = recording.record_play(club, stored, None)
    data, changes = edit_form(web, play), club.changes.count()
    data["notes"] = data["notes"].replace("\n", "\r\n")
    assert web.post(f"/c/crag/plays/{play.pk}/edit/", data).status_code == 302
    assert (club.plays.get().version, club.changes.count()) == (1, changes)


def test_a_second_editor_sees_the_first_ones_change_before_replacing_it(club, web, member):
    play = log(club, "Ada", "Ben")
    mine = edit_form(web, play) | {"notes": "mine"}
    recording.correct_play(play, draft("Ada", "Ben", notes="theirs"), member)
    page = web.post(f"/c/crag/plays/{play.pk}/edit/", mine)
    assert "max: Notes: – → theirs" in page.text
    assert club.plays.get().notes == "theirs"
    web.post(
        f"/c/crag/plays/{play.pk}/edit/",
        mine | {"version": page.context["form"]["version"].value()},
    )
    assert club.plays.get().notes == "mine"


@pytest.mark.parametrize(("answer", "winner"), [("Zoë", "Zoë"), ("", "Zoe")])
def test_a_near_name_is_asked_about(club, web, answer, winner):
    log(club, "Zoë", "Ben")
    data = form_data({"name": "Zoe", "winner": "on"}, {"name": "Ben"})
    assert "Did you mean Zoë?" in web.post(NEW, data).text
    web.post(NEW, data | {"seat0-name-meant": answer})
    assert places(club.plays.newest_first()[0]) == {winner: 1, "Ben": 2}


def test_the_same_game_from_someone_else_is_asked_about(club, web, member):
    log(club, "Ada", "Ben", by=member)
    assert "Same game, or a rematch?" in web.post(NEW, form_data(*ADA_WINS)).text
    assert club.plays.count() == 1
    web.post(NEW, form_data(*ADA_WINS, rematch=""))
    assert club.plays.count() == 2


def test_logging_another_keeps_date_and_location(web):
    page = web.post(NEW, form_data(*ADA_WINS, location="Attic", another=""), follow=True)
    form = page.context["form"]
    assert (form["played_on"].value(), form["location"].value()) == (DAY, "Attic")
    assert not form.seats[0]["name"].value()


def test_the_preview_gives_places_and_stores_nothing(club, web):
    reply = web.post("/c/crag/plays/preview/", form_data(ADA_WINS[1], {}, ADA_WINS[0]))
    assert reply.json()["places"] == {"seat0": "2nd", "seat2": "1st"}
    assert not club.players.exists()


def test_a_deleted_play_is_listed_and_restored(club, web):
    play = log(club, "Ada", "Ben")
    web.post(f"/c/crag/plays/{play.pk}/delete/", {"version": 1})
    assert f"/plays/{play.pk}/restore/" in web.get("/c/crag/plays/deleted/").text
    web.post(f"/c/crag/plays/{play.pk}/restore/")
    assert club.plays.get() == play


def test_deleting_a_play_that_changed_meanwhile_is_refused(club, web):
    play = recording.correct_play(log(club, "Ada", "Ben"), draft("Ben", "Ada"), None)
    page = web.post(f"/c/crag/plays/{play.pk}/delete/", {"version": 1}, follow=True)
    assert "Someone else has changed this play" in page.text
    assert club.plays.exists()
