"""The SVG board that logging, statistics and live play all draw."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.utils.translation import gettext as _

from games.board import COLUMNS, HEIGHTS
from games.geometry import Geometry
from games.notation import write_columns

_GEOMETRY = Geometry(column_pitch=1.25)
_SCALE = 40  # SVG units to a space, which the stylesheet's stroke widths assume
_BORDER = 0.3

# One for each seat, so that colour is never the only difference.
SEAT_OUTLINES = (
    "M-15 0a15 15 0 1 0 30 0a15 15 0 1 0-30 0",
    "M-13-13h26v26h-26z",
    "M0-17L17 13H-17z",
    "M0-18L18 0L0 18L-18 0z",
)


class Lane(NamedTuple):
    column: int
    x: int
    top: int
    length: int
    style: str
    caption: str


class Piece(NamedTuple):
    x: int
    y: int
    outline: str
    style: str


def piece(
    column: int, height: int, outline: str, style: str, shift: tuple[int, int] = (0, 0)
) -> Piece:
    x, y = _to_svg(_GEOMETRY.space(column, height))
    return Piece(x + shift[0], y + shift[1], outline, style)


@dataclass(frozen=True)
class Board:
    description: str
    """The text alternative."""
    styles: Mapping[int, str] | None = None
    captions: Mapping[int, str] | None = None
    pieces: Sequence[Piece] = ()

    @property
    def view_box(self) -> str:
        x, y = _to_svg((_GEOMETRY.half_width + _BORDER, -_GEOMETRY.half_height - _BORDER))
        return f"{-x} {-y} {2 * x} {2 * y}"

    @property
    def outlines(self) -> list[str]:
        corners = (map(_to_svg, _GEOMETRY.outline(inset)) for inset in (-_BORDER, -0.08))
        return [" ".join(f"{x},{y}" for x, y in outline) for outline in corners]

    @property
    def lanes(self) -> list[Lane]:
        styles, captions = self.styles or {}, self.captions or {}
        return [
            Lane(
                column,
                *_to_svg(_GEOMETRY.space(column, HEIGHTS[column])),
                length=(HEIGHTS[column] - 1) * _SCALE,
                style=styles.get(column, ""),
                caption=captions.get(column, ""),
            )
            for column in COLUMNS
        ]


def empty_board() -> Board:
    return Board(_("The board: columns 2 to 12, from 3 spaces at the edges to 13 in the middle."))


def claims_board(claims: Iterable[tuple[str, Sequence[int] | None]]) -> Board:
    """The board with each player's claimed columns, given seat by seat with their names."""
    sentences, styles, pieces = [], {}, []
    for seat, (name, columns) in enumerate(claims):
        if not columns:
            continue
        values = {"name": name, "columns": write_columns(columns)}
        sentences.append(_("%(name)s claimed %(columns)s.") % values)
        for column in columns:
            styles[column] = f"claimed p{seat}"
            pieces.append(piece(column, 1, SEAT_OUTLINES[seat], "flag"))
    return Board(" ".join(sentences) or _("No column is claimed."), styles, pieces=pieces)


def _to_svg(point: tuple[float, float]) -> tuple[int, int]:
    return round(point[0] * _SCALE), round(-point[1] * _SCALE)
