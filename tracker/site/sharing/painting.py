"""Lay a card out as a picture: what it is about on the red side, and the figures on the other."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from games.board import COLUMNS, HEIGHTS
from games.geometry import Point
from games.lettering import drawable
from tracker.rankings.statistics.charts import RatingChart
from tracker.rankings.statistics.profiles import CurvePoint
from tracker.site.sharing.canvas import LEADING, Canvas, pieces
from tracker.site.sharing.cards import Card, Figure, Line
from tracker.web.formats import written_date

WIDTH, HEIGHT = 1200, 630

# As in tokens.css and people.css.
_SIGN, _FAINT_SIGN, _CREAM, _GOLD = "#c2261f", "#b7221b", "#fff6e6", "#ffc83d"
_PAPER, _CARD, _RULE, _BAND = "#faf5ec", "#ffffff", "#e4d9c5", "#fbe6e1"
_INK, _MUTED = "#261d19", "#665a50"
_TRENDS = {"up": "#17693a", "down": "#b3211a", "level": _MUTED}
_AVATARS = ["#ffb08a", "#8ec9ff", "#ffd566", "#8fe0af", "#dcbcff", "#ffb3c7"]
_LOGO_DOTS = [(-10, 9), (0, 9), (10, 9), (-5, -0.5), (5, -0.5)]

_SIDE, _MARGIN = 450, 44
_ROOM = _SIDE - 2 * _MARGIN
_LEFT, _RIGHT = _SIDE + 60, WIDTH - 60
_MIDDLE = (_LEFT + _RIGHT) / 2
_WORDS_TOP, _WORDS_BOTTOM = 44, 520
_TITLE_SIZES = range(64, 23, -4)
_NOTE_SIZE = 26
_NOTES_HEIGHT = 210
_TALLEST_LINE = 96


def paint(card: Card) -> bytes:
    canvas = Canvas(WIDTH, HEIGHT, _PAPER)
    _paint_side(canvas, card)
    canvas.box((_SIDE + 29, 29), (WIDTH - 29, HEIGHT - 29), _RULE, radius=23)
    canvas.box((_SIDE + 30, 30), (WIDTH - 30, HEIGHT - 30), _CARD, radius=22)
    if card.lines:
        _paint_table(canvas, card)
    elif card.figures:
        _paint_figures(canvas, card.figures)
        _paint_curve(canvas, card.curve)
    else:
        room = _RIGHT - _LEFT
        for index, line in enumerate(canvas.wrapped(card.footnote, 36, room)):
            canvas.text(line, (_MIDDLE, 305 + 44 * index), 36, _MUTED, room=room, align=0.5)
    return canvas.png()


def _paint_side(canvas: Canvas, card: Card) -> None:
    canvas.box((0, 0), (_SIDE, HEIGHT), _SIGN)
    for column in COLUMNS:
        for step in range(HEIGHTS[column]):
            canvas.disc((25 + 40 * (column - 2), HEIGHT + 190 - 40 * step), 16, _FAINT_SIGN)
    club = canvas.wrapped(card.club, 30, _ROOM, bold=True)
    top = _paint_words(canvas, _at_most(3, club), _WORDS_TOP, 30, bold=True)
    notes = [line for note in card.notes for line in canvas.wrapped(note, _NOTE_SIZE, _ROOM)]
    note_size = min(_NOTE_SIZE, _NOTES_HEIGHT / max(len(notes), 1) / LEADING)
    space = _WORDS_BOTTOM - top - 44 - len(notes) * note_size * LEADING
    title, size = _title_within(canvas, card.title, space)
    top = _paint_words(canvas, title, top + 24, size, True, _CARD)
    _paint_words(canvas, notes, top + 20, note_size)
    _paint_logo(canvas, (_MARGIN + 24, HEIGHT - 62))
    about = _("Simulated results") if card.is_simulated else _("Can’t Stop results")
    canvas.text("Topout", (_MARGIN + 62, HEIGHT - 75), 26, _CARD, room=_ROOM, bold=True)
    canvas.text(about, (_MARGIN + 62, HEIGHT - 47), 20, _CREAM, room=_ROOM - 62)


def _title_within(canvas: Canvas, title: str, height: float) -> tuple[list[str], int]:
    """The largest type at which it fits with its words whole, or else the smallest."""
    for size in _TITLE_SIZES:
        lines, most = canvas.wrapped(title, size, _ROOM, True), int(height / size / LEADING)
        if len(lines) <= most and pieces(" ".join(lines)) == pieces(drawable(title)):
            return lines, size
    return _at_most(max(most, 1), lines), size


def _at_most(count: int, lines: list[str]) -> list[str]:
    """The last takes all that remains, and so is drawn cut short."""
    return lines if len(lines) <= count else [*lines[: count - 1], " ".join(lines[count - 1 :])]


def _paint_words(
    canvas: Canvas, lines: list[str], top: float, size: float, bold: bool = False, ink: str = _CREAM
) -> float:
    """Returns where they end."""
    for line in lines:
        canvas.text(line, (_MARGIN, top + size * LEADING / 2), size, ink, room=_ROOM, bold=bold)
        top += size * LEADING
    return top


def _paint_logo(canvas: Canvas, centre: Point) -> None:
    x, y = centre
    canvas.octagon(centre, 24, _CARD)
    canvas.octagon(centre, 21.5, _SIGN)
    for across, down in _LOGO_DOTS:
        canvas.disc((x + across, y + down), 3.6, _CARD)
    canvas.disc((x, y - 10.5), 4.4, _GOLD)


def _paint_table(canvas: Canvas, card: Card) -> None:
    top, bottom = 88, HEIGHT - (78 if card.footnote else 40)
    pitch = min(_TALLEST_LINE, (bottom - top) / len(card.lines))
    for heading, right, room in zip(card.headings, (_RIGHT - 150, _RIGHT), (200, 138), strict=True):
        canvas.text(heading, (right, 63), 20, _MUTED, room=room, align=1)
    for index, line in enumerate(card.lines):
        y = top + index * pitch
        canvas.line([(_LEFT, y), (_RIGHT, y)], _RULE)
        _paint_line(canvas, line, y + pitch / 2)
    canvas.text(card.footnote, (_MIDDLE, HEIGHT - 58), 22, _MUTED, room=_RIGHT - _LEFT, align=0.5)


def _paint_line(canvas: Canvas, line: Line, y: float) -> None:
    if line.rank == 1:
        canvas.octagon((_LEFT + 21, y), 21, _GOLD)
    canvas.text(str(line.rank), (_LEFT + 21, y), 28, _INK, room=42, bold=True, align=0.5)
    canvas.octagon((_LEFT + 80, y), 24, _AVATARS[line.player % len(_AVATARS)])
    initial = drawable(line.name)[:1].upper()
    canvas.text(initial, (_LEFT + 80, y), 26, _INK, room=36, bold=True, align=0.5)
    ink = _TRENDS.get(line.trend, _INK)
    canvas.text(line.figure, (_RIGHT, y), 36, ink, room=130, bold=True, align=1)
    taken = canvas.text(line.record, (_RIGHT - 150, y), 26, _MUTED, room=130, align=1)
    left = _LEFT + 118
    room = _RIGHT - 150 - taken - 16 - left
    canvas.text(line.name, (left, y - 10 * bool(line.tag)), 32, _INK, room=room, bold=True)
    canvas.text(line.tag, (left, y + 19), 18, _MUTED, room=room)


def _paint_figures(canvas: Canvas, figures: Sequence[Figure]) -> None:
    pitch = (_RIGHT - _LEFT + 20) / len(figures)
    for index, figure in enumerate(figures):
        left, room = _LEFT + index * pitch, pitch - 20
        canvas.text(figure.label, (left, 74), 22, _MUTED, room=room)
        canvas.text(figure.value, (left, 126), 56, _INK, room=room, bold=True)
        canvas.text(figure.note, (left, 176), 22, _MUTED, room=room)


def _paint_curve(canvas: Canvas, curve: Sequence[CurvePoint]) -> None:
    left, right, top, bottom = _LEFT + 62, _RIGHT - 8, 236, HEIGHT - 92
    levels, points = RatingChart(curve).levels(), [*curve] * (2 if len(curve) == 1 else 1)

    def height(rating: float) -> float:
        return bottom - (rating - levels[0]) / (levels[-1] - levels[0]) * (bottom - top)

    def edge(side: int) -> list[Point]:
        step = (right - left) / (len(points) - 1)
        ratings = (point.rating + side * point.deviation for point in points)
        return [(left + index * step, height(rating)) for index, rating in enumerate(ratings)]

    canvas.polygon(edge(1) + edge(-1)[::-1], _BAND)
    for level in levels:
        canvas.line([(left, height(level)), (right, height(level))], _RULE)
        canvas.text(str(level), (left - 12, height(level)), 20, _MUTED, room=50, align=1)
    canvas.line(edge(0), _SIGN, weight=5)
    canvas.disc(edge(0)[-1], 9, _SIGN)
    for point, x, align in ((points[0], left, 0), (points[-1], right, 1)):
        day = written_date(point.played_on, "short")
        canvas.text(day, (x, bottom + 30), 20, _MUTED, room=250, align=align)
