"""The score sheet: a few games to a page, each asking what the logging form asks."""

from games.board import COLUMNS
from games.geometry import Point
from games.messages import gettext_noop as _
from games.printing.sheet import (
    BOLD,
    INK,
    MARGIN,
    MM,
    MUTED,
    PLAIN,
    RED,
    WHITE,
    Sheet,
    regular_polygon,
)
from games.variants import MAX_PLAYERS, VARIANTS

GAMES = 4

_SIDE = MARGIN + 3 * MM
_MASTHEAD_HEIGHT = 19 * MM
_FOOTER_HEIGHT = 5 * MM
_GAP = 3.5 * MM
_PADDING = 3 * MM
_HEAD_HEIGHT = 16.5 * MM
_HEADINGS_HEIGHT = 5 * MM
_BAND = "#f3eee9"
_HAIRLINE = "#b5aaa3"
_COLUMN_PITCH = 7 * MM
_TICK_WIDTH = 13 * MM
_COUNT_WIDTH = 25 * MM
_LEAST_GAP = 2 * MM


def draw_score_page(sheet: Sheet) -> None:
    """Draw the form on which results are written down."""
    top = sheet.height - MARGIN - 2 * MM
    sheet.heading(
        top,
        about=sheet.say(_("Results of Can’t Stop, to log later")),
        title=sheet.say(_("Score sheet")),
        advice=sheet.say(
            _("The names and the winner are enough. Leave out what nobody remembers.")
        ),
        margin=_SIDE,
    )
    top -= _MASTHEAD_HEIGHT
    pitch = (top - MARGIN - _FOOTER_HEIGHT + _GAP) / GAMES
    for index in range(GAMES):
        with sheet.at(_SIDE, top - index * pitch):
            _draw_game(sheet, index + 1, sheet.width - 2 * _SIDE, pitch - _GAP)
    sheet.footer()


def _draw_game(sheet: Sheet, number: int, width: float, height: float) -> None:
    """Downwards from the origin, which is its upper left corner."""
    with sheet.at(_PADDING + 4.5 * MM, -_HEAD_HEIGHT / 2):
        sheet.polygon(regular_polygon(8, 4.9 * MM), fill=RED)
        sheet.label(str(number), (0, 0), 15, WHITE)
    left, right = _PADDING + 13 * MM, width - _PADDING
    _draw_blank(sheet, sheet.say(_("Date")), left, left + 58 * MM)
    _draw_blank(sheet, sheet.say(_("Location")), left + 63 * MM, right)
    _draw_variants(sheet, left, right)
    with sheet.at(0, -_HEAD_HEIGHT):
        _draw_seats(sheet, width, height - _HEAD_HEIGHT)
    sheet.box((0, -height), width, height, 2.5 * MM, stroke=INK, weight=0.9)


def _draw_blank(sheet: Sheet, question: str, left: float, right: float) -> None:
    baseline = -7.6 * MM
    sheet.text(question, (left, baseline), 8.5, BOLD)
    left += sheet.width_of(question, 8.5, BOLD) + 1.5 * MM
    sheet.rule(left, right, baseline - 0.6 * MM, MUTED, weight=0.5)


def _draw_variants(sheet: Sheet, left: float, right: float) -> None:
    baseline, lead = -13.8 * MM, 5 * MM
    question = sheet.say(_("Variant"))
    sheet.text(question, (left, baseline), 8.5, BOLD)
    left += sheet.width_of(question, 8.5, BOLD)
    names = [sheet.say(variant.name) for variant in VARIANTS.values()]
    widths = [sheet.width_of(name, 8.5) for name in names]
    # Longer names, or more of them, share what the boxes and the least gaps leave.
    room = right - left - len(names) * lead - (len(names) + 0.5) * _LEAST_GAP
    scale = min(1, room / sum(widths))
    widths = [lead + scale * width for width in widths]
    gap = (right - left - sum(widths)) / (len(names) + 0.5)
    for name, width in zip(names, widths, strict=True):
        left += gap
        _draw_tick_box(sheet, (left + 1.8 * MM, baseline + 1.05 * MM), 3.6 * MM)
        sheet.text(name, (left + lead, baseline), 8.5, room=width - lead)
        left += width


def _draw_seats(sheet: Sheet, width: float, height: float) -> None:
    columns = width - len(COLUMNS) * _COLUMN_PITCH - _PADDING
    count = columns - _COUNT_WIDTH
    won = count - _TICK_WIDTH
    started = won - _TICK_WIDTH

    sheet.box((0, -_HEADINGS_HEIGHT), width, _HEADINGS_HEIGHT, fill=_BAND)
    sheet.text(sheet.say(_("Name")), (_PADDING, -3.45 * MM), 7.5, BOLD)
    for heading, left, right in (
        (_("Started"), started, won),
        (_("Won"), won, count),
        (_("Columns claimed"), count, columns),
        (_("Which columns? Circle them"), columns, width),
    ):
        middle = (left + right) / 2, -3.45 * MM
        sheet.text(sheet.say(heading), middle, 7.5, BOLD, align=0.5, room=right - left - 1 * MM)
        sheet.line((left, 0), (left, -height), _HAIRLINE, weight=0.4)

    pitch = (height - _HEADINGS_HEIGHT) / MAX_PLAYERS
    for seat in range(MAX_PLAYERS):
        top = -_HEADINGS_HEIGHT - seat * pitch
        sheet.rule(0, width, top, _HAIRLINE, weight=0.4)
        with sheet.at(0, top - pitch / 2):
            for left in (started, won):
                _draw_tick_box(sheet, (left + _TICK_WIDTH / 2, 0), 4.4 * MM)
            for place, column in enumerate(COLUMNS):
                x = columns + _PADDING / 2 + (place + 0.5) * _COLUMN_PITCH
                sheet.text(str(column), (x, -1.1 * MM), 9, PLAIN, MUTED, align=0.5)


def _draw_tick_box(sheet: Sheet, centre: Point, side: float) -> None:
    corner = centre[0] - side / 2, centre[1] - side / 2
    sheet.box(corner, side, side, 0.7 * MM, stroke=INK)
