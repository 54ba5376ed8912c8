"""A nameless guest is stored as "Guest" or "Guest 2", and shown in the reader's language."""

import re

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext, gettext_noop

GUEST = gettext_noop("Guest")


def shown_name(name: str) -> str:
    return _respelt(name, GUEST, gettext(GUEST)) if name.startswith(GUEST) else name


def is_nameless(name: str) -> bool:
    """Such a name needs no "guest" beside it."""
    return _is_numbered(shown_name(name), gettext(GUEST))


def stored_guest_name(typed: str) -> str:
    """From any language, since a play may wait on a phone while its language is switched."""
    for code, _name in settings.LANGUAGES:
        with translation.override(code):
            typed = _respelt(typed, gettext(GUEST), GUEST)
    return typed


def _respelt(name: str, word: str, other: str) -> str:
    return other + name.removeprefix(word) if _is_numbered(name, word) else name


def _is_numbered(name: str, word: str) -> bool:
    return bool(re.fullmatch(rf"{re.escape(word)}( [0-9]+)*", name))
