"""Sheets whose headings say little: what is read unaided, what is asked, and the answers."""

import shlex
from datetime import date
from io import BytesIO
from zoneinfo import ZoneInfo

import pytest

from tests.exchange.test_sheets_reading import items, plays, workbook
from tracker.exchange.answers import NameAnswers, SheetAnswers, read_columns
from tracker.exchange.readers.sheets import read_sheet
from tracker.exchange.reading import Found, LeftOut, OpenQuestions, Source, UnreadableFile

A, B, C, D = (f"2025-05-{day}" for day in (13, 16, 20, 27))
TWO = "Ivy* Raj; Raj* Ivy"
COUNTED = "Ivy=3 Raj=1; Ivy=0 Raj=3"

UNAIDED = {
    "winner by its cells": (
        f"Päivä,Eka,Toka,Paras|{A},Ivy,Raj,Ivy|{B},Mo,Ivy,Mo|{C},Raj,Mo,Mo",
        "Ivy* Raj; Mo* Ivy; Raj Mo*",
    ),
    "winner by a heading": (
        f"Date,Teal,Plum,Best|{A},Ivy,Raj,Teal|{B},Ivy,Raj,Plum",
        "Ivy* Raj; Ivy Raj*",
    ),
    "winner by an initial": (f"Date,Ivy,Raj,Mo,Winner|{A},x,x,,I|{B},,x,x,M", "Ivy* Raj; Raj Mo*"),
    "a loser on the left": (f"Date,L,W|{A},Raj,Ivy|{B},Ivy,Raj", TWO),
    "initials for names": (f"Date,P1,P2,Winner|{A},J,T,T|{B},T,J,J", "J T*; T J*"),
    "W and L as people": (f"Date,W,L|{A},3,1|{B},0,3", "W=3 L=1; W=0 L=3"),
    "counts beside names": (
        f"Dag,Hjemme,X,Y,Ude|{A},Ivy,3,1,Raj|{B},Raj,3,0,Ivy",
        "Ivy=3 Raj=1; Raj=3 Ivy=0",
    ),
    "no headings": (f"{A},Ivy,3,Raj,1|{B},Raj,3,Ivy,0", "Ivy=3 Raj=1; Raj=3 Ivy=0"),
    "a row each, in Czech": (
        f"Kolo,Den,Kdo,Kolik|1,{A},Ivy,3|1,{A},Raj,1|2,{A},Ivy,0|2,{A},Raj,3",
        COUNTED,
    ),
    "total points": (f"Play,Date,Player,Total score|1,{A},Ivy,3|1,{A},Raj,1", "Ivy=3 Raj=1"),
    "a word on each name": (f"Date,IvyPunktid,RajPunktid|{A},3,1|{B},0,3", COUNTED),
    "a shared surname": (f"Date,Ivy Lee,Raj Lee|{A},3,1", "Ivy Lee=3 Raj Lee=1"),
    "two rows of headings": (
        f"Date,Ivy,,Raj,|,Score,Place,Score,Place|{A},3,1,1,2",
        "Ivy=3#1 Raj=1#2",
    ),
    "a lead": (f"Date,Ivy,Raj,Ahead with|{A},3,1,2|{B},0,3,3|{C},3,2,1", f"{COUNTED}; Ivy=3 Raj=2"),
    "a person who only looks like one": (
        f"Date,Ivy,Raj,Mo|{A},3,2,1|{B},2,3,1|{C},3,0,0",
        "Ivy=3 Raj=2 Mo=1; Ivy=2 Raj=3 Mo=1; Ivy=3 Raj=0 Mo=0",
    ),
    "a person called Col": (f"Date,Ivy,Raj,Col|{A},3,,1|{B},,0,3", "Ivy=3 Col=1; Raj=0 Col=3"),
    "x for absent": (f"Date,Ivy,Raj,Mo|{A},3,1,x|{B},0,3,x", COUNTED),
    "a cross for one of two": (f"Date,Ivy,Raj|{A},x,|{B},,x", TWO),
    "a tally": (f"Date,Ivy,Raj|{A},1,0|{B},1,1|{C},3,1", "Ivy* Raj; Ivy Raj*; Ivy* Raj; Ivy* Raj"),
    "a tally, newest first": (
        f"Date,Ivy,Raj|{D},9,8|{C},9,7|{B},8,7|{A},8,6",
        "Ivy Raj*; Ivy* Raj; Ivy Raj*",
    ),
    "a score in one cell": (f"Date,P1,P2,Stand|{A},Ivy,Raj,3:1|{B},Ivy,Raj,0:3", COUNTED),
    "a score taken for a time": (
        f"Date,P1,P2,Score|{A},Ivy,Raj,03:01:00|{B},Ivy,Raj,00:03:00",
        COUNTED,
    ),
    "as in chess": (f"Date,Hvid,Sort,Udfald|{A},Ivy,Raj,1-0|{B},Raj,Ivy,0-1", "Ivy* Raj; Raj Ivy*"),
    "one or nought": (f"Date,P1,P2,Result|{A},Ivy,Raj,1|{B},Ivy,Raj,0", "Ivy* Raj; Ivy Raj*"),
    "half places": (f"Date,Player,Place|{A},Ivy,1|{A},Raj,2.5|{A},Mo,2.5", "Ivy#1 Raj#2 Mo#2"),
    "shared places": (f"Date,Ivy,Raj,Mo|{A},1st,=2nd,=2nd", "Ivy#1 Raj#2 Mo#2"),
    "places as headings": (f"Fecha,1º,2º,3º|{A},Ivy,Raj,Mo", "Ivy#1 Raj#2 Mo#3"),
    "the others": (f"Date,Winner,Runner-up,Others|{A},Ivy,Raj,Mo & Lu", "Ivy* Raj#2 Mo#3 Lu#3"),
    "parallel lists": (
        f"Date,Players,Ranks|{A},Ivy;Raj,2;1|{B},Ivy;Raj;Mo,1;3;2",
        "Ivy#2 Raj#1; Ivy#1 Raj#3 Mo#2",
    ),
    "a count after each name": (
        f"Date,Winner,Loser|{A},Ivy 3,Raj 1|{B},Raj 3,Ivy 0",
        "Ivy*=3 Raj=1; Raj*=3 Ivy=0",
    ),
    "numbered bots": (
        f"Date,Winner,Loser|{A},Bot 3,Bot 1|{B},Bot 1,Bot 2",
        "Bot 3* Bot 1; Bot 1* Bot 2",
    ),
    "sentences": (
        f"Date,Result,Sky|{A},Ivy beat Raj 3-1,Grey|{B},Raj beat Ivy,Blue",
        "Ivy*=3 Raj=1; Raj* Ivy",
    ),
    "a diary": ("13 May 2025: Ivy 3, Raj 1|16 May 2025: Ivy 0, Raj 3", COUNTED),
    "words for unknown people": (f"Date,P1,P2,P3,Winner|{A},N.N.,Ivy,Gast,Ivy", "N.N.? Ivy* Gast?"),
    "people down the side": (f"Who,{A},{B},{C}|Ivy,3,0,3|Raj,1,3,2", f"{COUNTED}; Ivy=3 Raj=2"),
    "a block for each play": (
        f"Game 1,{A}|Player,Score|Ivy,3|Raj,1||Game 2,{B}|Player,Score|Ivy,0|Raj,3",
        COUNTED,
    ),
    "side by side": (f"Date,Ivy,Raj,,Date,Ivy,Raj|{A},3,1,,{B},0,3", COUNTED),
    "standings beside": (
        f"Date,Winner,Loser,,Player,Wins|{A},Ivy,Raj,,Ivy,1|{B},Raj,Ivy,,Raj,1|,,,,Mo,0",
        TWO,
    ),
    "everyone against everyone": (
        f"Cup {A}|,Ivy,Raj,Mo|Ivy,,3-1,0-3|Raj,1-3,,|Mo,3-0,,",
        "Ivy=3 Raj=1; Ivy=0 Mo=3",
    ),
    "who claimed each column": (
        f"Date,{','.join(map(str, range(2, 13)))}|{A},Ivy,,,Raj,Ivy,Ivy,,,,,",
        "Ivy:(2,6,7) Raj:(5,)",
    ),
    "ditto marks": (f'Date\tWinner\tLoser|{A}\tIvy\tRaj|"\tRaj\tIvy', TWO),
    "the sender of a form": (f"Name,Date,Winner,Opponent|Raj,{A},Ivy,Raj|Raj,{B},Raj,Ivy", TWO),
    "fixtures to come": (
        f"Date,Home,Away,Score,State|{A},Ivy,Raj,3-1,|{B},Ivy,Raj,,To play",
        "Ivy=3 Raj=1",
    ),
    "totals in any language": (f"Date,Ivy,Raj|{A},3,1|{B},0,3|Yhteensä,3,4", COUNTED),
}


@pytest.mark.parametrize(("sheet", "expected"), UNAIDED.values(), ids=UNAIDED)
def test_read_unaided(sheet, expected):
    assert plays(sheet) == expected


def answered(flags):
    """The options that these flags of the command stand for."""
    words = shlex.split(flags)
    given = {name[2:]: value for name, value in zip(words[::2], words[1::2], strict=True)}
    columns = read_columns(
        v for name, v in zip(words[::2], words[1::2], strict=True) if name == "--column"
    )
    given |= {"date": date.fromisoformat(given["date"])} if "date" in given else {}
    given |= {"year": int(given["year"])} if "year" in given else {}
    return {"answers": SheetAnswers.of(given, columns)}


ASKED = {
    "which is the winner": (
        f"Date,Kalah,Menang|{A},Raj,Ivy|{B},Ivy,Raj",
        "“Kalah”",
        "--column Kalah=loser",
        "Raj Ivy*; Ivy Raj*",
    ),
    "the loser's score": (
        f"Date,Winner,Loser,Pts|{A},Ivy,Raj,2|{B},Raj,Ivy,0",
        "“Pts”",
        "--column Pts=loser-count",
        "Ivy* Raj=2; Raj* Ivy=0",
    ),
    "a rank that is none": (
        f"Play,Date,Name,Rank,Score|1,{A},Ivy,2,3|1,{A},Raj,1,1|2,{B},Ivy,1,0|2,{B},Raj,2,3",
        "“Rank”",
        "--column Rank=turn-order",
        "Ivy=3>2 Raj=1>1; Ivy=0>1 Raj=3>2",
    ),
    "winner or starter": (
        f"Date,P1,P2,Alku,Loppu|{A},Ivy,Raj,Raj,Ivy|{B},Ivy,Raj,Raj,Raj",
        "“Loppu”",
        "--column Loppu=winner",
        "Ivy* Raj; Ivy Raj*",
    ),
    "places or counts": (
        f"Date,Ivy,Raj,Mo|{A},1,2,3",
        "“Ivy”",
        "--column Ivy=place --column Raj=place --column Mo=place",
        "Ivy#1 Raj#2 Mo#3",
    ),
    "league points": (
        f"Date,P1,Score 1,P2,Score 2|{A},Ivy,10,Raj,6|{B},Ivy,6,Raj,10",
        "“Score 1”",
        "--column 'Score 1=points' --column 'Score 2=points'",
        "Ivy* Raj; Ivy Raj*",
    ),
    "an order of finishing": (
        f"Date,Players|{A},Ivy / Raj|{B},Raj / Ivy",
        "“Players”",
        "--column Players=place",
        "Ivy#1 Raj#2; Raj#1 Ivy#2",
    ),
    "one more seat": (
        f"Date,Winner,Loser,Tercer|{A},Ivy,Raj,Mo|{B},Mo,Ivy,Raj",
        "“Tercer”",
        "--column Tercer=ignore",
        "Ivy* Raj; Mo* Ivy",
    ),
    "a place or a player": (
        f"Dag,Vem,Var,Slut|{A},Ivy,Inn,3:1|{B},Raj,Hall,3:0|{C},Ivy,Inn,0:3",
        "“Var”",
        "--column Var=player",
        "Ivy=3 Inn=1; Raj=3 Hall=0; Ivy=0 Inn=3",
    ),
    "whose log": (
        f"Date,Against,Outcome|{A},Raj,won|{B},Raj,lost",
        "Whose log",
        "--me Ivy",
        "Ivy* Raj; Ivy Raj*",
    ),
    "only winners": (f"Date,Winner|{A},Ivy|{B},Raj", "Who else", "--against everyone", TWO),
    "no dates": ("Ivy,Raj|3,1|0,3", "no dates", f"--date {A}", COUNTED),
    "no year": ("Date,Ivy,Raj|13 May,3,1|16 May,0,3", "“13 May”", "--year 2025", COUNTED),
    "a longer game": (
        f"Date,Ivy,Raj|{A},4,3|{B},3,4",
        "variant",
        "--variant four-columns",
        "Ivy=4 Raj=3; Ivy=3 Raj=4",
    ),
}


@pytest.mark.parametrize(("sheet", "subject", "flags", "expected"), ASKED.values(), ids=ASKED)
def test_asked_once_and_read_when_answered(sheet, subject, flags, expected):
    with pytest.raises(OpenQuestions) as asked:
        items(sheet)
    [question] = asked.value.questions
    assert subject in question.text
    offered = [way.split()[0] for way in question.ways_to_answer]
    assert flags in question.ways_to_answer or (
        not question.options and flags.split()[0] in offered
    )
    assert plays(sheet, **answered(flags)) == expected


@pytest.mark.parametrize(
    ("sheet", "flags", "expected"),
    [
        (f"Date,Ivy,Raj,Mo|{A},1,2,3", "--column b=place", "Ivy#1 Raj#2 Mo#3"),
        (f"Date,Ivy,Raj,Tea|{A},3,1,2", "--column tea=ignore", "Ivy=3 Raj=1"),
        (f"Date,Winner,Loser|{A},Ivy,Raj", "--column Winner=loser --column C=winner", "Raj* Ivy"),
        (f"Date,Ivy,Raj|{A},2,1", "--column Ivy=wins", "Ivy* Raj; Ivy* Raj; Ivy Raj*"),
        (f"Date,Name,Won|{A},Raj,y|{B},Mo,n", "--column Name=player --me Ivy", "Ivy* Raj; Ivy Mo*"),
    ],
)
def test_any_role_can_be_overruled(sheet, flags, expected):
    assert plays(sheet, **answered(flags)) == expected


def test_an_answer_about_no_column_lists_the_columns():
    with pytest.raises(
        UnreadableFile, match=r"no column “Loserr”\. It has “Date”, “Winner”, “Loser”"
    ):
        items(f"Date,Winner,Loser|{A},Ivy,Raj", **answered("--column Loserr=loser"))


@pytest.mark.parametrize(
    "sheet",
    [
        f"Date,P1,P2,Winner|{A},Ivy,Raj,Bean|{B},Mo,Ivy,Bean",
        f"Date,Winner,Players|{A},Bean,Ivy & Raj|{B},Mo,Mo & Ivy|{C},Raj,Raj & Mo",
    ],
)
def test_a_winner_who_is_not_at_the_table_is_asked_about_and_never_seated(sheet):
    reading = read_sheet(Source(BytesIO(sheet.replace("|", "\n").encode())))
    seated = {s.name for one in reading.items if isinstance(one, Found) for s in one.draft.players}
    assert "Bean" not in seated
    assert reading.questions[0].ways_to_answer[0] == "--same Bean Ivy"
    assert plays(sheet, names=NameAnswers({"Bean": "Ivy"})).startswith("Ivy* Raj;")


@pytest.mark.parametrize(
    ("written", "day"),
    [
        ("2025-05-17T02:30:00Z", 16),
        ("2025-05-17 02:30 UTC", 16),
        ("Sat May 17 2025 04:30:00 GMT+0200 (CEST)", 16),
        ("1747449000", 16),
        ("2025-05-16T23:30:00-08:00", 17),
        ("2025-05-17T00:00:00Z", 17),
        ("2025-05-17 02:30", 17),
        ("2025-05-17_02-30-00", 17),
        ("lördag 17 maj 2025", 17),
        ("17.5.2025 19.30", 17),
    ],
)
def test_a_time_with_a_zone_falls_on_the_clubs_day(written, day):
    [found] = items(f"Date;Winner;Loser|{written};Ivy;Raj", zone=ZoneInfo("America/Denver"))
    assert found.draft.played_on == date(2025, 5, day)


def test_dates_without_years_run_on_from_the_titles():
    read = items("Winter 2024/25|Date,Winner,Loser|20 Dec,Ivy,Raj|10 Jan,Raj,Ivy")
    assert [str(one.draft.played_on) for one in read] == ["2024-12-20", "2025-01-10"]


def test_dates_come_from_another_tab_by_the_plays_number():
    first, second, note = items(
        workbook(
            Nights=[["Match", "Day"], [7, A], [8, B]],
            Scores=[
                ["Match", "Who", "Pts"],
                [7, "Ivy", 3],
                [7, "Raj", 1],
                [8, "Ivy", 0],
                [8, "Raj", 3],
            ],
        )
    )
    assert [str(one.draft.played_on) for one in (first, second)] == [A, B]
    assert note == LeftOut("Worksheet “Nights”", "It gives the dates of the plays.")


def test_the_reading_names_each_columns_role():
    sheet = f"Our club\nDate,Ivy,Raj,Snack\n{A},3,1,nuts"
    [table] = read_sheet(Source(BytesIO(sheet.encode()))).tables
    assert [column.role for column in table.columns] == ["date", "person", "person", "ignore"]
    assert (table.heading_row, table.ignored, table.rows) == (2, ["Snack"], ["Line 3"])
