"""The typeface of PDFs and pictures, and how any name is made to fit it."""

import unicodedata
from collections.abc import Callable
from functools import cache
from math import isclose

from anyascii import anyascii
from font_roboto import font_files
from reportlab.pdfbase.ttfonts import TTFontFile

PLAIN_FILE: str = font_files["Roboto"]
BOLD_FILE: str = font_files["RobotoBold"]

_SMALLEST_SHARE = 0.7
_ELLIPSIS = "…"


def drawable(text: str) -> str:
    """The text in letters that the typeface has: Latin, Greek and Cyrillic.

    Other scripts are spelt in Latin letters. Emoji are left out, or named if nothing else is there.
    """
    text = unicodedata.normalize("NFC", text)
    if _repertoire().issuperset(text):
        return text
    spelt = "".join(map(_stand_in, text)).strip() or anyascii(text).replace(":", " ")
    return " ".join(spelt.split()) or "?"


def fitted(
    text: str, size: float, room: float, width_of: Callable[[str, float], float]
) -> tuple[str, float]:
    """The text and size that fit the room: smaller if need be, and then cut short."""
    width = width_of(text, size)
    if width <= room or isclose(width, room):
        return text, size
    size *= max(_SMALLEST_SHARE, 0.99 * room / width)
    shown = text
    while text and width_of(shown, size) > room:
        text = text[:-1].rstrip()
        shown = text + _ELLIPSIS
    return shown, size


def _stand_in(letter: str) -> str:
    if letter in _repertoire():
        return letter
    category = unicodedata.category(letter)
    is_decoration = category in ("So", "Sk") or category.startswith("C")
    return "" if is_decoration else anyascii(letter)


@cache
def _repertoire() -> frozenset[str]:
    """Both weights have the same."""
    letters = map(chr, TTFontFile(PLAIN_FILE).charToGlyph)
    return frozenset(one for one in letters if not unicodedata.category(one).startswith("C"))
