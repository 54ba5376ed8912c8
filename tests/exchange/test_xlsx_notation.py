"""Our reading of columns and dates, held to openpyxl's."""

from random import Random

import pytest
from openpyxl.styles import numbers
from openpyxl.utils import datetime as dates
from openpyxl.utils.cell import get_column_letter

from tracker.exchange.readers.sheets import xlsx_notation as notation


def ours(code):
    return notation.shows_a_date(code) and (True, notation.shows_a_duration(code))


def theirs(code):
    return numbers.is_date_format(code) and (True, numbers.is_timedelta_format(code))


def test_columns():
    for number in range(1, 18_279, 7):
        assert notation.column_number(get_column_letter(number)) == number
    assert notation.column_number("ab") == 28
    for wrong in ("AAAA", "$A", "Ä"):
        with pytest.raises(ValueError, match="one to three letters"):
            notation.column_number(wrong)


def test_formats():
    for number, code in numbers.BUILTIN_FORMATS.items():
        assert ours(notation.BUILT_IN_DATE_FORMATS.get(str(number), "")) == theirs(code)
    parts = ["0", "#", ";", ":", '"', '"days"', "\\", "_", "[Red]", "[$-de]", "[h]", "[MM]", *"dmY"]
    random = Random(1)
    for _ in range(2000):
        code = "".join(random.choices(parts, k=random.randint(1, 5)))
        assert ours(code) == theirs(code), code


@pytest.mark.parametrize("epoch", ["WINDOWS_EPOCH", "MAC_EPOCH"])
def test_dates(epoch):
    random = Random(1)
    edges = [-1.5, -1e-12, 0, 0.5, 1 - 1e-12, 1, 59, 59.5, 60, 61, 45_000, 45_001 - 1e-10]
    for serial in [*edges, *(random.uniform(0, 50_000) for _ in range(500))]:
        expected = dates.from_excel(serial, getattr(dates, epoch))
        assert notation.moment_of(serial, getattr(notation, epoch)) == expected
