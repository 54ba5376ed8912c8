"""The names that stand in for one: "Guest 2" and "Anonymous 7".

They are stored in English, so that exports, the API and readers of every language agree on them.
"""

import re

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext, gettext_noop

from tracker.clubs.text import is_anonymous

GUEST = gettext_noop("Guest")
_NUMBERED = re.compile(r"(.*?)((?: [0-9]+′*)?)", re.DOTALL)


def shown_name(name: str) -> str:
    """A player's name for the reader: as it is, unless it only stands in for one."""
    if not name.startswith((GUEST, "Anonymous ")):
        return name
    word, number = _parts(name)
    if is_anonymous(name):
        return gettext("Anonymous") + number
    return gettext(GUEST) + number if word == GUEST else name


def stored_guest_name(typed: str) -> str:
    """In any language, since a play may wait on a phone while its language is switched."""
    word, number = _parts(typed)
    for code, _name in settings.LANGUAGES:
        with translation.override(code):
            if word == gettext(GUEST):
                return GUEST + number
    return typed


def _parts(name: str) -> tuple[str, str]:
    match = _NUMBERED.fullmatch(name)
    return (match[1], match[2]) if match else (name, "")
