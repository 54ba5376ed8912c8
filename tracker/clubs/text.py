"""The text that people type: tidied, bounded, and compared the same way on every database."""

import re
import unicodedata

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

NAME_LENGTH = 60

# No database or XML feed can hold all of these.
UNSTORABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff\ufffe\uffff]")
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")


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
    """Equal for names that differ only in case, spacing or Unicode form. Accents count."""
    folded = unicodedata.normalize("NFKC", _INVISIBLE.sub("", name)).casefold()
    return " ".join(unicodedata.normalize("NFKC", folded).split())
