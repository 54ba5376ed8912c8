import json
from dataclasses import replace
from datetime import timedelta
from io import BytesIO

import pytest
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.db import transaction
from hypothesis import given, settings
from hypothesis import strategies as st

from games.events import Claim, Roll
from tests.factories import DAY, api_as, log, make_club, make_season, player, start_live
from tracker.exchange import formats, recorded
from tracker.exchange.importing import running
from tracker.exchange.importing.report import Choices
from tracker.exchange.reading import Source, UnreadableFile
from tracker.live import scoring
from tracker.plays import players, recording
from tracker.plays.drafts import SeatDraft


@pytest.fixture
def history(club):
    log(club, Ada=[6, 7, 8], Zoë=[], Ben=2, location="=A1", notes='Two\nlines, "quoted"')
    log(club, SeatDraft("=1+1", winner=True), SeatDraft("Ada", place=3), SeatDraft("Ben", place=2))
    late = log(club, "Ben", SeatDraft("Cousin", guest=True, turn_order=1), variant="five-columns")
    recording.move_play(late, "earlier", None)
    recording.delete_play(log(club, "Ada", "Idle", on=DAY - timedelta(9)), None)
    players.update_player(player(club, "Zoë"), None, is_retired=True)
    make_season(club)
    scoring.enter(start_live(club), Roll((1, 2, 3, 4)), 1, None)
    scoring.enter(start_live(club, "claims"), Claim(1, (2, 3, 4)), 1, None)


def exported(club, format):
    return b"".join(formats.export(club, format))


def without_ids(value):
    if isinstance(value, dict):
        hidden = ("id", "player", "version", "position", "too_close_to_call")
        return {key: without_ids(inner) for key, inner in value.items() if key not in hidden}
    return [without_ids(inner) for inner in value] if isinstance(value, list) else value


@pytest.mark.parametrize("format", ["csv", "json"])
def test_an_export_gives_an_empty_club_the_same_plays_and_leaderboard(
    history, club, owner, bring_in, format, monkeypatch
):
    monkeypatch.setattr(recorded, "BATCH", 2)
    bring_in(exported(club, format), into=make_club("copy", owner))
    for path in ("plays/", "leaderboard/"):
        one, other = (
            api_as(owner).get(f"/api/v1/clubs/{c}/{path}").json() for c in ("crag", "copy")
        )
        assert without_ids(one) == without_ids(other)


@pytest.mark.parametrize("format", formats.EXPORTS)
def test_an_export_adds_nothing_to_its_own_club(history, club, bring_in, format):
    report = bring_in(exported(club, format))
    assert (report.adds_anything, report.already_present) == (False, 4)


@pytest.mark.parametrize(
    "resave",
    [
        lambda content: content,
        lambda content: content.decode().encode("utf-16"),
        lambda content: content.decode().encode("utf-8-sig"),
        lambda content: json.dumps(json.loads(content), indent=2, sort_keys=True).encode(),
    ],
)
def test_the_json_holds_everything_and_undoing_it_leaves_nothing(history, club, bring_in, resave):
    club.ranked_by = "wins"
    club.save()
    copy, content = make_club("copy"), exported(club, "json")
    record = bring_in(resave(content), into=copy).record
    copy.refresh_from_db()
    assert exported(copy, "json").replace(b"copy", b"crag").replace(b"Copy", b"Crag") == content
    running.undo_import(record, None)
    assert not any(getattr(copy, name).exists() for name in ("plays", "seasons", "live_games"))
    assert bring_in(content, into=copy).live_games == 2


def test_the_page_the_api_and_the_command_stream_the_same_file(history, web, api, tmp_path):
    page = web.get("/c/crag/export/csv/")
    call_command("export_plays", "--club=crag", "--format=csv", "-o", tmp_path / "plays.csv")
    assert page.streaming
    content = page.getvalue()
    assert content == (tmp_path / "plays.csv").read_bytes()
    assert content == api.get("/api/v1/clubs/crag/export/?format=csv").getvalue()


def test_the_leaderboard_downloads_with_names_as_text(history, web):
    lines = web.get("/c/crag/leaderboard.csv?sort=name").getvalue().decode("utf-8-sig").splitlines()
    assert lines[0].startswith("rank,name,rating")
    assert [line.split(",")[1] for line in lines[1:]] == ["'=1+1", "Ada", "Ben"]


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ('{"format": "topout", "version": 2}', "newer Topout"),
        ('{"format": "topout",\n"version": 1, "plays": [', "line 2"),
        ('{"format": "topout", "plays": ' + "[" * 60 + "]" * 60 + "}", "50 levels"),
        ("[" * 100_000, "50 levels"),
        ("// mine\n{}", "line 1"),
        ('{"hello": 1}', "neither a Topout export nor"),
    ],
    ids=["newer", "cut short", "deep", "very deep", "comment", "other"],
)
def test_a_wrong_json_file_is_named(bring_in, content, said):
    with pytest.raises(UnreadableFile, match=said):
        bring_in(content)


@pytest.mark.parametrize("format", ["csv", "json"])
def test_only_the_command_takes_own_exports_over_the_limit(history, club, format):
    source = Source(BytesIO(exported(club, format)), max_bytes=100)
    with pytest.raises(UnreadableFile, match="over the limit"):
        running.preview_import(club, source, Choices())
    source = replace(source, streams_own_exports=True)
    assert running.preview_import(club, source, Choices()).already_present == 4


@pytest.mark.slow
def test_a_damaged_export_is_imported_or_refused_in_words(history, club, bring_in):
    whole, copy = exported(club, "json"), make_club("copy")
    odd = [None, True, -1, 2**70, 1.5, "", "\0", "\ud800", "x" * 99, [], [None], {}]

    def places(node):
        keys = node if isinstance(node, dict) else range(len(node)) if type(node) is list else []
        return [spot for key in keys for spot in [(node, key), *places(node[key])]]

    @settings(max_examples=80)
    @given(st.data())
    def damage(data):
        if data.draw(st.integers(0, 3)):
            document = json.loads(whole)
            node, key = data.draw(st.sampled_from(places(document)))
            node[key] = data.draw(st.sampled_from(odd))
            content = json.dumps(document).encode()
        else:
            at = data.draw(st.integers(0, len(whole)))
            content = whole[:at] + data.draw(st.binary(max_size=3)) + whole[at + 2 :]
        with transaction.atomic():
            try:
                bring_in(content, into=copy)
            except ValidationError:
                assert not copy.changes.exists()
            transaction.set_rollback(True)

    damage()


def test_an_old_export_does_not_bring_back_a_deleted_play(club, bring_in):
    play = log(club, "Ada", "Ben")
    content = exported(club, "csv")
    recording.delete_play(play, None)
    assert bring_in(content).already_present == 1


@pytest.mark.parametrize("path", ["leaderboard.csv", "embed/"])
def test_a_bad_filter_gives_no_table(web, path):
    reply = web.get(f"/c/crag/{path}?season=999")
    assert (reply.status_code, "season:" in reply.text) == (400, True)
