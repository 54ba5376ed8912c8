"""A sheet that comes again: longer, edited, or read better than before."""

import json
import re
from datetime import date
from io import BytesIO, StringIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.db import transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.exchange.test_sheets_guessing import ASKED, UNAIDED, answered
from tests.factories import log, make_club, make_season, player
from tracker.exchange.answers import SheetAnswers
from tracker.exchange.formats import export
from tracker.exchange.importing import running
from tracker.exchange.importing.correcting import in_words
from tracker.exchange.importing.progress import Stage
from tracker.exchange.importing.report import Choices, HasMistakes, PreviewOutdated
from tracker.exchange.reading import OpenQuestions, Source, UnreadableFile
from tracker.exchange.roles import ColumnRole
from tracker.plays import players, recording
from tracker.plays.drafts import facts_of
from tracker.rankings.rating.verifying import first_difference

A, B, C = (f"2025-03-{day}" for day in (14, 21, 28))
SHEET = f"Date,Winner,Loser|{A},Ivy,Raj|{B},Raj,Mo|{C},Mo,Ivy"


def source(sheet, flags=""):
    return Source(BytesIO(sheet.replace("|", "\n").encode()), **answered(flags))


def bring(club, sheet, flags="", name="log.csv", **choices):
    return running.import_file(club, source(sheet, flags), Choices(**choices), None, name)


def stored(club):
    plays = club.plays.order_by("played_on", "position").with_seats()
    return [in_words(facts_of(p), [(s.player, s.finish) for s in p.seats.all()]) for p in plays]


def names(club):
    return sorted(club.players.regulars().values_list("name", flat=True))


EDITS = {
    "the winner": (f"{B},Raj,Mo", f"{B},Mo,Raj", f"{B}: 1. Mo, 2. Raj"),
    "a name": (f"{B},Raj,Mo", f"{B},Raj,Lu", f"{B}: 1. Raj, 2. Lu"),
    "the date": (f"{B},Raj,Mo", "2025-03-22,Raj,Mo", "2025-03-22: 1. Raj, 2. Mo"),
}


@pytest.mark.parametrize(("old", "new", "corrected"), EDITS.values(), ids=EDITS)
def test_an_edited_row_is_offered_and_corrected_only_on_request(club, old, new, corrected):
    bring(club, SHEET)
    before, edited = stored(club), SHEET.replace(old, new)
    report = bring(club, edited)
    assert ([(edit.where, edit.now) for edit in report.edits], stored(club)) == (
        [("Line 3", corrected)],
        before,
    )
    record = bring(club, edited, other_edits="correct").record
    assert stored(club) == [before[0], corrected, before[2]]
    assert not bring(club, edited).edits
    running.undo_import(record, None)
    assert (stored(club), bring(club, SHEET).added, first_difference(club)) == (before, 0, None)
    assert bring(club, edited, other_edits="add").added == 1


def test_an_edited_place_is_offered_although_the_key_is_the_same(club):
    bring(club, f"Date,1st,2nd,3rd|{A},Ivy,Raj,Mo")
    bring(club, f"Date,1st,2nd,3rd|{A},Mo,Raj,Ivy", other_edits="correct")
    assert stored(club) == [f"{A}: 1. Mo, 2. Raj, 3. Ivy"]


def test_a_correction_drops_the_mistyped_player_and_keeps_the_notes(club):
    bring(club, f"Date,Winner,Loser,Notes|{A},Jonh,Raj,close")
    bring(club, f"Date,Winner,Loser|{A},John,Raj", name="other.csv", other_edits="correct")
    assert (names(club), club.plays.get().notes) == (["John", "Raj"], "close")


def test_after_a_correction_the_old_result_can_really_happen(club):
    bring(club, SHEET)
    edited = SHEET.replace(f"{C},Mo,Ivy", f"{C},Ivy,Mo")
    bring(club, edited, other_edits="correct")
    assert bring(club, f"{edited}|{C},Mo,Ivy").added == 1


@pytest.mark.parametrize(
    "later",
    [
        f"{SHEET}|{C},Ivy,Mo",
        f"Date,Winner,Loser|{B},Raj,Mo|{C},Mo,Ivy|2025-04-04,Ivy,Raj",
        f"Date,Winner,Loser|{C},Ivy,Mo",
    ],
    ids=["a rematch", "the oldest row dropped", "another sheet of that night"],
)
def test_a_new_play_is_not_taken_for_an_edit(club, later):
    bring(club, SHEET)
    report = bring(club, later, name="later.csv")
    assert (report.added, report.edits) == (1, [])


def test_a_deleted_play_stays_deleted_when_its_row_is_edited(club):
    bring(club, SHEET)
    recording.delete_play(club.plays.get(played_on=B), None)
    assert not bring(club, SHEET.replace("Raj,Mo", "Mo,Raj"), other_edits="correct").adds_anything


# Each with a plain sheet that gives the plays, and so the keys, that release 1.0.0 made of it.
MISREAD = {
    "a helper": (
        f"Date,Ivy,Raj,Winning margin|{A},3,1,2",
        f"Date,Players|{A},Ivy (3) & Raj (1) & Winning margin (2)",
        "",
    ),
    "joined headings": (
        f"Date,IvyScore,RajScore|{A},3,1",
        f"Date,P1,P2,Score|{A},IvyScore,RajScore,3-1",
        "",
    ),
    "dropped counts": (
        f"Date,Player,Total points,Won|{A},Ivy,3,y|{A},Raj,1,n",
        f"Date,Winner,Loser|{A},Ivy,Raj",
        "",
    ),
    "an own log": (f"Date,Opponent,Result|{A},Raj,L", f"Date,P1,P2,Winner|{A},L,Raj,L", "--me Ivy"),
    "a tally": (
        f"Date,Ivy,Raj|{A},2,1|{B},3,1",
        f"Date,P1,P2,Score|{B},Ivy,Raj,3-1",
        "--column Ivy=tally",
    ),
}


@pytest.mark.parametrize(("sheet", "as_misread", "flags"), MISREAD.values(), ids=MISREAD)
def test_a_row_that_was_misread_is_recognised_and_can_be_put_right(club, sheet, as_misread, flags):
    bring(club, as_misread, name="old.csv")
    club.imports.update(answers={})
    report = bring(club, sheet, flags)
    assert (report.added, report.already_present, len(report.edits)) == (0, 1, 1)
    bring(club, sheet, flags, other_edits="correct")
    bring(fresh := make_club("fresh"), sheet, flags)
    assert (stored(club), names(club)) == (stored(fresh), ["Ivy", "Raj"])


def test_a_row_whose_winner_was_not_read_before_is_the_same_play(club):
    bring(club, f"Date,Ivy,Raj|{A},3,1", name="old.csv")
    club.imports.update(answers={})
    report = bring(club, f"Date,Ivy,Raj,Paras|{A},3,1,Ivy", "--column Paras=winner")
    assert (report.added, report.already_present, report.edits) == (0, 1, [])


def test_a_timestamp_that_was_kept_on_its_own_day_is_recognised(club):
    sheet = "Date,Winner,Loser|2025-03-15T02:00Z,Ivy,Raj"
    bring(club, sheet)
    club.timezone = "America/Denver"
    report = bring(club, sheet, other_edits="correct")
    assert (report.added, stored(club)) == (0, [f"{A}: 1. Ivy, 2. Raj"])


@pytest.mark.parametrize("kind", sorted(ASKED.keys() - {"no dates"}))
def test_a_longer_sheet_asks_nothing(club, kind):
    sheet, _subject, flags, _expected = ASKED[kind]
    first = bring(club, sheet, flags)
    rows = sheet.split("|")[1:]
    more = [row.replace("2025-05", "2025-06").replace("May", "June") for row in rows]
    assert bring(club, "|".join([sheet, *more])).added == first.added


def test_undated_rows_keep_their_date_and_only_new_ones_ask(club):
    sheet = "Ivy,Raj|3,1|0,3|3,2"
    bring(club, sheet, f"--date {A}")
    assert bring(club, sheet).already_present == 3
    with pytest.raises(OpenQuestions, match="new plays have no date"):
        bring(club, f"{sheet}|3,1")
    bring(club, f"{sheet}|3,1", f"--date {B}")
    assert [play[:10] for play in stored(club)] == [A, A, A, B]


def test_someone_elses_log_with_the_same_headings_is_asked_about(club):
    bring(club, f"Date,Opponent,Result|{A},Raj,W", "--me Ivy")
    with pytest.raises(OpenQuestions, match="Whose log"):
        bring(club, f"Date,Opponent,Result|{B},Mo,L")


def test_names_are_remembered_until_undone_or_anonymised(club):
    sheet = f"Date,P1,P2,Winner|{A},Ivy,Chum,Bean"
    record = bring(club, sheet, same_as={"Bean": "Ivy"}, guests=["Chum"]).record
    later = bring(club, f"{sheet}|{B},Chum,Ivy,Bean").record
    assert stored(club)[1] == f"{B}: 1. Ivy, 2. Chum (guest)"
    running.undo_import(later, None)
    players.anonymise_player(player(club, "Ivy"), None)
    record.refresh_from_db()
    assert record.answers == {}


def test_a_slip_is_offered_the_commoner_name_but_never_an_opponent(club):
    sheet = f"Date,Winner,Loser|{A},Jonh,Maria|{B},John,Marie|{C},John,Maria|{C},Marie,Maria"
    report = running.preview_import(club, source(sheet), Choices())
    assert [one for one in report.new_players if one.near_match] == [("Jonh", "John")]
    bring(club, sheet, same_as={"Jonh": "John"})
    assert names(club) == ["John", "Maria", "Marie"]


def test_a_twin_has_as_many_guests_and_may_come_from_another_file(club):
    bring(club, f"Date,Winner,Losers|{A},Ivy,Guest & Guest")
    other = f"Date,Players|{A},Ivy (3) & Guest (1)|{A},Ivy (3) & Guest (1) & Guest (0)"
    report = bring(club, other, name="other.csv", skip_twins=True)
    assert (report.added, [remark.where for remark in report.left_out]) == (1, ["Line 3"])


def test_settings_come_in_after_an_undone_import_and_undo_names_the_seasons(club, web):
    origin = make_club("origin", champion_min_plays=9)
    log(origin, "Ivy", "Raj")
    make_season(origin)
    content = b"".join(export(origin, "json"))
    running.undo_import(bring(club, SHEET).record, None)
    running.import_file(club, Source(BytesIO(content)), Choices(), None, "club.json")
    club.refresh_from_db()
    assert club.champion_min_plays == 9
    assert "Take back 1 play and 1 season?" in web.get("/c/crag/import/").text


def test_an_import_that_would_differ_from_its_preview_is_not_made(club):
    seal = running.preview_import(club, source(SHEET), Choices()).seal
    with pytest.raises(PreviewOutdated):
        bring(club, SHEET, same_as={"Mo": "Maureen"}, previewed=seal)
    assert bring(club, SHEET, previewed=seal).added == 3


SHEETS = [sheet for sheet, *_rest in [*UNAIDED.values(), *ASKED.values()]]
NAMES = st.sampled_from(["Ivy", "Raj", "Mo", "Lu", "ivy", "Guest"])


@settings(max_examples=40, suppress_health_check=list(HealthCheck))
@given(
    earlier=st.sampled_from(SHEETS),
    sheet=st.sampled_from(SHEETS),
    columns=st.dictionaries(st.sampled_from("BCD"), st.sampled_from(ColumnRole), max_size=1),
    choices=st.builds(
        Choices,
        skip_invalid=st.just(True),
        same_as=st.dictionaries(NAMES, NAMES, max_size=2),
        skip_twins=st.booleans(),
        guests=st.lists(NAMES, max_size=1),
        other_edits=st.sampled_from(["", "correct", "add"]),
    ),
)
def test_the_preview_is_the_result(club, earlier, sheet, columns, choices):
    answers = SheetAnswers(columns, date=date(2025, 5, 13), year=2025, me="Lu", against="guest")

    def outcome(run, text):
        try:
            return run(Source(BytesIO(text.replace("|", "\n").encode()), answers=answers))
        except UnreadableFile as refusal:
            return refusal.message

    with transaction.atomic():
        for text in (earlier, sheet.replace("Raj", "Mo", 1)):
            outcome(lambda file: running.import_file(club, file, Choices(True), None, "a"), text)
        before, known = stored(club), names(club)
        preview = outcome(lambda file: running.preview_import(club, file, choices), sheet)
        result = outcome(lambda file: running.import_file(club, file, choices, None, "a"), sheet)
        if isinstance(preview, str):
            assert (result, stored(club)) == (preview, before)
        else:
            for edit in (edit for edit in preview.edits if edit.answer == "correct"):
                before[before.index(edit.was)] = edit.now
            shown = [in_words(play.facts, play.by_place()) for play in preview.sample]
            assert sorted(stored(club)) == sorted(before + shown)
            assert set(names(club)) - set(known) == {one.name for one in preview.new_players}
            assert (result.seal, result.already_present) == (preview.seal, preview.already_present)
        transaction.set_rollback(True)


def run_command(tmp_path, sheet, *flags):
    (path := tmp_path / "log.csv").write_text(sheet.replace("|", "\n"))
    out = StringIO()
    try:
        call_command("import_plays", str(path), "--club=crag", *flags, stdout=out)
    except CommandError as refusal:
        return out.getvalue(), str(refusal)
    return out.getvalue(), None


def test_the_command_shows_the_reading_asks_and_takes_the_answer(club, tmp_path):
    sheet = f"Date,Winner,Loser,Pts,Sky|{A},Ivy,Raj,2,grey|{B},Raj,Ivy,0,blue"
    out, refusal = run_command(tmp_path, sheet)
    assert ("[winner]" in out, "Ignored columns: Sky" in out) == (True, True)
    assert "\n  --column Pts=loser-count" in refusal
    out, refusal = run_command(tmp_path, sheet, "--json", "--skip-invalid")
    assert (json.loads(out)["questions"][0]["subjects"], bool(refusal)) == (["Pts"], True)
    out, refusal = run_command(tmp_path, sheet, "--column=Pts=loser-count", "--dry-run")
    assert (f"→ {A}: 1. Ivy, 2. Raj (2)" in out, refusal, stored(club)) == (True, None, [])


def test_the_api_asks_and_takes_the_same_answers(club, api, tmp_path):
    sheet = "Opponent,Result,Sky|Chum,W,1|Raj,L,2"

    def post(**fields):
        file = SimpleUploadedFile("log.csv", sheet.replace("|", "\n").encode())
        return api.post("/api/v1/clubs/crag/imports/", {"file": file, **fields}, format="multipart")

    assert [error["field"] for error in post().json()["errors"]] == ["me", "date"]
    assert post(column="Sky=cloud").json()["errors"][0]["field"] == "column"
    reply = post(me="Ivy", date=A, guest=["Chum"], column=["Sky=notes"], dry_run=True).json()
    flags = ["--me=Ivy", f"--date={A}", "--guest=Chum", "--column=Sky=notes", "--dry-run", "--json"]
    assert reply == json.loads(run_command(tmp_path, sheet, *flags)[0])
    assert [column["role"] for column in reply["columns"]] == ["opponent", "result", "notes"]


def test_pasted_rows_are_previewed_and_a_changed_answer_is_shown_before_it_is_stored(club, web):
    page = web.post(
        "/c/crag/import/", {"rows": SHEET.replace(",", "\t").replace("|", "\r\n")}, follow=True
    )
    address, seal = page.request["PATH_INFO"], page.context["report"].seal
    page = web.post(address, {"previewed": seal, "same:Mo": "~guest"})
    assert ("no longer what was shown" in page.text, stored(club)) == (True, [])
    web.post(address, {"previewed": page.context["report"].seal, "same:Mo": "~guest"})
    assert names(club) == ["Ivy", "Raj"]


@pytest.mark.parametrize(
    "query",
    [
        "date=never",
        "year=99999",
        "role:Z=date",
        "role:B=x",
        "heading_row=77",
        "edit:x=correct",
        "me=%00",
    ],
)
def test_a_mangled_address_is_still_a_page(club, web, query):
    upload = club.uploads.create(file_name="a.csv", content=SHEET.replace("|", "\n").encode())
    assert web.get(f"/c/crag/import/preview/{upload.pk}/?{query}").status_code == 200


@pytest.mark.parametrize("skip", [False, True])
def test_a_hopeless_file_is_not_read_to_its_end(club, skip):
    with pytest.raises(HasMistakes) as refused:
        bring(club, "Date,Winner,Loser" + f"|{A},Ivy,Ivy|never,Ivy,Raj" * 20_000, skip_invalid=skip)
    report = refused.value.report
    assert (report.is_cut_short, report.mistakes[0].where) == (True, "Line 2")
    assert report.mistakes.total <= 5000


def test_another_nights_undated_sheet_is_not_taken_for_the_last(club):
    bring(club, "Winner,Loser|Ivy,Raj|Raj,Ivy|Ivy,Raj|Ivy,Raj", f"--date {A}")
    assert bring(club, "Winner,Loser|Raj,Ivy|Raj,Ivy|Ivy,Raj", f"--date {B}").added == 3


def test_rows_keep_their_year_when_the_oldest_are_dropped(club):
    bring(club, "Date,Winner,Loser|15 Dec,Ivy,Raj|14 Jan,Raj,Ivy|20 Feb,Mo,Ivy", "--year 2024")
    bring(club, "Date,Winner,Loser|20 Mar,Ivy,Mo|20 Feb,Mo,Ivy|14 Jan,Raj,Ivy")
    assert [play[:7] for play in stored(club)] == ["2024-12", "2025-01", "2025-02", "2025-03"]


def test_a_misspelt_winner_is_not_seated_even_if_the_slip_recurs(club):
    rows = ["John & Mo,John", "Jonh & Mo,Mo", "John & Mo,Jonh", "John & Mo,Mo"]
    with pytest.raises(HasMistakes, match="--same Jonh John"):
        bring(club, "Date,Players,Winner" + "".join(f"|{A},{row}" for row in rows))


@pytest.mark.parametrize(("old", "new"), [("2025", "2024"), (r"\b(Ivy|Raj|Mo)\b", r"\1 Lee")])
def test_a_sheet_changed_in_every_row_is_not_doubled(club, old, new):
    sheet = f"{SHEET}|{C},Ivy,Mo|{C},Raj,Ivy"
    bring(club, sheet)
    report = bring(club, re.sub(old, new, sheet))
    assert (report.added, len(report.edits)) == (0, 5)


def test_an_opponent_cannot_be_the_keeper_of_the_log(club):
    with pytest.raises(OpenQuestions, match="Ivy is one of the opponents"):
        bring(club, f"Date,Opponent,Result|{A},Ivy,W|{A},Raj,L|{A},Ivy,W", "--me Ivy")


def test_words_that_are_no_table_are_refused(club):
    with pytest.raises(UnreadableFile):
        bring(club, "hello there")


@pytest.mark.parametrize("times", [1, 3])
def test_a_player_added_while_the_file_is_read_is_not_added_twice(club, times):
    newcomers = ["Ivy", "Raj", "Mo"][:times]

    def meanwhile(stage, done, total):
        if stage is Stage.CHECKING and newcomers:
            players.add_player(club, None, name=newcomers.pop())

    running.import_file(club, source(SHEET), Choices(), None, "log.csv", meanwhile)
    assert (names(club), club.plays.count()) == (["Ivy", "Mo", "Raj"], 3)
