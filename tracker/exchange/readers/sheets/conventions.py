"""What the export and its reader agree on: the columns, and how text is kept from running."""

import re

EXPORT_COLUMNS = (
    *("play", "date", "variant", "player", "winner", "columns_claimed", "which_columns"),
    *("turn_order", "notes", "location", "place", "guest", "retired", "play_uuid", "rated"),
)
FIRST_EXPORT_COLUMNS = EXPORT_COLUMNS[:14]
"""Those of 1.0.0. A later release only adds columns after them."""

# Text that already has apostrophes before such a sign gets one more, so that it can be undone.
_FORMULA = re.compile(r"'*[=+\-@\t\r＝＋－＠]")


def guard(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would take for a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def unguard(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text
