"""The shapes and type that pictures are made of. Lengths are in pixels of the finished picture."""

import re
import textwrap
from collections.abc import Iterable
from functools import partial
from io import BytesIO

from PIL import Image, ImageDraw, ImageFont

from games.geometry import Point
from games.lettering import BOLD_FILE, PLAIN_FILE, drawable, fitted

_FINENESS = 2  # Pillow does not smooth edges, so it draws this much larger and is then reduced
_CUT = 0.42
_OCTAGON = [(-_CUT, -1), (_CUT, -1), (1, -_CUT), (1, _CUT)]
LEADING = 1.18


class Canvas:
    def __init__(self, width: int, height: int, colour: str) -> None:
        self._image = Image.new("RGB", (width * _FINENESS, height * _FINENESS), colour)
        self._draw = ImageDraw.Draw(self._image)
        self._fonts: dict[tuple[float, bool], ImageFont.FreeTypeFont] = {}

    def png(self) -> bytes:
        file = BytesIO()
        self._image.reduce(_FINENESS).save(file, "PNG")
        return file.getvalue()

    def box(self, corner: Point, opposite: Point, colour: str, radius: int = 0) -> None:
        self._draw.rounded_rectangle(_fine([corner, opposite]), radius * _FINENESS, colour)

    def disc(self, centre: Point, radius: float, colour: str) -> None:
        x, y = centre
        self._draw.ellipse(_fine([(x - radius, y - radius), (x + radius, y + radius)]), colour)

    def polygon(self, corners: Iterable[Point], colour: str) -> None:
        self._draw.polygon(_fine(corners), colour)

    def octagon(self, centre: Point, radius: float, colour: str) -> None:
        x, y = centre
        corners = [*_OCTAGON, *((-across, -down) for across, down in _OCTAGON)]
        self.polygon([(x + across * radius, y + down * radius) for across, down in corners], colour)

    def line(self, points: Iterable[Point], colour: str, weight: int = 1) -> None:
        self._draw.line(_fine(points), colour, weight * _FINENESS, joint="curve")

    def width_of(self, words: str, size: float, bold: bool = False) -> float:
        return self._font(size, bold).getlength(drawable(words)) / _FINENESS

    def text(
        self,
        words: str,
        start: Point,
        size: float,
        colour: str,
        *,
        room: float,
        bold: bool = False,
        align: float = 0,
    ) -> float:
        """One line, centred on the height of `start`, with the share `align` of it to the left.

        Returns the width that it took, which is at most `room`.
        """
        words, size = fitted(drawable(words), size, room, partial(self.width_of, bold=bold))
        width = self.width_of(words, size, bold)
        (baseline,) = _fine([(start[0] - align * width, start[1] + 0.355 * size)])
        self._draw.text(baseline, words, colour, self._font(size, bold), anchor="ls")
        return width

    def wrapped(self, words: str, size: float, room: float, bold: bool = False) -> list[str]:
        """Lines that fit the room. A word that is longer by itself is broken, best at a hyphen."""
        lines = [""]
        for word in drawable(words).split():
            if self.width_of(joined := f"{lines[-1]} {word}".strip(), size, bold) <= room:
                lines[-1] = joined
            elif self.width_of(word, size, bold) <= room:
                lines.append(word)
            else:
                lines += self._broken(word, size, room, bold)
        return [line for line in lines if line]

    def _broken(self, word: str, size: float, room: float, bold: bool) -> list[str]:
        halves = pieces(word)
        if all(self.width_of(half, size, bold) <= room for half in halves):
            return halves
        for letters in range(len(word), 1, -1):
            parts = textwrap.wrap(word, letters)
            if all(self.width_of(part, size, bold) <= room for part in parts):
                return parts
        return list(word)

    def _font(self, size: float, bold: bool) -> ImageFont.FreeTypeFont:
        if (size, bold) not in self._fonts:
            file = BOLD_FILE if bold else PLAIN_FILE
            self._fonts[size, bold] = ImageFont.truetype(file, size * _FINENESS)
        return self._fonts[size, bold]


def pieces(words: str) -> list[str]:
    """What lies between the places where a line may end: spaces, and after hyphens."""
    return re.findall(r"[^\s-]+-*|-+", words)


def _fine(points: Iterable[Point]) -> list[Point]:
    return [(x * _FINENESS, y * _FINENESS) for x, y in points]
