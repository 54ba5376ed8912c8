"""A nameless guest is stored as "Guest" or "Guest 2", and shown in the reader's language."""

import re

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext, gettext_noop

GUEST = gettext_noop("Guest")


def shown_name(name: str) -> str:
    return _respelt(name, GUEST, gettext(GUEST)) if name.startswith(GUEST) else name


def stored_guest_name(typed: str) -> str:
    """From any language, since a play may wait on a phone while its language is switched."""
    for code, _name in settings.LANGUAGES:
        with translation.override(code):
            typed = _respelt(typed, gettext(GUEST), GUEST)
    return typed


def _respelt(name: str, word: str, other: str) -> str:
    is_nameless = re.fullmatch(rf"{re.escape(word)}( [0-9]+)*", name)
    return other + name.removeprefix(word) if is_nameless else name
