"""The text that people type: tidied, bounded, and compared the same way on every database."""

import re
import unicodedata
from functools import lru_cache

from anyascii import anyascii
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

NAME_LENGTH = 60
ANONYMISED = r"^Anonymous [0-9]+′*$"

# No database or XML feed can hold all of these.
UNSTORABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff\ufffe\uffff]")
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")

# What keyboards and autocorrection put for one. js/form/seats.js has the same list.
APOSTROPHES = "'’‘‛`´′‵ʹʻʼʽ՚ꞌ＇｀"
APOSTROPHE = re.compile(f"[{APOSTROPHES}]")


def refusal(field: str, code: str, message: str) -> ValidationError:
    return ValidationError({field: ValidationError(message, code=code)})


def clean_text(text: str, field: str, limit: int) -> str:
    text = text.replace("\r\n", "\n").replace("\r", "\n").strip()
    if found := UNSTORABLE.search(text):
        message = _("The text holds a control character, U+%(code)04X.") % {"code": ord(found[0])}
        raise refusal(field, "control_character", message)
    if len(text) > limit:
        message = _("The limit is %(limit)d characters, and this has %(length)d.")
        raise refusal(field, "max_length", message % {"limit": limit, "length": len(text)})
    return text


def clean_line(text: str, field: str, limit: int) -> str:
    line = " ".join(_INVISIBLE.sub("", text).split())
    return clean_text(unicodedata.normalize("NFC", line), field, limit)


def clean_name(text: str, field: str = "name") -> str:
    if name := clean_line(text, field, NAME_LENGTH):
        return name
    raise refusal(field, "blank", _("A name cannot be blank."))


def name_key(name: str) -> str:
    """A key that ignores a name's case, spacing, Unicode form and apostrophes. Accents count."""
    # Before as well as after, since normalising takes an acute accent apart.
    return APOSTROPHE.sub("'", spelling_key(APOSTROPHE.sub("'", name)))


def spelling_key(name: str) -> str:
    """As `name_key`, but apostrophes count. It tells apart those whom 1.0.0 stored as two.

    Stored import keys are made from this, so it must never change.
    """
    visible = re.sub("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]", "", name)
    folded = unicodedata.normalize("NFKC", visible).casefold()
    return " ".join(unicodedata.normalize("NFKC", folded).split())


def clashes(name: str, other: str, formerly: str = "") -> bool:
    """Whether `other` stands in the way of a name. Two that are already stored may both stay."""
    if name_key(name) != name_key(other):
        return False
    return name_key(formerly) != name_key(name) or spelling_key(name) == spelling_key(other)


def bare_letters(name: str) -> str:
    """The name without accents or apostrophes, and with Ø, Ł and Æ as o, l and ae.

    Other scripts stay.
    """
    letters = unicodedata.normalize("NFD", name_key(name).replace("'", ""))
    return "".join(
        anyascii(letter).lower() if unicodedata.name(letter, "").startswith("LATIN") else letter
        for letter in letters
        if not unicodedata.combining(letter)
    )


@lru_cache(maxsize=16384)
def sort_key(name: str) -> str:
    """The order of every list of names. It is stored, so a change needs a migration."""
    return "\t".join([bare_letters(name).replace("-", " "), name_key(name), name])


def is_anonymous(name: str) -> bool:
    return bool(re.match(ANONYMISED, name))
