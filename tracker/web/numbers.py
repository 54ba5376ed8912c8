"""Read a number out of an address, a header or a hidden field."""

DIGITS = 18
LARGEST = 10**DIGITS


def whole_number(text: str | None) -> int | None:
    """The number that the text spells in digits, or None.

    One too long for a database counts as `LARGEST`, which is past any id, version or limit.
    """
    if not text or not text.isdecimal():
        return None
    digits = text.lstrip("0") or "0"
    return int(digits) if len(digits) <= DIGITS else LARGEST
