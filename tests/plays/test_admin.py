import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.factories import admin_data, draft, log, places, player, untouched
from tests.once.browsing import Browser, form_on
from tracker.clubs.membership import join
from tracker.clubs.models import Club
from tracker.plays import recording
from tracker.plays.drafts import SeatDraft

PLAYS = "/admin/plays/play/"
PLAYERS = "/admin/clubs/player/"


def change_form(admin_client, play):
    context = admin_client.get(f"{PLAYS}{play.pk}/change/").context
    seats = context["inline_admin_formsets"][0].formset
    return untouched(context["adminform"].form, seats.management_form, *seats)


def act(admin_client, url, action, *objects):
    data = {"action": action, "_selected_action": [one.pk for one in objects], "post": "yes"}
    return admin_client.post(url, data, follow=True)


def test_adding_twice_stores_one_play_with_derived_places(club, admin_client):
    seats = [{"name": "Ben", "columns_claimed": 1}, {"name": "Ada", "columns": [6, 7, 8]}]
    for _ in range(2):
        reply = admin_client.post(f"{PLAYS}add/", admin_data(club, *seats, submission="s"))
        assert reply.status_code == 302
    assert places(club.plays.get()) == {"Ada": 1, "Ben": 2}


def test_an_untouched_form_changes_nothing(club, admin_client):
    play = log(club, SeatDraft("Vi", guest=True), Ada=[6, 7, 8], Ben=0, Cy=None)
    reply = admin_client.post(f"{PLAYS}{play.pk}/change/", change_form(admin_client, play))
    assert (reply.status_code, club.plays.get().version) == (302, 1)


def test_a_correction_can_remove_and_add_seats(club, admin_client, admin_user):
    play = log(club, Ada=3, Ben=1, Cy=0)
    edits = {"seats-1-DELETE": "on", "seats-3-name": "Di", "seats-3-columns_claimed": 2}
    admin_client.post(f"{PLAYS}{play.pk}/change/", change_form(admin_client, play) | edits)
    assert places(play) == {"Ada": 1, "Di": 2, "Cy": 3}
    assert club.changes.latest("number").user == admin_user


def test_a_stale_form_is_refused(club, admin_client):
    play = log(club, "Ada", "Ben")
    stale = change_form(admin_client, play)
    recording.correct_play(play, draft("Ben", "Ada"), None)
    page = admin_client.post(f"{PLAYS}{play.pk}/change/", stale)
    assert "Someone else has changed this play" in page.text
    assert f'<a href="{PLAYS}{play.pk}/change/">Nothing is saved: reload' in page.text
    assert places(play) == {"Ben": 1, "Ada": 2}


def test_bulk_deletion_is_logged_and_can_be_undone(club, admin_client):
    plays = [log(club, "Ada", "Ben") for _ in range(2)]
    act(admin_client, PLAYS, "delete_selected", *plays)
    assert (club.plays.count(), club.changes.filter(action="deleted").count()) == (0, 2)
    assert admin_client.get(f"{PLAYS}{plays[0].pk}/change/").status_code == 200
    act(admin_client, f"{PLAYS}?state=deleted", "restore", *plays)
    assert club.plays.count() == 2


@pytest.mark.parametrize("query", ["q=cy", "player_count=3", "variant__slug__exact=jumping"])
def test_search_and_filters(club, admin_client, query):
    log(club, "Ada", "Ben")
    wanted = log(club, "Ada", "Ben", "Cy", variant="jumping")
    assert list(admin_client.get(f"{PLAYS}?{query}").context["cl"].result_list) == [wanted]


def test_players_follow_the_same_rules_as_elsewhere(club, admin_client):
    log(club, "Ada", "Ben")
    url = f"/admin/clubs/player/{player(club, 'Ben').pk}/"
    assert "already in this club" in admin_client.post(f"{url}change/", {"name": "ADA"}).text
    assert "Retire or anonymise" in admin_client.post(f"{url}delete/", {"post": "yes"}).text
    assert (
        "both sat in play"
        in act(admin_client, "/admin/clubs/player/", "merge", *club.players.all()).text
    )
    admin_client.post(f"{url}change/", {"name": "Benno"})
    assert club.changes.latest("number").content["name"] == "Benno"


def test_variants_are_read_only(admin_client):
    assert (
        admin_client.post("/admin/plays/variant/standard/change/", {"name": "x"}).status_code == 403
    )


def test_a_club_is_deleted_with_all_it_holds(club, admin_client):
    log(club, "Ada", "Ben")
    admin_client.post(f"/admin/clubs/club/{club.pk}/delete/", {"post": "yes"})
    assert not Club.objects.exists()


@pytest.mark.parametrize(
    ("action", "asked", "said"),
    [
        ("anonymise", "Backups, exports", "The names are erased"),
        ("merge", "Adah: 1 play", "Merged into Ada."),
    ],
)
def test_what_is_for_good_asks_first_and_says_when_done(club, admin_user, action, asked, said):
    log(club, "Ada", "Ben")
    log(club, "Adah", "Ben")
    browser, chosen = Browser(admin_user), [player(club, name).pk for name in ("Ada", "Adah")]
    page = browser.send(browser.open(PLAYERS).filled(action=action, _selected_action=chosen))
    assert asked in page.text
    assert club.players.filter(name="Adah").exists()
    done = browser.send(form_on(page, "admin:clubs_player_changelist"), follow=True)
    assert said in done.text
    assert not club.players.filter(name="Adah").exists()


def test_one_player_is_not_said_to_be_merged(club, admin_client):
    log(club, "Ada", "Ben")
    assert "at least two" in act(admin_client, PLAYERS, "merge", player(club, "Ada")).text


def test_a_deleted_play_shows_its_players(club, admin_client):
    play = log(club, Ada=3, Ben=1)
    recording.delete_play(play, None)
    for page in (f"{PLAYS}?state=deleted", f"{PLAYS}{play.pk}/change/"):
        assert "2. Ben (1)" in admin_client.get(page).text


def test_more_deleted_plays_take_no_more_queries(club, admin_client):
    def queries_with(count):
        for _ in range(count):
            recording.delete_play(log(club, "Ada", "Ben"), None)
        with CaptureQueriesContext(connection) as queries:
            admin_client.get(f"{PLAYS}?state=deleted")
        return len(queries)

    assert queries_with(1) == queries_with(4)


def test_saving_a_play_that_was_deleted_meanwhile_says_so(club, admin_client):
    play = log(club, "Ada", "Ben")
    stale = change_form(admin_client, play)
    recording.delete_play(play, None)
    page = admin_client.post(f"{PLAYS}{play.pk}/change/", stale, follow=True)
    assert "someone else has deleted this play" in page.text


def test_what_would_do_nothing_is_not_offered(club, admin_client, admin_user):
    def actions(query):
        choices = admin_client.get(PLAYS + query).context["action_form"].fields["action"].choices
        return {name for name, _label in choices if name}

    play = log(club, "Ada", SeatDraft("Vi", guest=True))
    recording.delete_play(log(club, "Ada", "Ben"), None)
    assert actions("") == {"delete_selected", "move_earlier", "move_later"}
    assert actions("?state=deleted") == {"restore"}
    guest = admin_client.get(f"{PLAYERS}{player(club, 'Vi').pk}/change/")
    assert not {"user", "is_retired"} & set(guest.context["adminform"].form.fields)
    assert "View on site" not in admin_client.get(f"{PLAYS}{play.pk}/change/").text
    join(club, admin_user)
    assert "View on site" in admin_client.get(f"{PLAYS}{play.pk}/change/").text
