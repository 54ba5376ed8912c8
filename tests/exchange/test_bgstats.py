import json
from dataclasses import replace
from datetime import date
from uuid import UUID

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games.results import Report, settle
from games.variants import VARIANTS
from tests.factories import log, make_club
from tracker.exchange import reading, recorded
from tracker.exchange.readers.bgstats import read_bgstats
from tracker.exchange.reading import Found, LeftOut, Person, UnreadableFile
from tracker.exchange.recorded import recorded_plays
from tracker.exchange.writers.bgstats import write_bgstats
from tracker.plays.checking import check_play
from tracker.plays.drafts import PlayDraft, SeatDraft
from tracker.plays.recording import record_play

NAMES = ["Ada", "Ben", "Cy", "Dev"]
ANONYMOUS, BOT, OTHER_ADA = 5, 6, 7


def uuid(number):
    return UUID(int=0xABC000 + number)


def play(*seats, **fields):
    """The seats are those of Ada, Ben, Cy and Dev unless they name someone else."""
    seats = seats or [{"winner": True}, {}]
    return {
        "uuid": str(uuid(100)),
        "gameRefId": 2,
        "playDate": "2025-03-14 10:00:00",
        "playerScores": [{"playerRefId": n, **seat} for n, seat in enumerate(seats, 1)],
        **fields,
    }


def export(*plays):
    people = [{"name": name} for name in NAMES] + [
        {"name": "Anonymer Spieler", "isAnonymous": True},
        {"name": "Tin Climber", "metaData": '{"isNpc":1}'},
        {"name": "Ada"},
    ]
    return {
        "games": [
            {"id": 2, "name": "Nur nicht aufhören", "bggId": 41},
            {"id": 41, "name": "Can't Stop", "bggId": 900},
            {"id": 3, "name": "can’t stop!", "bggId": 0},
            {"id": 4, "name": "Can't Stop Baking", "bggId": 0},
        ],
        "players": [{"id": n, "uuid": str(uuid(n)).upper(), **p} for n, p in enumerate(people, 1)],
        "locations": [{"id": 1, "name": "Hut"}],
        "plays": list(plays),
    }


def items(*plays):
    return list(read_bgstats(export(*plays)).items)


def seats_read(field, *seats, **fields):
    [item] = items(play(*seats, **fields))
    return [getattr(seat, field) for seat in item.draft.players]


def test_a_complete_play():
    seats = {"score": "1", "rank": 2, "startPlayer": True}, {"score": "3", "winner": True}
    found = read_bgstats(export(play(*seats, bggId=77, locationRefId=1, comments="Close.")))
    expected = [
        SeatDraft("Ada", columns_claimed=1, turn_order=1),
        SeatDraft("Ben", winner=True, columns_claimed=3),
    ]
    draft = PlayDraft(expected, date(2025, 3, 14), "standard", "Hut", "Close.", uuid(100))
    people = [Person(name, f"uuid:{uuid(n)}", uuid(n)) for n, name in [(1, "Ada"), (2, "Ben")]]
    assert list(found.items) == [Found("Play 1 (2025-03-14)", draft, ["bgg:77"], people)]
    assert (found.people, found.strict) == (people, False)


def test_the_game_is_found_by_its_link_or_else_by_its_exact_name():
    found = read_bgstats(export(*(play(gameRefId=game) for game in (41, 2, 4, 3))))
    assert [item.where[:6] for item in found.items] == ["Play 2", "Play 4"]
    assert found.other_games == 2


@pytest.mark.parametrize(
    ("entry", "reason"),
    [
        (play(playerScores=[]), "no players"),
        (play(playDate=None), "no date"),
        (play(playDate="2025-02-30 10:00:00"), "no date"),
        (play(gameRefId=99), "not in the file"),
        (None, "not in the file"),
    ],
)
def test_left_out_with_the_reason(entry, reason):
    [item] = items(entry)
    assert isinstance(item, LeftOut)
    assert reason in item.reason


@pytest.mark.parametrize(
    ("scores", "counts"),
    [
        (["2+1+1", "1+"], [4, 1]),
        (["4 + 2 - 1", " 0"], [5, 0]),
        (["3.0", "2,0"], [3, 2]),
        ([3, 1.0], [3, 1]),
        (["3", ""], [3, None]),
        ([None, "2"], [None, 2]),
        *[(["3", bad], [None, None]) for bad in ("3", "-1", "1,5", "close", "1*2", "9" * 5000)],
        (["1", "0"], [None, None]),
        (["0", "0"], [None, None]),
        (["1", "3"], [None, None]),
    ],
)
def test_scores_are_columns_only_in_a_valid_result(scores, counts):
    seats = {"score": scores[0], "winner": True}, {"score": scores[1]}
    assert seats_read("columns_claimed", *seats) == counts
    assert seats_read("winner", *seats) == [True, False]


@pytest.mark.parametrize("marked", [False, True])
def test_valid_scores_show_the_winner(marked):
    seats = [{"score": score, "winner": marked} for score in "23"]
    assert seats_read("winner", *seats) == [False, True]


@pytest.mark.parametrize(
    ("seats", "reason"),
    [
        ([{"rank": 1, "score": "2"}, {"rank": 2, "score": "1"}], "Nobody"),
        ([{"winner": True, "score": "3"}, {"winner": True, "score": "3"}], "Several"),
        ([{"winner": True}, {"winner": True}, {"score": "3"}], "Several"),
    ],
)
def test_a_play_without_one_winner_waits_for_one(seats, reason):
    [item] = items(play(*seats))
    assert item.missing_winner.startswith(reason)
    assert item.draft.players == [SeatDraft(name) for name in NAMES[: len(seats)]]


@pytest.mark.parametrize(
    ("ranks", "places"),
    [
        ([1, 3, 2], [1, 3, 2]),
        ([1, 2, 2, 3], [1, 2, 2, 4]),
        *[(bad, [None] * 3) for bad in ([0, 0, 0], [1, 1, 2], [2, 1, 3], [1, 2, 0], [1, 2, 9])],
    ],
)
def test_ranks_are_places_only_in_a_valid_result(ranks, places):
    seats = [{"rank": rank, "winner": index == 0} for index, rank in enumerate(ranks)]
    assert seats_read("place", *seats) == places


@pytest.mark.parametrize(
    ("positions", "starters", "turns"),
    [
        (["2", "1st"], [], [2, 1]),
        (["", "2"], [0], [1, 2]),
        (["2", "1"], [0], [2, 1]),
        (["1", "1"], [1], [None, 1]),
        (["7", "north"], [], [None, None]),
        (["", ""], [0, 1], [None, None]),
    ],
)
def test_turn_order(positions, starters, turns):
    seats = [{"startPosition": p, "startPlayer": n in starters} for n, p in enumerate(positions)]
    assert seats_read("turn_order", *seats) == turns


@pytest.mark.parametrize(
    ("board", "players", "variant", "notes"),
    [
        ("Wooden／four COLUMNS／Fast", 2, "four-columns", "Wooden, Fast"),
        ("5 columns", 2, "five-columns", ""),
        ("Standard／Jumping", 2, "jumping", "Standard"),
        ("Five columns", 3, "standard", "Five columns"),
    ],
)
def test_the_board_selects_a_variant(board, players, variant, notes):
    [item] = items(play(*[{}] * players, board=board))
    assert (item.draft.variant, item.draft.notes) == (variant, notes)


def test_anonymous_seats_and_bots_are_guests():
    seats = [
        {"playerRefId": ANONYMOUS, "anonymousName": "Cousin", "winner": True},
        {"playerRefId": ANONYMOUS},
        {"playerRefId": BOT},
        {"metaData": '{"isNpc": 1}'},
    ]
    [item] = items(play(*seats))
    assert [seat.name for seat in item.draft.players] == ["Cousin", "", "Tin Climber", "Dev"]
    assert all(seat.guest for seat in item.draft.players)
    assert item.people == [None] * 4


@pytest.mark.parametrize("uuids", [True, False])
def test_namesakes_have_identities_of_their_own(uuids):
    document = export(play({"winner": True}, {"playerRefId": OTHER_ADA}))
    if not uuids:
        document["players"] = [record | {"uuid": None} for record in document["players"]]
    first, second = read_bgstats(document).people
    assert first.name == second.name == "Ada"
    assert "" != first.identity != second.identity != ""


def test_a_days_plays_come_in_the_order_played():
    def order(*plays):
        return [item.draft.notes for item in items(*plays)]

    late, early = (play(playDate=f"2025-03-14 {t}:00:00", comments=t) for t in ("21", "9"))
    assert order(late, early) == ["9", "21"]
    late, early = (play(entryDate=f"2025-03-{day} 08:00:00", comments=day) for day in ("16", "15"))
    assert order(late, early) == ["15", "16"]
    a, b, older = play(comments="a"), play(comments="b"), play(playDate="2024-01-01", comments="z")
    assert order(older, a, b) == order(b, a, older) == ["z", "a", "b"]


def test_awkward_text_does_not_lose_the_play(club):
    document = export(play(locationRefId=1, comments="\x1b[32ma\x00b\r\n\ud800" + "c" * 3000))
    document["players"][0]["name"] = "A\x07da " * 30
    document["locations"][0]["name"] = "\ufb2c" * 200
    [item] = read_bgstats(document).items
    checked = check_play(club, item.draft)
    assert checked.facts["notes"] == "a b\n " + "c" * 1994 + "…"
    assert (len(checked.players[0].name), len(checked.facts["location"])) == (60, 120)


def test_refusals(monkeypatch):
    with pytest.raises(UnreadableFile, match="“plays” is not a list"):
        read_bgstats({"games": [], "plays": 3})
    monkeypatch.setattr(reading, "MAX_PLAYS", 1)
    with pytest.raises(UnreadableFile, match="1,000,000 plays"):
        items(play(), play())


def slots(node):
    for key in list(node) if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from slots(node[key])


ODD = [
    None,
    True,
    -1,
    3,
    10**30,
    1.5,
    float("nan"),
    "",
    "\x00",
    "\ud800",
    "²",
    "٣",
    '{"isNpc',
    [],
    {},
]


@settings(max_examples=400)
@given(st.data())
def test_a_damaged_file_is_refused_or_gives_valid_results(data):
    seat = {"score": "1", "rank": 2, "winner": False, "startPosition": "", "startPlayer": False}
    seats = seat | {"score": "3", "rank": 1, "winner": True}, seat, seat | {"playerRefId": BOT}
    document = export(play(*seats, board="Jumping", bggId=5, locationRefId=1, entryDate=""))
    for node, key in data.draw(st.lists(st.sampled_from(list(slots(document))), max_size=8)):
        node[key] = data.draw(st.sampled_from(ODD) | st.text(max_size=5))
        if isinstance(node, dict) and data.draw(st.booleans()):
            del node[key]
    try:
        found = [item for item in read_bgstats(document).items if isinstance(item, Found)]
    except UnreadableFile:
        return
    for item in found:
        seats = item.draft.players
        if item.missing_winner:
            seats = [replace(seats[0], winner=True), *seats[1:]]
        reports = [
            Report("", s.winner, s.columns_claimed, None, s.place, s.turn_order) for s in seats
        ]
        result = settle(VARIANTS[item.draft.variant], reports)
        assert [finish.winner for finish in result.finishes] == [seat.winner for seat in seats]


@pytest.fixture
def history(club):
    log(club, "Ada", "Ben", on=date(2025, 4, 1), location='The "Hut"', notes="Two\nlines")
    log(club, "Ben", "Ada", "Zoë", location="Café")
    log(club, Ada=[6, 7, 8, 9], Ben=2, Zoë=2, variant="four-columns", location="Café")
    log(club, "Ada", SeatDraft("Ben", place=3), SeatDraft("Zoë", place=2, turn_order=1))
    guests = SeatDraft("Ada", guest=True, turn_order=3), SeatDraft(guest=True, columns_claimed=0)
    log(club, "Ada", *guests, variant="forced-move")
    return club


def test_an_export_reads_back_as_the_same_plays_without_lists_of_columns(history, monkeypatch):
    def held(club):
        return [
            (
                play._replace(id=0, seats=[]),
                [
                    (seat.name, seat.guest, seat.finish._replace(columns=None))
                    for seat in play.seats
                ],
            )
            for play in recorded_plays(club)
        ]

    monkeypatch.setattr(recorded, "BATCH", 2)
    found = read_bgstats(json.loads("".join(write_bgstats(history))))
    copy = make_club("copy")
    for item in found.items:
        record_play(copy, item.draft, None)
    assert len(held(copy)) == 5
    assert held(copy) == held(history)
    assert {p.uuid for p in found.people} == {
        p.uuid for p in history.players.filter(is_guest=False)
    }


def test_an_export_has_stable_ids_string_scores_and_distinct_times(history):
    before = json.loads("".join(write_bgstats(history)))
    log(history, "Newcomer", "Ada", on=date(2024, 1, 1), location="Tent")
    after = json.loads("".join(write_bgstats(history)))
    for kind in ("games", "players", "locations", "plays"):
        earlier, later = ({(r["uuid"], r.get("name")) for r in d[kind]} for d in (before, after))
        assert earlier <= later
    seats = [seat for entry in after["plays"] for seat in entry["playerScores"]]
    assert {type(seat["score"]) for seat in seats} == {str}
    references = {seat["playerRefId"] for seat in seats} | {after["userInfo"]["meRefId"]}
    assert references == {record["id"] for record in after["players"]}
    times = [entry["playDate"] for entry in after["plays"]]
    assert times == sorted(set(times))


def test_an_export_streams(history, monkeypatch, django_assert_num_queries):
    monkeypatch.setattr(recorded, "BATCH", 2)
    with django_assert_num_queries(2):
        next(piece for piece in write_bgstats(history) if "playDate" in piece)


def test_an_empty_club_exports_a_readable_file(club):
    assert list(read_bgstats(json.loads("".join(write_bgstats(club)))).items) == []
