"""JSON and XML files that are huge, hopeless or no list of plays at all."""

import json
import tracemalloc
from collections.abc import Iterator
from io import BytesIO
from itertools import islice
from uuid import uuid4

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tracker.exchange import formats, reading
from tracker.exchange.joining import join_pages
from tracker.exchange.readers import bgg, json_files
from tracker.exchange.readers.sheets.charsets import find_encoding
from tracker.exchange.reading import MEGABYTE, LeftOut, Mistake, Source, UnreadableFile
from tracker.web.nesting import is_too_deep

EXPORT = {"format": "topout", "version": 1, "players": [], "seasons": [], "live_games": []}
GAMES = [{"id": 1, "bggId": 41}]
ITEM = '<item objectid="41"/>'
REFUSAL = "Unauthorized. See https://boardgamegeek.com/using_the_xml_api"


def read(content, **options):
    text = json.dumps(content) if isinstance(content, dict) else content
    return formats.read(Source(BytesIO(text.encode()), **options))


def refusal(content, **options):
    with pytest.raises(UnreadableFile) as caught:
        list(read(content, **options).items)
    return caught.value


def sections(data, keys):
    section = json_files.read_json(Source(BytesIO(data)))
    values = {key: section(key) for key in keys}
    return {key: list(v) if isinstance(v, Iterator) else v for key, v in values.items()}


TEXTS = st.text('ab"\\[]{},é😀\n', max_size=5)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | TEXTS,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(TEXTS, inner, max_size=3),
    max_leaves=8,
)


@settings(max_examples=200)
@given(
    st.dictionaries(TEXTS, VALUES | st.lists(VALUES), max_size=4),
    st.sampled_from([None, 1]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.none() | st.integers(1, 300),
)
def test_json_read_in_pieces_equals_json_read_whole(document, indent, encoding, lost):
    text = json.dumps(document, indent=indent, ensure_ascii=False) + " " * 2500
    text = text if lost is None else text[:lost] + text[lost + 1 :]
    with pytest.MonkeyPatch.context() as patch:
        for name, size in {"MEGABYTE": 7, "_BATCH": 20, "_LONGEST_VALUE": 2000}.items():
            patch.setattr(json_files, name, size)
        try:
            whole = json.loads(text)
        except ValueError:
            with pytest.raises(UnreadableFile):
                sections(text.encode(encoding), [])
        else:
            assert sections(text.encode(encoding), whole) == whole


@pytest.mark.parametrize("depth", range(47, 52))
@pytest.mark.parametrize("wrap", [lambda inner: [inner, []], lambda inner: {'"]]\\': inner}])
def test_nesting_is_limited_as_in_the_api(depth, wrap):
    value = "[[["
    for _ in range(depth):
        value = wrap(value)
    assert ("50 levels" in refusal({"a": value}).message) == is_too_deep({"a": value})


def test_damage_far_into_a_file_is_placed():
    assert "line 3000001, column 3" in refusal('{"a": [' + "\n" * 3_000_000 + "1 2]}").message


@pytest.mark.parametrize("streams", [False, True])
@pytest.mark.parametrize(
    ("key", "code"), [("plays", "too_many_plays"), ("players", "too_many_entries")]
)
def test_long_lists_are_refused_before_they_are_read(monkeypatch, key, code, streams):
    monkeypatch.setattr(reading, "MAX_PLAYS", 5)
    monkeypatch.setattr(json_files, "MAX_OTHER_ENTRIES", 5)
    assert refusal(EXPORT | {key: [{}] * 6}, streams_own_exports=streams).code == code


def test_an_export_over_the_limit_on_size_has_no_limit_on_entries(monkeypatch):
    monkeypatch.setattr(reading, "MAX_PLAYS", 5)
    found = read(EXPORT | {"plays": [{}] * 6}, max_bytes=10, streams_own_exports=True)
    assert len(list(found.items)) == 6


def test_the_first_mistakes_come_without_holding_the_rest():
    content = json.dumps({"plays": [{}] * 200_000} | EXPORT)
    tracemalloc.start()
    first = list(islice(read(content).items, 2))
    _now, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert [(type(item), item.where) for item in first] == [
        (Mistake, "Play 1"),
        (Mistake, "Play 2"),
    ]
    assert peak < 10 * MEGABYTE


@pytest.mark.parametrize(
    ("name", "value"), [("players", [{"guest": True}] * 21), ("notes", "a" * 10_001)], ids=["", ""]
)
def test_an_outsize_field_is_a_mistake(name, value):
    play = {"uuid": str(uuid4()), "played_on": "2025-05-02", "players": [], name: value}
    [mistake] = read(EXPORT | {"plays": [play]}).items
    assert f"“{name}”" in mistake.reason


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: {"plays": ["a" * 3_000_000]}, "limit of 2 MB"),
        (lambda: {"about": "a" * 6_000_000}, "limit of 2 MB"),
        (lambda: {"plays": [{"players": [{}] * 1_500_000}]}, "limit of 2 MB"),
        (lambda: '{"plays": [' + "1" * 5000 + "]}", "line 1, column 12"),
        (lambda: dict.fromkeys(map(str, range(300))) | EXPORT, "neither"),
        (lambda: {"plays": [{}] * 1000, "games": GAMES}, "first 1,000 plays"),
        (lambda: "<plays>" + "<play/>" * 1000 + "</plays>", "first 1,000 plays"),
        (lambda: "<plays>" + "<a/>" * 10_001 + "</plays>", "10,000 tags"),
        (lambda: "<plays/>" * 10_001, "10,000 tags"),
        (lambda: f'<plays page="{"1" * 3_000_000}"/>', "over 2 MB"),
    ],
)
def test_a_hopeless_file_is_refused_with_its_cause(make, cause):
    assert cause in refusal(make()).message


def test_the_limit_on_boardgamegeek_players(monkeypatch):
    monkeypatch.setattr(bgg, "MAX_NAMES", 1)
    seats = '<players><player name="Ada"/><player name="Ben"/></players>'
    assert refusal(f"<plays><play>{ITEM}{seats}</play></plays>").code == "too_many_entries"


@pytest.mark.parametrize(
    "content",
    [
        {"plays": [{"gameRefId": 1}] * 1500, "games": GAMES},
        "<plays>" + f"<play>{ITEM}</play>" * 1500 + "</plays>",
    ],
    ids=["BG Stats", "BoardGameGeek"],
)
def test_a_history_of_plays_without_players_is_still_read(content):
    assert [type(item) for item in read(content).items] == [LeftOut] * 1500


@pytest.mark.parametrize(
    "content",
    [
        REFUSAL,
        f"\ufeff{REFUSAL}\r\n",
        "401 Unauthorized\n",
        f"HTTP/2 401\ncontent-type: text/plain\n\n{REFUSAL}",
        f"{REFUSAL}\n{REFUSAL}\n",
        f"<html><head></head><body><pre>{REFUSAL}</pre></body></html>",
        '<?xml version="1.0"?><errors><error><message>Unauthorized</message></error></errors>',
    ],
)
def test_a_saved_refusal_is_recognised(content):
    assert "needs registration" in refusal(content).message


def test_a_refusal_among_pages_is_recognised():
    with pytest.raises(UnreadableFile, match="needs registration"):
        join_pages([BytesIO(b"<plays/>"), BytesIO(REFUSAL.encode())])
    assert "needs registration" in refusal(f"<plays/>\n{REFUSAL}").message


@pytest.mark.parametrize(
    "content",
    [
        f"Date,Winner,Loser,Notes\n2025-05-02,Ada,Ben,{REFUSAL}",
        "Unauthorized league\nDate,Winner,Loser\n2025-05-02,Ada,Ben",
        f"<plays><play>{ITEM}<comments>{REFUSAL}</comments></play></plays>",
    ],
)
def test_a_file_that_only_mentions_a_refusal_is_read(content):
    assert len(list(read(content).items)) == 1


def test_utf8_late_in_a_file_of_another_encoding_is_noticed():
    with pytest.raises(UnreadableFile, match="CSV UTF-8"):
        find_encoding(BytesIO(b"Zo\xeb,Benjamin,Ada\n" * 300_000 + "Zoë".encode()))
