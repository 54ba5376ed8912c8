import sys
from datetime import date, datetime, time, timedelta
from io import BytesIO

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.exchange.workbooks import (
    ods,
    ods_cell,
    ods_row,
    raw_ods,
    raw_xlsx,
    xls,
    xlsb,
    xlsx,
    zipped,
)
from tracker.exchange import formats
from tracker.exchange.readers.sheets import workbook, worksheets
from tracker.exchange.reading import Source, UnreadableFile

each_format = pytest.mark.parametrize("write", [xlsx, xls, ods])
DAY = date(2025, 5, 2)
LOG = [["Date", "Winner", "Loser"], [DAY, "Ivy", "Raj"]]


def tables(content, **options):
    read = workbook.read_workbook(Source(BytesIO(content), **options))
    return {t.name: [(row.line, list(row.cells), row.after_gap) for row in t.rows] for t in read}


def refusal(content, **options):
    with pytest.raises(UnreadableFile) as caught:
        tables(content, **options)
    return caught.value


@each_format
def test_a_cell_has_the_same_text_in_every_format(write):
    texts = [
        (" Zoë & Ben ", "Zoë & Ben"),
        (3, "3"),
        (0, "0"),
        (2.5, "2.5"),
        (True, "TRUE"),
        (False, "FALSE"),
        (DAY, "2025-05-02 00:00:00"),
        (datetime.fromisoformat("2025-05-02 19:30"), "2025-05-02 19:30:00"),
        (time(3, 1), "03:01:00"),
        (timedelta(hours=3, minutes=1), "03:01:00"),
        (timedelta(hours=25, minutes=3), "25:03:00"),
    ]
    values, expected = map(list, zip(*texts, strict=True))
    assert tables(write(Log=[values])) == {"": [(1, expected, False)]}


@each_format
def test_cells_keep_their_places(write):
    rows = [[], [], [None, "a", None, "b"], [None, "c"], [None, " "], [None, None, "d"]]
    assert tables(write(Empty=[], Log=rows)) == {
        "Empty": [],
        "Log": [(3, ["", "a", "", "b"], True), (4, ["", "c"], False), (6, ["", "", "d"], True)],
    }


@each_format
def test_a_merged_cell_is_repeated_downwards(write):
    rows = [[], ["a", "May"], ["b"], ["c"]]
    assert tables(write([(2, 3, 1)], Log=rows))[""] == [
        (2, ["a", "May"], True),
        (3, ["b", "May"], False),
        (4, ["c"], False),
    ]


@each_format
def test_a_workbook_gives_its_plays(write):
    [found] = formats.read(Source(BytesIO(write(Log=LOG)))).items
    assert (found.draft.played_on, found.draft.players[0].name) == (DAY, "Ivy")


def test_an_xlsb_workbook_is_read():
    assert tables(xlsb([["Zoë", 3]])) == {"": [(1, ["Zoë", "3"], False)]}


@pytest.mark.parametrize("stored", ["PT25H03M00S", "P1DT1H3M0S", "PT25H3M"])
def test_the_spellings_of_an_ods_duration(stored):
    cell = f'<table:table-cell office:value-type="time" office:time-value="{stored}"/>'
    assert tables(raw_ods(Log=ods_row(cell)))[""] == [(1, ["25:03:00"], False)]


def test_the_empty_rest_of_an_ods_sheet_costs_nothing():
    rest = ods_cell(None, repeated=16_000)
    rows = ods_row(ods_cell("a", repeated=2), rest, repeated=2) + ods_row(rest, repeated=1_048_000)
    assert tables(raw_ods(Log=rows))[""] == [(1, ["a", "a"], False), (2, ["a", "a"], False)]


def test_a_stray_cell_in_the_far_corner_of_an_xlsx_sheet_is_passed_over():
    rows = '<row><c><v>1</v></c></row><row r="1048576"><c r="XFD1048576"><v>2</v></c></row>'
    assert tables(raw_xlsx(rows))[""] == [(1, ["1"], False)]


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces the limit on memory.")
@pytest.mark.parametrize(
    "make",
    [
        lambda: raw_ods(Log=ods_row(ods_cell("a", repeated=90), repeated=1_000_000)),
        lambda: raw_ods(Log=ods_row(ods_cell("a" * 100_000, repeated=16_000))),
        lambda: xls(Log=[["a"], *[[]] * 65_000, [None] * 255 + ["z"]]),
    ],
    ids=["repeated rows", "repeated text", "far corner"],
)
def test_a_small_file_that_unfolds_into_gigabytes_is_refused(make):
    assert refusal(make()).code == "too_large"


def test_a_part_that_is_longer_than_it_declares_is_refused():
    content = ods(Log=LOG)
    size = content.rindex(b"PK\x01\x02") + 24
    assert refusal(content[:size] + bytes([9, 0, 0, 0]) + content[size + 4 :]).code == "damaged"


@each_format
def test_text_counts_each_time_it_is_used(write):
    assert refusal(write(Log=[["a" * 5000]] * 20), max_bytes=50_000).code == "too_large"


@each_format
def test_the_limits_on_cells_merges_and_worksheets(write, monkeypatch):
    content = write([(1, 2, 0), (1, 2, 1)], One=LOG, Two=LOG)
    for module, limit, most in [
        (workbook, "MOST_CELLS", 11),
        (worksheets, "_MOST_MERGES", 3),
        (worksheets, "_MOST_SHEETS", 1),
    ]:
        monkeypatch.setattr(module, limit, most)
        assert refusal(content).code == "too_large"
        monkeypatch.undo()


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: raw_xlsx("<a>" * 60), "50 levels"),
        (lambda: raw_xlsx(f'<row r="{"1" * 3_000_000}"/>'), "over 2 MB"),
        (lambda: raw_xlsx("".join(f"<a{n}/>" for n in range(11_000))), "kinds of tag"),
        (lambda: raw_xlsx(strings=f"<si><t>{'a' * 300_000}</t></si>"), "too much"),
        (lambda: zipped({"mimetype": "opendocument.text", "content.xml": ""}), "no spreadsheet"),
        (lambda: zipped({"xl/workbook.bin": "?"}), "damaged"),
        (lambda: xls(Log=LOG)[:1000], "damaged"),
    ],
)
def test_refusals_name_the_cause(make, cause):
    assert cause in refusal(make()).message


@settings(max_examples=25, deadline=None)
@given(st.integers(8, 2000), st.binary(min_size=1, max_size=8))
def test_a_damaged_xls_file_is_read_or_refused(at, scrap):
    whole = xls(Log=LOG)
    try:
        rows = [
            row for t in tables(whole[:at] + scrap + whole[at + len(scrap) :]).values() for row in t
        ]
    except UnreadableFile as error:
        assert error.code in {"wrong_file", "too_large"}  # noqa: PT017
    else:
        assert all(any(cells) for _line, cells, _gap in rows)
