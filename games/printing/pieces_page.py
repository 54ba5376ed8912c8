"""Page 2: the climbers and each player's markers, to cut out."""

from collections.abc import Iterator
from typing import NamedTuple

from games.board import CLIMBERS, COLUMNS
from games.geometry import Point
from games.messages import gettext_noop as _
from games.printing.sheet import (
    BOLD,
    INK,
    MARGIN,
    MM,
    MUTED,
    RED,
    ROSE,
    WHITE,
    Sheet,
    regular_polygon,
)


class _Seat(NamedTuple):
    colour: str
    sides: int
    """Of the emblem; 0 for a circle."""
    size: float
    """The emblem's radius as a share of the marker's."""
    corner_up: bool
    dark: bool


# A round piece lands any way up, where a square and a diamond look alike. So the emblems
# also alternate between dark and light, and carry the player's number.
_SEATS = (
    _Seat("#62b5ff", sides=0, size=0.52, corner_up=False, dark=True),
    _Seat("#ffc83d", sides=4, size=0.68, corner_up=False, dark=False),
    _Seat("#5fd38d", sides=3, size=0.78, corner_up=True, dark=False),
    _Seat("#d2a4ff", sides=4, size=0.72, corner_up=True, dark=True),
)

_PER_ROW = 6
_SCISSOR_GAP = 4 * MM
_PADDING = 5 * MM
_CAPTION_WIDTH = 56 * MM


def draw_pieces_page(sheet: Sheet, players: int, radius: float) -> None:
    """Draw the pieces to cut out.

    `radius` is that of a space on the board, so that a piece covers one exactly.
    """
    top = sheet.height - MARGIN
    sheet.masthead(players, top)
    advice = _(
        "Print both pages at actual size, each on its own sheet.\n"
        "Cut out the circles. Glued to card or to small coins, they stay where you put them."
    )
    sheet.paragraph(sheet.say(advice), (MARGIN, top - 23 * MM), sheet.width - 2 * MARGIN, 9.5)
    top -= 32 * MM

    note = sheet.say(_("Shared by everyone. They show how far you have come in this turn."))
    _draw_caption(sheet, top, sheet.say(_("Climbers")), note)
    centres = list(_centres(sheet, top, CLIMBERS, radius))
    for centre in centres:
        with sheet.at(*centre):
            _draw_climber(sheet, radius)

    for number, seat in enumerate(_SEATS[:players], start=1):
        top = centres[-1][1] - radius - _PADDING
        note = sheet.say(_("One marker for each column, to keep what you stopped for."))
        _draw_caption(sheet, top, sheet.say(_("Player %(number)d"), number=number), note)
        centres = list(_centres(sheet, top, len(COLUMNS), radius))
        _draw_name_line(sheet, centres[-1][1] - radius / 2)
        for centre in centres:
            with sheet.at(*centre):
                _draw_marker(sheet, seat, number, radius)
    sheet.footer()


def _centres(sheet: Sheet, top: float, count: int, radius: float) -> Iterator[Point]:
    """Staggered rows against the right margin."""
    pitch = 2 * radius + _SCISSOR_GAP
    left = sheet.width - MARGIN - 1 * MM - radius - (_PER_ROW - 1) * pitch
    for index in range(count):
        row, place = divmod(index, _PER_ROW)
        yield left + (place + row / 2) * pitch, top - _PADDING - radius - row * 0.9 * pitch


def _draw_caption(sheet: Sheet, top: float, heading: str, note: str) -> None:
    sheet.rule(MARGIN, sheet.width - MARGIN, top, ROSE)
    sheet.text(heading, (MARGIN, top - 10 * MM), 14, BOLD, RED)
    sheet.paragraph(note, (MARGIN, top - 15.5 * MM), _CAPTION_WIDTH, 9, MUTED)


def _draw_name_line(sheet: Sheet, y: float) -> None:
    sheet.rule(MARGIN, MARGIN + _CAPTION_WIDTH, y, MUTED, weight=0.4)
    sheet.text(sheet.say(_("Name")), (MARGIN, y - 3.4 * MM), 7.5, colour=MUTED)


def _draw_climber(sheet: Sheet, radius: float) -> None:
    sheet.circle((0, 0), radius, fill=WHITE, stroke=INK, weight=0.8)
    peaks = ((-0.6, -0.34), (-0.14, 0.5), (0.13, 0.02), (0.29, 0.24), (0.6, -0.34))
    sheet.polygon([(x * radius, y * radius) for x, y in peaks], stroke=INK, weight=1.3)


def _draw_marker(sheet: Sheet, seat: _Seat, number: int, radius: float) -> None:
    sheet.circle((0, 0), radius, fill=seat.colour, stroke=INK, weight=0.8)
    ground, figure = (INK, WHITE) if seat.dark else (WHITE, INK)
    if seat.sides:
        corners = regular_polygon(seat.sides, seat.size * radius, corner_up=seat.corner_up)
        sheet.polygon(corners, fill=ground, stroke=INK, weight=1.3)
    else:
        sheet.circle((0, 0), seat.size * radius, fill=ground)
    sheet.label(str(number), (0, 0), 0.58 * radius, figure)
