from collections import Counter
from functools import cache
from io import BytesIO
from itertools import combinations
from math import dist
from typing import NamedTuple

import pytest
from pypdf import PdfReader

from games.board import COLUMNS, HEIGHTS
from games.geometry import SPACE_RADIUS, Geometry
from games.printing import PAPERS, printable_board
from games.results import InvalidResult

MM = 72 / 25.4
MARGIN = 6.3
SIZES = {"a4": (210, 297), "letter": (215.9, 279.4)}
WHITE, RED = "#ffffff", "#c2261f"
SEAT_COLOURS = ["#62b5ff", "#ffc83d", "#5fd38d", "#d2a4ff"]
CIRCLE = "mcccc"


class Shape(NamedTuple):
    """A painted path, in millimetres from the page's lower left corner."""

    strokes: str
    fill: str
    left: float
    bottom: float
    right: float
    top: float

    @property
    def centre(self):
        return (self.left + self.right) / 2, (self.bottom + self.top) / 2

    @property
    def width(self):
        return self.right - self.left


def read_shapes(page):
    shapes, points, strokes, fill = [], [], [], None

    def visit(operator, operands, matrix, _text_matrix):
        nonlocal fill
        a, b, c, d, e, f = matrix
        if operator == b"rg":
            fill = "#" + "".join(f"{round(255 * part):02x}" for part in operands)
        elif operator in (b"m", b"l", b"c"):
            x, y = operands[-2:]
            points.append(((a * x + c * y + e) / MM, (b * x + d * y + f) / MM))
            strokes.append(operator.decode())
        elif operator in (b"S", b"f", b"f*", b"B", b"B*"):
            xs, ys = zip(*points, strict=True)
            paint = None if operator == b"S" else fill
            shapes.append(Shape("".join(strokes), paint, min(xs), min(ys), max(xs), max(ys)))
            points.clear()
            strokes.clear()

    page.extract_text(visitor_operand_before=visit)
    return shapes


class Page(NamedTuple):
    pdf: object
    text: str
    shapes: list

    @property
    def discs(self):
        """The circles of a coin's size, which leaves out emblems and the logo."""
        return [shape for shape in self.shapes if shape.strokes == CIRCLE and shape.width > 12]


@cache
def pages(players, paper):
    reader = PdfReader(BytesIO(printable_board(players, paper)))
    return [
        Page(page, " ".join(page.extract_text().split()), read_shapes(page))
        for page in reader.pages
    ]


@pytest.mark.parametrize("paper", PAPERS)
@pytest.mark.parametrize("players", [2, 3, 4])
class TestEverySheet:
    def test_there_are_two_vector_pages_of_the_papers_size(self, players, paper):
        assert len(pages(players, paper)) == 2
        for page in pages(players, paper):
            box = page.pdf.mediabox
            assert (box.width / MM, box.height / MM) == pytest.approx(SIZES[paper], abs=0.01)
            assert not page.pdf.images

    def test_both_pages_give_the_number_of_players_and_the_notice(self, players, paper):
        for page in pages(players, paper):
            assert f"{players} players" in page.text
            assert "Topout is not affiliated with the publishers" in page.text

    def test_the_board_has_the_rules(self, players, paper):
        text = pages(players, paper)[0].text
        for words in ("Throw four dice", "three white climbers", "you bust", "claim three wins"):
            assert words in text

    def test_the_spaces_lie_where_the_geometry_puts_them(self, players, paper):
        spaces = sorted(pages(players, paper)[0].discs, key=lambda s: (round(s.left), s.bottom))
        places = [(column, at) for column in COLUMNS for at in range(1, HEIGHTS[column] + 1)]
        assert len(spaces) == 83
        unit, middle = spaces[0].width / 2 / SPACE_RADIUS, spaces[41].centre
        for space, (column, height) in zip(spaces, places, strict=True):
            x, y = Geometry().space(column, height)
            assert dist(space.centre, (middle[0] + x * unit, middle[1] + y * unit)) < 0.01
            assert space.fill == (RED if height == HEIGHTS[column] else WHITE)

    def test_a_small_coin_fits_a_space_and_a_piece_covers_one(self, players, paper):
        widths = [disc.width for page in pages(players, paper) for disc in page.discs]
        assert min(widths) >= 16
        assert max(widths) - min(widths) < 0.01

    def test_there_are_three_white_climbers_and_eleven_markers_each(self, players, paper):
        fills = Counter(disc.fill for disc in pages(players, paper)[1].discs)
        assert fills == {WHITE: 3, **dict.fromkeys(SEAT_COLOURS[:players], 11)}

    def test_scissors_fit_between_the_pieces(self, players, paper):
        for one, other in combinations(pages(players, paper)[1].discs, 2):
            assert dist(one.centre, other.centre) - one.width > 3

    def test_every_shape_is_inside_a_printers_margins(self, players, paper):
        width, height = SIZES[paper]
        for page in pages(players, paper):
            for shape in page.shapes:
                gaps = shape.left, shape.bottom, width - shape.right, height - shape.top
                assert min(gaps) >= MARGIN, shape


def test_the_pieces_differ_without_colour_whichever_way_up_they_lie():
    page = pages(4, "a4")[1]
    looks = {
        (disc.fill, (emblem.strokes, emblem.fill))
        for disc in page.discs
        for emblem in page.shapes
        if emblem != disc and dist(emblem.centre, disc.centre) < disc.width / 4
    }
    assert len(looks) == len(dict(looks)) == len(set(dict(looks).values())) == 5


def test_the_same_input_gives_the_same_bytes():
    assert printable_board(3) == printable_board(3, "a4")


def test_the_wording_can_be_translated():
    pdf = printable_board(2, translate=lambda wording: wording.replace("players", "Spieler"))
    assert "2 Spieler" in PdfReader(BytesIO(pdf)).pages[0].extract_text()


@pytest.mark.parametrize("players", [-1, 0, 1, 5])
def test_an_impossible_number_of_players_is_refused(players):
    with pytest.raises(InvalidResult, match=f"2 to 4 players, not {players}"):
        printable_board(players)


def test_an_unknown_paper_is_refused():
    with pytest.raises(ValueError, match="a4 or letter, not 'a3'"):
        printable_board(2, "a3")
