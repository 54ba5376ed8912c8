import json
from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from tests.factories import draft, log, player
from tracker.exchange.importing import running
from tracker.exchange.importing.report import Choices, HasMistakes
from tracker.exchange.reading import Source
from tracker.plays import players, recording
from tracker.rankings.rating.verifying import first_difference

HEADER = "Date,Winner,Players\n"
REMATCHES = HEADER + "2025-03-14,Ada,Ben\n2025-03-14,Ada,Ben\n2025-03-15,Cy,Ben\n"
MISTAKEN = REMATCHES + "2025-03-16,Ada,Ada & Ben & Cy & Dev & Eve\n"


def winners(club):
    plays = club.plays.order_by("played_on", "position")
    return [play.seats.get(winner=True).player.name for play in plays]


def bgg(*plays):
    """Each play is its id, then names; a star marks the winner."""
    entries = "".join(
        f'<play id="{number}" date="2025-03-14"><item objecttype="thing" objectid="41"/><players>'
        + "".join(f'<player name="{n.strip("*")}" win="{int("*" in n)}"/>' for n in names)
        + "</players></play>"
        for number, *names in plays
    )
    return f"<plays>{entries}</plays>"


def bgstats(people, *plays):
    """`people` maps ids to names; each play is its id at BoardGameGeek, then ids, winner first."""
    uuid = "00000000-0000-4000-8000-{:012}".format
    return json.dumps(
        {
            "games": [{"id": 1, "bggId": 41}],
            "players": [{"id": n, "uuid": uuid(n), "name": name} for n, name in people.items()],
            "plays": [
                {
                    "uuid": uuid(number),
                    "bggId": number,
                    "gameRefId": 1,
                    "playDate": "2025-03-14 10:00:00",
                    "playerScores": [{"playerRefId": n, "winner": n == ids[0]} for n in ids],
                }
                for number, *ids in plays
            ],
        }
    )


def upload(content, name="history.csv"):
    return SimpleUploadedFile(name, content.encode())


def test_importing_twice_keeps_both_rematches_once_and_says_so(club, tmp_path, capsys):
    (path := tmp_path / "plays.csv").write_text(REMATCHES)
    call_command("import_plays", path, "--club=crag", "--dry-run")
    assert "Plays to add: 3" in capsys.readouterr().out
    assert not club.changes.exists()
    for _twice in range(2):
        call_command("import_plays", path, "--club=crag")
    assert "Plays added: 0\nAlready present: 3\nNothing new" in capsys.readouterr().out
    assert (winners(club), club.imports.count()) == (["Ada", "Ada", "Cy"], 1)


def test_a_longer_file_adds_only_the_new_whatever_became_of_the_old(club, bring_in, monkeypatch):
    monkeypatch.setattr(running, "BATCH", 2)
    bring_in(REMATCHES)
    first, second, _third = club.plays.order_by("pk")
    recording.correct_play(first, draft("Ben", "Ada"), None)
    recording.delete_play(second, None)
    players.merge_players(player(club, "Cy"), player(club, "Ada"), None)
    players.update_player(player(club, "Ben"), None, name="Benedict")
    report = bring_in(REMATCHES + "2025-03-15,Cy,Ben\n")
    assert (report.added, report.already_present, report.new_players) == (1, 3, [])
    assert winners(club) == ["Benedict", "Ada", "Ada"]
    assert first_difference(club) is None


def test_an_anonymised_name_does_not_come_back(club, bring_in):
    bring_in(REMATCHES)
    players.anonymise_player(player(club, "Cy"), None)
    bring_in(REMATCHES + "2025-03-20,Cy,Ben\n")
    assert not club.players.filter(name="Cy").exists()


def test_a_sheet_with_mistakes_imports_nothing_unless_told_to(club, bring_in, tmp_path):
    with pytest.raises(HasMistakes, match="Line 5: Standard is for 2 to 4"):
        bring_in(MISTAKEN)
    (path := tmp_path / "plays.csv").write_text(MISTAKEN)
    with pytest.raises(CommandError, match="Line 5"):
        call_command("import_plays", path, "--club=crag")
    assert (club.changes.count(), club.imports.count()) == (0, 0)
    report = bring_in(MISTAKEN, skip_invalid=True)
    assert (report.added, [one.name for one in report.new_players]) == (3, ["Ada", "Ben", "Cy"])


def test_an_import_is_undone_as_a_whole_and_can_be_made_again(club, bring_in):
    record = bring_in(REMATCHES).record
    log(club, "Ben", "Dev")
    for _twice in range(2):
        running.undo_import(record, None)
    assert winners(club) == ["Ben"]
    assert sorted(club.players.values_list("name", flat=True)) == ["Ben", "Dev"]
    assert bring_in(REMATCHES).added == 3
    assert first_difference(club) is None


@pytest.mark.parametrize("step", [1, -1])
def test_one_play_from_two_trackers_is_one_play(club, bring_in, step):
    files = [
        bgstats({1: "Ada", 2: "Ben"}, (71, 1, 2)),
        bgg((72, "Ben*", "Ada"), (71, "Ada*", "Ben")),
    ]
    for content in files[::step]:
        bring_in(content)
    assert (winners(club), club.players.count()) == (["Ada", "Ben"], 2)


def test_namesakes_stay_two_players_in_later_files(club, bring_in):
    people = {1: "Tom", 2: "Tom", 3: "Ada"}
    bring_in(bgstats(people, (71, 1, 2)))
    bring_in(bgstats(people, (72, 2, 3)))
    assert winners(club) == ["Tom", "Tom (2)"]


def test_the_browser_previews_then_takes_a_near_name_and_a_picked_winner(club, web):
    players.add_player(club, None, name="Marisol")
    pages = [upload(bgg((2, "Marisl", "Ben"))), upload(bgg((1, "Marisl*", "Ben")))]
    address = web.post("/c/crag/import/", {"file": pages}).url
    report = web.get(address).context["report"]
    assert (report.added, report.new_players[0]) == (1, ("Marisl", "Marisol"))
    assert not club.plays.exists()
    for _twice in range(2):
        web.post(address, {"same:Marisl": "Marisol", f"winner:{report.left_out[0].number}": 1})
    assert (winners(club), club.players.count()) == (["Marisol", "Ben"], 2)


def test_the_browser_asks_for_the_date_order(club, web):
    address = web.post("/c/crag/import/", {"file": upload(HEADER + "03/04/2025,Ada,Ben\n")}).url
    assert "03/04 is 3 April" in web.get(address).text
    web.post(address, {"date_order": "mdy"})
    assert str(club.plays.get().played_on) == "2025-03-04"


def test_the_api_previews_imports_and_undoes(club, api):
    def post(content, **fields):
        data = {"file": upload(content), **fields}
        return api.post("/api/v1/clubs/crag/imports/", data, format="multipart")

    players.add_player(club, None, name="Cyrus")
    assert post(MISTAKEN, dry_run=True).json()["mistakes"][0]["where"] == "Line 5"
    assert post(MISTAKEN).json()["errors"][0]["detail"].startswith("Line 5")
    assert post("").json()["errors"][0]["field"] == "file"
    reply = post(REMATCHES, **{"same_as.Cy": "Cyrus"})
    assert (reply.status_code, winners(club)[-1]) == (201, "Cyrus")
    assert api.post(f"/api/v1/clubs/crag/imports/{reply.json()['id']}/undo/").json()["undone"]
    assert not club.plays.exists()


@pytest.mark.parametrize(("path", "limit"), [("/c/crag/import/", 20), ("/login/", 1)])
def test_a_body_over_the_limit_is_refused_unread(web, path, limit):
    reply = web.post(path, {}, CONTENT_LENGTH=str((limit + 1) * 2**20))
    assert (reply.status_code, f"{limit} MB" in reply.text) == (413, True)


def test_a_slip_within_the_file_is_offered_its_commoner_spelling(club):
    sheet = HEADER + "2025-03-14,Ada.,Ben\n2025-03-15,Ada,Ben\n2025-03-16,Ada,Ben\n"
    source = Source(BytesIO(sheet.encode()))
    report = running.preview_import(club, source, Choices())
    assert report.new_players == [("Ada.", "Ada"), ("Ben", None), ("Ada", None)]
    running.import_file(club, source, Choices(same_as={"Ada.": "Ada"}), None, "")
    assert winners(club) == ["Ada"] * 3


def test_a_play_logged_by_hand_is_pointed_out_and_can_be_left_out(club, bring_in):
    log(club, "Ada", "Ben")
    report = running.preview_import(club, Source(BytesIO(REMATCHES.encode())), Choices())
    assert (report.added, [remark.where for remark in report.twins]) == (3, ["Line 2"])
    assert bring_in(REMATCHES, skip_twins=True).added == 2
    assert winners(club) == ["Ada", "Ada", "Cy"]


def test_undoing_two_overlapping_imports_leaves_nobody(club, bring_in):
    records = [bring_in(REMATCHES + more).record for more in ("", "2025-03-20,Dev,Ben\n")]
    for record in records:
        running.undo_import(record, None)
    assert not club.players.exists()


@pytest.mark.parametrize(
    ("sheet", "plays"),
    [
        (
            'Timestamp,When did you play?,Who won?,Who played?\n1/20/2025,1/13/2025,Bo,"Al, Bo"',
            ["2025-01-13, Standard: 1. Bo, 2. Al"],
        ),
        (
            "Date,Player 1,Player 2,Player 3,Player 4,Winner\n2025-01-13,Al,Bo,x,0,Bo",
            ["2025-01-13, Standard: 1. Bo, 2. Al"],
        ),
        ("Date,Al,Victor\n2025-01-13,3,0", ["2025-01-13, Standard: 1. Al (3), 2. Victor (0)"]),
        ("Date,Al,Bo\n2025-01-13,3*,1", ["2025-01-13, Standard: 1. Al (3), 2. Bo (1)"]),
        ("Date,Winner,Players\n2025-01-13,Al,Al v. Bo", ["2025-01-13, Standard: 1. Al, 2. Bo"]),
        (
            "Date,Winner,Loser\n2025-01-13,A,B\n,A,B\n2025-01-14,A,B\n,A,B",
            [f"2025-01-{day}, Standard: 1. A, 2. B" for day in (13, 13, 14, 14)],
        ),
    ],
)
def test_sheets_as_clubs_keep_them(club, bring_in, sheet, plays):
    bring_in(sheet)
    assert [play.summary for play in club.plays.order_by("pk")] == plays


@pytest.mark.parametrize("cell", ["2?", "2 (left early)", "O"])
def test_an_unclear_cell_never_unseats_a_player(bring_in, cell):
    with pytest.raises(HasMistakes, match="Line 2"):
        bring_in(f"Date,Ann,Bob,Cy\n2025-01-13,3,1,{cell}\n2025-01-14,1,3,")
