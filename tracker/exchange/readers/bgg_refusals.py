"""What BoardGameGeek sends in place of plays, which people save and import all the same."""

import re

from django.utils.translation import gettext as _

from tracker.exchange.reading import UnreadableFile

_TAG = re.compile(r"<[^<>]*>")
_PLAYS = re.compile(r"<(\w+:)?plays\b", re.IGNORECASE)
_UNAUTHORIZED = re.compile(r"(401\W{0,3})?unauthori[sz]ed\.?", re.IGNORECASE)
_GUIDE = "boardgamegeek.com/using_the_xml_api"
# From the start of a line, so that a sheet's cell may quote it.
_POINTS_TO_GUIDE = re.compile(rf"^[^,;\t\n]*{re.escape(_GUIDE)}", re.MULTILINE)


def check_is_no_refusal(opening: str) -> None:
    """Raise `UnreadableFile` if a text begins as the reply to an unregistered caller does."""
    if opening.startswith(("{", "[")) or _PLAYS.search(opening):
        return
    text = _TAG.sub("\n", opening).strip()
    if _POINTS_TO_GUIDE.search(text) or _UNAUTHORIZED.fullmatch(text):
        message = _(
            "This is BoardGameGeek's refusal, not a list of plays. Its API needs registration: "
            "see https://boardgamegeek.com/using_the_xml_api, then fetch the plays with your token."
        )
        raise UnreadableFile(message, "bgg_refusal")
