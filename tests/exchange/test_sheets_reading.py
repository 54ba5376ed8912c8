from datetime import date, datetime
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook
from openpyxl.utils.datetime import MAC_EPOCH

from tracker.exchange import reading
from tracker.exchange.readers.sheets import read_sheet
from tracker.exchange.reading import Found, LeftOut, Mistake, Source, UnreadableFile

A, B = "2025-05-02", "2025-05-16"


def items(content, **options):
    """In text, | stands for a line break."""
    data = content.replace("|", "\n").encode() if isinstance(content, str) else content
    return list(read_sheet(Source(BytesIO(data), **options)).items)


def describe(seat):
    marks = "*" * seat.winner + "?" * seat.guest
    details = {"=": seat.columns_claimed, ":": seat.columns, "#": seat.place, ">": seat.turn_order}
    stated = "".join(f"{sign}{value}" for sign, value in details.items() if value is not None)
    return seat.name + marks + stated.replace(" ", "")


def plays(content, **options):
    """Each play in short: * won, ? guest, =count, :columns, #place, >turn."""
    read = [item for item in items(content, **options) if not isinstance(item, LeftOut)]
    assert [item for item in read if isinstance(item, Mistake)] == []
    return "; ".join(" ".join(map(describe, item.draft.players)) for item in read)


def refusal(content, **options):
    with pytest.raises(UnreadableFile) as caught:
        items(content, **options)
    return caught.value


def workbook(epoch=None, **sheets):
    book = Workbook()
    book.remove(book.active)
    book.epoch = epoch or book.epoch
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file := BytesIO())
    return file.getvalue()


def zipped(parts):
    with ZipFile(file := BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def unzipped(data):
    with ZipFile(BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


BOOK = workbook(Log=[["Date", "Ivy", "Raj"], [date(2025, 5, 2), 3, 1.0], [B, 0, 4]])
TWO = "Ivy* Raj; Raj* Ivy"
LAYOUTS = [
    # A row per player
    (f"Game,Date,Name,Won|1,{A},Ivy,x|1,{A},Raj,|1,{B},Raj,TRUE|1,{B},Ivy,FALSE", TWO),
    (f"Play,Date,Player,Result|1,{A},Ivy,W|,,Raj,L|2,{A},Raj,Win|,,Ivy,Loss", TWO),
    (f"Play,Date,Player,Won|1,{A},Ivy,1|2,{A},Raj,1.0|1.0,{A},Raj,0|2,{A},Ivy,0", TWO),
    (f"Date,Player,Won|{A},Ivy,y|{A},Raj,n|{A},Raj,y|{A},Ivy,n", TWO),
    (f"ID,Date,Player,Won|1,{A},Ivy,y|2,{A},Raj,n|3,{A},Raj,y|4,{A},Ivy,n", TWO),
    (f"Date,Player,Won|{A},Ivy,y|,Raj,|,Mo,|{A},Lu,|,Raj,y", "Ivy* Raj Mo; Lu Raj*"),
    (f"Date,Player,Won|{A},Ivy,y|{A},Raj,||{A},Mo,|{A},Lu,|{A},Al,y", "Ivy* Raj; Mo Lu Al*"),
    (f"Date,Player,Won|{A},Ivy,y|{A},Raj,|Date,Player,Won|{B},Raj,y|{B},Ivy,", TWO),
    (f"Date,Player,Rank|{A},Ivy,1st|{A},Raj,2.|{A},Mo,=2", "Ivy#1 Raj#2 Mo#2"),
    (f"Play,Date,Player,Winner|1,{A},Ivy,Raj|1,{A},Raj,Raj", "Ivy Raj*"),
    (f"Date,Player,Columns|{A},Ivy,3|{A},Raj,2", "Ivy=3 Raj=2"),
    (f"Date,Player,Columns|{A},Ivy,4 5 9|{A},Raj,2", "Ivy:(4,5,9) Raj:(2,)"),
    # Numbered players
    (f"Date,P1,P1 Score,P2,P2 Score|{A},Ivy,3.0,Raj,", "Ivy=3 Raj"),
    (f"Date,Player A,Player B,Score A,Score B|{A},Ivy,Raj,3E+00,１", "Ivy=3 Raj=1"),
    (f"Date,Player,Score,Player,Score|{A},Ivy,3,Raj,1", "Ivy=3 Raj=1"),
    (f"date,player1,player2,winner|{A},Ivy,Raj,ivy|{A},Ivy,Raj,2", "Ivy* Raj; Ivy Raj*"),
    (f"Date,Player 1,Player 2,Score,First player|{A},Ivy,Raj,1-3,Raj", "Ivy=1 Raj=3>1"),
    (f"Date,1st,2nd,3rd|{A},Ivy,Raj,Mo|{A},Mo,Ivy & Raj,", "Ivy#1 Raj#2 Mo#3; Mo#1 Ivy#2 Raj#2"),
    (f"Date,Winner,Runner-up,Third|{A},Ivy,Raj,Mo", "Ivy* Raj#2 Mo#3"),
    (f"Date,Player,Opponent,Result|{A},Ivy,Raj,W|{A},Ivy,Raj,L", "Ivy* Raj; Ivy Raj*"),
    # A column per person
    (f"Date,Ivy,Raj,Mo,Minutes|{A},3,0,-,25|Total,3,0,0,25", "Ivy=3 Raj=0"),
    (f"Date,Ivy,Raj,Mo|{A},W,L,|{A},x,,W", "Ivy* Raj; Ivy Mo*"),
    (f"Date,Ivy,Raj,Mo,Winner|{A},✓,✓,,Raj|{A},1,0,1,Ivy", "Ivy Raj*; Ivy* Mo"),
    (f"Date,Ivy,Raj,Mo|{A},1,0,|{A},0,0,1", "Ivy* Raj; Ivy Raj Mo*"),
    (f"Date,Ivy,Raj,Mo|{A},1,2,3|{A},2,1,", "Ivy#1 Raj#2 Mo#3; Ivy#2 Raj#1"),
    (f"Date,Ivy,Raj,Mo|{A},4 5 9,2,0", "Ivy:(4,5,9) Raj:(2,) Mo:()"),
    (f"Date,Ivy's score,Raj's score|{A},3,1", "Ivy=3 Raj=1"),
    (f",Ivy,Raj|{A},3,?", "Ivy=3 Raj"),
    (f"Ivy,Raj,Date|3,1,{A}|3,1,Total", "Ivy=3 Raj=1"),
    # A winner and the others
    (
        f"Date;Winner;Players|{A};Ivy;Raj, Mo and Ivy|{A};Ivy;Raj + Guest",
        "Raj Mo Ivy*; Ivy* Raj Guest?",
    ),
    (f"Date,Winner,Loser|{A},Ivy,Raj|{A},Raj,Ivy", TWO),
    (f"Date,Winner,Winner score,Loser,Loser score|{A},Ivy,3,Raj,1", "Ivy*=3 Raj=1"),
    (f"Date,Winner,Loser,Score|{A},Ivy,Raj,3-1", "Ivy*=3 Raj=1"),
    (f"Date;Players|{A};Ivy (3), Raj (1)|{A};Ivy 0, Raj 4", "Ivy=3 Raj=1; Ivy=0 Raj=4"),
    (f"Date;Players|{A};Ivy (4, 5, 9), Raj (2)", "Ivy:(4,5,9) Raj:(2,)"),
    ("sep=;|Our club|Day;Month;Year;Winner;Loser|2;5;2025;Ivy;Raj|May|16;5;2025;Raj;Ivy", TWO),
    (f"Date,Winner,Other players|{A},Ivy,Raj / Mo", "Ivy* Raj Mo"),
    (f"Date,Home,Away,Home score,Away score|{A},Ivy,Raj,3,1", "Ivy=3 Raj=1"),
    (f"Date,Player,Opponent,My score,Their score|{A},Ivy,Raj,3,1", "Ivy=3 Raj=1"),
    (f"Date,Winner,Players|{A},Ivy,Ivy,Raj", "Ivy* Raj"),
    # Other columns
    (
        f"Date,Ivy,Raj,Snacks,Table no,Laughs|{A},3,2,nuts,1,9|{A},3,0,no,2,11",
        "Ivy=3 Raj=2; Ivy=3 Raj=0",
    ),
    (f"Date,Player,# Columns,Mood|{A},Ivy,3,good|{A},Raj,1,", "Ivy=3 Raj=1"),
    # The order within a day
    (f"Date,Winner,Loser|{B},Raj,Ivy|{B},Ivy,Raj|{A},Mo,Lu", f"{TWO}; Mo* Lu"),
    (f"Game,Date,Winner,Loser|1,{B},Ivy,Raj|2,{B},Raj,Ivy|1,{A},Mo,Lu", f"{TWO}; Mo* Lu"),
    (f"Date,Winner,Loser|{A} 8:15 pm,Raj,Ivy|{A} 19:30,Ivy,Raj", TWO),
    (f"Date,Time,Winner,Loser|{A},0:45,Ivy,Raj|{A},0:20,Raj,Ivy", TWO),
]


@pytest.mark.parametrize(("sheet", "expected"), LAYOUTS)
def test_layouts(sheet, expected):
    assert plays(sheet) == expected


@pytest.mark.parametrize(
    "encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252", "mac_roman", "cp850"]
)
@pytest.mark.parametrize(
    ("separator", "end"), [(",", "\r\n"), (";", "\r"), ("\t", "\n"), ("|", "\n")]
)
def test_encodings_separators_and_line_ends(encoding, separator, end):
    rows = [["Results"], [], [" DATE ", "WINNER", "loser"], [A, "Chloë", "René"]]
    assert plays(end.join(map(separator.join, rows)).encode(encoding)) == "Chloë* René"


@pytest.mark.parametrize("separator", [":", " "])
def test_colons_and_spaces_separate_rows_of_one_width(separator):
    rows = [["Date", "Winner", "Loser"], [A, "Ada", "Ben"]]
    assert plays("\n".join(map(separator.join, rows)).encode()) == "Ada* Ben"


@pytest.mark.parametrize(
    "text",
    [
        *("16/05/2025", "5/16/25", "16.5.2025", "2025/5/16", "20250516", "45793", "45793.8"),
        *("16 May 2025", "16-May-25", "Friday, May 16th, 2025", "16. Mai 2025"),
        *("2025-05-16T23:30:00+02:00", "5/16/2025 7:30 PM"),
    ],
)
def test_date_spellings(text):
    assert items(f"Date;Winner;Loser|{text};Ivy;Raj")[0].draft.played_on == date(2025, 5, 16)


def test_one_date_settles_the_order_for_the_file():
    first, _last = items("Date,Winner,Loser|5/2/2025,Ivy,Raj|5/16/2025,Ivy,Raj")
    assert first.draft.played_on == date(2025, 5, 2)


@pytest.mark.parametrize("dates", ["2/5/2025 3/5/2025", "16/5/2025 5/16/2025", "25-05-02 25-05-16"])
def test_an_open_date_order_is_asked_for_at_once(dates):
    sheet = "Date,Winner,Loser\n" + "".join(f"{text},Ivy,Raj\n" for text in dates.split())
    with pytest.raises(UnreadableFile, match=r"Line 2.*--date-order") as caught:
        read_sheet(Source(BytesIO(sheet.encode())))
    assert caught.value.code == "date_order"


@pytest.mark.parametrize(("order", "month"), [("dmy", 5), ("mdy", 2)])
def test_a_given_date_order(order, month):
    [found] = items("Date,Winner,Loser|2/5/2025,Ivy,Raj", date_order=order)
    assert found.draft.played_on.month == month


@pytest.mark.parametrize(
    ("sheet", "line", "reason"),
    [
        (f"Date,Winner,Loser|{A},Ivy,Raj|,Ivy,Raj", 3, "date is missing"),
        ("Date,Winner,Loser|2025-02-30,Ivy,Raj", 2, "no such date"),
        (f"Date,Winner,Loser|{A},Ivy,Raj|soon,Ivy,Raj", 3, "day, month and year"),
        (f"Date,Winner,Players,Notes|{A},Ivy,Ivy,Raj,fun", 2, "“fun” stands under no heading"),
        (f"Date,Winner,Players|{A},Ivy,Ivy Raj", 2, "not one of the players"),
        (f"Date,P1,P2,Winner|{A},Ivy,Raj,Mo", 2, "not one of the players"),
        (f"Date,P1,Score 1,P2,Score 2|{A},Ivy,2.5,Raj,1", 2, "“2.5” under “Score 1”"),
        (f"Date,P1,Score 1,P2,Score 2|{A},,3,Raj,1", 2, "no name"),
        (f"Play,Date,Player,Won|1,{A},Ivy,yes|1,{A},Raj,maybe", 3, "yes or no"),
        (f"Date,Ivy,Raj,Mo|{A},3,2,x", 2, "unclear among numbers"),
        (f"Date,Player,Won|{A},Ivy,y|{A},Raj,|{A},Mo,|{A},Lu,|{A},Al,y", 2, "several ways"),
    ],
)
def test_mistakes_name_their_line(sheet, line, reason):
    [mistake] = [item for item in items(sheet) if isinstance(item, Mistake)]
    assert mistake.where == f"Line {line}"
    assert reason in mistake.reason


def test_other_games_are_counted_and_totals_left_out():
    sheet = f"Date,Game,Winner,Loser\n{A},Can’t Stop,Ivy,Raj\n{A},Go,Mo,Lu\nTotals,2,,"
    result = read_sheet(Source(BytesIO(sheet.encode())))
    found, totals = result.items
    assert (found.where, result.other_games) == ("Line 2", 1)
    assert totals == LeftOut("Line 4", "It is a row of totals.")


def test_variant_location_and_notes():
    [found] = items(f'Date,Winner,Loser,Rules,Place,Comment|{A},Ivy,Raj,4 columns,Pub,"a|b"')
    draft = found.draft
    assert (draft.variant, draft.location, draft.notes) == ("four-columns", "Pub", "a\nb")


@pytest.mark.parametrize("epoch", [None, MAC_EPOCH])
def test_every_worksheet_of_plays_is_read(epoch):
    first, second, standings = items(
        workbook(
            epoch,
            Standings=[["Player", "Wins"], ["Ivy", 2]],
            Spring=[["Date", "Ivy", "Raj"], [], [datetime.fromisoformat(f"{A} 19:30"), 3, 1]],
            Summer=[["Date", "Player", "Won"], [date(2025, 7, 1), "Mo", True], [None, "Lu", False]],
        )
    )
    assert (first.where, first.draft.played_on) == ("Line 3 of “Spring”", date(2025, 5, 2))
    assert list(map(describe, second.draft.players)) == ["Mo*", "Lu"]
    assert standings.where == "Worksheet “Standings”"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf\r\n,,\r\n", "empty"),
        (b"%PDF-1.7\n", "PDF"),
        (b"\x89PNG\r\n", "image"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "damaged or locked workbook"),
        (zipped({"content.xml": ""}), "damaged"),
        (zipped({"plays.csv": ""}), "not a workbook"),
        (bytes(range(256)), "binary"),
        (BOOK[:-200], "cut short"),
        (f"Date,Winner,Loser\n{A},Иван,Пётр".encode("cp1251"), "CSV UTF-8"),
        ("Item,Price|Dice,4", "What is under “Price”?"),
        (f'Date,Winner,Loser|{A},"Ivy,Raj|{B},Ivy,Raj', "Line 2 opens a quotation mark"),
        (f"Date,Ivy,Raj,Mo|{A},1,2,3", "places or columns"),
        (f"Date,Game,Winner,Loser|{A},Chess,Ivy,Raj", "never Can't Stop"),
        (f"Date,Date,Winner,Loser|{A},{B},Ivy,Raj", "mean the same"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_cause(content, cause):
    assert cause in refusal(content).message


def test_a_merged_date_counts_for_each_of_its_rows():
    book = Workbook()
    for row in (["Date", "Winner", "Loser"], [A, "Ivy", "Raj"], *[[None, "Raj", "Ivy"]] * 2):
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    book.save(file := BytesIO())
    _first, merged, below = items(file.getvalue())
    assert merged.draft.played_on == date(2025, 5, 2)
    assert "date is missing" in below.reason


def test_entities_are_never_expanded():
    parts = unzipped(BOOK)
    sheet = parts["xl/worksheets/sheet1.xml"].replace(b"<v>3</v>", b"<v>&n;</v>")
    parts["xl/worksheets/sheet1.xml"] = b'<!DOCTYPE worksheet [<!ENTITY n "3">]>' + sheet
    assert refusal(zipped(parts)).code == "entities"


def test_limits(monkeypatch):
    sheet = "Date,Winner,Loser" + f"|{A},Ivy,Raj" * 3
    assert refusal(sheet, max_bytes=50, streams_own_exports=True).code == "too_large"
    padded = zipped(unzipped(BOOK) | {"padding": " " * 100_000})
    assert refusal(padded, max_bytes=len(padded) * 2).code == "too_large"
    monkeypatch.setattr(reading, "MAX_PLAYS", 2)
    assert refusal(sheet).code == "too_many_plays"


@st.composite
def damaged(draw, data):
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(data)))
        patch = st.binary(max_size=3) | st.text(',;"\n 0129-/.()x²', max_size=4).map(str.encode)
        data = data[:start] + draw(patch) + data[start + draw(st.integers(0, 12)) :]
    return data


@st.composite
def damaged_inside(draw):
    parts = unzipped(BOOK)
    name = draw(st.sampled_from([name for name in parts if name.startswith("xl/")]))
    return zipped(parts | {name: draw(damaged(parts[name]))})


TEXTS = [sheet.replace("|", "\n").encode() for sheet, _expected in LAYOUTS]


@settings(max_examples=300)
@given(st.sampled_from(TEXTS).flatmap(damaged) | damaged(BOOK) | damaged_inside())
def test_a_damaged_file_is_read_or_refused(data):
    try:
        read = items(data)
    except UnreadableFile as error:
        read = [Mistake("File", error.message)]
    for item in read:
        assert item.draft.played_on if isinstance(item, Found) else item.reason
