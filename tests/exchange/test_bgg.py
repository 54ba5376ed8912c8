import codecs
from datetime import date
from io import BytesIO
from xml.sax.saxutils import quoteattr

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tracker.exchange import reading
from tracker.exchange.readers import bgg, xml_pages
from tracker.exchange.readers.bgg import read_bgg
from tracker.exchange.reading import Found, LeftOut, Person, Source, UnreadableFile
from tracker.plays.drafts import PlayDraft, SeatDraft


def attributes(values):
    return " ".join(f"{name}={quoteattr(str(value))}" for name, value in values.items())


def player(name, **values):
    return f"<player {attributes({'username': '', 'userid': 0, 'name': name, 'win': 0} | values)}/>"


def play(number=1, players=None, game=("thing", 41), comments="", **values):
    players = [player("Zoë", win=1), player("Ben")] if players is None else players
    return (
        f"<play {attributes({'id': number, 'date': '2025-03-14', 'quantity': 1} | values)}>\n"
        f'<item name="Can&#039;t Stop" objecttype="{game[0]}" objectid="{game[1]}"/>\n'
        f"<comments>{comments}</comments><players>{''.join(players)}</players></play>\n"
    )


def page(*plays, encoding="utf-8", number=1):
    declaration = f'<?xml version="1.0" encoding="{encoding}"?>\n'
    return f'{declaration}<plays username="ada" page="{number}">\n{"".join(plays)}</plays>\n'


def read(*files, **options):
    data = b"".join(file.encode() if isinstance(file, str) else file for file in files)
    return read_bgg(Source(BytesIO(data), **options))


def items(*files):
    return list(read(*files).items)


def ids(*files):
    return [int(item.keys[0].removeprefix("bgg:")) for item in items(*files)]


def test_a_complete_play():
    seats = [
        player("Ada", username="ada", userid=7, score=3, win=1, startposition=2),
        player("Ben", score=0, startposition="First"),
    ]
    found = read(page(play(55, seats, comments="One\ntwo &amp; three", location="Hut")))
    ada = Person("Ada", "bgg-user:7")
    expected = [
        SeatDraft("Ada", winner=True, columns_claimed=3, turn_order=2),
        SeatDraft("Ben", columns_claimed=0, turn_order=1),
    ]
    draft = PlayDraft(expected, date(2025, 3, 14), "standard", "Hut", "One\ntwo & three")
    assert list(found.items) == [Found("Play 1 (2025-03-14)", draft, ["bgg:55"], [ada, None])]
    assert (found.people, found.strict) == ([ada], False)


def test_other_games_are_counted_and_keep_their_numbers():
    found = read(page(play(1, game=("thing", 410)), play(2, game=("family", 41)), play(3)))
    assert [item.where for item in found.items] == ["Play 3 (2025-03-14)"]
    assert found.other_games == 2


@pytest.mark.parametrize(
    ("entry", "reason"),
    [
        (play(incomplete=1), "unfinished"),
        (play(nowinstats=1), "win statistics"),
        (play(date="0000-00-00"), "no date"),
        (play(date="03/04/2025"), "no date"),
        (play(players=[]), "no players"),
        (play(players=[player("Ada", win=1)]), "only one player"),
        (play(players=[player(name) for name in "ABCDEFG"]), "more than 4 players"),
        ('<play id="1" date="2025-03-14"/>', "which game"),
    ],
)
def test_left_out_with_the_reason(entry, reason):
    [item] = items(page(entry))
    assert isinstance(item, LeftOut)
    assert reason in item.reason


def test_a_play_with_no_winner_waits_for_one():
    [item] = items(page(play(players=[player("Ada", score=2), player("Ben", score=1)])))
    assert item.missing_winner == "Nobody is marked as the winner."
    assert item.draft.players == [SeatDraft("Ada"), SeatDraft("Ben")]


@pytest.mark.parametrize(("quantity", "listed"), [(3, 2), (21, 20), (10**9, 1), ("", 0), (-2, 0)])
def test_quantity_adds_one_play_and_lists_the_repeats(quantity, listed):
    kinds = [type(item) for item in items(page(play(quantity=quantity)))]
    assert kinds == [Found] + [LeftOut] * listed


def test_the_repeats_listed_for_a_whole_file_are_bounded(monkeypatch):
    monkeypatch.setattr(bgg, "REPEATS_LISTED_PER_FILE", 4)
    listed = items(page(play(1, quantity=5), play(2, quantity=5)))
    assert len(listed) == 2 + 4 + 1
    assert listed[-1].reason.startswith("4 repeats")


@pytest.mark.parametrize(
    ("name", "guest"),
    [
        *[(name, True) for name in ("Anonymous player", "Joueur anonyme", "Anonymer Spieler")],
        *[(name, True) for name in ("Jugador anónimo", "Guest 2", "Bot", "?", "")],
        *[(name, False) for name in ("Anona", "Christopher Guest", "Botond")],
    ],
)
def test_anonymous_seats_are_guests(name, guest):
    [item] = items(page(play(players=[player(name, win=1), player("Ben")])))
    assert item.draft.players[0].guest is guest


def test_namesakes_in_one_play_stay_apart():
    seats = [player("Sam"), player("sam", win=1), player("Kim"), player("Kim", userid=4)]
    [item] = items(page(play(players=seats)))
    assert [seat.guest for seat in item.draft.players] == [False, True, True, False]


def test_a_member_has_one_name_and_falls_back_on_the_username():
    unnamed, named = player("", username="ada7", userid=7), player("Ada", username="ada7", userid=7)
    other = player("", username="quiet", userid=8, win=1)
    found = read(page(play(2, [unnamed, other]), play(1, [named, other])))
    assert [[s.name for s in item.draft.players] for item in found.items] == [["Ada", "quiet"]] * 2
    assert [person.name for person in found.people] == ["Ada", "quiet"]


def test_a_days_plays_come_in_the_order_logged_whatever_the_order_of_pages():
    first, second = page(play(14), play(13)), page(play(12), play(11), number=2)
    assert ids(first, second) == ids(second, first) == [11, 12, 13, 14]
    assert ids(page(play(11), play(12))) == [11, 12]


def test_without_real_ids_the_files_direction_gives_the_order():
    earlier = play(-9, date="2025-01-01")
    assert ids(page(play(-1), play(-2))) == [-2, -1]
    assert ids(page(play(-1), play(-2), earlier)) == [-9, -2, -1]
    assert ids(page(earlier, play(-1), play(-2))) == [-9, -1, -2]


def test_a_reply_by_game():
    assert ids(f'<plays total="" page="1">{play(2, userid=5)}{play(1, userid=6)}</plays>') == [1, 2]


@pytest.mark.parametrize("empty", [page(), '<plays total="0" page="9"/>'])
def test_an_empty_page(empty):
    assert items(empty) == []
    assert ids(empty.encode("utf-16"), page(play(1)), empty) == [1]


SAVED = [
    (b"", "utf-8", "utf-8"),
    (codecs.BOM_UTF8, "utf-8", "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le", "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16-be", "utf-8"),
    (b"", "utf-16-le", "utf-16"),
    (b"", "utf-16-be", "utf-16"),
    (codecs.BOM_UTF32_LE, "utf-32-le", "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32-be", "utf-32"),
    (b"", "cp1252", "utf-8"),
    (b"", "latin-1", "ISO-8859-1"),
    (b"", "mac-roman", "macintosh"),
    (b"", "gb18030", "GB18030"),
    (b"", "utf-8", "windows-1252"),
    (b"", "utf-8", "utf-16"),
    (b"", "utf-8", "no-such-encoding"),
    (b"", "utf-8", "zlib"),
]


@pytest.mark.parametrize("first", SAVED, ids=str)
def test_pages_in_any_two_encodings_can_be_joined(first):
    for second in SAVED:
        files = [
            mark + page(play(number), encoding=declared).encode(actual)
            for number, (mark, actual, declared) in enumerate([first, second], 1)
        ]
        assert [item.draft.players[0].name for item in items(*files)] == ["Zoë", "Zoë"], second


def test_markup_quoted_in_a_comment_does_not_end_the_page():
    [item] = items(page(play(comments="<![CDATA[</plays> é]]>")))
    assert item.draft.notes == "</plays> é"


def test_control_characters_do_not_lose_the_play(monkeypatch):
    monkeypatch.setattr(xml_pages, "MEGABYTE", 50)
    [item] = items(page(play(comments="a\x0bb&#11;c&#xD83C;d&#233;" * 40)))
    assert item.draft.notes == "a b c dé" * 40


ENTITIES = '<!DOCTYPE plays [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]>'


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        ("<div class='messagebox error'>Invalid object or user</div>", "error message"),
        (page(play()) + "<error><message>Slow down</message></error>", "error message"),
        ("<!doctype html><html><body><br></body></html>", "web page"),
        ("<!-- saved -->\n<HTML lang=en>", "damaged at line 2"),
        ("<html><body>Hello</body></html>", "web page"),
        ('<?xml version="1.0"?><items/>', "starts with <items>"),
        ('<?xml version="1.0"?>', "no <plays>"),
        (page(play())[:-20], "stops in the middle"),
        (page(play(comments="this & that")), "damaged at line 5"),
        (page(play(comments="&b;")), "undefined entity"),
        (ENTITIES + "<plays>&b;</plays>", "DOCTYPE"),
        (page(play()) + ENTITIES + "<plays>&b;</plays>", "DOCTYPE"),
        (page(play()).encode().replace(b"Ben", b"B\xffn"), "not UTF-8"),
    ],
)
def test_refusals_name_the_cause(file, cause):
    with pytest.raises(UnreadableFile, match=cause):
        read(file)


def test_limits(monkeypatch):
    assert items(page("<a>" * 49 + "</a>" * 49)) == []
    with pytest.raises(UnreadableFile, match="50 levels"):
        read(page("<a>" * 50 + "</a>" * 50))
    with pytest.raises(UnreadableFile, match="MB"):
        read(page(play()), max_bytes=100)
    monkeypatch.setattr(reading, "MAX_PLAYS", 1)
    with pytest.raises(UnreadableFile, match="1,000,000 plays"):
        read(page(play(1), play(2)))


SCRAPS = [
    b"<",
    b"&",
    b'"',
    b"\0",
    b"\xff\xfe",
    b"</plays>",
    b"<play>",
    b"</pages>",
    b"-1",
    b"9" * 30,
]
EDITS = st.tuples(st.integers(0, 999), st.integers(0, 30), st.sampled_from(SCRAPS) | st.binary())


@settings(max_examples=400)
@given(st.sampled_from(SAVED), st.lists(EDITS, min_size=1, max_size=3))
def test_a_damaged_file_is_read_or_refused(saved, edits):
    mark, actual, declared = saved
    seats = [player("Zoë", userid=3, score="2+1", win=1, startposition=1), player("", score=1)]
    data = 2 * (mark + page(play(5, seats, quantity=2), encoding=declared).encode(actual))
    for thousandths, length, scrap in edits:
        start = len(data) * thousandths // 1000
        data = data[:start] + scrap + data[start + length :]
    try:
        found = items(data)
    except UnreadableFile as error:
        assert error.messages[0]  # noqa: PT017
    else:
        assert all(isinstance(item, Found | LeftOut) for item in found)
