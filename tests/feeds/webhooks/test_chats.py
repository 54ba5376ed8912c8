"""Posts to receivers that stand in for Discord and Slack."""

from dataclasses import replace
from datetime import timedelta

import pytest
from django.utils import timezone

from tests.factories import DAY, draft, log, make_season, player
from tests.feeds.webhooks.receivers import Discord, Slack
from tests.feeds.webhooks.test_events import import_plays
from tracker.feeds.webhooks import chats
from tracker.plays import players, recording
from tracker.plays.drafts import SeatDraft
from tracker.rankings.rating import updating
from tracker.rankings.rounding import rounded
from tracker.web.patience import patience

pytestmark = pytest.mark.usefixtures("clock")
either_chat = pytest.mark.parametrize("kind", [Discord, Slack])


def figures(play, name):
    seat = play.rated_seats.get(player__name=name)
    return f"{name} {rounded(seat.rating)} ({rounded(seat.rating_change):+})".replace("-", "−")


def openings(chat):
    return [post.split(" · ")[0].split("\n")[0] for post in chat.accepted]


@either_chat
def test_a_line_for_each_play_with_what_it_did_to_the_ranking(club, connect, clock, kind):
    chat = connect(kind)
    first = log(club, Ada=3, Ben=1, location="Attic", notes="Hush")
    clock.deliver()
    assert chat.accepted == [
        f"🎲 Ada beat Ben (3–1) · {figures(first, 'Ada')}, new at rank 1 · "
        f"{figures(first, 'Ben')}, new at rank 2"
    ]
    for table in [("Ben", "Ada"), ("Ada", "Ben")] * 2:  # until they are no longer provisional
        log(club, *table)
    last = log(club, "Ben", "Ada", SeatDraft("Gus", guest=True))
    clock.deliver()
    assert len(chat.accepted) == 6
    assert chat.accepted[-1] == (
        f"🎲 Ben beat Ada and Gus · {figures(last, 'Ben')}, up to rank 1 · "
        f"{figures(last, 'Ada')}, down to rank 2"
    )


def test_an_earlier_play_has_its_date_and_claims_no_rank(club, connect, clock):
    log(club, "Ada", "Ben")
    chat = connect(Discord)
    play = log(club, "Ben", "Ada", on=DAY - timedelta(days=7))
    clock.deliver()
    assert chat.accepted == [
        f"🎲 Ben beat Ada (7 March) · {figures(play, 'Ben')} · {figures(play, 'Ada')}"
    ]


def test_a_friendly_says_so(club, connect, clock):
    chat = connect(Discord)
    recording.record_play(club, replace(draft("Ada", "Ben"), rated=False), None)
    clock.deliver()
    assert chat.accepted == ["🎲 Ada beat Ben · A friendly, so the ranking stays as it is"]


def test_a_line_waits_for_the_ratings(club, connect, clock, monkeypatch):
    chat = connect(Discord)
    monkeypatch.setattr(updating, "SEATS_RATED_AT_ONCE", 0)
    with patience(False):
        play = log(club, "Ada", "Ben")
    clock.deliver()
    assert chat.calls == []
    updating.rate_backlogs()
    clock.skip(seconds=1)
    clock.deliver()
    assert figures(play, "Ada") in chat.accepted[0]


def test_corrections_imports_and_a_play_that_was_taken_back_post_nothing(club, connect, clock):
    play = log(club, "Ada", "Ben")
    chat = connect(Slack)
    recording.correct_play(play, draft("Adda", "Ben"), None)
    recording.delete_play(play, None)
    recording.restore_play(play, None)
    players.merge_players(player(club, "Adda"), player(club, "Ada"), None)
    recording.delete_play(log(club, "Ben", "Ada"), None)
    import_plays(club, 3, DAY)
    log(club, "Cy", "Ada")
    clock.deliver()
    assert openings(chat) == ["🎲 Cy beat Ada"]


def test_a_heap_of_new_plays_is_only_counted(club, connect, clock, monkeypatch):
    monkeypatch.setattr(chats, "MOST_LINES", 2)
    chat = connect(Slack)
    for heap in (2, 3):
        for _play in range(heap):
            log(club, "Ada", "Ben")
        clock.deliver()
    assert openings(chat) == ["🎲 Ada beat Ben"] * 2 + ["🎲 3 new plays were logged at Crag."]


@either_chat
@pytest.mark.either_database
def test_names_stay_text_and_ping_nobody(club, connect, clock, kind):
    names = [
        "@everyone",
        "<!channel> &amp; <@1>",
        "# **a** _b_ `c` ||d|| \\",
        "[x](https://x.test)",
    ]
    chat = connect(kind)
    log(club, *names)
    log(club, "- one", "1. two", ":smile:", "> three")
    clock.skip(days=1)
    clock.deliver()
    line, _other, recap = chat.accepted
    assert [name for name in names if name not in line or name not in recap] == []


@either_chat
@pytest.mark.either_database
def test_a_long_recap_is_cut_to_fit_and_keeps_its_link(club, connect, clock, settings, kind):
    settings.PUBLIC_URL = "https://topout.test"
    for table in range(7):
        log(club, *(f"{table}{seat}" + "&*🎲" * 19 for seat in range(4)))
    chat = connect(kind)
    clock.skip(days=1)
    clock.deliver()
    (recap,) = chat.accepted
    assert recap.endswith("\n…\nhttps://topout.test/c/crag/nights/2025-03-14/")


def test_the_recap_comes_once_at_nine_by_the_clubs_clock(club, connect, clock):
    club.timezone = "America/New_York"
    club.save()
    chat = connect(Discord)
    log(club, "Ada", "Ben")
    clock.deliver()
    clock.skip(hours=15, minutes=59)
    clock.deliver()
    assert len(chat.accepted) == 1
    clock.skip(minutes=1)
    clock.deliver()
    assert timezone.now().hour == 13
    assert chat.accepted[1].startswith("🎲 Crag, Friday 14 March: 1 game\n🏆 Ada won the night\n")
    recording.correct_play(club.plays.get(), draft("Ben", "Ada"), None)
    for _day in range(3):
        clock.skip(days=1)
        clock.deliver()
    assert len(chat.accepted) == 2


def test_the_recap_waits_for_someone_who_copies_last_night_from_paper(club, connect, clock):
    chat = connect(Discord)
    clock.skip(hours=14)
    for _play in range(3):
        log(club, "Ada", "Ben")
        clock.skip(minutes=10)
        clock.deliver()
    clock.skip(minutes=6)
    clock.deliver()
    assert openings(chat)[2:] == ["🎲 Ada beat Ben (14 March)", "🎲 Crag, Friday 14 March: 3 games"]


@pytest.mark.parametrize(
    ("fewest", "post"),
    [
        (1, "👑 Ada is the champion of Spring!"),
        (5, "🏁 The season Spring is over. Nobody has enough plays for the title."),
    ],
)
def test_a_seasons_end_is_announced_once(club, connect, clock, fewest, post):
    club.champion_min_plays = fewest
    club.save()
    log(club, "Ada", "Ben", on=DAY - timedelta(days=5))
    chat = connect(Slack)
    make_season(club, ends_on=DAY + timedelta(days=1))
    make_season(club, "History", ends_on=DAY - timedelta(days=3))
    make_season(club, "Empty", starts_on=DAY, ends_on=DAY)
    posted = []
    for _day in range(4):
        clock.deliver()
        posted.append(len(chat.accepted))
        clock.skip(days=1)
    assert (posted, chat.accepted) == ([0, 0, 1, 1], [post])


def test_a_new_webhook_posts_nothing_old(club, connect, clock):
    log(club, "Ada", "Ben")
    make_season(club, ends_on=DAY)
    clock.skip(days=1)
    chat = connect(Discord)
    clock.skip(days=1)
    clock.deliver()
    assert chat.calls == []


@pytest.mark.either_database
def test_posts_follow_the_clubs_language(club, connect, clock):
    club.language = "de"
    club.save()
    chat = connect(Discord)
    log(club, "Ada", "Ben", on=DAY - timedelta(days=7))
    clock.deliver()
    assert "(7. März)" in chat.accepted[0]
