"""The ink, type and simple shapes that every page shares. Lengths are in points."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from math import cos, pi, sin
from threading import Lock

from reportlab.lib.units import inch
from reportlab.lib.utils import simpleSplit
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from games.geometry import Point
from games.lettering import BOLD_FILE, PLAIN_FILE, drawable, fitted
from games.messages import Message
from games.messages import gettext_noop as _

MM: float = inch / 25.4
MARGIN: float = inch / 4

RED = "#c2261f"
CLAY = "#cf7a72"
ROSE = "#edb9b3"
GOLD = "#ffc83d"
INK = "#261d19"
MUTED = "#6b5d55"
WHITE = "#ffffff"

PLAIN = "Helvetica"
BOLD = "Helvetica-Bold"
ROBOTO: Mapping[str, str] = {PLAIN: "Roboto", BOLD: "Roboto-Bold"}
"""The faces of every Topout PDF, since Helvetica lacks Cyrillic and many accents."""

_LEADING = 1.2
_MARK_DOTS = ((-0.46, -0.42), (0, -0.42), (0.46, -0.42), (-0.23, 0.02), (0.23, 0.02))


class _SharedFont(TTFont):
    """Embedding moves about in the font's file, so two threads must not do it at once."""

    _embedding = Lock()

    def addObjects(self, doc: object) -> None:  # noqa: N802
        with self._embedding:
            super().addObjects(doc)


registerFont(_SharedFont(ROBOTO[PLAIN], PLAIN_FILE))
registerFont(_SharedFont(ROBOTO[BOLD], BOLD_FILE))


def regular_polygon(sides: int, radius: float, *, corner_up: bool = False) -> list[Point]:
    """The corners of a regular polygon around the origin, by default with a side on top."""
    first = 0 if corner_up else 0.5
    angles = (2 * pi * (first + corner) / sides for corner in range(sides))
    return [(radius * sin(angle), radius * cos(angle)) for angle in angles]


@dataclass(frozen=True, slots=True)
class Sheet:
    canvas: Canvas
    width: float
    height: float
    translate: Callable[[str], str]
    faces: Mapping[str, str] = field(default_factory=dict, compare=False)
    """Fonts to draw in place of those that are asked for, such as `ROBOTO`."""

    def say(self, wording: str, **values: object) -> str:
        """The wording in the sheet's language, filled with its values."""
        return Message(wording, **values).render(self.translate)

    @contextmanager
    def at(self, x: float, y: float, degrees: float = 0) -> Iterator[None]:
        """Draw with the origin moved to a point."""
        self.canvas.saveState()
        self.canvas.translate(x, y)
        self.canvas.rotate(degrees)
        yield
        self.canvas.restoreState()

    def circle(
        self, centre: Point, radius: float, fill: str = "", stroke: str = "", weight: float = 0.6
    ) -> None:
        """Draw a circle. An empty `fill` or `stroke` is not painted."""
        self.canvas.circle(*centre, radius, **self._paint(fill, stroke, weight))

    def polygon(
        self, corners: Sequence[Point], fill: str = "", stroke: str = "", weight: float = 0.6
    ) -> None:
        """Draw a closed shape through the corners."""
        path = self.canvas.beginPath()
        path.moveTo(*corners[0])
        for corner in corners[1:]:
            path.lineTo(*corner)
        path.close()
        self.canvas.drawPath(path, **self._paint(fill, stroke, weight))

    def capsule(self, bottom: Point, length: float, radius: float, fill: str, stroke: str) -> None:
        """An upright strip with round ends, whose lower end is centred on `bottom`."""
        corner = bottom[0] - radius, bottom[1] - radius
        self.box(corner, 2 * radius, length + 2 * radius, radius, fill, stroke, weight=0.9)

    def box(
        self,
        corner: Point,
        width: float,
        height: float,
        radius: float = 0,
        fill: str = "",
        stroke: str = "",
        weight: float = 0.6,
    ) -> None:
        """Draw a rectangle from its lower left `corner`, rounded by `radius`."""
        self.canvas.roundRect(*corner, width, height, radius, **self._paint(fill, stroke, weight))

    def line(self, start: Point, end: Point, colour: str, weight: float = 0.6) -> None:
        """Draw a straight line."""
        self._paint("", colour, weight)
        self.canvas.line(*start, *end)

    def rule(self, left: float, right: float, y: float, colour: str, weight: float = 0.6) -> None:
        """Draw a horizontal line."""
        self.line((left, y), (right, y), colour, weight)

    def width_of(self, words: str, size: float, font: str = PLAIN) -> float:
        """The width that the words would take on one line."""
        return float(self.canvas.stringWidth(drawable(words), self._face(font), size))

    def text(
        self,
        words: str,
        start: Point,
        size: float,
        font: str = PLAIN,
        colour: str = INK,
        align: float = 0,
        room: float | None = None,
    ) -> None:
        """One line. `align` is the share of it that lies left of `start`.

        Words wider than `room` are set smaller, and cut short if that is not enough.
        """
        words = drawable(words)
        if room is not None:
            words, size = fitted(words, size, room, partial(self.width_of, font=font))
        self.canvas.setFont(self._face(font), size)
        self.canvas.setFillColor(colour)
        shift = align * self.width_of(words, size, font)
        self.canvas.drawString(start[0] - shift, start[1], words)

    def label(self, words: str, centre: Point, size: float, colour: str = INK) -> None:
        """Digits or capitals, centred both ways."""
        self.text(words, (centre[0], centre[1] - 0.355 * size), size, BOLD, colour, align=0.5)

    def paragraph(
        self, words: str, start: Point, width: float, size: float, colour: str = INK
    ) -> None:
        """Write the words wrapped to `width`, with the first baseline at `start`."""
        for row, line in enumerate(simpleSplit(words, self._face(PLAIN), size, width)):
            self.text(line, (start[0], start[1] - row * _LEADING * size), size, colour=colour)

    def heading(
        self, top: float, about: str, title: str, advice: str, margin: float = MARGIN
    ) -> None:
        """The name over `about` in the left corner, and `title` over `advice` in the right."""
        with self.at(margin + 5 * MM, top - 5 * MM):
            self.polygon(regular_polygon(8, 5.4 * MM), fill=RED)
            for x, y in _MARK_DOTS:
                self.circle((x * 4.6 * MM, y * 4.6 * MM), 0.76 * MM, fill=WHITE)
            self.circle((0, 2.25 * MM), 0.95 * MM, fill=GOLD)
        baseline, right = top - 7.4 * MM, self.width - margin
        self.text("Topout", (margin + 12 * MM, baseline), 21, BOLD)
        self.text(title, (right, baseline), 21, BOLD, RED, align=1, room=right - margin - 44 * MM)
        room = right - margin - 5 * MM
        taken = min(self.width_of(about, 9), max(room / 2, room - self.width_of(advice, 9)))
        self.text(about, (margin, top - 15 * MM), 9, colour=MUTED, room=taken)
        self.text(advice, (right, top - 15 * MM), 9, colour=MUTED, align=1, room=room - taken)

    def masthead(self, players: int, top: float) -> None:
        """Head a page of the board with the name and the number of players."""
        self.heading(
            top,
            about=self.say(_("A board for Can’t Stop")),
            title=self.say(_("%(count)d players"), count=players),
            advice=self.say(_("Bring four dice")),
        )

    def footer(self) -> None:
        """Write the notice at the foot of the page."""
        notice = self.say(_("Topout is not affiliated with the publishers of Can’t Stop."))
        self.text(notice, (self.width / 2, MARGIN + 2), 7, colour=MUTED, align=0.5)

    def _face(self, font: str) -> str:
        return self.faces.get(font, font)

    def _paint(self, fill: str, stroke: str, weight: float) -> dict[str, int]:
        if fill:
            self.canvas.setFillColor(fill)
        if stroke:
            self.canvas.setStrokeColor(stroke)
            self.canvas.setLineWidth(weight)
            self.canvas.setLineJoin(1)
        return {"fill": int(bool(fill)), "stroke": int(bool(stroke))}
