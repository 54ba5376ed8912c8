"""Page 1: the stop sign with its columns, and the rules beneath."""

from games.board import COLUMNS, HEIGHTS
from games.geometry import SPACE_RADIUS, Geometry, Point
from games.messages import gettext_noop as _
from games.printing.sheet import (
    BOLD,
    CLAY,
    MARGIN,
    MM,
    RED,
    ROSE,
    WHITE,
    Sheet,
    regular_polygon,
)

_GEOMETRY = Geometry()
# The sign is drawn tighter than on screen, which leaves more of the page to the spaces.
_EDGE_INSET = 0.15
_RIM = 0.11
_RULES_HEIGHT = 31 * MM
_RULES_GUTTER = 4 * MM

# The columns form a diamond, which leaves a strip free along each slanted side of the sign.
_MOTTO = ((_("ROLL"), -1, 1), (_("CLIMB"), 1, 1), (_("DARE"), -1, -1), (_("STOP"), 1, -1))

_RULES = (
    (
        _("Roll"),
        _(
            "Throw four dice and pair them as you like. Each sum is a step up that column. "
            "Take both steps if you can; if not, take one."
        ),
    ),
    (
        _("Climb"),
        _(
            "You have three white climbers a turn, one to a column. A new one starts just "
            "above your own marker, or on the lowest space."
        ),
    ),
    (
        _("Stop or risk it"),
        _(
            "Stop, and your markers move up to the climbers. Or roll again: if no pair gives "
            "a step, you bust and lose this turn’s climb."
        ),
    ),
    (
        _("Top out"),
        _(
            "Stop with a climber on the top space of a column to claim it and close it to "
            "everyone. The first to claim three wins."
        ),
    ),
)


def space_radius(sheet: Sheet) -> float:
    """The radius of one of the board's spaces on this sheet, in points."""
    return SPACE_RADIUS * _unit(sheet)


def draw_board_page(sheet: Sheet, players: int) -> None:
    """Draw the board, with the rules below it."""
    unit = _unit(sheet)
    height = 2 * (_GEOMETRY.half_height - _EDGE_INSET) * unit
    spare = sheet.height - 2 * MARGIN - _RULES_HEIGHT - height
    top = sheet.height - MARGIN - spare / 3
    sheet.masthead(players, top)
    with sheet.at(sheet.width / 2, top - spare / 6 - height / 2):
        _draw_sign(sheet, unit)
        for column in COLUMNS:
            _draw_column(sheet, column, unit)
    _draw_rules(sheet, top=MARGIN + _RULES_HEIGHT + spare / 4)
    sheet.footer()


def _unit(sheet: Sheet) -> float:
    """The largest distance between spaces at which the sign and the rules fit the page."""
    across = (sheet.width - 2 * MARGIN) / (_GEOMETRY.half_width - _EDGE_INSET)
    up = (sheet.height - 2 * MARGIN - _RULES_HEIGHT) / (_GEOMETRY.half_height - _EDGE_INSET)
    return min(across, up) / 2


def _scaled(point: Point, unit: float) -> Point:
    return point[0] * unit, point[1] * unit


def _draw_sign(sheet: Sheet, unit: float) -> None:
    rim = [_scaled(corner, unit) for corner in _GEOMETRY.outline(_EDGE_INSET + _RIM / 2)]
    sheet.polygon(rim, stroke=RED, weight=_RIM * unit)
    for word, across, up in _MOTTO:
        with sheet.at(across * 3.6 * unit, up * 4.3 * unit, degrees=-45 * across * up):
            sheet.label(sheet.say(word), (0, 0), 0.7 * unit, ROSE)


def _draw_column(sheet: Sheet, column: int, unit: float) -> None:
    radius = SPACE_RADIUS * unit
    heights = range(1, HEIGHTS[column] + 1)
    *spaces, summit = (_scaled(_GEOMETRY.space(column, height), unit) for height in heights)
    sheet.capsule(spaces[0], summit[1] - spaces[0][1], radius, fill=ROSE, stroke=RED)
    for space in spaces:
        sheet.circle(space, radius, fill=WHITE, stroke=RED)
        sheet.label(str(column), space, 0.26 * unit, CLAY)
    sheet.circle(summit, radius, fill=RED, stroke=RED)
    sheet.label(str(column), summit, 0.52 * unit, WHITE)


def _draw_rules(sheet: Sheet, top: float) -> None:
    pitch = (sheet.width - 2 * MARGIN + _RULES_GUTTER) / len(_RULES)
    for index, (heading, rule) in enumerate(_RULES):
        with sheet.at(MARGIN + index * pitch, top - 6 * MM):
            with sheet.at(2.4 * MM, 0):
                sheet.polygon(regular_polygon(8, 2.6 * MM), fill=RED)
                sheet.label(str(index + 1), (0, 0), 9, WHITE)
            sheet.text(sheet.say(heading), (6.4 * MM, -1.35 * MM), 11, BOLD)
            sheet.paragraph(sheet.say(rule), (0, -6.6 * MM), pitch - _RULES_GUTTER, 8.5)
