"""The table's pages, as a phone without JavaScript uses them."""

from datetime import UTC, datetime

import pytest

from games.events import Claim, ClaimsOnly, Move, Roll, Stop
from tests.factories import start_live
from tracker.live import scoring, seat_cookie
from tracker.plays.drafts import SeatDraft

ADA_CLIMBS = [Roll((5, 3, 4, 2)), Move((7, 7))]


def after(game, *entries):
    for entry in entries:
        game = scoring.enter(game, entry, game.version, None)
    return game


def tap(web, game, **fields):
    data = {"version": game.version, **fields}
    return web.post(f"{game.get_absolute_url()}tap/", data, follow=True)


def sit(web, game, *seats):
    return web.post(f"{game.get_absolute_url()}seats/", {"seats": seats}, follow=True)


def seats_in(web, game):
    return web.get(game.get_absolute_url()).context["hand"].seats


def version_of(game):
    return game.club.live_games.get(pk=game.pk).version


@pytest.mark.parametrize(
    ("earlier", "fields", "said"),
    [
        ([], {"type": "roll", "dice": "1234"}, "It is Ada’s turn."),
        (ADA_CLIMBS[:1], {"type": "move", "columns": "7 7"}, "It is Ada’s turn."),
        (ADA_CLIMBS, {"type": "stop"}, "It is Ada’s turn."),
        ([*ADA_CLIMBS, Stop()], {"type": "undo"}, "That step is Ada’s."),
        ([ClaimsOnly()], {"type": "claim", "seat": 0, "columns": 7}, "That step is Ada’s."),
        ([ClaimsOnly(), Claim(0, (7,))], {"type": "undo"}, "That step is Ada’s."),
        ([ClaimsOnly()], {"type": "claim", "seat": 9, "columns": 7}, "There is no seat 9"),
    ],
)
def test_a_phone_takes_no_step_of_another_seat(club, web, earlier, fields, said):
    game = after(start_live(club), *earlier)
    sit(web, game, 1)
    assert f"That was not applied. {said}" in tap(web, game, **fields).text
    assert version_of(game) == game.version


def test_a_phone_takes_back_its_own_stop_though_the_turn_has_passed(club, web):
    game = after(start_live(club), *ADA_CLIMBS, Stop())
    assert "It is Ben’s turn." in sit(web, game, 0).text
    assert "Ada: roll or stop?" in tap(web, game, type="undo").text


def test_any_phone_switches_to_claims_and_back(club, web):
    game = start_live(club)
    sit(web, game, 1)
    game = tap(web, game, type="claims_only").context["game"]
    assert tap(web, game, type="undo").context["game"].version == 3


def test_seats_are_chosen_for_one_game_and_outlast_the_login(club, owner, web):
    game, other = start_live(club), start_live(club)
    sit(web, game, 1)
    del web.cookies["sessionid"]
    web.force_login(owner)
    assert (seats_in(web, game), seats_in(web, other)) == ([1], [0, 1])
    for bad in ([], [2]):
        assert "Choose at least one player" in sit(web, game, *bad).text
    assert not sit(web, game, 0, 1).context["hand"].chosen


@pytest.mark.parametrize("cookie", ["", "x", "{pk}:9", "9" * 5000 + ":0", "{pk}:²"])
def test_a_damaged_cookie_means_the_whole_table(club, web, cookie):
    game = start_live(club)
    web.cookies[seat_cookie.NAME] = cookie.format(pk=game.pk)
    assert seats_in(web, game) == [0, 1]


def test_a_phone_keeps_its_player_through_rematches(club, web):
    seats = [SeatDraft("Ada"), SeatDraft(guest=True), SeatDraft(guest=True)]
    game = scoring.start_game(club, seats, "standard", "table", None)
    sit(web, game, 2)
    for expected in ([1], [0], [2]):
        first, *others = (SeatDraft(one.name, guest=one.is_guest) for one in game.players)
        game = scoring.start_game(club, [*others, first], "standard", "app", None, rematch_of=game)
        assert seats_in(web, game) == expected


def test_a_claim_holds_whatever_came_in_between_but_an_undo_does_not(club, web):
    seen = start_live(club, "claims")
    after(seen, Claim(0, (7,)))
    assert "already claimed" in tap(web, seen, type="claim", seat=1, columns=7).text
    assert "Ben claimed 2." in tap(web, seen, type="claim", seat=1, columns=2).text
    assert "already moved on" in tap(web, seen, type="undo").text
    assert version_of(seen) == 3


def test_a_screen_without_scripts_follows_only_a_rematch_that_starts_while_it_looks(club, web):
    game = after(start_live(club, "claims"), Claim(0, (2, 3, 4)))
    page = game.get_absolute_url()
    assert "url=?watch&amp;follow" in web.get(f"{page}?watch").text
    seats = [SeatDraft("Ben"), SeatDraft("Ada")]
    rematch = scoring.start_game(club, seats, "standard", "claims", None, rematch_of=game)
    assert web.get(f"{page}?watch&follow").url == f"{rematch.get_absolute_url()}?watch"
    late = web.get(f"{page}?watch").text
    assert ("Go to the rematch" in late, "&amp;follow" in late) == (True, False)


def test_a_stale_page_leaves_another_phones_display_option_alone(club, web):
    game = start_live(club)
    scoring.set_display(game, hide_sums=True)
    web.post(f"{game.get_absolute_url()}display/", {"only": "hide_odds", "hide_odds": "on"})
    game.refresh_from_db()
    assert (game.hide_odds, game.hide_sums) == (True, True)


def test_abandoning_asks_first(club, web):
    game = start_live(club)
    url = f"{game.get_absolute_url()}abandon/"
    assert "Abandon this game?" in web.get(url).text
    assert club.live_games.in_progress().exists()
    assert "The game was abandoned." in web.post(url, follow=True).text
    assert web.get(url).url == game.get_absolute_url()


def test_a_card_has_the_score_and_the_start_in_the_clubs_time(club, web):
    club.timezone = "Asia/Tokyo"
    club.save()
    after(start_live(club, "claims"), Claim(1, (2, 3)))
    club.live_games.update(started_at=datetime(2025, 3, 14, 11, 5, tzinfo=UTC))
    page = web.get("/c/crag/").text
    assert ("<span>Ben</span> <b>2</b>" in page, "at 20:05" in page) == (True, True)
    club.live_games.update(started_at=None)
    assert "Started today" in web.get("/c/crag/").text
