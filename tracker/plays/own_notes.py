"""Of a play's private texts, a link's holder sees and changes only those that they wrote."""

from typing import Any

from tracker.clubs.access import Access
from tracker.plays.drafts import TEXTS, facts_of
from tracker.plays.models import Change, Kind, Play
from tracker.plays.privacy import PUBLIC, for_strangers

PRIVATE_TEXTS = [name for name in TEXTS if name not in PUBLIC["play"]]


def withheld(access: Access, play: Play | None) -> dict[str, str]:
    """The play's texts that this visitor may not see, by name."""
    if not play or access.is_member:
        return {}
    texts = {name: text for name in PRIVATE_TEXTS if (text := getattr(play, name))}
    if not texts or not access.can_write:
        return texts
    changes = Change.objects.filter(kind=Kind.PLAY, object_id=play.pk).order_by("number")
    log = list(changes.values_list("browser", "content"))

    def is_own(name: str) -> bool:
        first_to_say = (browser for browser, content in log if content.get(name) == texts[name])
        return next(first_to_say, None) == access.keyring.browser

    return {name: text for name, text in texts.items() if not is_own(name)}


def visible_facts(access: Access, play: Play) -> dict[str, Any]:
    facts = facts_of(play)
    if access.is_member:
        return facts
    hidden = withheld(access, play)
    own = {name: facts[name] for name in PRIVATE_TEXTS if facts[name] and name not in hidden}
    return for_strangers("play", facts) | own
