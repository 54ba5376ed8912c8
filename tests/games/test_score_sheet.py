from io import BytesIO
from itertools import pairwise

import pytest
from pypdf import PdfReader
from reportlab.pdfgen.canvas import Canvas

from games.board import COLUMNS
from games.printing import PAPERS, printable_score_sheet
from games.variants import VARIANTS
from tests.games.test_printing import MARGIN, MM, SIZES, read_shapes


def only_page(paper="a4", **options):
    (page,) = PdfReader(BytesIO(printable_score_sheet(paper, **options))).pages
    return page


@pytest.mark.parametrize("paper", PAPERS)
class TestEitherPaper:
    def test_four_games_are_asked_for_in_the_same_order(self, paper):
        variants = " ".join(variant.name for variant in VARIANTS.values())
        seats = " ".join(map(str, [*COLUMNS] * 4))
        questions = (
            f"Date Location Variant {variants} "
            f"Name Started Won Columns claimed Which columns? Circle them {seats}"
        )
        games = " ".join(f"{number} {questions}" for number in (1, 2, 3, 4))
        notice = "Topout is not affiliated with the publishers of Can’t Stop."
        assert " ".join(only_page(paper).extract_text().split()).endswith(f"{games} {notice}")

    def test_every_shape_is_inside_a_printers_margins(self, paper):
        page, (width, height) = only_page(paper), SIZES[paper]
        size = page.mediabox.width / MM, page.mediabox.height / MM
        assert size == pytest.approx((width, height), abs=0.01)
        for shape in read_shapes(page):
            assert min(shape.left, shape.bottom, width - shape.right, height - shape.top) >= MARGIN

    def test_a_row_has_room_for_a_pen(self, paper):
        shapes = read_shapes(only_page(paper))
        rules = sorted(shape.top for shape in shapes if shape.strokes == "ml" and shape.width > 180)
        assert len(rules) == 16
        assert min(upper - lower for lower, upper in pairwise(rules)) >= 8.5


def test_the_wording_can_be_translated():
    german = {"Won": "Gewonnen", "Jumping": "Springen"}
    text = only_page(translate=lambda wording: german.get(wording, wording)).extract_text()
    assert (text.count("Gewonnen"), text.count("Springen")) == (4, 4)


@pytest.mark.parametrize("times", [2, 3, 20])
def test_long_variant_names_keep_to_their_line(times, monkeypatch):
    drawn, draw = [], Canvas.drawString

    def note(canvas, x, y, words):
        if words.startswith("Ж"):
            drawn.append((x, x + canvas.stringWidth(words)))
        draw(canvas, x, y, words)

    monkeypatch.setattr(Canvas, "drawString", note)
    longer = {variant.name: "Ж" + variant.name * times for variant in VARIANTS.values()}
    assert "Ж" in only_page(translate=lambda wording: longer.get(wording, wording)).extract_text()
    line = drawn[: len(VARIANTS)]
    assert all(start - end > 5 * MM for (_, end), (start, _) in pairwise(line))
    assert line[-1][1] < (210 - 2 * MARGIN - 9) * MM


def test_an_unknown_paper_is_refused():
    with pytest.raises(ValueError, match="a4 or letter, not 'a3'"):
        printable_score_sheet("a3")
