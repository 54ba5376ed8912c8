"""The pages, put together as PDFs. The same input gives the same bytes."""

from collections.abc import Callable, Mapping
from io import BytesIO

from reportlab.lib.pagesizes import A4, LETTER
from reportlab.pdfgen.canvas import Canvas

from games.messages import gettext_noop as _
from games.printing.board_page import draw_board_page, space_radius
from games.printing.pieces_page import draw_pieces_page
from games.printing.score_page import draw_score_page
from games.printing.sheet import PLAIN, ROBOTO, Sheet
from games.results import check_player_count
from games.variants import STANDARD

PAPERS: Mapping[str, tuple[float, float]] = {"a4": A4, "letter": LETTER}
"""Width and height in points."""


def printable_board(
    players: int, paper: str = "a4", translate: Callable[[str], str] = str
) -> bytes:
    """A PDF of the board and its cut-outs.

    Raises `InvalidResult` for a number of players that the game does not allow.
    """
    check_player_count(STANDARD, players)
    sheet = _blank_sheet(paper, translate)
    canvas = sheet.canvas
    canvas.setTitle(sheet.say(_("Can’t Stop board for %(count)d players"), count=players))
    canvas.setSubject(sheet.say(_("A board and its pieces to print")))
    # A viewer that shrinks the pages to fit would make the spaces too small for coins.
    canvas.setViewerPreference("PrintScaling", "None")
    draw_board_page(sheet, players)
    canvas.showPage()
    draw_pieces_page(sheet, players, space_radius(sheet))
    return bytes(canvas.getpdfdata())


def printable_score_sheet(paper: str = "a4", translate: Callable[[str], str] = str) -> bytes:
    """A one-page PDF on which to write down results."""
    sheet = _blank_sheet(paper, translate)
    sheet.canvas.setTitle(sheet.say(_("Can’t Stop score sheet")))
    sheet.canvas.setSubject(sheet.say(_("A page for results, to log later")))
    draw_score_page(sheet)
    return bytes(sheet.canvas.getpdfdata())


def _blank_sheet(paper: str, translate: Callable[[str], str]) -> Sheet:
    if paper not in PAPERS:
        raise ValueError(f"The paper must be {' or '.join(PAPERS)}, not {paper!r}.")
    canvas = Canvas(
        BytesIO(), pagesize=PAPERS[paper], invariant=True, initialFontName=ROBOTO[PLAIN]
    )
    canvas.setAuthor("Topout")
    canvas.setCreator("Topout")
    return Sheet(canvas, *PAPERS[paper], translate, ROBOTO)
