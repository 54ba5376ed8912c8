"""Dates, numbers and labels for people to read, written as their language writes them."""

from datetime import date
from decimal import Decimal

from django.utils import dateformat
from django.utils.formats import number_format
from django.utils.translation import get_language, gettext, pgettext, pgettext_lazy

DATE_STYLES = {
    # Translators: each "date format" is in the letters of Django's date filter.
    "short": pgettext_lazy("date format", "j M Y"),
    "long": pgettext_lazy("date format", "j F Y"),
    "full": pgettext_lazy("date format", "l j F Y"),
    "day": pgettext_lazy("date format", "j F"),
    "weekday": pgettext_lazy("date format", "l j F"),
    "moment": pgettext_lazy("date format", "j M Y, H:i"),
    "numeric": pgettext_lazy("date format", "Y-m-d"),
}
CAPITALISE_NOUNS = {"de"}


def in_sentence(label: str) -> str:
    return label if get_language() in CAPITALISE_NOUNS else label.lower()


def with_colon(label: object) -> str:
    """French sets a space before it."""
    return gettext("%(label)s:") % {"label": label}


def quoted(text: str) -> str:
    return gettext("“%(text)s”") % {"text": text}


def written_date(day: date, style: str) -> str:
    letters = str(DATE_STYLES[style])
    if day.day == 1:
        # Translators: it stands for the j of a date format, as in the French "1er mars".
        first = pgettext("first day of a month", "1")
        letters = letters.replace("j", "".join(f"\\{character}" for character in first))
    return dateformat.format(day, letters)


def written_number(number: Decimal) -> str:
    return number_format(number)


def written_count(count: int) -> str:
    """With its thousands set apart."""
    return number_format(count, force_grouping=True)


def ordinal(number: int) -> str:
    """Django's own puts markup into French ordinals, which chats and pictures cannot show."""
    if number == 1:
        wording = pgettext("ordinal 1", "%(number)dst")
    elif number % 100 in (11, 12, 13) or number % 10 not in (1, 2, 3):
        wording = pgettext("ordinal 4, 5, 11", "%(number)dth")
    else:
        wording = {
            1: pgettext("ordinal 21, 31", "%(number)dst"),
            2: pgettext("ordinal 2, 22", "%(number)dnd"),
            3: pgettext("ordinal 3, 23", "%(number)drd"),
        }[number % 10]
    return wording % {"number": number}
