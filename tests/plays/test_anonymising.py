from io import BytesIO

import pytest
from django.contrib.auth.models import User

from games.events import Claim
from games.logbook import Undo
from tests.factories import draft, log, make_club, make_user, places, player
from tests.once.browsing import Browser, form_on, notices
from tests.plays import traces
from tracker.clubs import membership
from tracker.clubs.models import Player
from tracker.exchange.importing import running
from tracker.exchange.importing.report import Choices
from tracker.exchange.reading import Source
from tracker.exchange.writers.topout import write_topout
from tracker.live import scoring
from tracker.plays import players, recording
from tracker.plays.drafts import SeatDraft

NAME = "Priya Nair"
SHEET = f"Date,Winner,Players\n2025-02-01,{NAME},Ben\n2025-02-01,{NAME},Ben\n2025-02-02,Ben,Cy\n"


def guest(name=NAME, **facts):
    return SeatDraft(name, guest=True, **facts)


def bring_in(club, text, by=None):
    return running.import_file(club, Source(BytesIO(text.encode())), Choices(), by, "plays")


def start(club, *seats, **options):
    return scoring.start_game(
        club, [SeatDraft("Ben"), *seats], "standard", "claims", None, **options
    )


def claim(game, *columns, by=None):
    for column in columns:
        game = scoring.enter(game, Claim(0, (column,)), game.version, by)
    return game


def left(*names):
    """The tables that hold any of the names."""
    return traces.holding(traces.forms_of(*names), traces.tables())


@pytest.mark.either_database
@pytest.mark.slow
def test_nothing_that_can_be_fetched_or_is_stored_tells_who_it_was(club, owner, web, tmp_path):
    User.objects.update(is_staff=True, is_superuser=True)
    account = make_user("pnair77", club)
    bring_in(club, SHEET.removesuffix("2025-02-02,Ben,Cy\n"), by=account)
    keys = [*club.play_keys.values_list("key", flat=True)]
    play = log(club, "Ben", guest("Pri Nayar"), by=account)
    recording.delete_play(play, account)
    recording.restore_play(play, account)
    recording.correct_play(play, draft("Ben", "P. Nairr"), account)
    recording.delete_play(club.plays.earliest("pk"), account)
    priya = players.merge_players(player(club, "P. Nairr"), player(club, NAME), account)
    claim(start(club, SeatDraft(NAME)), 6, by=account)
    renaming = {"name": "Priya Menon", "user": account.pk}
    web.post(f"/admin/clubs/player/{priya.pk}/change/", renaming, follow=True)
    club.invitations.create(label="For Priya")
    club.uploads.create(file_name="more.csv", content=SHEET.encode())
    words = {*traces.forms_of(NAME, "Priya", "Nayar", "Nairr", "Menon"), priya.uuid.hex, *keys}

    before = traces.holding(words, traces.tables())
    assert before >= {"admin.LogEntry", "plays.Change", "exchange.PlayKey", "exchange.PlayerKey"}
    assert "Priya" in web.get("/c/crag/").text  # which is now in the cache
    page = web.post(f"/c/crag/players/{priya.pk}/anonymise/", follow=True)
    after = traces.replies(club, owner) | traces.tables() | traces.backup(tmp_path / "b.topout")
    after["confirmation"] = page.text
    assert traces.holding(words, after) == set()
    assert sum("/export" in address for address in after) >= 2 * len(traces.EXPORTS)
    about_accounts = ("/admin/auth/user/", "/settings/", "/edit/", "auth.User", "backup")
    naming = traces.holding(["pnair77"], after)
    assert [place for place in naming if not place.endswith(about_accounts)] == []


@pytest.mark.parametrize("seat", [NAME, guest(), "Priya N", guest("Priya N")], ids=str)
def test_a_guest_whom_a_correction_replaced_goes_too(club, seat):
    play = log(club, "Ada", guest("Tom"), guest("Pri Nair"))
    recording.correct_play(play, draft("Ada", guest("Tom"), seat), None)
    players.anonymise_player(club.players.get(name__startswith="Priya"), None)
    assert not left("Pri Nair", "Priya")
    assert Player.with_removed.filter(name="Tom").count() == 2


def test_the_guest_of_a_deleted_play_can_be_anonymised(club, api):
    play = log(club, "Ada", guest())
    first = player(club, NAME)
    recording.delete_play(play, None)
    recording.restore_play(play, None)
    recording.delete_play(play, None)
    assert api.post(f"/api/v1/clubs/crag/players/{first.pk}/anonymise/").status_code == 200
    assert club.changes.latest("number").action == "deleted"
    assert f"Anonymous {first.pk}" in places(recording.restore_play(play, None))
    assert not left(NAME)


def test_the_guest_of_an_undone_win_and_of_its_rematch_goes_too(club):
    game = claim(start(club, guest()), 6, 7, 8)
    game = claim(scoring.enter(game, Undo(), game.version, None), 9)
    rematch = start(club, guest(), rematch_of=game)
    assert Player.with_removed.filter(name=NAME).count() == 3
    players.anonymise_player(rematch.players[1], None)
    assert not left(NAME)


@pytest.mark.parametrize("called", [NAME, "Pri Nair"])
def test_a_guest_at_a_live_table_who_was_a_regular_in_its_result_goes_too(club, called):
    scoring.finish_by_hand(start(club, guest(called)), draft("Ben", NAME), None)
    players.anonymise_player(club.players.regulars().get(name=NAME), None)
    assert not left(NAME, called)


def test_other_people_of_the_same_name_keep_it(club):
    play = log(club, "Ada", NAME, guest())
    recording.delete_play(play, None)
    recording.restore_play(play, None)
    recording.correct_play(log(club, "Ada", NAME), draft("Ada", guest()), None)
    log(make_club("other"), "Ada", NAME)
    priya = players.update_player(club.players.regulars().get(name=NAME), None, name="Priya M")
    players.delete_player(players.add_player(club, None, name=NAME), None)
    players.add_player(club, None, name=NAME)
    players.anonymise_player(priya, None)
    assert list(Player.with_removed.filter(name__startswith="Anonymous")) == [priya]


def test_the_player_of_an_undone_import_goes_too(club):
    running.undo_import(bring_in(club, SHEET).record, None)
    bring_in(club, SHEET)
    players.anonymise_player(player(club, NAME), None)
    assert not left(NAME)


def test_an_account_is_found_after_leaving_unless_it_is_another_players(club, member, owner):
    log(club, NAME, "Ben", by=member)
    log(club, "Ada", "Ben", by=owner)
    players.update_player(player(club, NAME), None, account=owner)
    players.update_player(player(club, NAME), None, account=member)
    players.update_player(player(club, "Ada"), None, account=owner)
    players.update_player(player(club, "Ada"), None, account=None)
    players.update_player(player(club, "Ben"), None, account=owner)
    membership.leave(member.memberships.get())
    for name in (NAME, "Ada"):
        players.anonymise_player(player(club, name), None)
    assert set(club.changes.values_list("user", flat=True)) == {None, owner.pk}


def test_so_is_one_that_a_new_account_replaced(club, member):
    players.add_player(club, member, name=NAME, account=member)
    membership.hand_over(member.memberships.get(), make_user("again"))
    players.anonymise_player(player(club, NAME), None)
    assert not club.changes.filter(user=member).exists()


def test_anonymising_oneself_is_not_signed(club, owner):
    players.anonymise_player(players.add_player(club, owner, name=NAME, account=owner), owner)
    assert not club.changes.filter(user=owner).exists()


@pytest.mark.parametrize("secret", ["the same", "another"])
def test_the_same_file_neither_doubles_plays_nor_brings_the_name_back(club, settings, secret):
    bring_in(club, SHEET)
    players.anonymise_player(player(club, NAME), None)
    if secret == "another":
        settings.SECRET_KEY = "as after a move to a new machine"
    report = bring_in(club, SHEET)
    assert (report.added, report.already_present, club.plays.count()) == (0, 3, 3)
    assert not left(NAME)


def test_a_longer_file_leaves_no_digest_either(club):
    bring_in(club, SHEET)
    hidden = players.anonymise_player(player(club, NAME), None)
    longer = f"{SHEET}2025-02-03,Ben,{NAME}\n"
    assert [bring_in(club, longer).added for _twice in range(2)] == [1, 0]
    assert hidden.seats.count() == 3
    assert club.play_keys.filter(key__startswith="~").count() == 3
    assert not left(NAME)


def test_an_earlier_export_does_not_bring_the_name_back(club):
    log(club, NAME, "Ben")
    export = "".join(write_topout(club))
    players.anonymise_player(player(club, NAME), None)
    assert not bring_in(club, export).adds_anything


def test_anonymising_again_clears_what_an_earlier_release_left(club, owner, member):
    play = log(club, "Ada", guest(), by=member)
    recording.correct_play(play, draft("Ada", NAME), member)
    priya = player(club, NAME)
    priya.name = f"Anonymous {priya.pk}"
    priya.save()
    for change in club.changes.filter(kind="player", object_id=priya.pk):
        change.content["name"] = priya.name
        change.save()
    browser = Browser(owner)
    browser.send(browser.open(f"/c/crag/players/{priya.pk}/anonymise/").filled(account=member.pk))
    assert not left(NAME)
    assert not club.changes.filter(user=member).exists()
    assert player(club, priya.name) == priya


def test_the_owner_is_told_what_stays_and_may_add_namesakes(club, owner):
    log(club, NAME, "Ben", location="PRIYA’s flat")
    recording.correct_play(log(club, "Ada", "Ben", notes="Ms Nair came"), draft("Ada", "Ben"), None)
    same, other = (log(club, "Ada", guest(), notes="To Nairobi").seats.last() for _ in range(2))
    browser = Browser(owner)
    page = browser.get(f"/c/crag/players/{club.players.regulars().get(name=NAME).pk}/anonymise/")
    for said in ("is in those of 2 plays", "2 other guests or players", "Backups, exports"):
        assert said in page.text
    assert club.players.filter(name=NAME).count() == 3
    form = form_on(page, "anonymise-player").filled(also=[same.player_id])
    assert "The name is erased" in notices(browser.send(form, follow=True))[0][1]
    assert player(club, NAME) == other.player
    hidden = club.players.filter(name__startswith="Anonymous").values_list("name", flat=True)
    assert (len(hidden), len(set(hidden))) == (2, 1)


def test_an_anonymised_player_cannot_be_claimed_again(club, web):
    log(club, NAME, "Ben")
    hidden = players.anonymise_player(player(club, NAME), None)
    page = web.post(f"{hidden.get_absolute_url()}claim/", follow=True)
    assert "This is me" not in page.text
    assert not club.players.exclude(user=None).exists()


def test_a_form_from_before_a_restore_offers_the_anonymous_guest(club, owner):
    play = log(club, "Ada", guest())
    browser = Browser(owner)
    form = browser.open(f"/c/crag/plays/{play.pk}/edit/")
    recording.delete_play(play, None)
    recording.restore_play(play, None)
    hidden = players.anonymise_player(player(club, NAME), None)
    assert f"Yes, {hidden}" in browser.send(form).text
    assert not left(NAME)


def test_the_guest_that_a_merged_player_became_goes_too(club):
    play = log(club, NAME, "Priya N")
    recording.delete_play(play, None)
    priya = players.merge_players(player(club, "Priya N"), player(club, NAME), None)
    recording.restore_play(play, None)
    players.anonymise_player(priya, None)
    assert not left("Priya")
