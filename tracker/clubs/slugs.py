"""A web address for a club, from its name in any script."""

import unicodedata
from itertools import chain, count

from anyascii import anyascii
from django.utils.text import slugify

from tracker.clubs.models import Club

STEM_LENGTH = 40


def free_slug(name: str) -> str:
    # Emoji and other symbols are spelt out only when the name has nothing else.
    words = "".join(one for one in name if not unicodedata.category(one).startswith("S"))
    stem = _stem(words) or _stem(name) or "club"
    taken = set(Club.objects.filter(slug__startswith=stem).values_list("slug", flat=True))
    candidates = chain([stem], (f"{stem}-{number}" for number in count(2)))
    return next(slug for slug in candidates if slug not in taken)


def _stem(text: str) -> str:
    return slugify(anyascii(text))[:STEM_LENGTH].strip("-_")
