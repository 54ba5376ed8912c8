"""What each release offered to programs is still offered: additions pass, and nothing else."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.releases import interface
from tests.releases.interface import Schema, describe_parameters

HERE = Path(__file__).parent
RECORDS = sorted(HERE.glob("[0-9]*/interface.json"))

DELETED_INTERNALS = ()
"""Modules outside the kept API that a rewrite left with nothing to do."""


def is_relaxed(demand, earlier_facts):
    """Whether the caller had to meet this demand already, or a stricter one."""
    kind, _equals, bound = demand.partition("=")
    bounds = [float(fact[5:]) for fact in earlier_facts if fact.startswith(f"{kind}=")]
    if kind == "!max":
        return any(float(bound) >= earlier for earlier in bounds)
    if kind == "!min":
        return any(float(bound) <= earlier for earlier in bounds)
    return demand in earlier_facts


def member_breaks(was, now, is_replaced=lambda fact, new_facts: False):
    for member, facts in was.items():
        if member not in now:
            yield f"{member} is gone"
            continue
        old, new = facts.split(), now[member].split()
        promises = [fact for fact in old if fact[0] != "!"]
        lost = [fact for fact in promises if fact not in new and not is_replaced(fact, new)]
        demanded = [fact for fact in new if fact[0] == "!" and not is_relaxed(fact, old)]
        if lost or demanded:
            yield f"{member} was [{facts}] and is [{now[member]}]"
    for member, facts in now.items():
        if member not in was and "!required" in facts.split():
            yield f"{member} is new and required"


def breaks(earlier, today):
    def is_replaced(name, new_facts):
        """A reply may become another object, if that keeps all the promises of the first."""
        was = earlier.get("objects", {}).get(f"{name} (out)")
        others = (today["objects"].get(f"{other} (out)") for other in new_facts)
        return was and any(now and not any(member_breaks(was, now)) for now in others)

    found = []
    for section, things in earlier.items():
        for name, members in things.items():
            now = today[section].get(name)
            faults = ["gone"] if now is None else member_breaks(members, now, is_replaced)
            found += [f"{section}: {name}: {fault}" for fault in faults]
    return found


def describe_today(record):
    """In a process of its own, since importing `tracker.wsgi` sets Django up again."""
    command = [sys.executable, interface.__file__, record]
    environment = os.environ | {"PYTHONPATH": str(HERE.parent.parent)}
    return json.loads(subprocess.check_output(command, env=environment))


@pytest.mark.parametrize("record", RECORDS, ids=lambda path: path.parent.name)
def test_nothing_that_a_release_offered_is_gone_or_changed(record):
    earlier, today = json.loads(record.read_bytes()), describe_today(record)
    assert all(earlier.values())
    assert not today["modules"].keys() & DELETED_INTERNALS
    for name in DELETED_INTERNALS:
        earlier["modules"].pop(name, None)
    found = breaks(earlier, today)
    assert not found, "\n".join(found)


def test_no_module_of_the_kept_api_is_excused():
    assert not list(filter(interface.is_kept, DELETED_INTERNALS))


def test_a_thing_that_is_gone_is_a_break_and_a_new_one_is_not():
    one, two = {"routes": {"/a/": {}}}, {"routes": {"/a/": {}, "/b/": {"b": ""}}}
    assert breaks(one, two) == []
    assert breaks(two, one) == ["routes: /b/: gone"]


def test_a_reply_may_become_only_an_object_that_has_all_its_fields():
    objects = {"Play (out)": {"id": ""}, "More (out)": {"id": "", "a": ""}, "Less (out)": {"a": ""}}

    def replying(name):
        return {"operations": {"GET /": {"200": name}}, "objects": objects}

    assert breaks(replying("Play"), replying("More")) == []
    assert breaks(replying("Play"), replying("Less")) == [
        "operations: GET /: 200 was [Play] and is [Less]"
    ]


@pytest.mark.parametrize(
    ("now", "is_break"),
    [
        (lambda club, user=None, *, key="": 0, False),
        (lambda club=None, user=None, key="", more=1, **rest: 0, False),
        (lambda club, user=None: 0, True),
        (lambda group, user=None, *, key="": 0, True),
        (lambda club, more=1, user=None, *, key="": 0, True),
        (lambda club, user, *, key="": 0, True),
        (lambda club, *, user=None, key="": 0, True),
        (lambda club, /, user=None, *, key="": 0, True),
        (lambda club, user=None, *, key="new": 0, True),
        (lambda club, user=None, *, key="", more: 0, True),
    ],
)
def test_a_signature_breaks_when_an_old_call_would(now, is_break):
    was = describe_parameters(lambda club, user=None, *, key="": 0)
    assert any(member_breaks(was, describe_parameters(now))) == is_break


@pytest.mark.parametrize(
    ("was", "now", "breaks_requests", "breaks_replies"),
    [
        ({"type": "string"}, {"type": "string"}, False, False),
        ({"type": "string"}, {"type": "integer"}, True, True),
        ({"type": "string"}, {"type": "string", "nullable": True}, False, True),
        ({"type": ["string", "null"]}, {"type": "string"}, True, False),
        ({"maxLength": 80}, {"maxLength": 100}, False, False),
        ({"maxLength": 80}, {"maxLength": 9}, True, False),
        ({"minimum": 1}, {"minimum": 0}, False, False),
        ({"minimum": 1}, {"minimum": 2}, True, False),
        ({}, {"maximum": 5}, True, False),
        ({}, {"enum": ["a"]}, True, False),
        ({"enum": ["a"]}, {"enum": ["a", "b"]}, False, False),
        ({"enum": ["a", "b"]}, {"enum": ["a"]}, True, True),
        ({"properties": {"a": {}}}, {"properties": {"a": {}, "b": {}}}, False, False),
        ({"properties": {"a": {}}}, {"properties": {"b": {}}}, True, True),
        ({"properties": {}}, {"properties": {"a": {}}, "required": ["a"]}, True, False),
        ({"properties": {"a": {}}, "required": ["a"]}, {"properties": {"a": {}}}, False, True),
    ],
)
def test_an_api_field_breaks_when_an_old_client_would(was, now, breaks_requests, breaks_replies):
    def described(field, way):
        schema = Schema({"components": {"schemas": {}}, "paths": {}})
        schema.describe_object({"properties": {"field": field}}, "Thing", way)
        return {"objects": schema.objects}

    assert bool(breaks(described(was, "in"), described(now, "in"))) == breaks_requests
    assert bool(breaks(described(was, "out"), described(now, "out"))) == breaks_replies
