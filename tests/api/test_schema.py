"""The API against its own schema.

`SCHEMA_EXAMPLES` and `SCHEMA_SEED` in the environment make a longer, or another, run.
"""

import io
import json
import os
from collections import Counter
from urllib.parse import quote_from_bytes

import hypothesis
import pytest
import schemathesis
from django.core.management import call_command
from django.core.signals import request_finished, request_started
from django.db import close_old_connections, transaction
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from tests.factories import DAY, log, make_season, player, start_live
from tests.feeds.webhooks.stopped import stopped_webhook
from tests.reviews.games import play_live
from tests.tournaments.running import first_table
from tracker.clubs.access_links import issue_link
from tracker.clubs.tokens import issue_token
from tracker.environment import RateLimit
from tracker.plays.players import add_player
from tracker.reviews.making import review_due_games
from tracker.wsgi import application

pytestmark = pytest.mark.slow

IS_LONG = "SCHEMA_EXAMPLES" in os.environ
EXAMPLES = int(os.environ.get("SCHEMA_EXAMPLES", 3))
SEED = int(os.environ.get("SCHEMA_SEED", 1))
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_headers_conformance,
    checks.response_schema_conformance,
]
AWKWARD_TEXTS = [
    *("", "a\0b", "\ud800", "²", "٣", "-1", "1e400", "NaN", "9" * 19, "9" * 5000),
    *("0001-01-01", "9999-12-31", "2025-02-30", "1_\0", "2025-01-01_" + "9" * 30 + "_1"),
]
AWKWARD_VALUES = [*AWKWARD_TEXTS, None, True, -1, 0, 2**31, 2**63, -(10**400), 1.5, [], [[]], {}]
AWKWARD_VALUES += [{"\ud800\0": 1}]
if not IS_LONG:
    AWKWARD_TEXTS = ["a\0b", "\ud800", "²", "9" * 19, "9999-12-31"]
    AWKWARD_VALUES = ["a\0b", "\ud800", 2**63, None, {"\ud800\0": 1}]


class Api:
    """A furnished club, to which every request comes as if it were the first."""

    def __init__(self, club, owner):
        play = log(club, Ada=[6, 7, 8], Ben=[2], Cy=[], location="Attic", notes="Close", by=owner)
        log(club, "Ben", "Ada")
        self.ids = {
            "plays": play.pk,
            "players": player(club, "Ada").pk,
            "seasons": make_season(club).pk,
            "live": start_live(club).pk,
            "webhooks": stopped_webhook(club).pk,
            "links": issue_link(club, owner, "log").link.pk,
            "tournaments": first_table(club, ["Ada", "Ben"]).table.tournament_id,
            "imports": club.imports.create(file_name="old.csv", made={"players": []}).pk,
        }
        self.reviewed = play_live(club).pk
        review_due_games()
        self.newcomer = add_player(club, owner, name="Dee").pk
        self.headers = {"Authorization": f"Bearer {issue_token(owner)}"}
        self.headers["Accept-Encoding"] = "identity"
        self.statuses = Counter()
        self.schema = schemathesis.openapi.from_wsgi(
            "/api/schema/", application, headers=self.headers
        )
        self.operations = [result.ok() for result in self.schema.get_all_operations()]

    def path_parameters(self, operation):
        resource = operation.path.partition("/{id}")[0].rpartition("/")[2]
        real = {"club": "crag", "slug": "standard", "day": str(DAY), "id": self.ids.get(resource)}
        real["number"] = 1
        if operation.path.endswith("/review/"):
            real["id"] = self.reviewed
        return {name: value for name, value in real.items() if f"{{{name}}}" in operation.path}

    def good_body(self, operation):
        seats = [
            {"name": "Ada", "winner": True, "columns": [6, 7, 8], "turn_order": 1, "place": 1},
            {"player": self.newcomer, "columns_claimed": 1, "turn_order": 2, "place": 2},
        ]
        play = {"played_on": str(DAY), "variant": "standard", "location": "", "notes": ""}
        club = {"slug": "new", "name": "New", "timezone": "UTC", "champion_min_plays": 1}
        cup = {"format": "points", "rounds": 2, "table_size": 4}
        bodies = {
            "clubs": club,
            "{club}": club,
            "players": {"name": "Eve", "retired": False, "account": "olive"},
            "merge": {"into": self.newcomer},
            "plays": play | {"version": 1, "players": seats},
            "move": {"direction": "later", "version": 1},
            "seasons": {"name": "May", "starts_on": "2025-05-01", "ends_on": "2025-05-31"},
            "live": {"players": ["Ada", self.newcomer, {"name": "Gus", "guest": True}]},
            "webhooks": {"url": "https://site.invalid/", "kind": "json"},
            "links": {"access": "log", "label": "Class 7b", "expires_at": None},
            "tournaments": {"name": "Shield", "entrants": ["Ada", self.newcomer]} | cup,
            "enter": {"name": "Eve"},
            "withdraw": {"player": self.ids["players"]},
            "analysis": {
                "climbers": {"7": 12},
                "dice": [1, 2, 3, 4],
                "players": [{"banked": {"7": 11}, "columns": [6, 8]}, {}],
            },
            "events": {"version": 1, "type": "roll", "dice": [1, 2, 3, 4]},
        }
        if operation.method == "patch":
            bodies["tournaments"] = {"name": "Shield"}
        last = operation.path.replace("{id}/", "").split("/")[-2]
        return bodies.get(last) if operation.method in ("post", "put", "patch") else None

    def send(self, case, headers=None, **options):
        with transaction.atomic():
            reply = case.call(headers=self.headers | (headers or {}), **options)
            transaction.set_rollback(True)
        self.statuses[reply.status_code] += 1
        case.validate_response(reply, checks=CHECKS)
        return reply

    def case(self, operation, **path_parameters):
        return operation.Case(
            path_parameters=self.path_parameters(operation) | path_parameters,
            query={"columns": "7"} if "odds" in operation.path else None,
        )

    def send_json(self, operation, body, media_type="application/json"):
        return self.send(self.case(operation), {"Content-Type": media_type}, data=json.dumps(body))


@pytest.fixture
def furnished(club, owner):
    # As Django's test client does, so that the test's transaction outlives a request.
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    api = Api(club, owner)
    yield api
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)
    print(f"\n{api.statuses.total()} requests: {dict(sorted(api.statuses.items()))}")


def with_one_value_replaced(document):
    yield from AWKWARD_VALUES
    if isinstance(document, dict):
        for key, inner in document.items():
            yield from (document | {key: changed} for changed in with_one_value_replaced(inner))
    elif isinstance(document, list):
        for index, inner in enumerate(document[:1] if isinstance(document[0], int) else document):
            for changed in with_one_value_replaced(inner):
                yield [*document[:index], changed, *document[index + 1 :]]


def escaped(text):
    return quote_from_bytes(text.encode(errors="surrogatepass"), safe="")


def test_the_schema_is_valid_and_has_no_warnings(db, tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yaml")
    assert "/api/v1/clubs/{club}/plays/" in (tmp_path / "schema.yaml").read_text("utf-8")


@pytest.mark.thorough
def test_generated_requests_get_replies_that_fit_the_schema(furnished):
    for operation in furnished.operations:
        real = furnished.path_parameters(operation)
        cases = st.one_of(
            operation.as_strategy(mode, path_parameters=real)
            for mode in schemathesis.GenerationMode
            if mode.value == "positive" or operation.query or operation.body
        )

        @hypothesis.seed(SEED)
        @hypothesis.settings(max_examples=EXAMPLES, phases=["generate"])
        @hypothesis.given(cases)
        def drive(case):
            furnished.send(case)

        drive()
    assert (
        furnished.statuses[200] > len(furnished.operations) / 2 > furnished.statuses[404] / EXAMPLES
    )


def test_a_strangers_view_fits_the_schema(furnished, public_club):
    del furnished.headers["Authorization"]
    for operation in furnished.operations:
        furnished.send(furnished.case(operation))
    assert set(furnished.statuses) == {200, 401}


def test_a_refusal_for_too_many_requests_fits_the_schema(furnished, settings):
    settings.API_RATE = RateLimit(1, 60)
    for operation in [one for one in furnished.operations if one.method == "get"][:3]:
        furnished.send(furnished.case(operation))
    assert furnished.statuses == {200: 1, 429: 2}


def test_every_read_has_an_etag_and_answers_304(furnished):
    for operation in furnished.operations:
        if operation.method == "get":
            first = furnished.send(furnished.case(operation))
            assert (first.status_code, "etag" in first.headers) == (200, True), operation.label
            unchanged = {"If-None-Match": first.headers["etag"][0]}
            again = furnished.send(furnished.case(operation), unchanged)
            assert (again.status_code, again.content) == (304, b""), operation.label


def test_awkward_addresses_and_parameters(furnished):
    tried = set()
    for operation in furnished.operations:
        for name in furnished.path_parameters(operation).keys() - {"club"}:
            for text in ["0", "9" * 19, "9" * 5000, "0001-01-01", "9999-12-31", "2025-02-30"]:
                reply = furnished.send(furnished.case(operation, **{name: text}))
                is_a_day = name == "day" and text in ("0001-01-01", "9999-12-31")
                assert reply.status_code in ([200] if is_a_day else [400, 404]), operation.label
        for parameter in operation.query:
            # Most filters are shared, so the quick run tries each under one operation only.
            if IS_LONG or parameter.name not in tried:
                tried.add(parameter.name)
                for text in AWKWARD_TEXTS:
                    query = {"QUERY_STRING": f"{parameter.name}={escaped(text)}"}
                    furnished.send(furnished.case(operation), environ_overrides=query)
    assert furnished.statuses[400] > furnished.statuses[200]


def test_awkward_bodies(furnished):
    for operation in furnished.operations:
        if good := furnished.good_body(operation):
            assert furnished.send_json(operation, good).status_code < 300, operation.label
            if IS_LONG or operation.method == "post":
                for body in with_one_value_replaced(good):
                    furnished.send_json(operation, body)


def test_wrong_content_types(furnished):
    media_types = ["text/plain", "multipart/form-data", "multipart/form-data; boundary=x", "/", ";"]
    media_types += ["application/x-www-form-urlencoded", "application/json; charset=nonsense"]
    media_types += ["application/json; charset=hex", "multipart/form-data; a*=nonsense''%ff"]
    for operation in furnished.operations:
        if operation.body and (IS_LONG or operation.method == "post"):
            for media_type in media_types:
                reply = furnished.send_json(operation, [1], media_type)
                assert reply.status_code in (400, 415), (operation.label, media_type)


def test_awkward_headers(furnished):
    plays = furnished.schema["/api/v1/clubs/{club}/plays/"]
    body = json.dumps(furnished.good_body(plays["POST"]))
    values = [
        "a\0b",
        "\xff",
        "9" * 5000,
        "Bearer \0\xff",
        "a/b; c*=nonsense''%ff",
        "a/b; charset=hex",
    ]
    names = ["HTTP_ACCEPT", "HTTP_AUTHORIZATION", "HTTP_IDEMPOTENCY_KEY", "HTTP_IF_MATCH"]
    for name in [*names, "CONTENT_TYPE"]:
        for value in values:
            for method in ("GET", "POST"):
                furnished.send(
                    furnished.case(plays[method]),
                    {"Content-Type": "application/json"},
                    data=body,
                    environ_overrides={name: value, "QUERY_STRING": "page_size=%31"},
                )
    furnished.send(furnished.case(plays["GET"]), {"If-Match": '"other"'})
    assert {200, 201, 401, 406, 412, 415} <= set(furnished.statuses)


def test_awkward_uploads(furnished):
    upload = furnished.schema["/api/v1/clubs/{club}/imports/"]["POST"]

    def send(name="plays.csv", winner="Ada", **fields):
        sheet = f"Date,Winner,Loser\n2025-03-15,{winner},Adda\n".encode(errors="surrogatepass")
        data = {"file": (io.BytesIO(sheet), name), **fields}
        return furnished.send(furnished.case(upload), data=data).status_code

    assert (send(), send(dry_run="true")) == (201, 200)
    for text in AWKWARD_TEXTS:
        send(winner=text)
        if text.isprintable() or "\0" in text:  # the client cannot write a lone surrogate here
            send(name=f"{text}.csv")
            send(**{"same_as.Adda": text})
            send(**{f"same_as.{text[:500]}": "Ada"})
