"""Each fact of a play goes everywhere by being in `FACTS`, and is private unless listed."""

import json
from dataclasses import replace
from datetime import timedelta
from io import BytesIO

import pytest
from django.db import models

from tests import one_door
from tests.factories import DAY, draft, log, make_club, make_user
from tests.plays.traces import holding, replies
from tracker.exchange.formats import export
from tracker.exchange.importing.report import Choices
from tracker.exchange.importing.running import import_file
from tracker.exchange.reading import Source
from tracker.plays import history, players, recording
from tracker.plays.drafts import FACTS, TEXTS, PlayDraft, facts_of
from tracker.plays.models import Change, Play
from tracker.plays.privacy import PUBLIC, for_strangers
from tracker.web.numbers import LARGEST, whole_number


def unusual(name):
    """A value that is not the default."""
    if name in TEXTS:
        return f"zq{name}qz"
    if isinstance(FACTS[name], models.BooleanField):
        return not getattr(PlayDraft([]), name)
    return {"played_on": DAY - timedelta(3), "variant": "jumping"}.get(name, 37)


# No number will do for a table, which tests/tournaments follows through all of this.
UNUSUAL = {name: unusual(name) for name in FACTS} | {"table": None}


@pytest.fixture
def play(club):
    return recording.record_play(club, replace(draft("Ada", "Ben"), **UNUSUAL), None)


def test_every_editable_field_of_the_model_is_a_fact():
    editable = {field.name for field in Play._meta.fields if field.editable}
    assert editable - {"id", "club"} == set(FACTS)


def test_facts_are_stored_and_survive_deleting_and_restoring(play):
    assert facts_of(Play.objects.get()) == UNUSUAL
    recording.delete_play(play, None)
    assert facts_of(recording.restore_play(play, None)) == UNUSUAL


@pytest.mark.parametrize("name", [name for name in FACTS if name != "table"])
def test_correcting_one_fact_is_a_version_and_a_line_of_history(club, name):
    play = log(club, "Ada", "Ben")
    play = recording.correct_play(play, replace(PlayDraft.of(play), **{name: UNUSUAL[name]}), None)
    assert play.version == 2
    said = [line for step in history.steps_of(play) for line in step.differences]
    shown = "Jumping" if name == "variant" else str(UNUSUAL[name] or "no")
    assert [line.split(" → ")[1] for line in said] == [shown]


def test_facts_survive_an_export_and_an_import(club, play):
    other = make_club("elsewhere")
    import_file(other, Source(BytesIO(b"".join(export(club, "json")))), Choices(), None, "a.json")
    assert facts_of(other.plays.get()) == UNUSUAL


def test_a_log_entry_from_before_a_fact_existed_gives_its_default(play):
    content = Change.objects.get(kind="play").content
    del content["notes"]
    assert PlayDraft.from_content(content).notes == ""


@pytest.mark.slow
def test_a_stranger_finds_no_text_that_is_not_listed_as_public(club, owner, play):
    club.is_public = True
    club.save()
    private = [UNUSUAL[name] for name in TEXTS if name not in PUBLIC["play"]]
    seen = replies(club, make_user("stranger"))
    assert holding(["Ada"], seen)
    assert not holding(private, seen)
    assert holding(private, replies(club, owner))


def test_a_field_that_nobody_listed_is_private():
    content = {"id": 1, "mood": "grim", "players": [{"player": 2, "mood": "smug"}]}
    assert json.dumps(for_strangers("play", content)) == '{"id": 1, "players": [{"player": 2}]}'


def test_a_write_past_the_writer_is_caught(play):
    code = compile("play.save()", f"{one_door.ROOT}/live/scoring.py", "exec")
    with pytest.raises(one_door.SideDoor, match=r"live/scoring\.py"):
        exec(code, {"play": play})


def test_a_misspelt_keyword_is_refused_and_changes_nothing(club, play):
    ada = club.players.get(name="Ada")
    with pytest.raises(TypeError, match="is_retired"):
        players.update_player(ada, None, name="Ida", retired=True)
    with pytest.raises(TypeError, match="'guest'"):
        players.add_player(club, None, name="Cy", guest=True)
    assert sorted(club.players.values_list("name", flat=True)) == ["Ada", "Ben"]


@pytest.mark.parametrize(
    ("text", "number"),
    [
        *[("7", 7), ("0", 0), ("0" * 40 + "12", 12), ("٣", 3), ("9" * 5000, LARGEST)],
        *[(text, None) for text in (None, "", "-1", "1.0", " 1", "²", "1e3")],
    ],
    ids=lambda value: str(value)[:8],
)
def test_whole_numbers(text, number):
    assert whole_number(text) == number
