import sys
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

import pytest
from pypdf import PdfReader

from games.lettering import drawable, fitted
from games.printing import printable_board, printable_score_sheet

NAMES = ["Łucja Żółć", "İpek Çağrı", "Nguyễn Thị Đào", "Ἀθηνᾶ Ξένου", "Їжак Ђорђе Щукин"]


@pytest.mark.parametrize("name", NAMES)
def test_latin_greek_and_cyrillic_are_drawn_as_they_are(name):
    assert drawable(name) == name


@pytest.mark.parametrize(
    ("name", "drawn"),
    [
        ("Ada 李明", "Ada LiMing"),
        ("Zoë 🎲 👩‍👩‍👧 ❤️ Ли", "Zoë Ли"),
        ("🎲", "game_die"),
        ("𝓐𝓭𝓪", "Ada"),
        ("Nguye\u0302\u0303n", "Nguyễn"),
        ("\U000f0000", "?"),
        ("", ""),
    ],
)
def test_what_the_typeface_lacks_is_never_an_empty_box(name, drawn):
    assert drawable(name) == drawn


def test_a_long_name_is_set_smaller_before_it_is_cut():
    def width_of(text, size):
        return len(text) * size

    assert fitted("Alexandra", 10, 90, width_of) == ("Alexandra", 10)
    assert fitted("Alexandra", 10, 81, width_of) == ("Alexandra", pytest.approx(8.91))
    assert fitted("Alexandra", 10, 36, width_of) == ("Alex…", 7)


def test_pdfs_made_at_once_are_whole():
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(4) as pool:
            made = set(pool.map(printable_score_sheet, ["a4"] * 12))
    finally:
        sys.setswitchinterval(interval)
    assert made == {printable_score_sheet()}


def test_every_pdf_can_hold_those_letters():
    def translate(wording):
        return " ".join(NAMES) if wording.startswith("Topout is not") else wording

    for pdf in (printable_board(2, translate=translate), printable_score_sheet("a4", translate)):
        for page in PdfReader(BytesIO(pdf)).pages:
            assert " ".join(NAMES) in page.extract_text()
